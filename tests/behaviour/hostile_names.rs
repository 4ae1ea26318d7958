//! Text from a cache stays text.

use crate::support::*;

/// A real cache in which symbols are replaced by others of the same length.
pub fn cache_with_hostile_names(scratch: &Scratch) -> String {
    let mut bytes = unpack("jdk25/planted.aot");
    for (old, new) in [
        ("Planted$Inlined", "=cmd|\x1b[2J\n\u{9b}\"xy"),
        ("Planted$Service", "<script>x=1<!--"),
        ("Planted$Shape", "</script><b>a"),
        ("Planted$HarnessRequest", "<img src=x onerror=x()"),
        ("Planted$Immature", "@\x1b[2J\u{202e}Immature"),
        ("polluted", "</script"),
        ("planted.jar", "\x1b]0;title\x07x"),
        ("adhoc.rattler", "\x1b[2J<script>x"),
    ] {
        assert_eq!(old.len(), new.len(), "{old}");
        for at in memchr::memmem::find_iter(&bytes.clone(), old) {
            bytes[at..at + new.len()].copy_from_slice(new.as_bytes());
        }
    }
    reseal(&mut bytes);
    scratch.file("hostile.aot", bytes)
}

const FAILING_EXPECTATIONS: &str =
    "max_disqualified = 0\n[[no_finding]]\nkind = 'immature-profile'";

#[test]
fn control_characters_never_reach_the_terminal() {
    let scratch = Scratch::new();
    let cache = cache_with_hostile_names(&scratch);
    let expect = scratch.file("expect.toml", FAILING_EXPECTATIONS);
    let log = scratch.file("log", "Replay training: java.lang.Object\n");
    for command in [
        &["findings", "--all"][..],
        &["diff", "--new-rule", "highest-level", "--all"],
        &["check", "--expect", &expect, "--all"],
        &["summary"],
        &["info"],
        &["classes", "--all"],
        &["size", "--by", "class", "--all"],
        &["coverage", "--log", &log, "--all"],
        &["methods", "--all"],
        &["select", "--all"],
        &["disqualified", "--all"],
        &["inline-sizes", "--all"],
        &["explain", "=*"],
        &["replay", "--all"],
        &["snapshot", "--all"],
        &["methods", "--only", "lostAtA3"],
        &["report", "-o", "-"],
    ] {
        for format in ["text", "json"] {
            let run = run(&[&[command[0], &cache, "--format", format], &command[1..]].concat());
            let printed = run.stdout + &run.stderr;
            assert!(
                !printed.contains(|c: char| c.is_control() && c != '\n'),
                "{command:?} in {format}"
            );
            assert_has(&printed, &["\\u001b"]);
        }
    }
    let methods = json(&["methods", &cache, "--only", "*::lostAtA2"]);
    assert_eq!(strings(&methods["methods"], "method"), ["=cmd|\x1b[2J\n\u{9b}\"xy::lostAtA2(I)I"]);
}

#[test]
fn a_csv_cell_cannot_start_a_formula() {
    let scratch = Scratch::new();
    let cache = cache_with_hostile_names(&scratch);
    let expect = scratch.file("expect.toml", "[[selected]]\nmethods = '*::lostAtA2'\nlevel = 4");
    for args in [
        &["methods"][..],
        &["select"],
        &["classes"],
        &["size", "--by", "class"],
        &["disqualified"],
        &["inline-sizes"],
        &["replay"],
        &["findings"],
        &["diff", "--new-rule", "highest-level"],
        &["check", "--expect", &expect],
    ] {
        let command = args[0];
        let printed = run(&[&[command, &cache, "--format", "csv"], &args[1..]].concat()).stdout;
        let rows: Vec<_> = csv::Reader::from_reader(printed.as_bytes())
            .into_records()
            .map(Result::unwrap)
            .collect();
        assert!(
            rows.iter()
                .flatten()
                .all(|cell| !cell.starts_with(['=', '+', '-', '@'])
                    && !cell.contains(char::is_control)),
            "{command}"
        );
        assert!(
            rows.iter().flatten().any(|cell| cell.starts_with("'=cmd|") || cell.starts_with("'@")),
            "{command}"
        );
    }
}

#[test]
fn names_are_no_markup_in_the_page() {
    let scratch = Scratch::new();
    let page = text(&["report", &cache_with_hostile_names(&scratch), "-o", "-"]);
    assert_eq!(
        ["<script", "</script", "<img", "<!--", "<init>"]
            .map(|markup| page.matches(markup).count()),
        [2, 2, 0, 0, 0]
    );
    assert_has(&page, &["&lt;/script", r"\u003cscript>x=1", r"\u003cinit>"]);
}

#[test]
fn a_typed_value_cannot_forge_a_line_of_its_own() {
    let forged = "absent\nerror: forged";
    for args in [
        &["select", forged][..],
        &["select", CASES, "--rule", forged],
        &["select", CASES, "--only", forged],
        &["select", CASES, "--level", forged],
        &["select", CASES, forged],
        &["replay", CASES, "--log", forged],
        &["snapshot", CASES, "-o", &format!("{forged}/a.json")],
        &["check", CASES, "--expect", forged],
        &["doctor", cache(25), "--root", forged],
        &["doctor", cache(25), "--", forged],
        &["rules", forged],
        &[forged],
    ] {
        let message = error(args);
        assert_eq!(
            message.lines().filter(|line| line.starts_with("error:")).count(),
            1,
            "{message}"
        );
    }
}

#[test]
fn a_suggested_command_keeps_a_path_in_one_word() {
    let scratch = Scratch::new();
    for name in ["a;b.toml", "it's $(here).toml"] {
        let path = scratch.path(name);
        let printed = text(&["check", "--init", cache(25), "--expect", &path]);
        let suggested = printed.split_once("Then: ").unwrap().1;
        // PowerShell doubles a quote that stands within quotes.
        let suggested = if cfg!(windows) { &suggested.replace("''", r"'\''") } else { suggested };
        let suggested = shlex::split(suggested).unwrap();
        assert_eq!(suggested, ["aotscope", "check", "CACHE", "--expect", &path]);
        assert!(!printed.trim_end().ends_with(&path), "{printed}");
    }
}
