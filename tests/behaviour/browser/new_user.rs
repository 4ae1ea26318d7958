//! What a new user tries in the report: remedies, the keyboard, empty parts, the launch, changes and sorting.

use std::fs::{self, File};
use std::process::Command;
use std::time::UNIX_EPOCH;

use serde_json::{Value, json};

use super::driver::Browser;
use super::{ENTER, OF_OWN_CODE, assert_every_count_leads_to_its_rows, report_of, whole_report};
use crate::live_jvm::{Jvm, each_jdk};
use crate::support::*;

const TAB: &str = "\u{e004}";
const ESCAPE: &str = "\u{e00c}";
const END: &str = "\u{e010}";
const DOWN: &str = "\u{e015}";

fn focus(browser: &Browser, selector: &str) {
    browser.evaluate(&format!("document.querySelector({selector:?}).focus()"));
    assert!(browser.has_focus_on(selector), "{selector}");
}

#[test]
#[ignore = "needs chromedriver"]
fn each_finding_says_what_to_change_or_that_nothing_is_known_to_help() {
    let scratch = Scratch::new();
    let browser = Browser::on_report(&[cache(25)], &scratch);
    let (remedies, findings) = (browser.texts(".remedy"), json(&["findings", cache(25)]));
    let starts = [
        "In your own code",
        "If only a stub",
        "Split",
        "To stop the copies, run",
        "Try each of",
        "If some of",
    ];
    assert_eq!(remedies.len(), starts.len());
    for (remedy, start) in remedies.iter().zip(starts) {
        assert!(remedy.starts_with(&format!("What to do: {start}")) && !remedy.contains("explain"));
    }
    for finding in items(&findings["findings"]).iter().filter(|it| it["loader"] == "app") {
        browser.search(finding["method"].as_str().unwrap());
        browser.click("#rows .row");
        let advice = finding["advice"].as_str().unwrap().replace('`', "");
        assert_has(&browser.visible_text(".explanation"), &[&advice]);
    }
}

#[test]
#[ignore = "needs chromedriver"]
fn the_focus_follows_each_kind_of_link_and_finds_its_way_back() {
    let scratch = Scratch::new();
    let browser = whole_report(cache(25), &scratch);
    browser.evaluate("document.querySelectorAll('details').forEach(it => it.open = true)");
    for (link, target) in [
        ("header a[href='#findings']", "#findings"),
        (".next a", "#coverage"),
        (".levels a.count", "#shown"),
        ("#contents a.size", "#shown"),
        (".finding a.name", "#detail"),
        ("#treemap details a.zoom", ".crumbs"),
        ("#tabs a:nth-child(2)", "#shown"),
    ] {
        focus(&browser, link);
        browser.type_keys(ENTER);
        assert!(browser.has_focus_on(target), "{link}");
        browser.go_back();
        assert!(browser.has_focus_on(link), "back to {link}");
    }

    // From a count, a few presses reach the rows. One more leaves them, however many there are.
    focus(&browser, "#verdict .tiles a");
    browser.type_keys(ENTER);
    let reaches_rows = (0..12).any(|_| {
        browser.type_keys(TAB);
        browser.has_focus_on("#rows button")
    });
    assert!(reaches_rows);
    browser.type_keys(&format!("{DOWN}{DOWN}{ENTER}"));
    let methods = json(&["methods", cache(25)]);
    let methods = strings(&methods["methods"], "method");
    assert_eq!(browser.texts(".explanation h3"), [methods[2]]);
    browser.type_keys(END);
    assert_eq!(browser.evaluate("document.activeElement.title"), *methods.last().unwrap());
    browser.type_keys(TAB);
    assert!(browser.has_focus_on("#detail"));
    browser.type_keys(ESCAPE);
    browser.wait_until("document.activeElement.matches('#verdict .tiles a')");

    // A filter's button is gone once it is pressed.
    browser.click(".levels a.count");
    focus(&browser, "#chips button");
    browser.type_keys(ENTER);
    assert!(browser.has_focus_on("#shown"));
    browser.assert_quiet();
}

#[test]
#[ignore = "needs chromedriver"]
fn every_tile_of_the_treemap_has_a_named_row_that_a_keyboard_reaches() {
    let scratch = Scratch::new();
    let browser = Browser::on_report(&[cache(25)], &scratch);
    focus(&browser, "#treemap summary");
    browser.type_keys(ENTER);
    for _ in ["jars", "packages", "classes"] {
        let rows = "[...document.querySelectorAll('#treemap tr')].map(it => `${it.cells[0].innerText}: ${it.cells[1].innerText}`)";
        let tiles = browser.evaluate("[...document.querySelectorAll('.tile')].map(it => it.title)");
        assert!(items(&tiles).len() > 10);
        assert_eq!(browser.evaluate(rows), tiles);
        focus(&browser, "#treemap details a");
        browser.type_keys(ENTER);
    }
    assert!(browser.has_focus_on("#detail"));
}

#[test]
#[ignore = "needs chromedriver and AOTSCOPE_JDKS"]
fn a_part_that_a_real_training_left_empty_says_why() {
    let jvm = each_jdk("Planted").next().unwrap();
    let report = |flag| {
        let cache = jvm.train(&[flag], &[]);
        jvm.java(&["-XX:AOTCache=app.aot", LOG_OPTION], &[]);
        let log = jvm.work.path("production.log");
        Browser::on_report(&[&cache, "--log", &log, "--baseline", &cache], &jvm.work)
    };
    let browser = report("-XX:TieredStopAtLevel=1");
    let cards = browser.texts("#verdict, #selection .card, #findings .card, #training .card, #contents .pair .card:first-child");
    assert_eq!(cards.len(), 9);
    cards.iter().for_each(|card| assert_has(card, &["Only tier 1 ran", "no clean result"]));
    assert!(!browser.visible_text("#coverage").contains("C2 compiled in training"));

    for flag in ["-XX:-AOTRecordTraining", "-XX:-AOTClassLinking"] {
        let browser = report(flag);
        assert_has(&browser.visible_text("#verdict"), &["No training data", flag]);
        for part in ["#own", "#selection", "#findings", "#training", "#coverage", "#changes"] {
            assert_has(&browser.visible_text(part), &["has no training data"]);
        }
        assert!(!browser.visible_text("#contents").contains("Reached C2"));
        assert_every_count_leads_to_its_rows(&browser, 5, &[]);
        let coverage = json(&[
            "coverage",
            &jvm.work.path("app.aot"),
            "--log",
            &jvm.work.path("production.log"),
        ]);
        let causes = strings(&coverage["untrained_methods"], "cause");
        assert!(causes.contains(&"no-training-data") && !causes.contains(&"never-trained"));
    }
}

#[test]
#[ignore = "needs chromedriver"]
fn the_search_also_takes_the_start_of_a_name_several_words_and_a_debuggers_frame() {
    let scratch = Scratch::new();
    let browser = Browser::on_report(&[cache(25)], &scratch);
    for (typed, pattern) in [
        ("Planted$Inlined::", "Planted$Inlined"),
        ("java.lang.String::", "java.lang.String"),
        ("String::", "java.lang.String"),
        ("inlined ata2", "Planted$Inlined::*AtA2"),
        ("AtA2 Planted", "Planted$Inlined::*AtA2"),
        ("charAt:1555, String (java.lang)", "java.lang.String::charAt"),
        ("handle:156, Planted$Service", "Planted$Service::handle"),
    ] {
        browser.search(typed);
        let (listed, names) = (json(&["methods", cache(25), "--only", pattern]), browser.names());
        assert_eq!(listed["total"], browser.matching(), "{typed}");
        assert_eq!(names, strings(&listed["methods"], "method")[..names.len()], "{typed}");
    }
}

#[test]
#[ignore = "needs chromedriver"]
fn counts_under_one_word_add_up_and_agree_with_their_nouns() {
    let scratch = Scratch::new();
    let browser = whole_report(cache(25), &scratch);
    let sum =
        |links: &str| browser.texts(links).iter().map(|it| it.parse::<u64>().unwrap()).sum::<u64>();
    let of_application = "#contents a[href*='reached-c2']:not([href*='java%2Ebase'])";
    assert_eq!(sum(of_application), sum("#verdict a[href$='reached%2Dc2']"));
    assert_eq!(sum("#contents a[href*='reached-c2']"), sum("#packages a[href*='reached-c2']"));
    assert_has(
        &browser.visible_text("#changes"),
        &["selects only in this cache", "Only in the baseline"],
    );
    let seen = browser.visible_text("main");
    assert!(!seen.contains("In C2") && !seen.contains("Own tier"));

    let method = json!({"method": "App::run()V", "highest_top_level": 4, "bytecode_size": 1});
    let alone = report_of(json!({"format_version": 1, "methods": [method]}), &scratch);
    alone.click("#rows .row");
    assert_has(&alone.visible_text(".explanation"), &["1 byte of"]);
    for tile in [browser.texts(".tiles li"), alone.texts(".tiles li")].concat() {
        let noun =
            tile.split(' ').find(|word| word.starts_with("method") || word.starts_with("class"));
        let is_plural = noun.unwrap().ends_with("ds") || noun.unwrap().ends_with("es");
        assert_eq!(is_plural, !tile.starts_with("1 "), "{tile}");
    }
}

#[test]
#[ignore = "needs chromedriver"]
fn the_verdict_gives_its_bound_and_what_that_rests_on() {
    let scratch = Scratch::new();
    let by_file = Browser::on_report(&[cache(25)], &scratch);
    assert_has(&by_file.visible_text("#bound"), &["never that it was good", "promises no speed"]);
    let by_log = Browser::on_report(
        &[cache(25), "--log", "tests/fixtures/jdk25/compilations.txt.gz"],
        &scratch,
    );
    assert_has(
        &by_log.visible_text("#bound"),
        &["starts at 97%", "below 50%", "promises no speed"],
    );
}

/// Whether the JVM takes the main class from the cache, with options put before those of the launch.
fn uses_cache(jvm: &Jvm, launch: &str, options: &str) -> bool {
    let launch = launch.replacen("java", &format!("\"$JAVA\" -Xlog:class+load {options}"), 1);
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &launch])
        .env("JAVA", jvm.home.join("bin/java"))
        .current_dir(jvm.work.path(""));
    String::from_utf8_lossy(&shell.output().unwrap().stdout)
        .contains("Probe source: shared objects file")
}

#[test]
#[ignore = "needs chromedriver and AOTSCOPE_JDKS"]
fn the_launch_can_be_pasted_and_what_would_break_it_does() {
    for jvm in each_jdk("Probe") {
        jvm.tool("jar", &["cf", "my lib.jar", "-C", "classes", "."]);
        jvm.tool("jar", &["cf", "other.jar", "Probe.java"]);
        let unusual = "-XX:+UseSerialGC -XX:TypeProfileWidth=4 -XX:-CompactStrings -ea --add-modules=java.sql,java.xml \
                       --add-exports=java.base/sun.nio.ch=ALL-UNNAMED,java.sql -cp 'other.jar:my lib.jar' Probe";
        let mut last = None;
        for training in [unusual, "-XX:+UseG1GC -jar app.jar"] {
            let words = shlex::split(&format!("-XX:AOTCacheOutput=app.aot {training}")).unwrap();
            jvm.tool("java", &Vec::from_iter(words.iter().map(String::as_str)));
            let browser = Browser::on_report(&[&jvm.work.path("app.aot")], &jvm.work);
            let launch = browser.visible_text("#launch");
            assert!(uses_cache(&jvm, &launch, "-XX:AOTMode=on"), "{launch}");
            last = Some((launch, browser.visible_text("#breaks")));
        }
        let (launch, breaks) = last.unwrap();
        assert_eq!(launch, "java -XX:AOTCache=app.aot -XX:+UseG1GC -jar app.jar");
        for (said, option) in [
            ("32 GB", "-Xmx32g"),
            ("-XX:-UseCompressedOops", "-XX:-UseCompressedOops"),
            ("one of the flags", "-XX:ObjectAlignmentInBytes=16"),
            ("--add-modules", "--add-modules=java.sql"),
            ("JFR", "-XX:StartFlightRecording"),
            ("jdwp", "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0"),
        ] {
            assert!(breaks.contains(said) && !uses_cache(&jvm, &launch, option), "{option}");
        }
        assert!(!uses_cache(&jvm, &launch.replace("G1GC", "ZGC"), ""));
        let is_checked = !breaks.contains("does not notice");
        let with_path = |path| launch.replace("-jar app.jar", &format!("-cp {path} Probe"));
        assert!(uses_cache(&jvm, &with_path("app.jar:other.jar"), ""));
        assert_eq!(uses_cache(&jvm, &with_path("other.jar:app.jar"), ""), !is_checked);
        File::open(jvm.work.path("app.jar")).unwrap().set_modified(UNIX_EPOCH).unwrap();
        assert_eq!(uses_cache(&jvm, &launch, ""), !is_checked);
    }
}

#[test]
#[ignore = "needs chromedriver"]
fn changes_show_each_class_and_one_row_for_a_library_in_two_versions() {
    let scratch = Scratch::new();
    let snapshot = |jdk, jar: &str| {
        let renamed = text(&["snapshot", cache(jdk), "--all"]).replace("planted.jar", jar);
        scratch.file(&format!("{jdk}.json"), renamed)
    };
    let (old, new) = (snapshot(25, "lib/planted-1.9.jar"), snapshot(26, "lib/planted-2.0-RC1.jar"));
    let browser = Browser::on_report(&[&new, "--baseline", &old], &scratch);
    let mut rows = browser.texts("#growth th[scope=row]");
    rows.retain(|row| row.contains("planted-"));
    assert_eq!(rows, ["planted-2.0-RC1.jarwas planted-1.9.jar"]);

    let by_class = json(&["size", &new, "--baseline", &old, "--by", "class"]);
    let mut classes = strings(&by_class["rows"], "name");
    classes.retain(|name| !name.starts_with('['));
    assert_eq!(browser.texts("#growth .sortable + .sortable th[scope=row]"), classes[..200]);
    assert_every_count_leads_to_its_rows(&browser, 300, &[OF_OWN_CODE]);
}

#[test]
#[ignore = "needs chromedriver"]
fn tables_sort_a_second_method_opens_at_its_top_and_back_stays_on_the_page() {
    let scratch = Scratch::new();
    let browser = Browser::on_report(&[cache(25)], &scratch);
    let jars = || browser.texts("#contents .sortable th[scope=row]");
    assert_eq!(jars(), ["planted.jar", "[custom loaders]", "java.base"]);
    let by_size = "#contents .sortable th:nth-child(2) button";
    browser.press(by_size, ENTER);
    assert_eq!(jars(), ["java.base", "planted.jar", "[custom loaders]"]);
    browser.press(by_size, ENTER);
    assert_eq!(jars(), ["[custom loaders]", "planted.jar", "java.base"]);
    // The rows that are folded away are sorted with the others.
    browser.press("#packages th:nth-child(3) button", &ENTER.repeat(2));
    let counts = browser.texts("#packages td:nth-child(3) a");
    assert!(counts.len() > 9 && counts.is_sorted_by_key(|it| it.parse::<u32>().unwrap()));

    browser.search("Planted$Budget::");
    browser.click("#rows .row");
    let panel_top = || browser.number("document.getElementById('detail').scrollTop");
    browser.evaluate("document.getElementById('detail').scrollTop = 200");
    assert!(panel_top() > 0.0);
    browser.click("#rows .row:nth-child(2)");
    assert_eq!(panel_top(), 0.0);

    let address = fs::canonicalize(scratch.path("report.html")).unwrap();
    browser.load(&format!("file://{}", address.display()));
    browser.act("header a[href='#needs']", "click", json!({}));
    assert!(browser.number("scrollY") > 0.0);
    browser.go_back();
    let spot: Value = browser.evaluate("[location.protocol, scrollY]");
    assert_eq!(spot, json!(["file:", 0]));
}
