//! The files that commands write: whole or absent, and never in the place of what was read.

use std::fs;
use std::io::Read;

use crate::archives::{PLAIN, write_folder};
use crate::containers::good;
use crate::own_code::deployed;
use crate::support::*;

fn names_in(scratch: &Scratch) -> Vec<String> {
    let entries = fs::read_dir(scratch.path("")).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn nothing_that_was_read_on_the_way_is_replaced() {
    let (scratch, cache) = deployed(&["Planted.class"], 0);
    let mut parts = good().oci(PLAIN);
    parts.push(("oci-layout".into(), b"{}".into()));
    write_folder(&parts, &scratch.path("oci"));
    let layout = scratch.path("mine.toml");
    text(&["layout", &cache, "-o", &layout]);

    let mut cases = vec![
        (vec!["report", &cache], scratch.path("planted.jar")),
        (vec!["snapshot", &cache, "--layout", &layout], layout.clone()),
    ];
    let image = scratch.path("oci");
    cases.extend(
        parts.iter().map(|(part, _)| (vec!["snapshot", &*image], format!("{image}/{part}"))),
    );
    for (command, output) in cases {
        let before = fs::read(&output).unwrap();
        assert_has(
            &error(&[&command[..], &["-o", &output]].concat()),
            &["an input of the command"],
        );
        assert!(fs::read(&output).unwrap() == before, "{output}");
    }
    text(&["snapshot", &image, "-o", &format!("{image}/new.json")]);
}

#[test]
fn a_name_that_ends_in_gz_gets_gzip() {
    let scratch = Scratch::new();
    text(&["snapshot", CASES, "-o", &scratch.path("a.json.gz")]);
    let (packed, mut plain) = (fs::read(scratch.path("a.json.gz")).unwrap(), String::new());
    flate2::read::GzDecoder::new(&packed[..]).read_to_string(&mut plain).unwrap();
    assert_eq!(plain, text(&["snapshot", CASES]));
    assert_has(&error(&["snapshot", CASES, "-o", &scratch.path("a.json.zst")]), &["only gzip"]);
    assert_eq!(names_in(&scratch), ["a.json.gz"]);
}

#[test]
fn init_needs_a_file_for_its_expectations() {
    assert_has(
        &error(&["check", "--init", cache(25), "--expect", "-"]),
        &["must name a plain file"],
    );
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_even_if_it_leads_nowhere_yet() {
    let scratch = Scratch::new();
    for (target, link) in [("second", "first"), ("real.json", "second"), ("circle", "circle")] {
        std::os::unix::fs::symlink(target, scratch.path(link)).unwrap();
    }
    text(&["snapshot", CASES, "-o", &scratch.path("first")]);
    assert_eq!(fs::read_to_string(scratch.path("real.json")).unwrap(), text(&["snapshot", CASES]));
    assert!(fs::symlink_metadata(scratch.path("first")).unwrap().is_symlink());
    assert_has(&error(&["snapshot", CASES, "-o", &scratch.path("circle")]), &["in a circle"]);
}

/// A limit on the size of files stops a write halfway: with a signal, or with an error if that signal is ignored.
#[cfg(target_os = "linux")]
#[test]
fn a_write_that_is_killed_or_fails_leaves_nothing() {
    let inputs = Scratch::new();
    let mut large = json(&["snapshot", cache(25)]);
    let more = (0..2000).map(|it| serde_json::json!({"method": format!("Planted::extra{it}()V")}));
    large["methods"].as_array_mut().unwrap().extend(more);
    let large = inputs.file("large.json", large.to_string());

    for (trap, code) in [("", None), ("trap '' XFSZ;", Some(2))] {
        let scratch = Scratch::new();
        let (old, new) = (scratch.file("old.json", "earlier"), scratch.path("new.toml"));
        for args in [
            &["snapshot", &large, "-o", &old][..],
            &["snapshot", &large, "-o", &new],
            // The first baseline fits, and the second does not.
            &["check", "--init", cache(25), &large, "--expect", &new],
        ] {
            let script = format!("{trap} ulimit -c 0; ulimit -f 100; exec \"$@\"");
            let mut command = std::process::Command::new("sh");
            let output = command.args(["-c", &script, "sh", BINARY]).args(args).output().unwrap();
            assert_eq!(output.status.code(), code, "{args:?}: {output:?}");
            assert_eq!(names_in(&scratch), ["old.json"], "{args:?}");
            assert_eq!(fs::read_to_string(&old).unwrap(), "earlier");
        }
    }
}
