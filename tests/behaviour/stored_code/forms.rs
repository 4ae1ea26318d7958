//! Each form of the header, of the records and of an entry, and damage.

use std::fs;

use serde_json::json;

use super::*;
use crate::stand_in::{EntryForm, HeaderForm, SecondRun};

#[track_caller]
fn assert_is_read(form: Form) {
    let stored = Stored::new(form, |_| {});
    let mut methods = json(&["methods", &stored.path])["methods"].take();
    let written = stored.compiled.iter().map(|it| (name(it), it.level as u64, it.bytes() as u64));
    assert!(stored.compiled.len() > 300 && stored_code(&methods) == written.collect(), "{form:?}");
    let levels = json(&["select", &stored.path])["stored"].take();
    assert!(items(&levels).iter().all(|it| it["equal"] == true), "{form:?}: {levels}");

    // The records are those of the real cache, but for the ids that the stand-in changed.
    let mut real = json(&["methods", cache(28)])["methods"].take();
    let compiles =
        |records: &Value| Vec::from_iter(items(records).iter().map(|it| it["compiles"].clone()));
    assert_eq!(compiles(&methods) != compiles(&real), form.has_repeated_ids, "{form:?}");
    for record in [&mut methods, &mut real].into_iter().flat_map(|it| it.as_array_mut().unwrap()) {
        record["stored_code"] = json!(null);
        record["first_compile_id"].take();
        let compiles = record["compiles"].as_array_mut().unwrap();
        compiles.iter_mut().for_each(|it| it["id"] = json!(null));
    }
    assert!(methods == real, "{form:?}");

    // A stand-in moves the grown records to where no JVM puts them, so only those become unattributed.
    let unattributed = |cache| number(&json(&["size", cache])["unattributed"]);
    assert_eq!(unattributed(&stored.path) > unattributed(cache(28)), !form.has_old_records);
}

#[test]
fn each_form_of_the_header_and_of_an_entry_is_read() {
    use {EntryForm::*, HeaderForm::*};
    for (header, entry) in [
        (Unchanged, Bytes48),
        (Review, Bytes44),
        (Later, Bytes48),
        (CpuFeatures, Bytes48),
        (Newest, Bytes48),
        (Later, Rearranged),
        (Newest, Rearranged),
    ] {
        assert_is_read(Form {
            header,
            entry,
            has_old_records: header == Unchanged,
            ..Form::default()
        });
    }
}

#[test]
fn each_form_of_iterative_training_is_read() {
    for (header, second_run, has_repeated_ids) in [
        (HeaderForm::Later, Some(SecondRun::Same), false),
        (HeaderForm::Later, Some(SecondRun::Empty), false),
        (HeaderForm::Later, None, true),
        (HeaderForm::Newest, Some(SecondRun::Same), true),
    ] {
        assert_is_read(Form { header, second_run, has_repeated_ids, ..Form::default() });
    }
}

#[test]
fn a_level_may_be_missing_and_so_may_all() {
    use HeaderForm::*;
    let levels = [&[1, 2, 4][..], &[4, 5], &[4], &[1], &[5]];
    for (header, levels) in
        [Later, Newest].into_iter().flat_map(|it| levels.map(|levels| (it, levels)))
    {
        let form = Form { header, ..Form::default() };
        let stored = Stored::new(form, |all| all.retain(|it| levels.contains(&it.level)));
        let read = json(&["select", &stored.path])["stored"].take();
        let counts = Vec::from_iter(items(&read).iter().map(|it| number(&it["stored"]) as usize));
        assert_eq!(counts, [1, 2, 3, 4, 5].map(|level| stored.at(level).count()), "{levels:?}");
    }
    let none = Stored::new(Form::default(), Vec::clear);
    assert_eq!(json(&["select", &none.path])["stored"], json!(null));
    assert_has(&text(&["select", &none.path]), &["has the precompiler, but the file holds no"]);
}

#[test]
fn preload_code_says_whether_it_has_barriers() {
    for entry in [EntryForm::Bytes48, EntryForm::Bytes44, EntryForm::Rearranged] {
        let stored = Stored::new(Form { entry, ..Form::default() }, |_| {});
        let methods = json(&["methods", &stored.path])["methods"].take();
        let has_barriers =
            |it: &&Value| items(&it["stored_code"]).iter().any(|it| it["barriers"] == true);
        let read = items(&methods)
            .iter()
            .filter(has_barriers)
            .map(|it| it["method"].as_str().unwrap().into());
        // The stand-in gives them to every second method.
        assert_eq!(BTreeSet::from_iter(read), stored.at(5).step_by(2).map(name).collect());
    }
}

#[test]
fn a_region_that_cannot_be_proved_is_unavailable_and_the_rest_is_read() {
    let stored = Stored::as_predicted();
    let whole = fs::read(&stored.path).unwrap();
    let word = |at: usize| u32::from_le_bytes(*whole[at..].first_chunk().unwrap()) as usize;
    let data = word(24 + 96 * 4 + 24) + 16;
    let (preload, others) = (data + word(data + 20), data + word(data + 28));
    let first_name = data + word(preload + 12) + 4;
    let expect = stored.work.file("expect.toml", "[[at_least]]\ncount = 1\nlevel = 4");
    let predicted = json(&["select", cache(28)])["passes"].take();
    for (at, step, cause) in [
        (data - 16, 8, "directory"),
        (data + 16, 1, "the preload entries"),
        (data + 32, 8, "the search table"),
        (others + 8, 1, "the entries and their id"),
        (others + 16, 8, "offset and size"),
        (others, 1, "kind"),
        (preload + 1, 1, "flag for preloading"),
        (preload + 32, 1, "level"),
        (preload + 8, 1, "compiled method 0"),
        (first_name, 1, "compiled method 0"),
    ] {
        let mut bytes = whole.clone();
        bytes[at] = bytes[at].wrapping_add(step);
        reseal(&mut bytes);
        let damaged = stored.work.file("damaged.aot", bytes);
        let run = run(&["select", &damaged, "--format", "json"]);
        assert_has(&run.stderr, &["unavailable", cause]);
        let selection: Value = serde_json::from_str(&run.stdout).unwrap();
        assert!(selection["stored"].is_null() && selection["passes"] == predicted, "{cause}");
        // A gate must not pass on the prediction instead.
        assert_has(&error(&["check", &damaged, "--expect", &expect]), &[cause]);
    }

    let mut bytes = whole;
    bytes[first_name + 200] ^= 1;
    let damaged = stored.work.file("damaged.aot", bytes);
    let run = run(&["select", &damaged]);
    assert_eq!(run.code, 0);
    assert_has(&run.stderr, &["unavailable", "does not match its CRC"]);
    assert_has(
        &error(&["check", &damaged, "--expect", &expect]),
        &["the CRC of code does not match"],
    );
}
