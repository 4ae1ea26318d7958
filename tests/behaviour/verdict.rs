//! The grade, and the step that `summary` leads with.

use serde_json::{Value, json};

use crate::recordings::{ORDERS, RECORDING};
use crate::support::*;

/// The summary of a run whose application has `declared` methods. One was compiled at each of `tiers`, after `calls` calls.
fn summary(tiers: &[u8], calls: u32, declared: Value) -> Value {
    let method = |(index, tier)| json!({"method": format!("App::m{index}()V"), "highest_top_level": tier, "invocations": calls});
    let mut methods: Vec<_> = tiers.iter().enumerate().map(method).collect();
    methods.push(json!({"method": "java.lang.Object::<init>()V", "loader": "boot", "highest_top_level": tiers.iter().max().unwrap_or(&4)}));
    let snapshot = json!({"format_version": 1, "jvm": "OpenJDK 64-Bit Server VM (28-ea)", "declared_methods": declared, "methods": methods});
    json(&["summary", &Scratch::new().file("run.json", snapshot.to_string())])
}

#[test]
fn the_file_alone_says_only_what_it_shows() {
    for (tiers, calls, declared, grade, next_step) in [
        (&[][..], 3000, json!({"app": 100}), "under-trained", "real work"),
        (&[1, 1, 1, 1], 3000, json!({"app": 100}), "under-trained", "tier 1 for good"),
        (&[4; 30], 1, json!({"app": 100}), "under-trained", "without -Xcomp"),
        (&[3, 3, 3, 3], 3000, json!({"app": 100}), "partly-trained", "--jfr"),
        // No share of records is a bound, since equal trainings would fall on both sides of it.
        (&[4], 3000, json!({"app": 100}), "unproven", "--jfr"),
        (&[4; 100], 3000, json!({"app": 100}), "unproven", "--jfr"),
        (&[4, 4, 4], 3000, json!(null), "unproven", "--jfr"),
        (
            &[4, 4, 4, 4],
            3000,
            json!({"app": 10, "custom": 11}),
            "under-trained",
            "this JDK drops their profiles",
        ),
    ] {
        let summary = summary(tiers, calls, declared);
        assert_eq!(summary["verdict"]["grade"], grade, "{tiers:?}");
        assert_has(summary["next_step"].as_str().unwrap(), &[next_step]);
    }
    assert!(!text(&["summary", cache(25)]).contains("aotscope disqualified"));
}

#[test]
fn a_log_decides_the_grade() {
    let scratch = Scratch::new();
    // Each has the one that the cache holds, and so many that it lacks.
    let loads = |missed| {
        let others = (0..missed).map(|n| format!("a.C{n} source: file:/planted.jar\n"));
        others
            .chain([
                "java.lang.Object source: shared objects file\nReplay training: java.lang.Object\n"
                    .into(),
            ])
            .collect::<String>()
    };
    // This one has a record and 49 bytes, and C2's work counts tenfold.
    let trained = " 9 9 4       Planted$Bloat::big (49 bytes)\n";
    let untrained = |count, tier, size| {
        let others =
            (0..count).map(|n| format!(" 9 9 {tier}       Planted$New::m{n} ({size} bytes)\n"));
        others.chain([trained.into()]).collect::<String>()
    };
    for (log, grade, basis) in [
        (loads(0) + trained, "well-trained", "log"),
        (untrained(15, 3, 1), "well-trained", "log"),
        (untrained(16, 3, 1), "partly-trained", "log"),
        (untrained(1, 4, 49), "partly-trained", "log"),
        (untrained(1, 4, 50), "under-trained", "log"),
        (loads(2) + trained, "under-trained", "log"),
        (loads(2), "under-trained", "log"),
        (loads(0), "unproven", "file"),
    ] {
        let verdict =
            &json(&["summary", cache(25), "--log", &scratch.file("log", &log)])["verdict"];
        assert_eq!([&verdict["grade"], &verdict["basis"]], [grade, basis], "{log}");
    }
}

#[test]
fn compile_time_outweighs_size_and_a_nearly_whole_cache_is_the_end() {
    let scratch = Scratch::new();
    let log = |millis: u32| {
        let lines = [
            "[0ms][7] 9 4       Planted$Bloat::big (49 bytes)".into(),
            "[997ms][7] Installing method (4) Planted$Bloat.big(I)I".into(),
            "[1000ms][7] 10 4       java.lang.ClassLoader::addClass (900 bytes)".into(),
            format!(
                "[{}ms][7] Installing method (4) java.lang.ClassLoader.addClass(Ljava/lang/Class;)V\n",
                1000 + millis
            ),
        ];
        scratch.file("log", lines.join("\n"))
    };
    let summary = json(&["summary", cache(25), "--log", &log(3)]);
    assert_eq!(summary["verdict"]["grade"], "well-trained");
    assert_has(&summary.to_string(), &["99.7% of its compile time", "Nothing more to do"]);
    let said = text(&["coverage", cache(25), "--log", &log(3)]);
    assert!(said.contains("Nothing more to do") && !said.contains("addClass"), "{said}");
    assert_has(&text(&["coverage", cache(25), "--log", &log(3), "--all"]), &["addClass"]);
    assert_has(&text(&["report", cache(25), "--log", &log(3), "-o", "-"]), &["Nothing more to do"]);

    // Those 0.3% are worth training if they are all that production compiled of own code.
    let own = json(&["summary", cache(25), "--log", &log(3), "--own", "java.lang.ClassLoader"]);
    assert_has(own["next_step"].as_str().unwrap(), &["Add to training"]);

    let summary = json(&["summary", cache(25), "--log", &log(300)]);
    assert_eq!(summary["verdict"]["grade"], "partly-trained");
    assert_has(
        &text(&["coverage", cache(25), "--log", &log(300)]),
        &["To add to training", "addClass"],
    );
}

/// The summary of a run that has a record for each of `names`, judged by a recording.
fn summary_with_records(names: &[&str], recording: &str) -> Value {
    let record = |name| json!({"method": name, "highest_top_level": 4});
    let run = json!({"format_version": 1, "methods": Vec::from_iter(names.iter().map(record))});
    json(&["summary", &Scratch::new().file("run.json", run.to_string()), "--jfr", recording])
}

#[test]
fn a_recording_is_evidence_too() {
    let summary = json(&["summary", ORDERS, "--jfr", RECORDING]);
    assert_eq!(
        [&summary["verdict"]["grade"], &summary["verdict"]["basis"]],
        ["under-trained", "recording"]
    );
    assert_has(summary["next_step"].as_str().unwrap(), &["aotscope coverage CACHE --jfr"]);

    // Now each method in those samples gets a record.
    let sampled = json(&["coverage", ORDERS, "--jfr", RECORDING]);
    let whole = summary_with_records(&strings(&sampled["sampled_methods"], "method"), RECORDING);
    assert_eq!(whole["verdict"]["grade"], "well-trained");
}

#[test]
fn a_share_of_samples_that_chance_could_move_across_the_bound_decides_nothing() {
    let recording = "tests/fixtures/store/async-profiler.jfr.gz";
    let sampled = json(&["coverage", ORDERS, "--jfr", recording]);
    let hottest_first = strings(&sampled["sampled_methods"], "method");

    // The four, five and six hottest methods have 373, 406 and 430 of 477 samples.
    let [below, close, above] =
        [4, 5, 6].map(|count| summary_with_records(&hottest_first[..count], recording));
    assert_eq!(
        [&below, &close, &above].map(|it| &it["verdict"]["grade"]),
        ["partly-trained", "unproven", "well-trained"]
    );
    assert_has(close["verdict"]["reason"].as_str().unwrap(), &["between 81% and 89%"]);
    assert_has(close["next_step"].as_str().unwrap(), &["Record for longer"]);
    assert_has(above["verdict"]["reason"].as_str().unwrap(), &["90.1%"]);
}

#[track_caller]
pub fn assert_each_command_lists_what_was_counted(cache: &str, options: &[&str]) {
    let summary = json(&[&["summary", cache], options].concat());
    let mut commands = 0;
    for observation in items(&summary["verdict"]["observations"]) {
        if let Some((_, command)) =
            observation["next_step"].as_str().unwrap().split_once("aotscope ")
        {
            let words = shlex::split(command).unwrap();
            let args: Vec<_> =
                words.iter().map(|word| if word == "CACHE" { cache } else { word }).collect();
            assert_eq!(json(&args)["total"], observation["count"], "{command}");
            commands += 1;
        }
    }
    assert!(commands > 0, "{summary}");
}

#[test]
fn each_counts_command_lists_exactly_what_was_counted() {
    for options in [&[][..], &["--only", "Planted$I*"], &["--profile-maturity-percentage", "100"]] {
        assert_each_command_lists_what_was_counted(cache(26), options);
    }
}

#[test]
fn a_jdk_that_drops_the_training_of_custom_loaders_is_not_taken_for_a_cold_run() {
    assert_has(
        &text(&["summary", cache(26), "--all"]),
        &["1 hot method ran in custom class loaders"],
    );
    assert_has(
        &text(&["summary", cache(27), "--all"]),
        &["3 methods of custom class loaders may be hot"],
    );
    assert_has(
        &text(&["explain", cache(28), "Planted$Twin::hot"]),
        &["drops the records of custom loaders"],
    );
}
