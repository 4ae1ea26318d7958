//! The logs of assembly and of production, in the forms that the source of JEP 544 gives.

use serde_json::json;

use super::*;

fn assembly_log(compiled: &[Compiled]) -> String {
    let mut log = String::from(
        "[debug][aot,compilation] request           tiered:   3 a.B::jit()V (MC invoke: 9, backedge: 0)\n",
    );
    for pass in compiled.chunk_by(|one, next| one.level == next.level) {
        let (level, total) = (pass[0].level, pass.len());
        let (reason, marks) = match level {
            5 => ("aot_compile_for_preload", "AP4".into()),
            _ => ("     aot_compile", format!(" A{level}")),
        };
        for method in pass.iter().map(name) {
            log += &format!(
                "[debug][aot,compilation] request {reason}: {marks} {method} (MTD invoke: 7, backedge: 0)\n"
            );
        }
        log += &format!(
            "[info ][aot,compilation] AOT Compilation for level A{level} finished ({total} successful out of {total} total)\n"
        );
    }
    log
}

fn against(stored: &Stored, log: &str) -> (i32, Value) {
    let args = ["select", &stored.path, "--against", "-", "--format", "json"];
    let run = run_with_input(&args, log.as_bytes());
    (run.code, serde_json::from_str(&run.stdout).unwrap_or(Value::String(run.stderr)))
}

#[test]
fn against_compares_the_requests_method_for_method() {
    let stored = Stored::as_predicted();
    let log = assembly_log(&stored.compiled);
    assert_eq!(against(&stored, &log).0, 0);

    let swapped = log.replace(LOST, "\0").replace(&format!(" A4 {CALLER}"), &format!(" A4 {LOST}"));
    let (code, result) = against(&stored, &swapped.replace('\0', CALLER));
    let a2 = items(&result["against"]).iter().find(|it| it["level"] == 2).unwrap();
    assert_eq!((code, &a2["predicted"]), (1, &a2["logged"]));
    assert_eq!(
        [&a2["only_predicted"], &a2["only_logged"]].map(|it| strings(it, "method")),
        [[LOST], [CALLER]]
    );

    let (code, result) =
        against(&stored, &log.replace(LOST, "\0").replace(KEPT, LOST).replace('\0', KEPT));
    assert!(code == 1 && items(&result["against"]).iter().any(|it| it["out_of_order"].is_string()));
}

#[test]
fn a_method_may_lack_its_request_only_if_the_pass_counts_a_failure() {
    let stored = Stored::as_predicted();
    let log = assembly_log(&stored.compiled);
    let log: String = log.split_inclusive('\n').filter(|line| !line.contains(LOST)).collect();
    assert_eq!(against(&stored, &log).0, 2);
    let total = stored.at(2).count();
    let failed =
        log.replace(&format!("({total} successful"), &format!("({} successful", total - 1));
    assert_eq!(against(&stored, &failed).0, 0);
}

#[test]
fn methods_with_the_same_id_may_come_in_either_order() {
    let stored = Stored::new(Form { has_repeated_ids: true, ..Form::default() }, |_| {});
    let selection = json(&["select", &stored.path, "--level", "5"]);
    let ids = Vec::from_iter(
        items(&selection["passes"][0]["methods"]).iter().map(|it| &it["compile_id"]),
    );
    let tie = ids.windows(2).position(|it| it[0] == it[1]).unwrap();
    let mut compiled = stored.compiled.clone();
    for _ in 0..2 {
        assert_eq!(against(&stored, &assembly_log(&compiled)).0, 0);
        compiled.swap(tie, tie + 1);
    }
}

/// The real log of 28-ea+18, with the two more columns of marks.
fn widened(marks_of: impl Fn(&str) -> &'static str) -> String {
    let widen = |line: &str| {
        let at = line.find("       ").filter(|_| line.contains("::")).and(tier_column(line));
        at.map_or(line.into(), |at| format!("{}{}{}", &line[..at], marks_of(line), &line[at..]))
    };
    unpack_text("jdk28/compilations.txt").split_inclusive('\n').map(widen).collect()
}

/// Where the space before the tier is. Seven spaces follow the tier, and then the name.
fn tier_column(line: &str) -> Option<usize> {
    line[..line.find("::")?].rfind("       ")?.checked_sub(2)
}

fn score(stored: &Stored, log: &str) -> Value {
    json(&["select", &stored.path, "--log", &stored.work.file("production.log", log)])
}

#[test]
fn a_load_of_stored_code_is_a_request() {
    let stored = Stored::as_predicted();
    let mut plain =
        json(&["select", cache(28), "--log", "tests/fixtures/jdk28/compilations.txt.gz"]);
    let plain = plain["production"].take();
    assert_eq!(score(&stored, &widened(|_| "  "))["production"], plain);

    let is_at_tier_2 = |line: &str| line.contains(" 2       ") && !line.contains('%');
    let marked = score(&stored, &widened(|line| if is_at_tier_2(line) { "A " } else { "  " }));
    let mut expected = plain.clone();
    expected[1]["loaded"] = plain[1]["requested"].clone();
    assert!(number(&plain[1]["requested"]) > 50);
    assert_eq!(marked["production"], expected);
}

#[test]
fn a_log_tells_what_became_of_each_piece_of_stored_code() {
    let stored = Stored::as_predicted();
    let line = |id: u32, marks: &str, method: &str, remark: &str| {
        let size = stored.compiled.iter().find(|it| name(it) == method).unwrap().bytecode_size;
        format!(
            "   12 {id:4}      {marks}       {} ({size} bytes){remark}\n",
            method.replace("(I)I", "")
        )
    };
    let log = [
        line(172, "AP 4", CALLER, ""),
        line(332, "A  4", CALLER, ""),
        line(172, "AP 4", CALLER, "   made not entrant: not used"),
        line(333, "A  2", KEPT, ""),
        line(333, "A  2", KEPT, "   made not entrant: C1 deoptimize for patching"),
        line(334, "A  2", LOST, ""),
        line(334, "A  2", LOST, "   COMPILE SKIPPED: class is not loaded"),
        line(335, "   2", LOST, ""),
    ]
    .concat();
    let score = score(&stored, &log);
    let fates = |level: usize, failed: usize, thrown_out: usize| {
        let stored = stored.at(level).count();
        json!({"level": level, "stored": stored, "never_used": stored - 1 - failed, "failed": failed, "loaded": 1, "thrown_out": thrown_out})
    };
    assert_eq!(
        [1, 3, 4].map(|at| &score["stored_code"]["levels"][at]),
        [&fates(2, 1, 1), &fates(4, 0, 0), &fates(5, 0, 1)]
    );
    assert_eq!([&score["production"][1]["requested"], &score["production"][1]["loaded"]], [2, 1]);

    let log = stored.work.path("production.log");
    let printed = text(&["select", &stored.path, "--log", &log, "--only", "Planted$Inlined"]);
    insta::assert_snapshot!(printed);
    let lost = json(&["disqualified", &stored.path, "--log", &log]);
    assert_eq!([&lost["had_to_compile"], &lost["methods"][0]["method"]], [&json!(1), &json!(LOST)]);
}
