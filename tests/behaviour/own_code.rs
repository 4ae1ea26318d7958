//! The team's own code: what is taken for it, and where it leads.

use std::io::{Cursor, Write};

use serde_json::{Value, json};

use crate::contents::row;
use crate::recordings::ORDERS;
use crate::support::*;

/// A jar with these entries, whose comment pads it to a size.
fn jar(entries: &[&str], size: Option<usize>) -> Vec<u8> {
    let padding = size.map_or(0, |size| size - jar(entries, None).len());
    let mut jar = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for entry in entries {
        jar.start_file(entry, zip::write::SimpleFileOptions::default()).unwrap();
        jar.write_all(b"class").unwrap();
    }
    jar.set_comment("x".repeat(padding)).unwrap();
    jar.finish().unwrap().into_inner()
}

/// A folder with the cache, and a stand-in for its jar that has the recorded size, or so many bytes more.
pub fn deployed(entries: &[&str], more: usize) -> (Scratch, String) {
    let recorded = &json(&["info", cache(25)])["requirements"]["class_path"][0]["size"];
    let scratch = Scratch::new();
    scratch.file("planted.jar", jar(entries, Some(recorded.as_u64().unwrap() as usize + more)));
    let cache = scratch.file("app.aot", unpack("jdk25/planted.aot"));
    (scratch, cache)
}

#[test]
fn the_main_classs_jar_is_taken_unless_own_code_is_named() {
    for jdk in JDKS {
        let own = &json(&["summary", cache(jdk)])["own"];
        assert_eq!((&own["patterns"], &own["basis"]), (&json!(["Planted*"]), &json!("main-jar")));
        let listed = json(&["classes", cache(jdk), "--source", "planted.jar"]);
        let listed = strings(&listed["classes"], "class");
        assert_eq!(own["classes"], listed.iter().filter(|it| !it.contains("/0x")).count());
        assert_eq!(
            own["trained_methods"],
            json(&["methods", cache(jdk), "--only", "Planted*"])["total"]
        );
        assert!(own["classes_in_jars"].is_null() && own["untouched_packages"].is_null());
    }
    let named = &json(&["summary", cache(25), "--own", "Planted$Bloat"])["own"];
    assert_eq!((&named["basis"], &named["classes"]), (&json!("named"), &json!(1)));
    assert_eq!(named["trained_methods"], 3);

    let mistyped = run(&["summary", cache(25), "--own", "com.exmaple.*"]);
    assert_has(&mistyped.stdout, &["The cache holds no class of own code"]);
    assert_has(&mistyped.stderr, &["`com.exmaple.*` matches no class"]);
    assert_has(&error(&["summary", cache(25), "--own", "Planted::main"]), &["not by methods"]);
}

#[test]
fn the_jars_tell_what_training_never_touched() {
    let entries =
        ["Planted.class", "shop/refunds/Pay.class", "META-INF/versions/9/module-info.class"];
    let (_folder, path) = deployed(&entries, 0);
    let own = &json(&["summary", &path])["own"];
    assert_eq!(own["untouched_packages"], json!(["shop.refunds"]));
    assert_eq!(own["classes_in_jars"], own["classes"].as_u64().unwrap() + 1);
    assert_has(
        &text(&["summary", &path]),
        &["Of own code, the cache has nothing of 1 package: shop.refunds."],
    );

    let (_folder, of_other_build) = deployed(&entries, 1);
    assert!(json(&["summary", &of_other_build])["own"]["classes_in_jars"].is_null());
}

#[test]
fn the_summary_leads_with_what_matters_and_has_the_counts_on_request() {
    let short = text(&["summary", cache(25)]);
    let all = text(&["summary", cache(25), "--all"]);
    let parts = ["Verdict:", "Own code:", "Jars and modules", "What the precompiler would select"];
    assert!(parts.map(|part| all.find(part).unwrap()).is_sorted());
    assert!(short.starts_with("Verdict:"));
    for count in ["reached C2, on their own", "highest top-level compile"] {
        assert!(all.contains(count) && !short.contains(count), "{count}");
    }
}

#[test]
fn findings_size_coverage_and_the_page_put_it_first() {
    for own in ["Planted$Bloat", "Planted$Immature"] {
        let first = |args: &[&str]| json(&[args, &[cache(25), "--own", own]].concat());
        let found = first(&["findings"]);
        let mut others = items(&found["findings"]).iter().filter(|it| it["actionable"] == false);
        assert!(others.next().unwrap()["method"].as_str().unwrap().starts_with(own));
        let classes = json(&["classes", cache(25), "--only", own]);
        assert_eq!(first(&["size"])["own"]["bytes"], classes["bytes"]);
    }
    assert!(text(&["size", cache(25)]).starts_with("Own code takes"));

    let log = "tests/fixtures/release/every-line.log";
    let coverage = json(&["coverage", cache(25), "--log", log, "--own", "java.util.Timer"]);
    assert_eq!(strings(&coverage["missed_classes"], "class")[0], "java.util.Timer");
    assert_eq!(coverage["packages"][0]["own"], true);

    let page = text(&["report", cache(25), "-o", "-"]);
    assert!(page.find("id=\"own\"").unwrap() < page.find("id=\"selection\"").unwrap());
}

/// A service with a busy library, started from `main` in `run.jar`. `custom` has all but that jar in custom loaders.
fn service(main: Value, custom: bool, own_count: u32) -> String {
    let loader = if custom { "custom" } else { "app" };
    let method = |name: &str, tier: u8, count: u32| json!({"method": name, "loader": loader, "highest_top_level": tier, "invocations": count});
    let mut methods = vec![method("org.h2.Table::scan()V", 4, 9000)];
    methods.extend((own_count > 0).then(|| method("com.example.Cart::total()I", 3, own_count)));
    let source = |jar: &str, classes: &[&str]| {
        let declared: serde_json::Map<_, _> =
            classes.iter().map(|&it| (it.into(), json!(9))).collect();
        match custom && jar != "run.jar" {
            true => {
                json!({"source": null, "kind": "custom-loaders", "classes": classes.len(), "declared": declared})
            }
            false => {
                json!({"source": jar, "kind": "class-path", "classes": classes.len(), "declared": declared})
            }
        }
    };
    let list = [
        source("run.jar", &[main["class"].as_str().unwrap()]),
        source("app/shop.jar", &["com.example.Cart"]),
        source("lib/h2.jar", &["org.h2.Table"]),
    ];
    let declared = if custom { json!({"app": 9, "custom": 18}) } else { json!({"app": 27}) };
    let sources = json!({"list": list, "main": main});
    json!({"format_version": 1, "declared_methods": declared, "sources": sources, "methods": methods}).to_string()
}

#[test]
fn advice_and_own_code_go_by_the_loader() {
    let scratch = Scratch::new();
    let spring = "org.springframework.boot.loader.launch.JarLauncher";
    for (class, start_class, advice, own) in [
        (spring, Some("com.example.Shop"), "-Djarmode=tools", json!(["com.example.*"])),
        ("io.quarkus.bootstrap.runner.QuarkusEntryPoint", None, "jar.type=aot-jar", Value::Null),
        (
            "org.codehaus.plexus.classworlds.launcher.Launcher",
            None,
            "that Maven makes",
            Value::Null,
        ),
        ("org.codehaus.groovy.tools.GroovyStarter", None, "that Groovy makes", Value::Null),
        ("org.apache.catalina.startup.Bootstrap", None, "in custom class loaders. ", Value::Null),
    ] {
        let main = json!({"class": class, "source": "run.jar", "start_class": start_class});
        let summary = json(&["summary", &scratch.file("run.json", service(main, true, 3000))]);
        let next_step = summary["next_step"].as_str().unwrap();
        assert_has(next_step, &[advice]);
        assert_eq!(next_step.contains("Unpack"), class == spring, "{next_step}");
        assert_eq!(summary["own"]["patterns"], own, "{class}");
    }
    let main =
        json!({"class": "io.quarkus.bootstrap.runner.AotQuarkusEntryPoint", "source": "run.jar"});
    let summary = json(&["summary", &scratch.file("run.json", service(main, false, 3000))]);
    assert_eq!(summary["own"]["source"], "app/shop.jar");
}

#[test]
fn the_first_gate_guards_own_code_by_itself() {
    let scratch = Scratch::new();
    let main = json!({"class": "com.example.Shop", "source": "run.jar", "start_class": "com.example.Shop"});
    let [real, health] = [3000, 0]
        .map(|count| scratch.file(&format!("{count}.json"), service(main.clone(), false, count)));
    let gate = scratch.path("gate.toml");
    assert_eq!(
        json(&["check", "--init", &real, "--expect", &gate])["methods"],
        json!(["com.example.*"])
    );
    assert_eq!(run(&["check", &real, "--expect", &gate]).code, 0);
    let failed = run(&["check", &health, "--expect", &gate]);
    assert_eq!(failed.code, 1);
    assert_has(&failed.stdout, &["com.example.Cart::total()I has no training record"]);

    // Its count stopped when a busy C2 sent its caller to tier 2.
    let inlined =
        service(main, false, 640).replace(r#""highest_top_level":3"#, r#""levels_seen":[2]"#);
    assert_eq!(run(&["check", &scratch.file("inlined.json", &inlined), "--expect", &gate]).code, 0);
    let cold = scratch.file("cold.json", inlined.replace("[2]", "[3]"));
    assert_eq!(run(&["check", &cold, "--expect", &gate]).code, 1);

    let of_health = text(&["check", "--init", &health, "--expect", &scratch.path("other.toml")]);
    assert_has(&of_health, &["`org.h2.*`", "No own code was found to be hot"]);
}

#[test]
fn a_custom_loaders_classes_go_by_package_or_by_the_jar_at_hand() {
    let (folder, path) = deployed(&["Planted.class"], 0);
    let check = |cache: &str, keys: &str| {
        let gate = folder.file("gate.toml", format!("[[cached]]\n{keys}"));
        let run = run(&["check", cache, "--expect", &gate]);
        (run.code, run.stdout)
    };
    let (code, said) = check(&path, "jars = 'plugin.jar'");
    assert!(code == 1 && said.contains("check it beside its jars, or use `packages`"), "{said}");
    let bytes = row(&json(&["size", &path])["rows"], "name", "[custom loaders]")["bytes"].clone();

    folder.file("plugin.jar", jar(&["Planted$Twin.class"], None));
    assert_eq!(check(&path, "jars = 'plugin.jar'").0, 0);
    assert_eq!(row(&json(&["size", &path])["rows"], "name", "plugin.jar")["bytes"], bytes);
    // Either of two jars could have given the class.
    folder.file("copy.jar", jar(&["Planted$Twin.class"], None));
    assert_eq!(check(&path, "jars = 'plugin.jar'").0, 1);

    let (_folder, in_own_jar) = deployed(&["Planted$Twin.class"], 0);
    let rows = json(&["summary", &in_own_jar]);
    assert_eq!(
        items(&rows["sources"]).iter().filter(|it| it["source"] == "planted.jar").count(),
        1
    );

    assert_eq!(check(ORDERS, "packages = ['com.example.store', 'com.*']").0, 0);
    assert_eq!(check(ORDERS, "packages = 'com.example.store.refunds'").0, 1);

    let whole = text(&["snapshot", cache(25), "--with", "contents"]);
    let in_package = whole.replace("Planted$Twin", "org.apache.maven.cli.Main");
    let size = json(&["size", &folder.file("maven.json", in_package)]);
    assert_eq!(row(&size["rows"], "name", "[custom loaders] org.apache.maven")["bytes"], bytes);
}
