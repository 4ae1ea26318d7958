//! Production logs, as people have them.

use std::fs;
use std::io::{self, Read};

use aotscope::ProductionRun;

use crate::support::*;

fn replay(parts: &[&[u8]]) -> Run {
    let scratch = Scratch::new();
    let paths: Vec<_> =
        (0..).zip(parts).map(|(n, part)| scratch.file(&format!("log.{n}"), part)).collect();
    let logs = paths.iter().flat_map(|path| ["--log", path]);
    run(&["replay", cache(25)].into_iter().chain(logs).collect::<Vec<_>>())
}

/// As text, which is how a collector has it.
fn log_text() -> String {
    simd_cesu8::mutf8::decode_lossy(&fs::read(LOG).unwrap()).into_owned()
}

#[test]
fn a_line_is_found_inside_whatever_was_wrapped_around_it() {
    let (log, expected) = (log_text(), replay(&[&fs::read(LOG).unwrap()]));
    assert_has(&expected.stdout, &["Planted$HarnessRequest"]);
    for (before, after) in [
        (r#"{"log": ""#, r#"\n", "stream": "stdout"}"#),
        (r#"{"message": "{\"log\": \""#, r#"\\n\"}"}"#),
        (r#"2026-01-02,web-1,""#, r#"",stdout"#),
        ("web-1,", ",stdout"),
        ("\x1b[32mweb-1 | \x1b[0m", "\x1b[0m"),
        ("web-1\t", "\tstdout"),
        ("level=debug msg='", "' pod=web-1"),
        ("<line>", "</line>"),
        ("", " \r"),
    ] {
        let wrapped: String =
            log.lines().map(|line| format!("{before}{line}{after}\nlistening\n")).collect();
        assert_eq!(replay(&[wrapped.as_bytes()]), expected, "{before}…{after}");
    }
    let escaped = log
        .lines()
        .map(|line| format!("\"{}\"\n", line.replace('ö', r"\u00f6").replace('/', r"\/")));
    assert_eq!(replay(&[escaped.collect::<String>().as_bytes()]), expected);
}

#[test]
fn gzip_utf_16_standard_input_and_parts_read_as_the_plain_log() {
    let (log, text) = (fs::read(LOG).unwrap(), log_text());
    let expected = replay(&[&log]);
    let utf_16: Vec<_> = format!("\u{feff}{}", text.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let (first, second) =
        text.split_at(text.find("Planted$Shape").unwrap() + "Planted$Shape\n".len());
    for parts in [
        &[&gzip(&log)[..]][..],
        &[&utf_16],
        &[&gzip(&utf_16)],
        &[&gzip(first.as_bytes()), second.as_bytes()],
    ] {
        assert_eq!(replay(parts), expected);
    }
    assert_eq!(run_with_input(&["replay", cache(25), "--log", "-"], &gzip(&log)), expected);
    assert_has(&error(&["replay", "-", "--log", "-"]), &["only one input"]);
    assert_has(&replay(&[&gzip(&log)[..2000]]).stderr, &["cannot be read"]);
}

#[test]
fn a_log_that_would_mislead_is_refused_for_its_own_reason() {
    let log = log_text();
    let other_program = log.replace("Planted", "org.other.Main");
    let rejected = "[0.9s][warning][aot] Unable to use AOT cache.\n[0.9s][error  ][aot] Unable to map shared spaces\n";
    for (parts, reason) in [
        (&[&*other_program][..], "is of another program"),
        (&[&log.repeat(2)], "two runs"),
        (&[&log, &log], "two runs"),
        (&[rejected], "this run did not use the cache: the JVM rejected it"),
        (&[""], "did not use the cache"),
        (&["[info][class,init] java.lang.Object"], "not logged with -Xlog:class+load,"),
        (&[log.split_once('\n').unwrap().1], "lacks its start"),
    ] {
        let run = replay(&parts.iter().map(|part| part.as_bytes()).collect::<Vec<_>>());
        assert_eq!(run.code, 2, "{reason}");
        assert_has(&run.stderr, &[reason]);
    }

    let scratch = Scratch::new();
    let other_program = scratch.file("log", other_program);
    let expect = scratch.file("expect.toml", "[[not_blocked]]\nmethods = 'java.lang.*'");
    let snapshot =
        scratch.file("snapshot", text(&["snapshot", cache(25), "--with", "dependencies"]));
    for args in [
        &["explain", cache(25), "Planted*"][..],
        &["report", cache(25), "-o", "-"],
        &["check", cache(25), "--expect", &expect],
        &["replay", &snapshot],
    ] {
        assert_has(
            &error(&[args, &["--log", &other_program]].concat()),
            &["is of another program"],
        );
    }
}

#[test]
fn a_class_whose_name_has_spaces_is_whole() {
    let run = ProductionRun::from_reader(
        &b"Replay training: java.lang.Object\nReplay training: T$adds, twice$1\n"[..],
    );
    assert!(run.unwrap().initialised("T$adds, twice$1"));
}

/// Over a gigabyte, with no line end before its events.
#[test]
fn a_log_of_any_length_is_streamed() {
    let log = io::repeat(b'x').take(1100 << 20).chain(fs::File::open(LOG).unwrap());
    assert!(ProductionRun::from_reader(log).unwrap().initialised("Planted$Service"));
}
