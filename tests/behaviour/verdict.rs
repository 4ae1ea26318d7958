//! The grade, and the step that `summary` leads with.

use serde_json::{Value, json};

use crate::support::*;

/// Of a run whose application declares so many methods, and had those of `tiers` compiled after so many calls.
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
        (&[3, 3, 3, 3], 3000, json!({"app": 100}), "partly-trained", "aotscope coverage"),
        (&[4, 4, 4], 3000, json!({"app": 100}), "partly-trained", "aotscope coverage"),
        (&[4, 4, 4], 3000, json!(null), "partly-trained", "aotscope coverage"),
        // How many reached C2 does not matter.
        (&[4, 3, 3, 2], 3000, json!({"app": 100}), "well-trained", "aotscope coverage"),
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
    let compiles = |missed| {
        let others = (0..missed).map(|n| format!(" 9 9 3       a.C::m{n} (9 bytes)\n"));
        others
            .chain([" 9 9 2       java.lang.Object::<init> (1 bytes)\n".into()])
            .collect::<String>()
    };
    for (log, grade, basis) in [
        (loads(0) + &compiles(0), "well-trained", "log"),
        (loads(0) + &compiles(1), "partly-trained", "log"),
        (loads(1) + &compiles(2), "under-trained", "log"),
        (compiles(2), "partly-trained", "log"),
        (compiles(5), "under-trained", "log"),
        (loads(2), "under-trained", "log"),
        (loads(0), "well-trained", "file"),
    ] {
        let verdict =
            &json(&["summary", cache(25), "--log", &scratch.file("log", &log)])["verdict"];
        assert_eq!([&verdict["grade"], &verdict["basis"]], [grade, basis], "{log}");
    }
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
