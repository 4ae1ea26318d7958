//! What each command prints for a real cache.

use std::process::Command;

use insta::assert_snapshot;

use crate::support::*;

const COMMANDS: [&str; 22] = [
    "summary",
    "info",
    "doctor",
    "layout",
    "classes",
    "size",
    "strings",
    "coverage",
    "methods",
    "select",
    "disqualified",
    "explain",
    "inline-sizes",
    "rules",
    "snapshot",
    "diff",
    "check",
    "findings",
    "directives",
    "replay",
    "report",
    "completions",
];

#[test]
fn text_output() {
    let cache = cache(25);
    assert_snapshot!("info", text(&["info", cache, "--verify"]));
    assert_snapshot!(
        "methods",
        text(&["methods", cache, "--only", "Planted*", "--top", "0,1,3", "--loader", "app"])
    );
    assert_snapshot!("select", text(&["select", cache, "--only", "Planted$I*", "--limit", "4"]));
    assert_snapshot!(
        "select_old_rule",
        text(&["select", cache, "--rule", "highest-level", "--level", "2", "--only", "Planted$I*"])
    );
    assert_snapshot!("disqualified", text(&["disqualified", cache, "--limit", "3"]));
    assert_snapshot!(
        "inline_sizes",
        text(&["inline-sizes", cache, "--only", "Planted$Bloat::big", "--limit", "4"])
    );
    assert_snapshot!("rules", text(&["rules"]));
    assert_snapshot!(
        "diff",
        text(&["diff", CASES, "--rule", "highest-level", "--new-rule", "cumulative"])
    );
    assert_snapshot!("findings", text(&["findings", cache, "--only", "Planted*"]));
    assert_snapshot!(
        "replay",
        text(&[
            "replay",
            cache,
            "--only",
            "Planted$Service",
            "--only",
            "Planted$Inlined",
            "--limit",
            "6"
        ])
    );
}

#[test]
fn json_and_csv_output() {
    let lost = ["--only", "Planted$Inlined::lostAtA2"];
    let mut printed = String::new();
    for args in [
        [&["methods", cache(26)][..], &lost].concat(),
        [&["select", cache(26)][..], &lost].concat(),
        [&["disqualified", cache(26)][..], &lost].concat(),
        [&["inline-sizes", cache(26)][..], &lost].concat(),
        [&["diff", cache(26), "--new-rule", "highest-level"][..], &lost].concat(),
        vec!["replay", cache(26), "--only", "Planted$Inlined::caller"],
        vec!["findings", cache(26), "--only", "Planted$Shape", "--kind", "polluted-bimorphic"],
    ] {
        for format in ["json", "csv"] {
            printed += &format!(
                "$ {} --format {format}\n{}\n",
                args[0],
                text(&[&args[..], &["--format", format]].concat())
            );
        }
    }
    assert_snapshot!(printed);
    assert_has(&error(&["summary", cache(26), "--format", "csv"]), &["no CSV"]);
}

#[test]
fn explain_tells_each_case_apart() {
    let explain = |pattern| text(&["explain", cache(25), pattern, "--limit", "5"]);
    assert_snapshot!("explain_polluted", explain("Planted$Shape::polluted"));
    assert_snapshot!("explain_lambdas", explain("Planted$Lambdas.call"));
    assert_has(
        &explain("Planted$Inlined::lostAtA2"),
        &[
            "), inlined into tier 4 code, so `highest-level` selects it in no pass and `top-level` selects it at A2.",
        ],
    );
    assert_has(
        &explain("Planted$Twin::hot"),
        &["from different loaders", "belongs to a custom loader"],
    );
    assert_has(&explain("java.lang.StringBuilder::append"), &["overloads of one name"]);
    assert_has(
        &explain("Planted$Stub::area"),
        &["in the cache with no training record", "Planted$Stub::area()I"],
    );
    assert_has(&text(&["explain", CASES, "Cases::considered"]), &["only considered for inlining"]);
    assert_has(
        &text(&["explain", CASES, "Cases::onlyInlined"]),
        &["never compiled on its own, only inlined into tier 4 code"],
    );
    assert_has(
        &error(&["explain", cache(25), "com.example.Absent::run"]),
        &["class is not in the cache"],
    );
    assert_has(
        &error(&["explain", cache(25), "Planted$Stub::aera"]),
        &["Planted$Stub is in the cache, but declares no such method"],
    );
}

#[test]
fn the_planted_method_is_disqualified_and_its_look_alike_is_not() {
    for jdk in JDKS {
        let disqualified = json(&["disqualified", cache(jdk), "--only", "Planted$Inlined"]);
        assert_eq!(strings(&disqualified["methods"], "method"), ["Planted$Inlined::lostAtA2(I)I"]);
        let first = &json(&["disqualified", cache(jdk)])["methods"][0];
        assert_eq!([&first["highest_top_level"], &first["highest_level"]], [3, 4]);
    }
}

#[test]
fn only_text_is_cut_unless_asked() {
    let all = json(&["methods", cache(25)]);
    let total = items(&all["methods"]).len();
    assert_eq!(all["total"], total);
    assert_eq!(text(&["methods", cache(25), "--format", "csv"]).lines().count(), total + 1);
    assert_has(
        &text(&["methods", cache(25)]),
        &[&format!("... {} more (--all shows them)", total - 20)],
    );
    assert_eq!(text(&["methods", cache(25), "--all"]).matches("::").count(), total);
    assert_eq!(items(&json(&["methods", cache(25), "--limit", "2"])["methods"]).len(), 2);
}

#[test]
fn help_lists_every_command_and_each_has_an_example() {
    assert_snapshot!("help", text(&["--help"]));
    for command in COMMANDS {
        let help = text(&[command, "--help"]);
        assert_has(&help, &[&format!("Example:\n  aotscope {command} ")]);
        let about = help.lines().next().unwrap();
        assert_has(
            &text(&["--help"]).split_whitespace().collect::<Vec<_>>().join(" "),
            &[&format!("{command} {about}")],
        );
    }
    assert_has(&text(&["completions", "bash"]), &["inline-sizes", "--new-rule"]);
}

#[test]
fn colour_follows_the_environment() {
    let is_coloured = |variables: &[&str]| {
        let mut command = Command::new(BINARY);
        command.args(["summary", CASES]).env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
            .envs(variables.iter().map(|name| (name, "1")))
            .output()
            .unwrap()
            .stdout
            .contains(&0x1b)
    };
    assert_eq!(
        [&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(is_coloured),
        [false, true, false]
    );
}
