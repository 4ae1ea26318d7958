//! Every command takes a log or a recording in the same way.

use crate::costs;
use crate::own_code::deployed;
use crate::recordings::{ORDERS, RECORDING};
use crate::support::*;

const COMPILES: &str = "tests/fixtures/jdk25/compilations.txt.gz";
const EVERY_LINE: &str = "tests/fixtures/release/every-line.log";

#[track_caller]
fn assert_each_command_refuses(cache: &str, log: &str, reason: &str) {
    let scratch = Scratch::new();
    let log = scratch.file("run.log", log);
    let gate = scratch.file("gate.toml", "[[coverage]]\nlog = 'run.log'\nmin_methods = '1%'");
    for command in [
        &["summary"][..],
        &["coverage"],
        &["select"],
        &["disqualified"],
        &["replay"],
        &["diff"],
        &["explain", "java.lang.String"],
        &["report", "-o", "-"],
    ] {
        let more = if command == ["diff"] { &["--new-rule", "highest-level"][..] } else { &[] };
        let args = [&command[..1], &[cache], &command[1..], more, &["--log", &log]].concat();
        assert_has(&error(&args), &["run.log", reason]);
    }
    assert_has(&error(&["check", cache, "--expect", &gate]), &[reason]);
}

#[test]
fn compiles_of_another_program_are_refused() {
    let log = unpack_text("jdk25/compilations.txt");
    assert_each_command_refuses("tests/fixtures/leak/leak.aot.gz", &log, "of another program");
}

#[test]
fn the_start_of_a_second_run_is_refused() {
    for log in [std::fs::read_to_string(LOG).unwrap(), unpack_text("jdk25/compilations.txt")] {
        let start = String::from_iter(log.split_inclusive('\n').take(149));
        assert_each_command_refuses(cache(25), &(log + &start), "two runs");
    }
}

#[test]
fn a_run_without_the_cache_is_refused() {
    let log = std::fs::read_to_string(EVERY_LINE).unwrap();
    let from_the_jar = log.lines().map(|line| match line.split_once(" source: ") {
        Some((class, _)) if class.contains("Planted") => {
            format!("{class} source: file:/planted.jar\n")
        }
        _ => format!("{line}\n"),
    });
    assert_each_command_refuses(
        cache(25),
        &String::from_iter(from_the_jar),
        "did not use the cache",
    );
}

#[test]
fn a_log_that_stops_in_a_line_gives_no_grade_and_passes_no_gate() {
    let (scratch, whole) = (Scratch::new(), unpack_text("jdk25/compilations.txt"));
    let line_end = whole[..whole.len() / 2].rfind(" bytes)\n").unwrap() + " bytes)".len();
    let gate = "[[coverage]]\nlog = 'run.log'\nmin_methods = '1%'\n[[spares]]\nlog = 'run.log'\nlevel = 2\nmin = '1%'";
    let gate = scratch.file("gate.toml", gate);
    for (end, verdict, basis) in [
        (whole.len() - 1, "Passed: 2", "log"),
        (line_end, "Passed: 2", "log"),
        (line_end - 9, "Failed: 2 of 2", "file"),
    ] {
        let log = scratch.file("run.log", &whole[..end]);
        assert_has(&run(&["check", cache(25), "--expect", &gate]).stdout, &[verdict]);
        assert_eq!(json(&["summary", cache(25), "--log", &log])["verdict"]["basis"], basis);
        let warning = run(&["coverage", cache(25), "--log", &log]).stderr;
        assert_eq!(warning.contains("in the middle of a line"), basis == "file");
    }
}

#[test]
fn each_recording_is_checked_and_none_counts_twice() {
    let other_jdk = "tests/fixtures/store/jdk28.jfr.gz";
    let total = |files: &[&str]| {
        let options = files.iter().flat_map(|file| ["--jfr", file]);
        json(&Vec::from_iter(["coverage", ORDERS].into_iter().chain(options)))["samples"]["total"]
            .as_u64()
            .unwrap()
    };
    assert_eq!(
        total(&[RECORDING, other_jdk, RECORDING]),
        total(&[RECORDING]) + total(&[other_jdk])
    );
    let twice = run(&["coverage", ORDERS, "--jfr", RECORDING, "--jfr", RECORDING]);
    assert_has(&twice.stderr, &["counted once"]);

    let scratch = Scratch::new();
    let mut renamed = unpack("store/jdk28.jfr");
    for at in Vec::from_iter(memchr::memmem::find_iter(&renamed, "com/example/store")) {
        renamed[at..at + 3].copy_from_slice(b"org");
    }
    for (file, reason) in [
        (scratch.file("other.jfr", renamed), "of another program"),
        ("tests/fixtures/store/no-samples.jfr.gz".into(), "has no jdk.ExecutionSample"),
    ] {
        let refusal = error(&["coverage", ORDERS, "--jfr", RECORDING, "--jfr", &file]);
        assert!(
            refusal.contains(&file) && refusal.contains(reason) && !refusal.contains(RECORDING),
            "{refusal}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_missing_temporary_folder_is_named() {
    let (scratch, mut recording) = (Scratch::new(), unpack("store/jdk25.jfr"));
    recording.resize(40 << 20, 0);
    recording[8..16].copy_from_slice(&(40u64 << 20).to_be_bytes());
    let (args, folder) =
        (["coverage", ORDERS, "--jfr", &scratch.file("big.jfr", recording)], scratch.path("none"));
    assert_has(
        &run_with(&args, &[("TMPDIR", &folder)], &[]).stderr,
        &["temporary file", &folder, "TMPDIR"],
    );
}

#[test]
fn own_code_is_the_same_for_every_command() {
    let (_folder, path) = deployed(&["Planted.class", "shop/refunds/Pay.class"], 0);
    let own = &json(&["summary", &path])["own"]["patterns"];
    assert_ne!(own, &json(&["summary", cache(25)])["own"]["patterns"]);
    for command in [&["findings"][..], &["size"], &["coverage", "--log", COMPILES]] {
        assert_eq!(
            &json(&[&[command[0], &path], &command[1..]].concat())["own"]["patterns"],
            own,
            "{command:?}"
        );
    }
}

#[test]
fn summary_and_coverage_give_the_same_shares() {
    let [summary, coverage] =
        ["summary", "coverage"].map(|it| text(&[it, costs::CACHE, "--log", costs::PRODUCTION]));
    let share = coverage.lines().find_map(|line| line.strip_prefix("Those with a record took "));
    assert_has(&summary, &[&format!("the cache covers {}", share.unwrap())]);
    let methods = &json(&["coverage", cache(25), "--log", EVERY_LINE])["methods"];
    assert_ne!(
        methods["compiled"], methods["trainable"],
        "this log could not tell the two shares apart"
    );
}

#[test]
fn a_jar_has_as_many_classes_as_its_own_code() {
    let summary = json(&["summary", cache(25)]);
    let jar = &summary["sources"][0];
    assert_eq!(
        (&jar["source"], &jar["classes"]),
        (&"planted.jar".into(), &summary["own"]["classes"])
    );
    let listed = json(&["classes", cache(25), "--source", "planted.jar"]);
    let lambdas = strings(&listed["classes"], "class")
        .into_iter()
        .filter(|it| it.contains("$$Lambda"))
        .count();
    assert!(lambdas > 0 && jar["hidden_classes"] == lambdas);
}

#[test]
fn the_page_knows_the_skipped_classes_of_a_log_beside_a_recording() {
    let scratch = Scratch::new();
    let mut snapshot = json(&["snapshot", ORDERS]);
    snapshot["sections"].as_array_mut().unwrap().push("contents".into());
    snapshot["contents"] =
        serde_json::json!({"file_size": 0, "kinds": {}, "shared": {}, "classes": []});
    let log = "[class,load] java.lang.Object source: shared objects file\nSkipping java/util/BitSet: Only in this test\n";
    let (cache, log) = (scratch.file("a.json", snapshot.to_string()), scratch.file("a.log", log));
    let of =
        |command: &[&str]| text(&[command, &[&cache, "--jfr", RECORDING, "--log", &log]].concat());
    let methods =
        serde_json::from_str::<serde_json::Value>(&of(&["coverage", "--format=json"])).unwrap();
    assert_eq!(methods["sampled_methods"][0]["cause"], "skipped");
    assert!(!of(&["report", "-o", "-"]).contains("java.util.BitSet::flip"));
    assert_has(
        &text(&["report", &cache, "--jfr", RECORDING, "-o", "-"]),
        &["java.util.BitSet::flip"],
    );
}

#[test]
fn the_log_of_a_cache_that_was_trained_without_the_application_is_no_strangers() {
    let scratch = Scratch::new();
    let mut run = json(&["snapshot", cache(25), "--with", "contents"]);
    run["methods"].as_array_mut().unwrap().retain(|it| it["loader"] == "boot");
    for class in run["contents"]["classes"].as_array_mut().unwrap() {
        class["loader"] = "boot".into();
    }
    let compiles = (0..20).map(|n| format!(" 9 9 4       shop.Cart::m{n} (9 bytes)\n"));
    let log = compiles
        .chain(["java.lang.Object source: shared objects file\n".into()])
        .collect::<String>();
    let (bare, log) = (scratch.file("bare.json", run.to_string()), scratch.file("log", log));
    assert_eq!(json(&["summary", &bare, "--log", &log])["verdict"]["grade"], "under-trained");
    assert_has(&error(&["summary", cache(25), "--log", &log]), &["of another program"]);
}
