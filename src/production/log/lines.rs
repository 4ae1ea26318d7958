//! The lines of class loading and of compiles. Their markers are common words, so each is checked for its shape.

use super::decorations::Decorations;
use super::events::Marker;
use super::inlining::InliningLine;
use super::name::{Name, is_foreign, text_at_end_of};
use super::stopwatch::Moment;
use crate::production::method::LoggedMethod;
use crate::production::run::LoggedTrap;
use crate::training::{CodeLevel, Level, MethodName};

pub(super) enum Event {
    ClassInitialised(Name),
    ClassLoaded {
        class: String,
        source: String,
    },
    Compiled {
        method: LoggedMethod,
        at: Moment,
        /// `None` on a line that is about an earlier compile, such as `made not entrant`.
        new_id: Option<u32>,
        /// The line says that the code was thrown away after a trap.
        has_trapped: bool,
        /// If the line is about stored code: its level, and the remark after its size.
        stored: Option<(CodeLevel, String)>,
    },
    Installed {
        /// Spelled `java.lang.String::indexOf`.
        name: Box<str>,
        descriptor: Box<str>,
        at: Moment,
    },
    Decided(InliningLine),
    Trapped(LoggedTrap),
    /// In the log of training or of assembly.
    ClassSkipped {
        class: String,
        reason: String,
    },
    CacheRejected,
    LinesDropped(u64),
}

pub(super) const MARKERS: [Marker<Event>; 9] = [
    ("Replay training: ", |_, after| Some(Event::ClassInitialised(Name::at_start_of(after)))),
    (" source: ", class_loaded),
    (" bytes)", |before, after| {
        compiled(before, after).or_else(|| InliningLine::of(before, after).map(Event::Decided))
    }),
    (" trap_bci=", trapped),
    ("Installing method (", |before, after| installed(before, after, false)),
    ("Installing osr method (", |before, after| installed(before, after, true)),
    ("Skipping ", |_, after| class_skipped(after)),
    ("Unable to map shared spaces", |_, _| Some(Event::CacheRejected)),
    (" messages dropped due to async logging", |before, _| lines_dropped(before)),
];

pub(super) const FROM_CACHE: &str = "shared objects file";
const SOURCE_STARTS: [&str; 6] = [FROM_CACHE, "jrt:/", "file:", "jar:", "__", "instance of "];
/// How the path of a jar or of a folder ends.
const PATH_ENDS: [&str; 4] = [".jar", ".war", ".zip", "/"];
/// What a collector puts right after a line. A path can have each of them too.
const AFTER_SOURCE: [char; 5] = [' ', '\'', ',', '<', '['];
/// No source or reason is longer.
const MAX_TAIL_BYTES: usize = 4096;
/// What the JVM prints between a compile's id and its tier. JEP 544 adds `A` for stored code, and `P` for preload code.
const COMPILE_MARKS: [char; 8] = ['%', 's', '!', 'b', 'n', 'A', 'P', ' '];
/// So many spaces follow the tier. More follow an id, if compilation is not tiered.
const SPACES_AFTER_TIER: usize = 7;

/// `[0.1s][info][class,load] a.B source: file:/app.jar`
pub(super) fn class_loaded(before: &[u8], after: &[u8]) -> Option<Event> {
    let (head, tail) = (text_at_end_of(before), tail(after));
    let is_tagged = |(tags, _): &(&str, &str)| tags.trim_end().ends_with("class,load");
    let class = match head.rsplit_once("] ").filter(is_tagged) {
        Some((_, class)) => class,
        None => {
            let class = head.rsplit(is_foreign).next()?;
            // A lambda's source is the class that holds it.
            let is_known =
                SOURCE_STARTS.iter().any(|start| tail.starts_with(start)) || class.contains("$$");
            is_known.then_some(class)?
        }
    };
    let source = match tail.starts_with(FROM_CACHE) {
        true => FROM_CACHE,
        false => source_at_start_of(tail.trim_start_matches("instance of ")),
    };
    (!class.is_empty()).then(|| Event::ClassLoaded { class: class.into(), source: source.into() })
}

fn source_at_start_of(text: &str) -> &str {
    let ends = text.match_indices(AFTER_SOURCE).map(|(at, _)| at).chain([text.len()]);
    let mut candidates = ends.map(|end| &text[..end]).peekable();
    let shortest = candidates.peek().copied().unwrap_or(text);
    let is_path = shortest.contains(['/', '\\']) && !shortest.starts_with("jrt:");
    let whole_path = candidates.find(|it| PATH_ENDS.iter().any(|end| it.ends_with(end)));
    whole_path.filter(|_| is_path).unwrap_or(shortest)
}

/// `[0.1s][warning][] 1234`
fn lines_dropped(before: &[u8]) -> Option<Event> {
    let count = text_at_end_of(before).rsplit(|c: char| !c.is_ascii_digit()).next()?.parse();
    count.ok().map(Event::LinesDropped)
}

/// `812  170 %     4       a.B::run @ 4 (20`. An inlining decision ends alike, and has `@ 5` in place of the id.
pub(super) fn compiled(before: &[u8], after: &[u8]) -> Option<Event> {
    let head = text_at_end_of(before);
    let (head, size) = head.rsplit_once(" (")?;
    let of_loop = head.rsplit_once(" @ ").filter(|(_, bci)| bci.parse::<u16>().is_ok());
    let head = of_loop.map_or(head, |(head, _)| head);
    let class_start = head[..head.rfind("::")?].rfind(' ')? + 1;
    // A class of Kotlin's can have single spaces in its name.
    let (columns, name) =
        head.split_at(head[..class_start].rfind("  ").map_or(class_start, |at| at + 2));

    let numbers = columns.trim_end_matches(COMPILE_MARKS);
    let before_last = numbers.trim_end_matches(|c: char| c.is_ascii_digit());
    let last: u32 = numbers[before_last.len()..].parse().ok()?;
    let (id, marks, level) = if before_last.trim_end().ends_with('@') {
        return None;
    } else if columns.len() - numbers.len() > SPACES_AFTER_TIER {
        (last, &columns[numbers.len()..], Level::C2)
    } else {
        let before_marks = before_last.trim_end_matches(COMPILE_MARKS);
        let id = before_marks.rsplit(|c: char| !c.is_ascii_digit()).next()?;
        let level = Level::try_from(i64::from(last)).ok().filter(|&it| it != Level::NONE)?;
        (id.parse().ok()?, &before_last[before_marks.len()..], level)
    };
    let stored = marks.contains('A').then(|| match marks.contains('P') {
        true => (CodeLevel::PRELOAD, tail(after)),
        false => (CodeLevel::of_tier(level), tail(after)),
    });
    let has_remark = after.iter().find(|&&byte| byte != b' ').is_some_and(u8::is_ascii_alphabetic);
    let method = LoggedMethod { name: name.into(), bytecode_size: size.parse().ok()? };
    Some(Event::Compiled {
        method,
        at: Moment { decorations: Decorations::of(columns), level, is_loop: of_loop.is_some() },
        new_id: (!has_remark).then_some(id),
        has_trapped: has_remark && tail(after).contains("uncommon trap"),
        stored,
    })
}

/// `4) a.B.run(I)V `, and for a loop ` @ 8` after that.
fn installed(before: &[u8], after: &[u8], is_loop: bool) -> Option<Event> {
    let line = Name::at_start_of(after).whole;
    let (tier, method) = line.split_once(") ")?;
    let level = Level::try_from(tier.parse::<i64>().ok()?).ok().filter(|&it| it != Level::NONE)?;
    let (name, descriptor) = name_and_descriptor(method)?;
    Some(Event::Installed {
        name: name.into(),
        descriptor: descriptor.into(),
        at: Moment { decorations: Decorations::of(&text_at_end_of(before)), level, is_loop },
    })
}

/// Up to JDK 27, `cid=14 level=4 a.B.run(I)V` and then `1 unstable_if reinterpret`.
/// From JDK 28, `UNCOMMON TRAP method=a.B.run(I)V` and then `1 reason=unstable_if`.
fn trapped(before: &[u8], after: &[u8]) -> Option<Event> {
    let (head, tail) = (text_at_end_of(before), tail(after));
    let after_level = || Some(head.split_once(" level=")?.1.split_once(' ')?.1);
    let method = head.split_once("TRAP method=").map(|it| it.1).or_else(after_level)?;
    let (name, descriptor) = name_and_descriptor(method)?;
    let mut words = tail.split(' ').map(|word| word.trim_start_matches("reason="));
    Some(Event::Trapped(LoggedTrap {
        method: MethodName::spelled(&(name + descriptor)),
        bci: words.next()?.parse().ok()?,
        reason: words.find(|word| !word.is_empty() && !word.contains('='))?.into(),
    }))
}

/// From `a.B.run(I)V`: `a.B::run` and `(I)V`.
fn name_and_descriptor(text: &str) -> Option<(String, &str)> {
    let (name, descriptor) = text.split_at(text.rfind('(')?);
    let (class, name) = name.rsplit_once('.')?;
    Some(([class, "::", name].concat(), descriptor_at_start_of(descriptor)?))
}

/// A descriptor ends with its type of result, whatever a log collector has put behind that.
fn descriptor_at_start_of(text: &str) -> Option<&str> {
    let result = text.split_once(')')?.1.trim_start_matches('[');
    let length = if result.starts_with('L') { result.find(';')? + 1 } else { 1 };
    text.get(..text.len() - result.len() + length)
}

/// Whether a log with these last bytes stops in the middle of a line. An editor or a collector may leave out the last line break.
pub(super) fn is_cut(ending: &[u8]) -> bool {
    let whole = ["\n", "\r", " bytes)", FROM_CACHE, ".jar", "}", "\"", "'", ">", "}]", "\n]"];
    // How the JVM's remarks on a compile end.
    let remarks =
        ["not entrant", "not used", "uncommon trap", "lower level", "deoptimization", "(static)"];
    !ending.is_empty() && !whole.iter().chain(&remarks).any(|it| ending.ends_with(it.as_bytes()))
}

/// `Skipping a/B: Signed JAR`, or `Skipping a/B because it is dynamically generated`
pub(super) fn class_skipped(after: &[u8]) -> Option<Event> {
    let tail = tail(after);
    let split_at = |joint| tail.split_once(joint).filter(|(class, _)| !class.contains(' '));
    let (class, reason) = split_at(":").or_else(|| split_at(" because "))?;
    Some(Event::ClassSkipped { class: class.replace('/', "."), reason: reason.trim().into() })
}

fn tail(after: &[u8]) -> String {
    Name::at_start_of(&after[..after.len().min(MAX_TAIL_BYTES)]).whole
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compile(line: &str) -> Option<String> {
        let Event::Compiled { method, at: Moment { level, .. }, .. } =
            compiled(line.split(" bytes)").next()?.as_bytes(), b"")?
        else {
            return None;
        };
        Some(format!("{level} {} {}", method.name, method.bytecode_size))
    }

    #[test]
    fn a_compile_is_told_from_what_looks_like_one() {
        for (line, expected) in [
            ("    812  170 %  b  4       a.B::run @ 4 (20 bytes)", Some("4 a.B::run 20")),
            (
                "[0.4s][info ][jit,compilation]  886  s!   2       a.B::<init> (8 bytes)   made not entrant",
                Some("2 a.B::<init> 8"),
            ),
            (
                r#"{"log":"  9    3       3       a.B::\u003cinit\u003e (8 bytes)\n"}"#,
                Some("3 a.B::<init> 8"),
            ),
            (
                "  9    3       1       a.T$it adds$1::adds (twice) (4 bytes)",
                Some("1 a.T$it adds$1::adds (twice) 4"),
            ),
            ("     31    2             a.B::notTiered (8 bytes)", Some("4 a.B::notTiered 8")),
            ("     31    2    b        a.B::notTiered (8 bytes)", Some("4 a.B::notTiered 8")),
            ("                 @ 3   a.B::inlined (8 bytes)   inline (hot)", None),
            ("   !m            @ 3   a.B::inlined (8 bytes)   inline (hot)", None),
            ("sent 2  Cart::total (8 bytes)", None),
            ("read the body (512 bytes)", None),
        ] {
            assert_eq!(compile(line).as_deref(), expected, "{line}");
        }
    }

    #[test]
    fn a_load_is_told_from_what_looks_like_one() {
        let load = |line: &str| {
            let (before, after) = line.split_once(" source: ")?;
            let Event::ClassLoaded { class, source } =
                class_loaded(before.as_bytes(), after.as_bytes())?
            else {
                return None;
            };
            Some(format!("{class} {source}"))
        };
        assert_eq!(load("[1s][info][class,load  ] a.B source: a.C").as_deref(), Some("a.B a.C"));
        assert_eq!(load("msg='App source: file:/a.jar' pod=1").as_deref(), Some("App file:/a.jar"));
        assert_eq!(
            load("a.B source: shared objects file (top)").as_deref(),
            Some("a.B shared objects file")
        );
        for path in
            ["file:/o'brien/a.jar", "file:/a,b/x,y.jar", "/my app/a.jar", "file:/a,b/classes/"]
        {
            for after in ["", "' pod=1", ",/var/log/a.jar", "</line>"] {
                let line = format!("[class,load] App source: {path}{after}");
                assert_eq!(load(&line), Some(format!("App {path}")));
            }
        }
        assert_eq!(load("[main] Data source: jdbc:h2:mem:shop"), None);
    }
}
