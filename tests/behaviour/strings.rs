//! `strings` and `[[no_text]]`, on a cache of JDK 27 that gives values of its training away.

use std::fs;

use insta::assert_snapshot;

use crate::archives::{Container, Layer, PLAIN, archive};
use crate::containers::good;
use crate::support::*;

pub const TOKEN: &str = "tok_live_4eC39HqLyjWD";
/// In Latin-1, in UTF-16, with a surrogate pair, and with all that a terminal or a spreadsheet acts on.
pub const KEYS: &str = include_str!("../fixtures/leak/keys.txt");
const LEAK: &str = "tests/fixtures/leak/leak.aot.gz";

pub fn listed(cache: &str) -> Vec<(String, String)> {
    let list = &json(&["strings", cache])["strings"];
    let rows = strings(list, "text").into_iter().zip(strings(list, "origin"));
    rows.map(|(text, origin)| (text.into(), origin.into())).collect()
}

pub fn with_origin(cache: &str, wanted: &str) -> Vec<String> {
    listed(cache).into_iter().filter(|(_, origin)| origin == wanted).map(|(text, _)| text).collect()
}

/// Checks one table, with the variable `SECRET` set.
pub fn no_text(cache: &str, keys: &str, secret: &str, format: &str) -> Run {
    let scratch = Scratch::new();
    let expect = scratch.file("secrets.toml", format!("[[no_text]]\n{keys}\n"));
    let args = ["check", cache, "--expect", &expect, "--format", format];
    let run = run_with(&args, &[("SECRET", secret)], &[]);
    Run { stderr: run.stderr.replace(&expect, "secrets.toml"), ..run }
}

#[test]
fn the_default_list_has_what_training_interned_and_the_paths() {
    let of_training = with_origin(LEAK, "training");
    for secret in KEYS.lines().chain([TOKEN]) {
        assert!(of_training.contains(&secret.into()), "{secret}");
    }
    assert_snapshot!(text(&["strings", LEAK]));
    for jdk in [25, 26] {
        assert_eq!(with_origin(cache(jdk), "training"), [""; 0]);
    }
}

#[test]
fn all_strings_are_those_that_the_jvm_printed() {
    let all = json(&["strings", LEAK, "--all"]);
    let (ours, printed) = (strings(&all["strings"], "text"), unpack_text("leak/strings.txt"));
    assert_eq!(ours.len(), printed.matches("@@ Object").count());
    // The JVM garbles other characters, and cuts a long text short.
    let is_plain =
        |text: &&&str| text.len() < 100 && text.bytes().all(|it| matches!(it, b' '..=b'~'));
    for text in ours.iter().filter(is_plain) {
        assert!(printed.contains(&format!("java.lang.String \"{text}\"\n")), "{text}");
    }
    let origin_of = |text: &str| {
        let row = items(&all["strings"]).iter().find(|row| row["text"] == text);
        row.unwrap_or_else(|| panic!("no {text}"))["origin"].as_str().unwrap()
    };
    let texts = ["constant-in-the-class-file", "java.lang.String", "/java.base", "/ by zero"];
    assert_eq!(texts.map(origin_of), ["class", "class", "jdk", "jdk"]);
}

#[test]
fn the_text_stays_text() {
    for format in ["text", "json", "csv"] {
        let printed = text(&["strings", LEAK, "--all", "--format", format]);
        assert!(!printed.contains(|c: char| c != '\n' && c.is_control() || c == '\u{202e}'));
    }
    assert_has(
        &text(&["strings", LEAK, "--format", "csv"]),
        &["\n\"'=HYPERLINK(\"\"x\"\"),\\u001b"],
    );
}

#[test]
fn summaries_pages_and_snapshots_have_the_count_and_never_the_text() {
    let (scratch, count) = (Scratch::new(), with_origin(LEAK, "training").len());
    let snapshot = text(&["snapshot", LEAK, "--all"]);
    let stored = scratch.file("snapshot.json", &snapshot);
    assert!(!snapshot.contains(TOKEN));
    for input in [LEAK, &stored] {
        assert_eq!(json(&["summary", input])["training_strings"], count);
        for printed in [text(&["summary", input]), text(&["report", input, "-o", "-"])] {
            assert_has(&printed, &[&format!("Training left {count} strings"), "aotscope strings"]);
            assert!(!printed.contains(TOKEN) && !printed.contains("aotscope-leak"));
        }
    }
    assert!(json(&["summary", CASES])["training_strings"].is_null());
    assert_has(
        &text(&["summary", CASES, "--all"]),
        &["strings training left in the cache is not known"],
    );
}

#[test]
fn a_heap_that_cannot_be_read_is_never_called_empty() {
    let scratch = Scratch::new();
    for file in ["untrained/blanked-24.aot.gz", "untrained/dynamic-25.jsa.gz"] {
        let message = error(&["strings", &format!("tests/fixtures/{file}")]);
        assert_has(&message, &["its heap cannot be read", "[[no_text]]"]);
    }
    let without_keys = ["strings", cache(25), "--layout", "tests/fixtures/v1/layout.toml"];
    assert_has(&error(&without_keys), &["its heap cannot be read"]);
    assert_has(&error(&["strings", CASES]), &["snapshot"]);

    let mut changed = unpack("leak/leak.aot");
    let at = memchr::memmem::find(&changed, TOKEN.as_bytes()).unwrap();
    changed[at] ^= 1;
    let changed = scratch.file("changed.aot", changed);
    assert_has(&error(&["strings", &changed]), &["damaged", "heap"]);
    assert!(json(&["summary", &changed])["training_strings"].is_null());
}

#[test]
fn other_builds_are_read_too() {
    for build in ["debug-26", "windows", "ppc64le"] {
        let all = json(&["strings", &format!("tests/fixtures/{build}/planted.aot.gz"), "--all"]);
        let has_constants = all["counts"]["class"].as_u64() > Some(1000);
        assert!(has_constants || all["has_heap"] == false, "{build}");
    }
}

#[test]
fn a_value_is_found_in_each_encoding_and_never_printed() {
    for secret in KEYS.lines().chain([TOKEN, "tok_live_4eC39HqLyjWD\r\n", "/tmp/aotscope-leak"]) {
        for format in ["text", "json", "csv", "junit"] {
            let run = no_text(LEAK, "env = ['SECRET']", secret, format);
            assert_eq!(run.code, 1, "{secret}");
            assert_has(&run.stdout, &["the value of SECRET is at byte"]);
            let part = String::from_iter(secret.chars().skip(6).take(8));
            assert!(!run.stdout.contains(&part) && run.stderr.is_empty(), "{secret}");
        }
    }
    for secret in ["plain-9f8e7d6c", "property-5e6f7a8b", "dropped-1a2b3c4d", "顧客番号-7732"] {
        assert_eq!(no_text(LEAK, "env = 'SECRET'", secret, "text").code, 0, "{secret}");
    }
}

#[test]
fn an_expression_is_found_in_each_encoding_at_the_right_byte() {
    let file = unpack("leak/leak.aot");
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for (expression, bytes) in [
        (r"tok_live_\w+", TOKEN.as_bytes().to_vec()),
        (r"^\btok_live_\w{12}$", TOKEN.into()),
        (r"(?i)CUSTOMER-MÜ\w+", b"customer-M\xfc".into()),
        (r"顧客番号-\d+", utf16("顧客番号")),
        (r"card-.-\d{4}", utf16("card-😀")),
    ] {
        let run = no_text(LEAK, &format!("matching = '{expression}'"), "", "text");
        let offset = memchr::memmem::find(&file, &bytes).unwrap();
        assert_has(
            &run.stdout,
            &[&format!("`{expression}` is at byte {offset}, among the Java objects")],
        );
        assert!(run.code == 1 && !run.stdout.contains(TOKEN));
    }
    assert_eq!(no_text(LEAK, r"matching = 'tok_test_\w+'", "", "text").code, 0);
}

#[test]
fn every_cache_that_an_image_ships_is_searched() {
    let (scratch, leak) = (Scratch::new(), unpack("leak/leak.aot"));
    let check = |image: Container| {
        let path = scratch.file("image.tar", archive(&image.oci(PLAIN)));
        let run = no_text(&path, "env = 'SECRET'", TOKEN, "text");
        assert_eq!(run.code, i32::from(run.stdout.contains("FAILED")), "{run:?}");
        run.stdout
    };
    let with = |path: &str, bytes: &[u8]| good().with_layer(Layer::new().file(path, bytes));
    assert_has(&check(good()), &["ok ", "the only cache that it ships is free of"]);
    assert_has(&check(with("app/old", &leak)), &["the 2 caches", " of /app/old, among"]);
    assert_has(&check(with("old.gz", &gzip(&leak))), &[" of /old.gz, among"]);

    let deleted = with("build/a.aot", &leak).with_layer(Layer::new().file(".wh.build", ""));
    assert_has(&check(deleted), &[" of /build/a.aot in layer 3, which a later layer hides"]);
    let mut replaced = good();
    replaced.layers.insert(0, Layer::new().file("app/app.aot", &leak).bytes());
    assert_has(&check(replaced), &[" of /app/app.aot in layer 1,"]);
}

#[test]
fn it_holds_for_a_build_that_has_no_layout() {
    let (scratch, mut file) = (Scratch::new(), unpack("leak/leak.aot"));
    // Another version of the header, and objects that no inference could make sense of.
    file[8] = 99;
    file[1 << 16..4 << 20].fill(0);
    reseal(&mut file);
    let unknown = scratch.file("unknown.aot", file);
    error(&["strings", &unknown]);
    assert_eq!(no_text(&unknown, "env = 'SECRET'", TOKEN, "text").code, 1);
    assert_eq!(no_text(&unknown, "env = 'SECRET'", "plain-9f8e7d6c", "text").code, 0);
}

#[test]
fn it_passes_only_if_something_was_checked() {
    let mut printed = String::new();
    for (cache, keys, code) in [
        (LEAK, "env = ['SECRET', 'NO_SUCH_VARIABLE', '', 'A=B']\nmatching = 'tok_test_'", 1),
        (LEAK, "", 2),
        (LEAK, "env = []", 2),
        (LEAK, "matching = 'tok_('", 2),
        (LEAK, "matching = '(tok)?'", 2),
        (LEAK, r"matching = '\w{1000}{1000}'", 2),
        (LEAK, r#"matching = "\btok_live_""#, 2),
        (CASES, "matching = 'tok'", 2),
    ] {
        let run = no_text(cache, keys, " \n", "text");
        assert_eq!(run.code, code, "{keys}");
        printed += &(run.stdout + &run.stderr);
    }
    assert_snapshot!(printed);
}

#[test]
fn the_library_searches_a_cache_that_it_is_given() -> Result<(), Box<dyn std::error::Error>> {
    use aotscope::check::{CheckOptions, Expectations};
    let scratch = Scratch::new();
    let path = scratch.file("secrets.toml", "[[no_text]]\nmatching = 'tok_live_'");
    assert!(Expectations::open(&path, &CheckOptions::default()).is_err());

    let cache = aotscope::Cache::from_bytes(fs::read(LEAK)?)?;
    let training = cache.training(&[])?;
    let expectations = Expectations::open(&path, &CheckOptions::default().with_cache(cache))?;
    assert!(!expectations.check(&training, &Default::default())?.passed());
    Ok(())
}
