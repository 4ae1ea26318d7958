//! Own code, samples and needed classes, against fresh runs of each JDK.

use std::collections::BTreeSet;
use std::fs;

use serde_json::json;

use crate::live_jvm::{Jvm, each_jdk};
use crate::support::*;

fn build_store(jvm: &Jvm) {
    let sources = ["Store.java", "Refunds.java"].map(|name| {
        jvm.work.file(name, fs::read(format!("tests/fixtures/programs/{name}")).unwrap())
    });
    jvm.tool("javac", &["-Xlint:all", "-Werror", "-d", "store", &sources[0], &sources[1]]);
    jvm.tool("jar", &["cfe", "store.jar", "com.example.store.Store", "-C", "store", "."]);
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn training_the_request_that_a_recording_points_to_raises_the_share() {
    for jvm in each_jdk("Paths") {
        build_store(&jvm);
        let record = "-XX:StartFlightRecording:settings=profile,filename=a.jfr";
        jvm.tool("java", &[record, "-jar", "store.jar", "refunds", "2000"]);
        let printed = jvm.tool("jfr", &["print", "--events", "jdk.ExecutionSample", "a.jfr"]);
        let total = printed.lines().filter(|line| line.starts_with("jdk.ExecutionSample")).count();

        let [orders, refunds] = ["orders", "refunds"].map(|work| {
            // The first jar has a `main` too, which does not run.
            let launch = ["-cp", "app.jar:store.jar", "com.example.store.Store", work, "300"];
            jvm.tool("java", &[&["-XX:AOTCacheOutput=app.aot"], &launch[..]].concat());
            let cache = jvm.work.path("app.aot");
            (
                json(&["summary", &cache]),
                json(&["coverage", &cache, "--jfr", &jvm.work.path("a.jfr")]),
            )
        });
        assert_eq!(orders.0["own"]["patterns"], json!(["com.example.store.*"]));
        assert_eq!(orders.0["own"]["untouched_packages"], json!(["com.example.store.refunds"]));
        assert_eq!(refunds.0["own"]["untouched_packages"], json!([]));
        assert_eq!(orders.1["samples"]["total"], total);
        assert!(
            strings(&orders.1["own_callers"], "method")
                .iter()
                .any(|it| it.contains("Refunds::pay"))
        );
        let [before, after] =
            [orders, refunds].map(|it| it.1["samples"]["trained"].as_u64().unwrap());
        assert!(after > before && 10 * after > 8 * total as u64, "{before} and {after} of {total}");
    }
}

/// The classes in a log of loads whose source is as wanted, without the hidden ones.
fn loaded(jvm: &Jvm, log: &str, is_wanted: fn(&str) -> bool) -> BTreeSet<String> {
    let lines = fs::read_to_string(jvm.work.path(log)).unwrap();
    let loads = lines.lines().filter_map(|line| line.split_once("] ")?.1.split_once(" source: "));
    let loads = loads.filter(|(class, source)| !class.contains("/0x") && is_wanted(source));
    loads.map(|(class, _)| class.into()).collect()
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn the_share_of_classes_is_that_of_a_run_without_a_cache() {
    for jvm in each_jdk("Paths") {
        let javap = ["com.sun.tools.javap.Main", "-c", "classes/Paths.class"];
        jvm.tool(
            "java",
            &[&["-Xshare:off", "-Xlog:class+load:file=plain.log"], &javap[..]].concat(),
        );
        let needed = loaded(&jvm, "plain.log", |_| true);

        let javac = ["com.sun.tools.javac.Main", "-d", "again", "Paths.java"];
        jvm.tool("java", &[&["-XX:AOTCacheOutput=app.aot"], &javac[..]].concat());
        let logged = ["-XX:AOTCache=app.aot", "-Xlog:class+load,training=debug:file=cached.log"];
        jvm.tool("java", &[&logged[..], &javap].concat());
        let cached = loaded(&jvm, "cached.log", |source| source.starts_with("shared"));
        let truth = needed.intersection(&cached).count() as f64 / needed.len() as f64;

        let found =
            json(&["coverage", &jvm.work.path("app.aot"), "--log", &jvm.work.path("cached.log")]);
        let [ours, whole] =
            ["from_cache", "cacheable"].map(|key| found["classes"][key].as_f64().unwrap());
        println!(
            "{}: {:.1}% against {:.1}%",
            jvm.home.display(),
            100.0 * ours / whole,
            100.0 * truth
        );
        assert!(
            (truth - 0.04..=truth + 0.01).contains(&(ours / whole)),
            "{ours} of {whole}, {truth}"
        );
        assert!(ours < 0.6 * cached.len() as f64, "most of javac is not needed");
    }
}
