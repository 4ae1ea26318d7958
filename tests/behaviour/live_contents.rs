//! Classes, sizes and coverage of fresh caches, against what their JVM prints.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use aotscope::Cache;
use serde_json::Value;

use crate::contents::{assert_adds_up, row};
use crate::live_jvm::{Jvm, each_jdk};
use crate::support::*;

fn read_lossy(jvm: &Jvm, name: &str) -> String {
    String::from_utf8_lossy(&fs::read(jvm.work.path(name)).unwrap()).into_owned()
}

/// The classes that the JVM loaded from the cache and then initialised, with their supertypes.
fn needed_classes(cache: &str, log: &str, loaded: &BTreeSet<&str>) -> BTreeSet<String> {
    let initialised = log.lines().filter_map(|line| line.split_once("Replay training: "));
    let mut waiting = Vec::from_iter(initialised.map(|(_, class)| class.replace('/', ".")));
    let (snapshot, mut needed) = (json(&["snapshot", cache, "--all"]), BTreeSet::new());
    while let Some(name) = waiting.pop() {
        if loaded.contains(&*name) && needed.insert(name.clone()) {
            let class = row(&snapshot["classes"], "class", &name);
            let interfaces = class["implements"].as_array().into_iter().flatten();
            let supertypes = interfaces.chain([&class["extends"]]).filter_map(|it| it.as_str());
            waiting.extend(supertypes.map(String::from));
        }
    }
    needed
}

/// The kind and size of each object by its file offset. The map gives a heap object no size.
fn jvms_map(map: &str, cache: &str) -> BTreeMap<u64, (String, Option<u64>)> {
    let hex = |text: &str| {
        u64::from_str_radix(text.trim_start_matches("0x").trim_end_matches(':'), 16).unwrap()
    };
    let info = json(&["info", cache]);
    let (mut objects, mut distance) = (BTreeMap::new(), 0u64);
    for line in map.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [name @ ("[rw" | "[ro"), "region", start, ..] | [name @ "[heap", start, ..] => {
                let region = row(&info["regions"], "name", &name[1..]);
                distance = region["file_offset"].as_u64().unwrap().wrapping_sub(hex(start));
            }
            [address, "@@", kind, size, ..] if kind != "Misc" => {
                objects
                    .insert(hex(address).wrapping_add(distance), (kind.into(), size.parse().ok()));
            }
            _ => {}
        }
    }
    objects
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn each_object_has_the_address_and_size_in_the_jvms_map() {
    for jvm in each_jdk("Planted") {
        for flags in [
            ["-XX:-UseCompactObjectHeaders", "-XX:+UseCompressedOops"],
            ["-XX:+UseCompactObjectHeaders", "-XX:+UseCompressedOops"],
            ["-XX:-UseCompactObjectHeaders", "-XX:-UseCompressedOops"],
            ["-XX:+UseCompactObjectHeaders", "-XX:-UseCompressedOops"],
            ["-XX:ObjectAlignmentInBytes=16", "-XX:+UseSerialGC"],
        ] {
            let path = jvm.train(
                &[flags[0], flags[1], "-Xlog:aot+map=debug:file=map.txt:none:filecount=0"],
                &[],
            );
            let cache = Cache::open(&path).unwrap();
            assert!(!cache.layout().unwrap().is_inferred(), "{flags:?}");
            let mut theirs = jvms_map(&read_lossy(&jvm, "map.txt"), &path);
            let heap_objects = theirs.values().filter(|(kind, _)| kind == "Object").count();
            assert!(theirs.len() > 80_000 && heap_objects > 10_000, "{flags:?}");

            let (mut unlisted, mut in_padding) = (0, 0);
            for ours in cache.object_map().unwrap() {
                let kind = ours.kind().to_string();
                match theirs.remove(&ours.file_offset()) {
                    // The JVM's own empty array is all zeros, and no object points to it.
                    Some((their_kind, Some(8)))
                        if their_kind == "TypeArrayU4" && kind == "[padding]" =>
                    {
                        in_padding += 1
                    }
                    Some((their_kind, size)) => {
                        assert_eq!(
                            (their_kind, size.unwrap_or(ours.bytes())),
                            (kind, ours.bytes()),
                            "{flags:?}"
                        );
                    }
                    // The map of JDK 25 gives the array of the heap's roots a line of another form.
                    None if kind == "Object" => unlisted += 1,
                    None => assert!(kind.starts_with('['), "{flags:?}: {ours:?} is not in the map"),
                }
            }
            assert!(unlisted <= 1, "{flags:?}: {unlisted} heap objects");
            assert!(in_padding <= 1, "{flags:?}: {in_padding} arrays count as padding");
            // What is left serves adapters and the module graph.
            let is_of_a_class = |kind: &str| {
                ["Method", "Const", "Class", "Symbol", "Object", "Training"]
                    .iter()
                    .any(|it| kind.contains(it))
            };
            assert_eq!(theirs.values().find(|(kind, _)| is_of_a_class(kind)), None, "{flags:?}");
            assert_adds_up(&path);
        }
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn coverage_puts_the_path_that_training_skipped_first() {
    for jvm in each_jdk("Paths") {
        let cache = jvm.train(&[], &[]);
        let printed = jvm.java(
            &["-XX:AOTCache=app.aot", LOG_OPTION, "-XX:+PrintCompilation", "-XX:+PrintInlining"],
            &["production"],
        );
        let log = jvm.work.path("production.log");

        let listed = json(&["classes", &cache]);
        let listed: BTreeSet<_> = strings(&listed["classes"], "class").into_iter().collect();
        let lines = read_lossy(&jvm, "production.log");
        let loaded: BTreeSet<_> = lines
            .lines()
            .filter_map(|line| {
                line.strip_suffix(" source: shared objects file")?.rsplit(' ').next()
            })
            .collect();
        assert!(loaded.iter().any(|class| class.starts_with("Paths$$Lambda/0x")));
        assert_eq!(Vec::from_iter(loaded.difference(&listed)), [&""; 0]);

        let coverage = json(&["coverage", &cache, "--log", &log]);
        assert_eq!(
            coverage["classes"]["from_cache"],
            needed_classes(&cache, &lines, &loaded).len()
        );
        assert_eq!(
            strings(&coverage["missed_classes"], "class")[..2],
            ["Paths$Ledger", "Paths$Refunds"]
        );
        assert_has(strings(&coverage["untrained_methods"], "method")[0], &["Paths$"]);
        assert_eq!(
            row(&coverage["untrained_methods"], "method", "Paths$Refunds::amount")["source"],
            "app.jar"
        );
        assert_eq!(strings(&coverage["sources"], "source")[..2], ["app.jar", "java.base"]);
        let is_proxy = |class: &&Value| class["class"].as_str().unwrap().contains("$Proxy");
        assert_eq!(
            items(&coverage["missed_classes"]).iter().find(is_proxy).unwrap()["cause"],
            "generated"
        );
        let unused = strings(&coverage["unused_classes"], "class");
        assert!(unused.contains(&"Paths$OnlyInTraining") && !unused.contains(&"Paths$Orders"));
        assert_eq!(
            row(&coverage["c2_methods"], "method", "Paths$Orders::total(I)I")["production_level"],
            4
        );
        let by_standard_output =
            json(&["coverage", &cache, "--log", &jvm.work.file("printed", printed)]);
        assert_eq!(by_standard_output["methods"], coverage["methods"]);

        jvm.java(&[LOG_OPTION], &["production"]);
        assert_has(&error(&["coverage", &cache, "--log", &log]), &["did not use the cache"]);
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn a_jar_that_the_jvm_leaves_out_is_named_with_its_reason() {
    for jvm in each_jdk("Paths") {
        let store = ["-keystore", "keys", "-storepass", "throwaway"];
        jvm.tool(
            "keytool",
            &[&["-genkeypair", "-alias", "test", "-dname", "CN=test", "-keyalg", "EC"], &store[..]]
                .concat(),
        );
        jvm.tool("jarsigner", &[&store[..], &["app.jar", "test"]].concat());
        let cache = jvm.train(&[], &[]);
        let summary = text(&["summary", &cache, "--all"]);
        assert_has(&summary, &["1 jar with no class in the cache", "app.jar: It is signed"]);
        // The text gives one cause, and JSON has each sign.
        assert!(!summary.contains("most likely ran it"), "{summary}");
        let sources = &json(&["summary", &cache])["sources"];
        let signs = &row(sources, "source", "app.jar")["signs"];
        assert_eq!(signs, &serde_json::json!(["signed", "holds-main-class"]));
        assert!(
            !summary.contains("Train for longer") && !summary.contains("compiled at all"),
            "{summary}"
        );
        let expect = jvm.work.file("expect.toml", "[[cached]]\njars = 'app.jar'");
        let check = run(&["check", &cache, "--expect", &expect]);
        assert_eq!(check.code, 1);
        assert_has(&check.stdout, &["0 of 1 jar cached", "It is signed"]);
        jvm.java(&["-XX:AOTCache=app.aot", LOG_OPTION], &[]);
        let coverage = json(&["coverage", &cache, "--log", &jvm.work.path("production.log")]);
        assert_eq!(
            row(&coverage["missed_classes"], "class", "Paths$Orders")["cause"],
            "jar-left-out"
        );
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn an_absolute_class_path_is_a_sign_only_where_the_jvm_loses_the_jar() {
    for jvm in each_jdk("Paths") {
        fs::rename(jvm.work.path("app.jar"), jvm.work.path("used.jar")).unwrap();
        fs::copy(jvm.work.path("used.jar"), jvm.work.path("spare.jar")).unwrap();
        let version = jvm.tool("java", &["-version"]);
        let reads_urls = !["\"25", "\"26", "\"27"].iter().any(|it| version.contains(it));
        for (scheme, launch, is_lost) in [
            ("", "app.jar", false),
            ("", "./app.jar", true),
            ("file:", "app.jar", !reads_urls),
            ("file:", "./app.jar", !reads_urls),
        ] {
            let [used, spare] = ["used.jar", "spare.jar"].map(|jar| jvm.work.path(jar));
            let manifest =
                format!("Main-Class: Paths\nClass-Path: {scheme}{used} {scheme}{spare}\n");
            jvm.tool("jar", &["cfm", "app.jar", &jvm.work.file("manifest", manifest)]);
            jvm.tool("java", &["-XX:AOTCacheOutput=app.aot", "-jar", launch]);
            let summary = json(&["summary", &jvm.work.path("app.aot")]);
            let row_of = |jar: &str| {
                let is_named =
                    |row: &&Value| row["source"].as_str().is_some_and(|it| it.ends_with(jar));
                items(&summary["sources"]).iter().find(is_named).unwrap()
            };
            let case = format!("{scheme} {launch} {}", summary["jvm"]);
            assert_eq!(row_of(&used)["classes"] == 0, is_lost, "{case}");
            for jar in [&used, &spare] {
                let signs: &[&str] = if is_lost { &["named-absolutely"] } else { &[] };
                assert_eq!(row_of(jar)["signs"], serde_json::json!(signs), "{case}");
            }
        }
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn classes_on_the_boot_class_path_are_the_applications() {
    for jvm in each_jdk("Shop") {
        let cache = jvm.train(&["-Xbootclasspath/a:app.jar"], &["100000"]);
        assert_eq!(
            json(&["methods", &cache, "--only", "Shop::checkout"])["methods"][0]["loader"],
            "boot"
        );
        let snapshot = jvm.work.file("snapshot", text(&["snapshot", &cache]));
        for input in [&cache, &snapshot] {
            let summary = json(&["summary", input]);
            assert!(
                summary["verdict"]["observations"][0]["count"].as_u64().unwrap() >= 3,
                "{summary}"
            );
            let jar = row(&summary["sources"], "kind", "boot-class-path");
            assert!(
                jar["application"] == true && jar["methods_in_c2"].as_u64().unwrap() >= 3,
                "{jar}"
            );
        }
    }
}
