//! Inference on fresh caches of other sizes and kinds than the fixtures.

use std::fs;

use serde_json::{Value, json};

use crate::live_jvm::{Jvm, each_jdk};
use crate::support::*;

#[track_caller]
fn assert_inferred_as_built_in(jvm: &Jvm, cache: &str) {
    let mut unknown = fs::read(cache).unwrap();
    unknown[8] = 99;
    let unknown = jvm.work.file("unknown.aot", unknown);
    assert_eq!(json(&["layout", &unknown])["inferred"], true);
    let mut inferred = json(&["snapshot", &unknown, "--all"]);
    let mut built_in = expected_snapshot(cache, &unknown);
    // A run in which C2 code hardly ever trapped cannot show where those counts lie.
    if inferred["unavailable"] == json!(["trap-counts"]) {
        [&mut inferred, &mut built_in].into_iter().for_each(drop_trap_counts);
    }
    assert!(inferred == built_in, "{:?}", jvm.home);

    let [inferred, mut expected] = [&unknown, cache].map(|it| json(&["summary", it]));
    expected["training_strings"] = built_in["training_strings"].take();
    if cache.ends_with("app.aot") {
        // Only a known build shows the sizes by which its jars are found.
        let own = &mut expected["own"];
        assert_eq!(own["classes_in_jars"].take(), 505);
        assert_eq!(own["packages"][0]["classes_in_jars"].take(), 505);
        assert_eq!(own["untouched_packages"].take(), json!([]));
        assert_eq!(own["untouched_classes"].take(), json!([]));
    }
    assert_eq!(inferred, expected);
}

fn drop_trap_counts(snapshot: &mut Value) {
    snapshot["unavailable"] = Value::Null;
    for method in snapshot["methods"].as_array_mut().unwrap() {
        if let Some(profile) = method.get_mut("profile") {
            (profile["decompiles"], profile["trap_counts"]) = (Value::Null, Value::Null);
        }
    }
}

/// 500 classes of 100 methods. One class in eight is hot enough for C2.
fn large_program() -> String {
    let class = |index: usize| {
        let method = |n| {
            format!(
                "static int m{n}(Op op, int x) {{ return x % {} == 0 ? op.apply(x) : x * {index}; }}\n",
                n + 2
            )
        };
        let calls: String = (0..100).map(|n| format!("x += m{n}(op, i);")).collect();
        let runs = if index.is_multiple_of(8) { 6000 } else { 400 };
        format!(
            "class C{index} {{ {} static int all(Op op, int i) {{ int x = 0; {calls} return x; }}
            static void run(Op[] ops) {{ for (int i = 0; i < {runs}; i++) Large.sink += all(ops[i % 3], i); }} }}",
            (0..100).map(method).collect::<String>()
        )
    };
    format!(
        "interface Op {{ int apply(int x); }} {} {}
        public class Large {{ static int sink; public static void main(String[] args) {{
            Op[] ops = {{new Op0(), new Op1(), new Op2()}}; {} }} }}",
        (0..3)
            .map(|n| format!(
                "class Op{n} implements Op {{ public int apply(int x) {{ return x + {n}; }} }}"
            ))
            .collect::<String>(),
        (0..500).map(class).collect::<String>(),
        (0..500).map(|index| format!("C{index}.run(ops);")).collect::<String>()
    )
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn more_records_do_not_make_inference_harder() {
    for jvm in each_jdk("Planted") {
        jvm.work.file("Large.java", large_program());
        let javac = ["-XX:AOTCacheOutput=javac.aot", "-m", "jdk.compiler/com.sun.tools.javac.Main"];
        jvm.tool("java", &[&javac[..], &["-d", "large", "Large.java"]].concat());
        assert_inferred_as_built_in(&jvm, &jvm.work.path("javac.aot"));

        jvm.tool("jar", &["cfe", "app.jar", "Large", "-C", "large", "."]);
        let cache = jvm.train(&["-XX:ReservedCodeCacheSize=1g"], &[]);
        assert!(json(&["info", &cache])["trained_methods"].as_u64() > Some(50_000));
        assert_inferred_as_built_in(&jvm, &cache);
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn without_c2_inferred_sizes_are_right_or_unavailable() {
    for jvm in each_jdk("Planted") {
        let cache = jvm.train(&["-XX:TieredStopAtLevel=1"], &[]);
        let mut unknown = fs::read(&cache).unwrap();
        unknown[8] = 99;
        let inferred = run(&["classes", &jvm.work.file("unknown.aot", unknown), "--all"]);
        match inferred.code {
            0 => assert!(inferred.stdout == text(&["classes", &cache, "--all"])),
            _ => assert_has(&inferred.stderr, &["open"]),
        }
    }
}
