//! The library does what the command does.

use std::error::Error as _;
use std::{fs, io};

use aotscope::check::{CheckOptions, Expectations};
use aotscope::explain::Explanations;
use aotscope::findings::{Findings, Kind};
use aotscope::replay::Replay;
use aotscope::summary::Summary;
use aotscope::{
    Cache, ErrorKind, Filter, Layout, ProductionRun, Rule, Section, Thresholds, Training,
};
use serde_json::to_value;

use crate::support::*;

#[test]
fn results_serialize_as_the_commands_print_them() -> Result<(), Box<dyn std::error::Error>> {
    let (log, expect) =
        ("tests/fixtures/jdk25/production.log", "tests/fixtures/v1/expectations.toml");
    let layout = Layout::open("tests/fixtures/v1/layout.toml")?;
    let training = Cache::open_with_layout(cache(25), &layout)?.training(Section::ALL)?;
    let whole = Training::open_with_sections(cache(25), Section::WITH_CONTENTS)?;
    let (all, limits, run) = (Filter::default(), Thresholds::default(), ProductionRun::open(log)?);
    let rules = [Rule::built_in("highest-level")?, Rule::built_in("top-level")?];
    let expectations = Expectations::open(expect, &CheckOptions::default())?;
    let explanations = Explanations::of(&training, &"Planted*".parse()?, &rules, None, &limits)?;
    for (ours, args) in [
        (to_value(Summary::of(&whole, &limits)?)?, &["summary"][..]),
        (to_value(Findings::of(&whole, Kind::ALL, &all, &limits)?)?, &["findings"]),
        (to_value(Replay::of(&training, &all, Some(&run))?)?, &["replay", "--log", log]),
        (to_value(explanations)?, &["explain", "Planted*"]),
        (to_value(expectations.check(&training, &limits)?)?, &["check", "--expect", expect]),
    ] {
        assert!(ours == json(&[&[args[0], cache(25)], &args[1..]].concat()), "{args:?}");
    }
    Ok(())
}

#[test]
fn one_part_failing_leaves_the_others_readable() {
    let layout = fs::read_to_string("tests/fixtures/v1/layout.toml").unwrap();
    let open = |old, new| {
        let layout = Layout::from_toml(&layout.replace(old, new)).unwrap();
        Cache::from_bytes_with_layout(unpack("jdk25/planted.aot"), &layout).unwrap()
    };
    let cache = open("level_mask = 68", "level_mask = 24");
    assert!(cache.training(&[]).is_err());
    assert_eq!(cache.class_paths().unwrap().class_path(), ["planted.jar"]);

    let cache = open("class_locations = 0", "class_locations = 8");
    assert!(cache.class_paths().is_err());
    assert_eq!(cache.training(&[]).unwrap().methods().len(), 403);
    assert_eq!((cache.regions().len(), cache.flags().unwrap().len()), (5, 13));
}

#[test]
fn an_error_has_a_kind_and_recommends_no_flag() {
    let whole = unpack("jdk25/planted.aot");
    let read = |bytes: Vec<u8>| {
        Cache::from_bytes(bytes).and_then(|cache| cache.training(&[])).unwrap_err()
    };
    let mut damaged = whole.clone();
    damaged[1 << 20..4 << 20].fill(0xa5);
    let other_build = Layout::open("formats/layouts/jdk28.toml").unwrap();
    for (error, kind) in [
        (Training::open("absent").unwrap_err(), ErrorKind::Io),
        (read(b"PK\x03\x04".into()), ErrorKind::NotACache),
        (Cache::open(CASES).unwrap_err(), ErrorKind::NotACache),
        (read(unpack("untrained/blanked-24.aot")), ErrorKind::Untrained),
        (read(whole[..5000].into()), ErrorKind::Damaged),
        (read(damaged), ErrorKind::Damaged),
        (Cache::open_with_layout(cache(25), &other_build).unwrap_err(), ErrorKind::UnknownBuild),
        (Rule::from_toml("empty", "").unwrap_err(), ErrorKind::Invalid),
        (Training::open_with_sections(CASES, Section::ALL).unwrap_err(), ErrorKind::Unavailable),
    ] {
        let message = error.to_string();
        assert_eq!(error.kind(), kind, "{message}");
        assert!(!message.contains("--") && !message.contains("`aotscope"), "{message}");
    }
    let error = Training::open("absent").unwrap_err();
    let source = error.source().unwrap().downcast_ref::<io::Error>().unwrap();
    assert_eq!(source.kind(), io::ErrorKind::NotFound);
}
