//! Images that are damaged, or past a limit.

use std::process::Command;

use serde_json::json;
use tar::EntryType;

use crate::archives::*;
use crate::containers::good;
use crate::support::*;

/// The message for an archive. On Linux the command has 400 MB of memory.
#[track_caller]
fn refusal(bytes: &[u8]) -> String {
    let scratch = Scratch::new();
    let args = ["doctor", &scratch.file("image.tar", bytes)];
    if !cfg!(target_os = "linux") {
        return error(&args);
    }
    let capped = ["-c", "ulimit -v 400000; exec \"$@\"", "sh", BINARY];
    let output = Command::new("sh").args(capped).args(args).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2), "{message}");
    message
}

fn with_layers(layers: Vec<Vec<u8>>) -> Vec<u8> {
    archive(&Container { layers, start: json!({}), architecture: "amd64" }.oci(ZSTD))
}

fn raw_entry(kind: EntryType, path: &str, size: u64) -> Vec<u8> {
    let mut header = header(kind, size);
    header.set_path(path).unwrap();
    header.set_cksum();
    header.as_bytes().into()
}

#[test]
fn a_cut_archive_a_missing_layer_and_a_wrong_digest_are_named() {
    let image = good();
    for parts in [image.oci(PLAIN), image.oci(gzip), image.docker(PLAIN)] {
        let whole = archive(&parts);
        for length in [700, whole.len() / 2, whole.len() / 1024 * 512, whole.len() - 1100] {
            assert_has(&refusal(&whole[..length]), &["cut short"]);
        }
        let layer = &parts[1].0;
        let without = parts.iter().filter(|part| &part.0 != layer).cloned().collect();
        assert_has(&refusal(&archive(&without)), &[layer, "it is missing"]);

        let mut changed = parts.clone();
        changed[1].1[100_000] ^= 1;
        assert_has(&refusal(&archive(&changed)), &[layer, "its digest is sha256:"]);
    }
    let mut changed = image.oci(PLAIN);
    changed[2].1.push(b' ');
    assert_has(&refusal(&archive(&changed)), &["its digest is sha256:"]);
    assert_has(&refusal(&Layer::new().file("app/app.jar", "").bytes()), &["no container image"]);
}

#[test]
fn a_layer_may_end_without_padding_but_not_inside_a_file() {
    let ending_after = |bytes: usize| {
        let mut image = good();
        image.layers.push(Layer::new().file("note", "12345").bytes()[..512 + bytes].into());
        archive(&image.oci(gzip))
    };
    assert_eq!(run_with_input(&["doctor", "-"], &ending_after(5)).code, 0);
    assert_has(&refusal(&ending_after(4)), &["cut short"]);
}

#[test]
fn an_image_past_a_limit_is_refused_in_little_memory() {
    let entries = (0..=1_000_000).flat_map(|it| raw_entry(EntryType::Regular, &it.to_string(), 0));
    let circle = Layer::new().link(EntryType::Symlink, "a", "a").file("a/b", "");
    let long_name = [raw_entry(EntryType::GNULongName, "name", 1 << 40), vec![b'a'; 2 << 20]];
    let cases = [
        (vec![entries.collect()], "limit of 1000000 entries"),
        (vec![circle.bytes()], "limit of 40 links"),
        (vec![Layer::new().file(&"a/".repeat(3000), "").bytes()], "limit of 4096 bytes"),
        (vec![long_name.concat()], "1 MiB"),
        (vec![raw_entry(EntryType::Regular, "huge", 33 << 30)], "32 GiB"),
        (vec![Layer::new().bytes(); 257], "limit of 256 layers"),
    ];
    for (layers, limit) in cases {
        assert_has(&refusal(&with_layers(layers)), &[limit]);
    }
    let doubling = "A=0123456789;".to_owned() + &"A=$A$A;".repeat(64);
    let image = good().with("Entrypoint", ["sh", "-c", &doubling]);
    assert_has(&refusal(&archive(&image.oci(PLAIN))), &["4 MiB"]);
}

#[test]
fn a_small_image_cannot_cause_much_work() {
    // No file holds these zeros, so they are on no disk afterwards either.
    let size = (1 << 20) - 2048;
    let folder = [raw_entry(EntryType::Directory, "d/", size), vec![0; size as usize]].concat();
    let packed = ZSTD(&folder.repeat(16)).repeat(200);
    let image = Container { layers: vec![packed], ..good() };
    assert_has(&refusal(&archive(&image.oci(PLAIN))), &["1 GiB plus 200 times"]);

    let layer = Layer::new().file("big", vec![1; 1 << 20]).bytes();
    let mut parts = Container { layers: vec![layer; 255], ..good() }.oci(PLAIN);
    parts.dedup();
    assert_has(&refusal(&archive(&parts)), &["the same layers", "4 times"]);

    let mut with_empty_layers = good();
    with_empty_layers.layers.extend(vec![Layer::new().bytes(); 100]);
    let mut parts = with_empty_layers.oci(gzip);
    parts.dedup();
    assert_eq!(run_with_input(&["doctor", "-"], &archive(&parts)).code, 0);
}

#[test]
fn a_name_from_an_image_stays_text() {
    let layer = Layer::new().link(EntryType::Link, "\u{1b}[2Jname", "nowhere");
    let message = refusal(&with_layers(vec![layer.bytes()]));
    assert!(message.contains("hard link") && !message.contains('\u{1b}'), "{message}");

    let image = good().with("Cmd", ["\u{1b}[2J"]).with("WorkingDir", "/\u{1b}[2J");
    let run = run_with_input(&["doctor", "-"], &archive(&image.oci(PLAIN)));
    assert!(run.code == 1 && !run.stdout.contains('\u{1b}'), "{run:?}");
}
