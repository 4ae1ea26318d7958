//! Files that are no trained cache, and output that cannot be written.

use std::fs;
use std::io::Read;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::*;

#[test]
fn each_kind_of_untrained_file_is_named() {
    for (fixture, kind) in [
        ("blanked-24.aot", "JDK 24 or older"),
        ("text-24.aotconf", "text class list"),
        ("dynamic-25.jsa", "dynamic CDS"),
    ] {
        let path = format!("tests/fixtures/untrained/{fixture}.gz");
        assert_has(
            &error(&["summary", &path]),
            &[&path, "no training data", kind, "-XX:AOTCacheOutput"],
        );
    }
}

#[test]
fn info_describes_an_untrained_file() {
    for (fixture, jvm) in [("blanked-24.aot", "VM (24.0.2"), ("dynamic-25.jsa", "VM (25.0.2")] {
        let info = json(&["info", &format!("tests/fixtures/untrained/{fixture}.gz")]);
        assert_eq!(info["has_training_data"], false);
        assert_has(info["jvm"].as_str().unwrap(), &[jvm]);
    }
}

#[test]
fn other_files_say_what_they_are() {
    let scratch = Scratch::new();
    let whole = unpack("jdk25/planted.aot");
    for (path, cause) in [
        (scratch.file("empty", ""), "it is empty"),
        (scratch.file("cut", &whole[..5_000_000]), "cut short: it has 5000000 bytes"),
        (scratch.file("cut.gz", &gzip(&whole)[..100_000]), "gzip data is cut short"),
        (scratch.file("app.jar", "PK\x03\x04"), "not an AOT cache"),
        (scratch.file("zeros.gz", gzip(&vec![0; 1 << 20])), "not an AOT cache"),
        (scratch.path(""), "a folder"),
        (scratch.path("absent"), "no such file"),
    ] {
        for command in ["select", "info"] {
            assert_has(&error(&[command, &path]), &[&path, cause]);
        }
    }
    assert_has(&error(&["info", CASES]), &["a snapshot has no header"]);
}

#[test]
fn a_stream_is_refused_from_its_header_or_at_its_stated_end() {
    let mut bytes = unpack("jdk25/planted.aot");
    let mut header = bytes[..4096].to_vec();
    header[64..72].copy_from_slice(&(9u64 << 30).to_le_bytes());
    assert_has(
        &run_with_input(&["select", "-"], &header).stderr,
        &["standard input", "limit of 8 GiB"],
    );

    bytes.resize(40 << 20, 0);
    assert_has(&run_with_input(&["select", "-"], &bytes).stderr, &["goes on far past"]);
}

#[test]
fn verify_names_what_is_damaged() {
    for jdk in JDKS {
        assert_eq!(json(&["info", cache(jdk), "--verify"])["damaged"], json!([]));
    }
    let scratch = Scratch::new();
    let regions = json(&["info", cache(27)])["regions"].take();
    let in_regions = items(&regions).iter().map(|region| {
        (region["name"].as_str().unwrap(), region["file_offset"].as_u64().unwrap() as usize + 9)
    });
    for (part, at) in in_regions.chain([("header", 800)]) {
        let mut bytes = unpack("jdk27/planted.aot");
        bytes[at] ^= 1;
        let run = run(&["info", &scratch.file("damaged", bytes), "--verify"]);
        assert_eq!(run.code, 1);
        assert_has(&run.stdout, &[&format!("Damaged or cut short: {part}.")]);
    }
}

#[test]
fn a_long_name_cannot_multiply_the_output() {
    let sizes = vec![json!({"callee": null, "size": 1}); 5000];
    let method = json!({"method": format!("A::{}", "m".repeat(100_000)), "highest_top_level": 4, "inline_sizes": sizes});
    let snapshot = json!({"format_version": 1, "methods": [method]}).to_string();
    assert_has(
        &run_with_input(&["inline-sizes", "-"], snapshot.as_bytes()).stderr,
        &["out of all proportion"],
    );
}

#[test]
fn a_pattern_that_matches_nothing_offers_near_names() {
    assert_has(
        &error(&["methods", cache(25), "--only", "Inlined::lostAtA3"]),
        &["matches no method", "Planted$Inlined::lostAtA2"],
    );
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    for args in [
        &["snapshot", "--all"][..],
        &["inline-sizes", "--all"],
        &["replay", "--format", "csv"],
        &["explain", "*", "--format", "json"],
    ] {
        let mut command = Command::new(BINARY);
        command.arg(args[0]).arg(cache(25)).args(&args[1..]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let mut stderr = String::new();
        child.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        assert_eq!((child.wait().unwrap().code(), stderr.as_str()), (Some(0), ""), "{args:?}");
    }
}

#[test]
fn output_never_replaces_an_input() {
    let scratch = Scratch::new();
    let cases = fs::read(CASES).unwrap();
    let input = scratch.file("cases.json", &cases);
    fs::hard_link(&input, scratch.path("link")).unwrap();
    for command in ["report", "snapshot"] {
        for output in [input.clone(), scratch.path("link"), scratch.path("./cases.json")] {
            assert_has(&error(&[command, &input, "-o", &output]), &["an input of the command"]);
        }
    }
    assert_eq!(fs::read(&input).unwrap(), cases);

    let earlier = scratch.file("report.html", "earlier");
    error(&["report", &scratch.file("bad", "{"), "-o", &earlier]);
    assert_eq!(fs::read_to_string(&earlier).unwrap(), "earlier");
    assert_has(
        &error(&["report", &input, "-o", &scratch.path("absent/report.html")]),
        &["cannot be written: there is no folder", &scratch.path("absent")],
    );

    text(&["report", &input, "-o", &earlier]);
    assert!(fs::read_to_string(&earlier).unwrap().ends_with("</html>"));
    assert_eq!(
        fs::read_dir(scratch.path("")).unwrap().count(),
        4,
        "a temporary file was left behind"
    );
}

#[cfg(unix)]
#[test]
fn output_keeps_a_files_mode_and_appends_where_the_shell_does() {
    use std::os::unix::fs::PermissionsExt;
    let scratch = Scratch::new();
    let private = scratch.file("private", "old\n");
    fs::set_permissions(&private, fs::Permissions::from_mode(0o600)).unwrap();
    text(&["snapshot", CASES, "-o", &private]);
    assert_eq!(fs::metadata(&private).unwrap().permissions().mode() & 0o777, 0o600);

    for redirected in ["/dev/stdout >>\"$2\"", "/dev/stderr 2>>\"$2\"", "/dev/fd/3 3>>\"$2\""] {
        let file = scratch.file("appended", "old\n");
        let script = format!("\"$0\" snapshot \"$1\" -o {redirected}");
        assert!(
            Command::new("sh")
                .args(["-c", &script, BINARY, CASES, &file])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(
            fs::read_to_string(&file).unwrap(),
            "old\n".to_owned() + &text(&["snapshot", CASES])
        );
    }
}

/// Cargo may reuse the build script's output for another copy of the source.
#[test]
fn the_build_script_leaves_no_path_behind() {
    for embedded in [
        include_str!(concat!(env!("OUT_DIR"), "/layouts.rs")),
        include_str!(concat!(env!("OUT_DIR"), "/rules.rs")),
    ] {
        assert!(
            embedded.contains("format_version") && !embedded.contains(env!("CARGO_MANIFEST_DIR"))
        );
    }
}
