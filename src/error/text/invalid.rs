//! What is wrong with a typed value, a typed file, a log or a command line.

use crate::error::{BadFile, BadLaunch, BadLog, BadRecording, BadValue, Contradiction};
use crate::production::{DROPPED_LINES_REMEDY, HOW_TO_SAMPLE, LOG_OPTION};
use crate::select::Rule;

fn no_built_in_rule(name: &str) -> String {
    let names = Vec::from_iter(Rule::built_in_names()).join(", ");
    format!("no built-in rule is called `{name}`. They are {names}")
}

pub(super) fn bad_value(cause: &BadValue) -> String {
    match cause {
        BadValue::Tier(number) => format!("a tier is 0 to 4, not {number}"),
        BadValue::Level(number) => format!("a pass's level is 1 to 5, not {number}"),
        BadValue::LevelIsNoNumber => "a pass's level is 1 to 5".into(),
        BadValue::Pattern => {
            "a pattern names a method, such as `java.lang.String::indexOf` or `com.example.*`"
                .into()
        }
        BadValue::MethodName(name) => {
            format!("`{name}` is not a method spelled like `java.lang.String::indexOf(II)I`")
        }
        BadValue::Ratio(value) => format!("a ratio is a number from 0 up, not {value}"),
        BadValue::Percentage(value) => format!("a percentage is 0 to 100, not {value}"),
        BadValue::Size(text) => format!("`{text}` is no size such as \"60 MB\" or \"64 MiB\""),
        BadValue::Share(text) => {
            format!("`{text}` is no share over 0% and up to 100%, such as \"90%\"")
        }
        BadValue::FormatVersion(version) => format!(
            "this aotscope reads format_version 1, not {version}. A later one needs a newer aotscope"
        ),
        BadValue::RuleName(name) => no_built_in_rule(name),
        BadValue::RuleNameOrFile(name) => format!("no such file, and {}", no_built_in_rule(name)),
    }
}

pub(super) fn bad_file(cause: &BadFile) -> String {
    match cause {
        BadFile::NotUtf8 => "this is not UTF-8 text. Save the file as UTF-8".into(),
        BadFile::Toml(message) => message.clone(),
        BadFile::Json(message) => format!("not a valid snapshot: {message}"),
        BadFile::PassCount { found, most } => format!("a rule has 1 to {most} [[pass]] tables, and this has {found}"),
        BadFile::SparesTierZero => "`level` is a tier at which production compiles: 1 to 4".into(),
        BadFile::LayoutCircle => "the layouts extend each other in a circle".into(),
        BadFile::UnknownBase { base, known } => format!("it extends `{base}`, which is neither a file nor a built-in layout. Those are {}", known.join(", ")),
        BadFile::UnlistedSection(section) => format!("it holds {section}, which `sections` does not list. Add it there"),
        BadFile::ContentsDoNotAddUp => "the bytes in its `contents` do not add up".into(),
        BadFile::TwoRecords { method, loader } => format!("{method} has two records for the {loader} loader. Keep one"),
        BadFile::Record(method, why) => format!("the record of {method} contradicts itself: {}", contradiction(why)),
        BadFile::EmptyKey(key) => format!("`{key}` is empty, so this could never fail"),
        BadFile::CoverageWithoutBound => "[[coverage]] has none of `min_classes`, `min_methods` and `min_samples`, so it could never fail".into(),
        BadFile::NeedsLog(table) => format!("[[{table}]] needs a production run. Give it `log`"),
        BadFile::NeedsRecording => "`min_samples` needs a flight recording. Give it `jfr`".into(),
        BadFile::UnusedRecording => "nothing would be asked of `jfr`. Add `min_samples`".into(),
        BadFile::OwnAndMethods => "`own` and `methods` both say what to count. Keep one".into(),
        BadFile::NeedsMissingClasses => "[[not_blocked]] must know which classes production lacks. Give it `by` or `log`".into(),
        BadFile::NoLaunch => "[[launch]] needs a `command` or an `image`".into(),
        BadFile::NothingToSeek => "[[no_text]] has neither `env` nor `matching`, so it could never fail".into(),
        BadFile::BadExpression { typed, why } => format!("`{typed}` is no regular expression: {why}"),
        BadFile::MatchesAnything(typed) => format!("`{typed}` matches the empty text, so it could never pass"),
        BadFile::Backspace(typed) => format!("between double quotes, TOML reads \\b as a backspace, so this could never match. Use single quotes: '{typed}'"),
        BadFile::NoExpectation => "it states no expectation, so it could never fail. Add one, such as `[[still_hot]]` with a `snapshot`".into(),
    }
}

fn contradiction(cause: &Contradiction) -> String {
    match cause {
        Contradiction::SeenAtTierZero => "levels_seen has 0, which is no compile".into(),
        Contradiction::CompiledAtTierZero => "a compile is of tier 1 to 4, not 0".into(),
        Contradiction::TopLevel { stated, reached } => {
            format!("highest_top_level is {stated}, but its compiles reach {reached}")
        }
        Contradiction::HighestLevel { stated, reached } => {
            format!("highest_level is {stated}, but its compiles and levels_seen reach {reached}")
        }
        Contradiction::UnseenCompile(tier) => {
            format!("it has a tier {tier} compile, which levels_seen lacks")
        }
        Contradiction::TwoCompiles(tier) => {
            format!("it has two tier {tier} compiles, and only the last is kept")
        }
        Contradiction::ListsWithoutC2 => {
            "inline_sizes and dependencies belong to a tier 4 compile, and it has none".into()
        }
        Contradiction::CodeWithoutBody => "it has bytecodes, and is native or abstract".into(),
    }
}

pub(super) fn bad_log(cause: &BadLog) -> String {
    match cause {
        BadLog::OtherProgram { log, class } => format!("{log} is of another program: it reports classes that this cache does not hold, such as {class}"),
        BadLog::NoInitialisations => "no line has \"Replay training: CLASS\". Either this run did not use the cache, which the JVM then says on standard output, or it was not logged with -Xlog:training=debug".into(),
        BadLog::NoStart => "the log lacks its start, where java.lang.Object is reported, so the wrong classes would be named. Give the whole of it; if it was rotated, give every part".into(),
        BadLog::DroppedStart => format!("the JVM dropped lines of this log, its start among them. {DROPPED_LINES_REMEDY}"),
        BadLog::TwoRuns => "the log holds two runs or more, or one run twice. A class that one of them lacked would be missed, so give the log of one run".into(),
        BadLog::CacheRejected => "this run did not use the cache: the JVM rejected it. The JVM's warning in the log says why, and -Xlog:aot says more".into(),
        BadLog::NoCompiles => format!("the log shows no compile. Run production with the cache and {LOG_OPTION}"),
        BadLog::NoPass => "no line reports a pass, such as \"AOT Compilation for level 2 finished\". Only a Leyden premain or JEP 544 build has a precompiler: assemble with -Xlog:aot+compilation=debug, or on an old build -Xlog:precompile".into(),
        BadLog::EndsInPass => "the log ends in the middle of a pass. Give the whole of it".into(),
        BadLog::PartOfPass { level, listed, total } => format!("the pass for level {level} has a total of {total}, and the log lists {listed} of its methods. Give the whole log of one assembly"),
        BadLog::UnknownLevel(name) => format!("a pass is for level `{name}`, which is not known"),
        BadLog::CacheNotUsed => "this run did not use the cache: it loaded the cache's classes from their jars and modules".into(),
    }
}

pub(super) fn bad_recording(cause: &BadRecording) -> String {
    match cause {
        BadRecording::NotARecording => format!("this is not a flight recording. {HOW_TO_SAMPLE}"),
        BadRecording::Version(major, minor) => format!("this recording has format {major}.{minor}. Only format 2 with compressed numbers is read, as JDK 11 and later write it"),
        BadRecording::Cut => "the recording is cut short, or is still being written. `jcmd PID JFR.dump` makes a whole one of a running JVM".into(),
        BadRecording::Damaged(chunk) => format!("chunk {chunk} of the recording is damaged"),
        BadRecording::NoSamples => format!("the recording has no jdk.ExecutionSample event with a Java method on top. The program was idle, or its settings turn that event off. {HOW_TO_SAMPLE}"),
        BadRecording::NoTemporaryFile { folder, why } => format!("a large chunk needs a temporary file, and none can be written in {folder} ({why}). Set TMPDIR to a folder with room"),
        BadRecording::OtherProgram { class } => format!("the recording is of another program: none of its samples runs this application's code, and many run classes that the cache does not hold, such as {class}"),
    }
}

pub(super) fn bad_launch(cause: &BadLaunch) -> String {
    match cause {
        BadLaunch::NoProgram => "the command has no `java`".into(),
        BadLaunch::Shell(part) => format!("what this shell command starts cannot be told without running it, because of `{part}`"),
        BadLaunch::SeveralPrograms => "what this shell command starts cannot be told without running it, because it runs more than one program".into(),
        BadLaunch::UnsetVariable(name) => format!("the shell stops at ${name}, which has no value, because of `set -u`"),
        BadLaunch::FilledInVariable(name) => format!("this shell command reads ${name}, which gets its value only when the command starts"),
        BadLaunch::SeveralLaunchers(paths) => format!("it has several launchers: {}", paths.join(", ")),
        BadLaunch::NoMainInConfiguration => "its section [Application] names no main class, jar or module".into(),
        BadLaunch::RootInImage => "it has files of its own, so it takes no root".into(),
        BadLaunch::ProgramNotFound => "no such program. Give the path of the JDK's bin/java".into(),
        BadLaunch::JavaNotFound => "no such program. The launch needs the path of a JDK's bin/java, or that folder in PATH".into(),
        BadLaunch::NotAJdk => "it is not the `java` of a JDK with lib/modules and a server JVM. A script or a native launcher is not followed, so give the command that it runs".into(),
        BadLaunch::UnnamedBuild => "its JVM does not name its build".into(),
        BadLaunch::NoJar => "-jar needs a file".into(),
        BadLaunch::NoValue(option) => format!("{option} needs a value"),
        BadLaunch::NoOptionsFile => "this file of options does not exist".into(),
        BadLaunch::OptionsFileDenied(user) => format!("the image runs as the user {user}, who may not read this file of options"),
        BadLaunch::OpenQuote => "a quote is not closed".into(),
        BadLaunch::Encoding => "java would misread it. Save it as UTF-8 without a byte-order mark".into(),
        BadLaunch::ConfirmInRoot => "a launch inside a root, an image or an installed application cannot be started from here. Start it there, and ask with `aotscope doctor --pid`".into(),
        BadLaunch::ConfirmWouldWrite(option) => format!("it was not started, because with {option} even a dry run writes files"),
        BadLaunch::ConfirmWithoutCache => "to confirm it, the launch must name the cache with -XX:AOTCache".into(),
        BadLaunch::ConfirmTimedOut(seconds) => format!("the dry run did not end within {seconds} s, and was stopped. An agent may be waiting for something"),
        BadLaunch::NoRoot => "the root is not a folder".into(),
        BadLaunch::NoWorkdir => "the working folder is not a folder".into(),
    }
}
