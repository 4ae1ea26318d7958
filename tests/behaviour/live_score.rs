//! The score's count of compiles, against the JVM's own.

use std::collections::BTreeSet;
use std::fs;

use crate::live_jvm::each_jdk;
use crate::seconds::assert_tier_4_is_near_citime;
use crate::support::*;

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn requested_equals_the_compiles_that_the_jvm_counted() {
    for jvm in each_jdk("Planted") {
        let cache = jvm.train(&[], &[]);
        let flags = [
            "-XX:AOTCache=app.aot",
            "-Xlog:jit+compilation=debug:file=production.log",
            "-XX:+CITime",
            "-XX:+LogCompilation",
            "-XX:LogFile=tasks.xml",
        ];
        let printed = jvm.java(&flags, &["production"]);
        let score = json(&["select", &cache, "--log", &jvm.work.path("production.log")]);
        let xml =
            String::from_utf8_lossy(&fs::read(jvm.work.path("tasks.xml")).unwrap()).into_owned();
        for (tier, ours) in (1..).zip(items(&score["production"])) {
            let value = |line: &str, key: &str| {
                Some(line.split_once(&format!(" {key}='"))?.1.split_once('\'')?.0.to_owned())
            };
            let compiles = xml
                .lines()
                .filter(|line| line.starts_with("<nmethod ") && !line.contains("compile_kind="));
            let compiles: Vec<_> =
                compiles.filter(|line| value(line, "level") == Some(tier.to_string())).collect();
            // `Tier2 {speed: 1 bytes/s; standard: 0.1 s, 9000 bytes, 170 methods; osr: …`
            let line = printed
                .lines()
                .find(|line| line.trim_start().starts_with(&format!("Tier{tier} {{")))
                .unwrap();
            let counted: usize = line
                .split(" methods;")
                .next()
                .unwrap()
                .rsplit(' ')
                .next()
                .unwrap()
                .parse()
                .unwrap();
            assert_eq!(compiles.len(), counted, "{line}");

            // The score counts a method once however often it was compiled, and no hidden class's.
            let method = |line| {
                Some((value(line, "method")?.rsplit_once(' ')?.0.to_owned(), value(line, "bytes")?))
            };
            let methods: BTreeSet<_> = compiles
                .into_iter()
                .filter_map(method)
                .filter(|(name, _)| !name.contains("/0x"))
                .collect();
            assert_eq!(ours["requested"], methods.len(), "{:?}, tier {tier}", jvm.home);
        }
        assert!(score["production"][1]["requested"].as_u64() > Some(50));
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn the_recommended_option_gives_the_time_that_the_jvm_counted() {
    let advice = error(&["coverage", cache(25)]);
    let option = advice.split_whitespace().find(|it| it.starts_with("-Xlog:")).unwrap();
    for jvm in each_jdk("Planted") {
        let cache = jvm.train(&[], &[]);
        // With -Xbatch nothing else wants the cores, and no compile is under way at the end.
        let printed =
            jvm.java(&["-XX:AOTCache=app.aot", "-Xbatch", "-XX:+CITime", option], &["production"]);
        let score = json(&["select", &cache, "--log", &jvm.work.path("production.log")]);
        assert_tier_4_is_near_citime(&score, &printed);
    }
}
