//! The library does what the command does.

use std::collections::BTreeSet;
use std::error::Error as _;
use std::{fs, io};

use aotscope::check::{CheckOptions, Expectations};
use aotscope::contents::{GroupBy, Size};
use aotscope::coverage::{Coverage, Recording};
use aotscope::diff::{Diff, Side};
use aotscope::directives::{BigCallees, Directives};
use aotscope::doctor::{Deployment, Diagnosis, ImageOptions};
use aotscope::explain::Explanations;
use aotscope::findings::{Findings, Kind};
use aotscope::html::Overview;
use aotscope::lists::Disqualified;
use aotscope::replay::Replay;
use aotscope::score::{Against, PrecompilerLog, Score};
use aotscope::strings::StringList;
use aotscope::summary::Summary;
use aotscope::{
    Cache, ErrorKind, Fact, Filter, Layout, ProductionRun, Render, Rule, Section, Thresholds,
    Training,
};

use crate::own_code::deployed;
use crate::recordings::{ORDERS, RECORDING};
use crate::support::*;

/// The names of the commands that were compared.
#[derive(Default)]
struct Compared(BTreeSet<String>);

impl Compared {
    #[track_caller]
    fn output(&mut self, ours: &str, args: &[&str]) {
        assert!(!ours.is_empty() && ours == run(args).stdout, "{args:?}");
        self.0.insert(args[0].into());
    }

    /// In each format that the command offers.
    #[track_caller]
    fn result(&mut self, ours: impl Render, args: &[&str]) {
        let has_rows = args[0] != "strings";
        self.output(&ours.to_text(), &[args, if has_rows { &["--all"] } else { &[] }].concat());
        self.output(&ours.to_json(), &[args, &["--format", "json"]].concat());
        let csv = run(&[args, &["--format", "csv"]].concat());
        assert!(ours.to_csv() == (csv.code != 2).then_some(csv.stdout), "{args:?}");
    }
}

#[test]
fn each_command_prints_what_the_library_gives() -> Result<(), Box<dyn std::error::Error>> {
    // The jar has a package that training never loaded, which changes what counts as own code.
    let (_folder, path) = deployed(&["Planted.class", "shop/refunds/Pay.class"], 0);
    let (path, log, expect) =
        (&*path, "tests/fixtures/release/every-line.log", "tests/fixtures/v1/expectations.toml");
    let (file, whole) = (Cache::open(path)?, Training::open_with_sections(path, Section::ALL)?);
    let (all, limits, production) =
        (Filter::default(), Thresholds::default(), ProductionRun::open(log)?);
    let rules = [Rule::built_in("highest-level")?, Rule::built_in("top-level")?];
    let mut same = Compared::default();

    let examination = Deployment::open(path, &ImageOptions::default())?.examine()?;
    same.result(Diagnosis::of_examination(&examination), &["doctor", path]);
    same.result(file.info(true)?, &["info", path, "--verify"]);
    let rows = |json: &str| serde_json::from_str::<serde_json::Value>(json).unwrap()["rows"].take();
    let by_package = Size::of(whole.contents().unwrap(), GroupBy::Package, None).to_json();
    assert_eq!(rows(&by_package), json(&["size", path, "--by", "package"])["rows"]);
    same.result(StringList::all(&file.strings()?), &["strings", path, "--all"]);
    same.result(
        Explanations::of(&whole, &"Planted*".parse()?, &rules, None, &limits)?,
        &["explain", path, "Planted*"],
    );
    let page = Overview::of(&whole, Some(&production), None, &limits)?;
    let page = page.with_name("app.aot").with_requirements(file.requirements()?).to_html();
    same.output(&page, &["report", path, "--log", log, "-o", "-"]);
    let by_default = Training::open(path)?;
    let summary = Summary::of(&by_default, &limits)?;
    assert_has(&summary.to_json(), &["shop.refunds"]);
    same.result(summary, &["summary", path]);
    same.result(Coverage::of(&whole, &production)?, &["coverage", path, "--log", log]);
    let (orders, recording) = (Training::open(ORDERS)?, Recording::open(RECORDING)?);
    let page = Overview::of(&orders, None, Some(&recording), &limits)?.with_name("orders.json.gz");
    same.output(&page.to_html(), &["report", ORDERS, "--jfr", RECORDING, "-o", "-"]);
    same.result(Replay::of(&whole, &all, Some(&production))?, &["replay", path, "--log", log]);
    same.result(Findings::of(&whole, Kind::ALL, &all, &limits)?, &["findings", path]);
    same.output(
        &Directives::barring(&BigCallees::of(&whole, &all, &limits)?).to_string(),
        &["directives", path],
    );
    assert_eq!(
        serde_json::to_value(rules[1].select(&whole)?)?["passes"],
        json(&["select", path])["passes"]
    );
    same.result(Disqualified::of(&whole, &all), &["disqualified", path]);
    let compiles = "tests/fixtures/jdk25/compilations.txt.gz";
    let busy = ProductionRun::open(compiles)?;
    same.result(Score::of(&rules[1], &whole, &busy, &all)?, &["select", path, "--log", compiles]);
    let assembly = "tests/fixtures/selector-26/top-level.log.gz";
    same.result(
        Against::of(&rules[1], &whole, &PrecompilerLog::open(assembly)?)?,
        &["select", path, "--against", assembly],
    );
    let diff = Diff::between(Side::new(&whole, &rules[1]), Side::new(&whole, &rules[0]), &all, 0)?;
    same.result(diff, &["diff", path, "--new-rule", "highest-level"]);
    let expectations = Expectations::open(expect, &CheckOptions::default())?;
    let results = expectations.check(&whole, &limits)?;
    same.output(
        &results.to_junit("expectations.toml"),
        &["check", path, "--expect", expect, "--format", "junit"],
    );
    same.result(results, &["check", path, "--expect", expect]);
    same.output(&whole.to_snapshot(), &["snapshot", path, "--all"]);
    same.output(&by_default.to_snapshot(), &["snapshot", path]);
    assert!(whole.sections().eq(Section::ALL.iter().copied()));

    // The rows of `size` were compared above. The others only list what the library gives as data.
    let others: Vec<_> = commands().into_iter().filter(|name| !same.0.contains(name)).collect();
    assert_eq!(
        others,
        [
            "measure",
            "classes",
            "size",
            "methods",
            "inline-sizes",
            "rules",
            "test",
            "layout",
            "completions"
        ]
    );
    Ok(())
}

#[test]
fn a_rule_that_needs_counts_is_refused_where_they_are_unavailable() {
    let training = Training::from_snapshot(
        r#"{"format_version": 1, "unavailable": ["counts"], "methods": [
            {"method": "App::run()V", "highest_top_level": 3, "highest_level": 3}]}"#,
    )
    .unwrap();
    assert!(training.unavailable().eq([Fact::Counts]));
    for key in ["min_count = 1", "order = 'hotness'"] {
        let rule = Rule::from_toml("mine", &format!("[[pass]]\nlevel = 2\n{key}")).unwrap();
        let error = rule.select(&training).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unavailable);
    }
    assert_eq!(
        Rule::built_in("top-level").unwrap().select(&training).unwrap().passes()[2].methods().len(),
        1
    );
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
