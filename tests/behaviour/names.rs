//! Names as people paste them, and as the JVM allows them.

use serde_json::json;

use crate::support::*;

#[test]
fn explain_finds_a_pasted_method() {
    for pasted in [
        "\tat Planted$Service.handle(Planted.java:156)",
        "Planted$Service.handle(Planted$Request) line: 156",
        "Planted$Service.handle_[j]",
        "static int handle(Planted$Request);",
        "    201  612    b  4       Planted$Service::handle (11 bytes)",
        "Planted.Service#handle",
        "Service.handle(Request request)",
    ] {
        let found = json(&["explain", cache(25), pasted]);
        assert_eq!(
            strings(&found["methods"], "method"),
            ["Planted$Service::handle(LPlanted$Request;)I"],
            "{pasted}"
        );
    }
    let found = json(&["explain", cache(25), "java.lang.String.charAt(int)"]);
    assert_eq!(strings(&found["methods"], "method"), ["java.lang.String::charAt(I)C"]);
    let found = json(&["explain", cache(25), "Planted.Stub::area()"]);
    assert_eq!(strings(&found["untrained"], "method"), ["Planted$Stub::area()I"]);
}

#[test]
fn a_method_is_said_not_to_exist_only_if_its_spelling_was_understood() {
    let refusal = |pattern| error(&["explain", cache(25), pattern]);
    for garbled in [
        "Planted$Service -> handle",
        "Planted$Service.handle(request: Request): Int",
        "Planted$Service.handle(int",
    ] {
        let message = refusal(garbled);
        assert_has(&message, &["spelling that was not understood"]);
        assert!(
            !message.contains("no such method") && !message.contains("not in the cache"),
            "{message}"
        );
    }
    assert_has(
        &refusal("Planted$Service.handle(long)"),
        &["with other types: handle(LPlanted$Request;)I"],
    );
    assert_has(
        &refusal("at Planted$Service.hendle(Planted.java:1)"),
        &["declares no such method", "Planted$Service::handle"],
    );
    assert!(!refusal("Planted$Lambdas$$Lambda/0x000000000c040210").contains("not in the cache"));
}

#[test]
fn a_snapshot_of_any_name_that_the_jvm_allows_opens_again() {
    let scratch = Scratch::new();
    let mut bytes = unpack("jdk25/planted.aot");
    // A symbol is its length and then its bytes.
    let at = memchr::memmem::find(&bytes, b"\x0f\0Planted$Inlined").unwrap();
    bytes[at..at + 4].copy_from_slice(b"\x02\0::");
    let snapshot = scratch
        .file("colons.json", text(&["snapshot", &scratch.file("colons.aot", bytes), "--all"]));
    assert_eq!(json(&["methods", &snapshot, "--only", "::::caller"])["total"], 1);

    let calls: Vec<_> =
        (0..2000).map(|n| json!({"bci": 3 * n, "invoke": "static", "callee": "A::b()V"})).collect();
    let method =
        json!({"method": format!("A::{}()V", "m".repeat(65_535)), "profile": {"calls": calls}});
    let long =
        scratch.file("long.json", json!({"format_version": 1, "methods": [method]}).to_string());
    assert_eq!(json(&["methods", &long])["total"], 1);
}

#[test]
fn a_thousand_exclusions_leave_out_exactly_their_methods() {
    let scratch = Scratch::new();
    let idle = (0..998).map(|n| format!("com.example.p{n}.*"));
    let exclude: Vec<_> =
        idle.chain(["*::lostAtA2".into(), "Planted$Inlined::kept*".into()]).collect();
    let rule = scratch.file("rule.toml", format!("exclude = {exclude:?}\n[[pass]]\nlevel = 2"));
    let run = run(&[
        "select",
        cache(25),
        "--rule",
        &rule,
        "--only",
        "Planted$Inlined",
        "--format",
        "csv",
    ]);
    assert_eq!(run.stdout, "pass,level,compile_id,method\n1,2,170,Planted$Inlined::caller(I)I\n");
    assert_has(&run.stderr, &["988 more of its patterns match nothing"]);
}
