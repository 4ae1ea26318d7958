//! The report in a browser, tried as a new user would.

mod driver;
mod dropped;
mod new_user;
mod orders;
mod places;

use std::{env, fs};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use self::driver::Browser;
use crate::coverage::{COMPILES, LOADS};
use crate::hostile_names::cache_with_hostile_names;
use crate::live_jvm::each_jdk;
use crate::recordings::{ORDERS, RECORDING};
use crate::stored_code::Stored;
use crate::support::*;

const ENTER: &str = "\u{e007}";
const HANDLE: &str = "Planted$Service::handle(LPlanted$Request;)I";

/// With every section.
fn whole_report(cache: &str, scratch: &Scratch) -> Browser {
    let log =
        scratch.file("log", [LOADS, COMPILES, &unpack_text("jdk25/compilations.txt")].concat());
    Browser::on_report(
        &[cache, "--log", LOG, "--log", &log, "--baseline", crate::support::cache(26)],
        scratch,
    )
}

fn report_of(snapshot: Value, scratch: &Scratch) -> Browser {
    Browser::on_report(&[&scratch.file("run.json", snapshot.to_string())], scratch)
}

/// These columns count what the page has no rows for: classes and methods without a record, compiles, and samples.
const OF_JARS: &[&str] = &["Classes in the jars"];
const OF_OWN_CODE: &[&str] = &["Their methods"];
const OF_COMPILES: &[&str] =
    &["Requested", "Left to compile", "Unused code", "Left by the old rule"];
const OF_SAMPLES: &[&str] = &["Untrained", "Of samples", "Samples"];

#[track_caller]
fn assert_every_count_leads_to_its_rows(browser: &Browser, least: u64, unlinked: &[&[&str]]) {
    let function = include_str!("follow_links.js").replace("export ", "");
    let result = browser.evaluate(&format!("({function})()"));
    assert_eq!([&result["wrong"], &result["unlinked"]], [&json!([]), &json!(unlinked.concat())]);
    assert!(result["followed"].as_u64().unwrap() >= least, "{result}");
    browser.assert_quiet();
}

/// `AOTSCOPE_REPORTS`, a list like `PATH`, names more pages to try. Like the Spring Boot example's, each has jars and a log.
#[test]
#[ignore = "needs chromedriver"]
fn every_number_is_a_link_to_exactly_its_rows() {
    assert_every_count_leads_to_its_rows(
        &whole_report(cache(25), &Scratch::new()),
        300,
        &[OF_OWN_CODE, OF_COMPILES],
    );
    let scratch = Scratch::new();
    let sampled = Browser::on_report(&[ORDERS, "--jfr", RECORDING], &scratch);
    // This snapshot lacks the contents, so the page has no rows for classes either.
    let unlinked = [&["Cached classes"], OF_OWN_CODE, &["Classes"], OF_SAMPLES];
    assert_every_count_leads_to_its_rows(&sampled, 20, &unlinked);
    let stored = Stored::against_the_rule();
    let with_code = Browser::on_report(&[&stored.path], &stored.work);
    assert_every_count_leads_to_its_rows(&with_code, 100, &[OF_OWN_CODE]);
    for page in env::var_os("AOTSCOPE_REPORTS").iter().flat_map(env::split_paths) {
        assert_every_count_leads_to_its_rows(
            &Browser::open(fs::canonicalize(page).unwrap().to_str().unwrap()),
            500,
            // Its log has compile times, and no stored code spares a running loop: that time is a plain 0.
            &[OF_JARS, OF_OWN_CODE, &["Spared"], OF_COMPILES],
        );
    }
}

#[test]
#[ignore = "needs chromedriver and AOTSCOPE_JDKS"]
fn the_links_of_a_report_on_javac_hold() {
    let jvm = each_jdk("Planted").next().unwrap();
    let javac = ["-m", "jdk.compiler/com.sun.tools.javac.Main", "-d", "again", "Planted.java"];
    jvm.tool("java", &[&["-XX:AOTCacheOutput=javac.aot"], &javac[..]].concat());
    assert_every_count_leads_to_its_rows(
        &Browser::on_report(&[&jvm.work.path("javac.aot")], &jvm.work),
        500,
        &[OF_OWN_CODE],
    );
}

#[test]
#[ignore = "needs chromedriver"]
fn a_cell_a_tile_and_an_awaited_class_lead_to_the_methods_that_the_commands_list() {
    let scratch = Scratch::new();
    let browser = Browser::on_report(&[cache(25), "--log", LOG], &scratch);
    for (selector, args) in [
        (".grid tr:nth-child(5) .marked", &["--top", "3", "--highest", "4"][..]),
        ("#verdict .tiles li:nth-child(2)", &["--topic", "reached-c2"]),
        ("#awaited a.count", &["--only", HANDLE]),
    ] {
        browser.click(selector);
        let listed = json(&[&["methods", cache(25)], args].concat());
        assert_eq!(listed["total"], browser.matching(), "{selector}");
        let names = browser.names();
        assert_eq!(names, strings(&listed["methods"], "method")[..names.len()]);
    }
    assert_has(
        &browser.visible_text("#awaited"),
        &["Planted$HarnessRequest", "Planted$Service::handle"],
    );
}

#[test]
#[ignore = "needs chromedriver"]
fn a_package_is_no_substring_and_every_one_can_be_reached() {
    let scratch = Scratch::new();
    let browser = Browser::on_report(&[cache(25)], &scratch);
    let methods = json(&["methods", cache(25)]);
    let package = |method: &&str| {
        method.split("::").next().unwrap().rsplit_once('.').map_or("", |it| it.0).to_owned()
    };
    let packages: Vec<_> = strings(&methods["methods"], "method").iter().map(package).collect();
    for (name, encoded) in [("java.lang", "java%2Elang"), ("", "%5Bunnamed%20package%5D")] {
        browser.click(&format!("#packages th a[href$='={encoded}']"));
        assert_eq!(
            browser.matching() as usize,
            packages.iter().filter(|it| *it == name).count(),
            "{name}"
        );
    }
    let distinct: std::collections::BTreeSet<_> = packages.iter().collect();
    assert_eq!(browser.texts("#packages th a").len(), distinct.len());
    assert_eq!(browser.texts("select[name=package] option").len(), 1 + distinct.len());
}

#[test]
#[ignore = "needs chromedriver"]
fn the_address_holds_the_view() {
    let scratch = Scratch::new();
    let browser = Browser::on_report(&[cache(25)], &scratch);
    let view = || {
        let controls = browser.evaluate(
            "[...document.querySelectorAll('#explorer :is(input, select)')].map(it => it.value)",
        );
        (controls, browser.names(), browser.texts("#shown, #detail, .crumbs"))
    };
    browser.click("select[name=loader] option[value=app]");
    browser.search("Bloat");
    browser.click("#titles [name=bytes]");
    browser.press("#rows button", ENTER);
    browser.click("a.tile[title^='java.base']");
    let (seen, address) = (view(), browser.evaluate("location.href"));
    assert_has(
        &seen.2.concat(),
        &["Planted$Bloat::big", "by bytecode bytes, descending", "java.base"],
    );

    browser.post("/refresh", json!({}));
    assert_eq!(view(), seen);
    browser.click("header nav a[href='#selection']");
    browser.click(".levels a.count");
    assert_ne!(view(), seen);
    browser.go_back();
    assert_eq!(view(), seen);
    browser.load(address.as_str().unwrap());
    assert_eq!(view(), seen);

    let page = address.as_str().unwrap().split('#').next().unwrap();
    browser.load(&format!("{page}#method={}", utf8_percent_encode(HANDLE, NON_ALPHANUMERIC)));
    assert_eq!([browser.names(), browser.texts(".explanation h3")], [[HANDLE]; 2]);
    assert!(
        browser.number("document.getElementById('explore').getBoundingClientRect().top") < 200.0
    );
    browser.assert_quiet();
}

#[test]
#[ignore = "needs chromedriver"]
fn an_opened_row_says_what_explain_does() {
    let scratch = Scratch::new();
    let browser = Browser::on_report(&[cache(25), "--log", LOG], &scratch);
    for method in [
        "Planted$Service::handle",
        "Planted$Shape::polluted",
        "Planted$Bloat::big",
        "Planted$Inlined::lostAtA2",
    ] {
        browser.search(method);
        browser.click("#rows .row");
        let (shown, args) =
            (browser.visible_text(".explanation"), ["explain", cache(25), method, "--log", LOG]);
        let printed = text(&args).replace('`', "");
        let sentences = printed.lines().map(str::trim).filter(|line| {
            ["It was", "Disqualified", "In the production log"]
                .iter()
                .any(|it| line.starts_with(it))
        });
        assert_has(&shown, &Vec::from_iter(sentences));
        let explained = &json(&args)["methods"][0];
        assert_has(
            &shown,
            &Vec::from_iter(items(&explained["waits_for"]).iter().flat_map(Value::as_str)),
        );
        assert_has(&shown, &strings(&explained["seen_by"], "caller"));
        assert_has(
            &shown,
            &strings(&json(&["findings", cache(25), "--only", method])["findings"], "proof"),
        );
        assert_eq!(shown.contains("lacked Planted$HarnessRequest"), method.ends_with("handle"));
    }
}

#[test]
#[ignore = "needs chromedriver"]
fn the_search_takes_the_spellings_that_explain_does() {
    let scratch = Scratch::new();
    let browser = Browser::on_report(&[cache(25)], &scratch);
    for spelling in [
        "java.lang.StringBuilder::append",
        "java/lang/Object.<init>()V",
        "java.lang.String",
        "Planted$Inlined::*AtA2",
        "*::<init>",
        "at java.base/java.lang.String.charAt(String.java:1555)",
        "at app//Planted$Service.handle(Planted.java:11) ~[planted.jar:1.0]",
        "java.lang.StringBuilder.append(String) line: 619",
        "java/lang/String.hashCode_[j]",
        "public int hashCode();",
        "7: invokevirtual #13 // Method java/lang/String.charAt:(I)C",
        "812  170 %  4  Planted$Inlined::caller @ 4 (20 bytes)",
        "Planted.Service#handle(final Request request)",
        "java.lang.Object::new",
        "java.base/java.lang.String.charAt(String.java:1555)",
        "java.base@25.0.2/java.lang.String.charAt(String.java:1555)",
        "app//Planted$Service.handle(Planted.java:11)",
        "java.lang.String#charAt(int)",
        "java.lang.StringBuilder#append(java.lang.String)",
        "Planted.Service#handle",
        "Planted$Service.handle:11",
        "[ 3] Planted$Service.handle",
        "Service.handle(Request)  (Planted)",
        "new java.lang.Object()",
        "java/lang/String.charAt",
        "java/lang/String",
    ] {
        browser.search(spelling);
        let explained = json(&["explain", cache(25), spelling]);
        let (expected, names) = (strings(&explained["methods"], "method"), browser.names());
        assert!(!expected.is_empty(), "{spelling}");
        assert_eq!(browser.matching() as usize, expected.len(), "{spelling}");
        assert_eq!(names, expected[..names.len()], "{spelling}");
    }
}

#[test]
#[ignore = "needs chromedriver"]
fn the_last_of_fifty_thousand_rows_is_a_scroll_away() {
    let scratch = Scratch::new();
    let methods: Vec<_> = (0..50_000).map(|n| json!({"method": format!("app.p{}.C::m{n}()V", n % 100), "highest_top_level": 1 + n % 4})).collect();
    let browser = report_of(json!({"format_version": 1, "methods": methods}), &scratch);
    browser.click("#titles [name=name]");
    browser.evaluate("document.getElementById('scroller').scrollTop = 1e9");
    browser.settle();
    assert_eq!(browser.names().last().unwrap(), "app.p99.C::m9999()V");
    assert!(browser.names().len() < 50);
    browser.search("m49999");
    assert_eq!(browser.names(), ["app.p99.C::m49999()V"]);
    browser.assert_quiet();
}

#[test]
#[ignore = "needs chromedriver"]
fn a_narrow_window_hides_and_clips_nothing() {
    let scratch = Scratch::new();
    let browser = whole_report(cache(25), &scratch);
    browser.set_width(390);
    browser.evaluate("document.querySelectorAll('details').forEach(it => it.open = true)");
    browser.search("Planted$Service::handle");
    browser.click("#rows .row");
    assert!(browser.number("document.documentElement.scrollWidth") <= 390.0);
    let overflowing = browser.evaluate(
        "[...document.querySelectorAll('.card, .tiles li, th, td, .explanation, #detail, #rows .number')]
            .filter(it => it.scrollWidth > it.clientWidth + 1 || it.getBoundingClientRect().right > 390)
            .map(it => it.outerHTML.slice(0, 120))",
    );
    assert_eq!(overflowing, json!([]));
    for (section, wanted) in [("selection", "#selection h2"), ("explore", "#search")] {
        browser.click(&format!("header nav a[href='#{section}']"));
        let is_on_top = format!(
            "(it => (box => it.contains(document.elementFromPoint(box.x + 5, box.y + 5)))(it.getBoundingClientRect()))(document.querySelector('{wanted}'))"
        );
        assert_eq!(browser.evaluate(&is_on_top), true, "{wanted}");
    }
}

#[test]
#[ignore = "needs chromedriver"]
fn what_is_empty_says_why() {
    let scratch = Scratch::new();
    let methods = [json!({"method": "App::run()V", "highest_top_level": 1})];
    let sections = ["inline-sizes", "profiles", "dependencies", "classes"];
    let browser =
        report_of(json!({"format_version": 1, "sections": sections, "methods": methods}), &scratch);
    for part in ["#selection", "#findings .card", "#awaited"] {
        assert_has(&browser.visible_text(part), &["Only tier 1 ran", "no clean result"]);
    }
    browser.search("absent");
    assert_has(
        &browser.visible_text("#empty"),
        &["Nothing matches “absent”", "only the methods with a training record"],
    );
    browser.click("#empty a");
    assert_eq!(browser.matching(), 1);
}

#[test]
#[ignore = "needs chromedriver"]
fn the_page_explains_its_terms_and_names_its_cache_and_its_order() {
    let scratch = Scratch::new();
    let browser = whole_report(cache(25), &scratch);
    assert_eq!(
        browser.texts("#selection .terms dt"),
        ["A1, A2, A4", "preload", "Current rule", "Old rule"]
    );
    assert_has(
        &browser.texts("title, h1").join("|"),
        &["planted-25.aot · aotscope", "aotscope planted-25.aot"],
    );
    assert_has(&browser.visible_text("#shown"), &["Order: hottest first"]);
    assert_has(&browser.visible_text("#needs"), &["-XX:+UseCompressedOops"]);
    assert!(!browser.visible_text("body").contains("dropped"));

    let background = || browser.evaluate("getComputedStyle(document.body).backgroundColor");
    let before = background();
    browser.press("#theme", ENTER);
    assert_ne!(background(), before);
}

#[test]
#[ignore = "needs chromedriver"]
fn the_page_stays_where_it_is() {
    let scratch = Scratch::new();
    let browser = Browser::on_report(&[cache(25)], &scratch);
    browser.click("header nav a[href='#explore']");
    let before = browser.number("scrollY");
    for typed in ["Planted", "Planted$Inlined::caller", "no such thing", ""] {
        browser.search(typed);
        assert_eq!(browser.number("scrollY"), before, "{typed}");
    }

    browser.click(".finding summary b");
    browser.evaluate("document.querySelector('.finding a.name').scrollIntoView({block: 'center'})");
    let before = browser.number("scrollY");
    browser.click(".finding a.name");
    assert_has(
        &browser.visible_text(".explanation"),
        &["Planted$Lambdas::call", "erased-receivers"],
    );
    browser.go_back();
    assert_eq!(browser.number("scrollY"), before);
    assert_eq!(browser.evaluate("document.querySelector('.finding').open"), true);
}

#[test]
#[ignore = "needs chromedriver"]
fn the_treemap_zooms_from_jar_to_class() {
    let scratch = Scratch::new();
    let browser = Browser::on_report(&[cache(25)], &scratch);
    for tile in ["java.base", "java.util:", "HashMap:"] {
        browser.click(&format!("a.tile[title^='{tile}']"));
    }
    let bytes = &json(&["classes", cache(25), "--only", "java.util.HashMap"])["bytes"];
    assert_has(
        &browser.visible_text(".explanation"),
        &["java.util.HashMap", &format!("{bytes} bytes")],
    );
    browser.click(".explanation a.count");
    assert_eq!(
        json(&["methods", cache(25), "--only", "java.util.HashMap"])["total"],
        browser.matching()
    );
    browser.click(".crumbs a");
    assert_has(&browser.visible_text("#treemap"), &["java.base", "[shared symbols]"]);
}

#[test]
#[ignore = "needs chromedriver"]
fn it_reads_as_plain_html_where_scripts_and_styles_are_blocked() {
    let scratch = Scratch::new();
    let page = text(&["report", cache(25), "-o", "-"]);
    for policy in ["default-src 'none'", "script-src 'none'", "style-src 'none'"] {
        let blocked = page.replace(
            "<head>",
            &format!("<head><meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">"),
        );
        let browser = Browser::open(&scratch.file("blocked.html", blocked));
        let seen = browser
            .visible_text("body")
            .to_lowercase()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        assert_has(
            &seen,
            &[
                "unproven",
                "a2 181 112 69",
                "by the old rule: 89",
                "planted.jar",
                "planted$inlined::lostata2(i)i 3 4 2314",
            ],
        );
        assert_eq!(browser.evaluate("document.getElementById('search').checkVisibility()"), false);
    }
}

#[test]
#[ignore = "needs chromedriver"]
fn names_stay_text_in_every_section() {
    let scratch = Scratch::new();
    let loads = LOADS
        .replace("shop.Refund", "<img/src=x>.<b>")
        .replace("my%20app/planted.jar", "%3Cimg%20src=x%3E.jar");
    let log = scratch.file("log", loads + "Replay training: java.lang.Object\n");
    let hostile =
        scratch.file("<img src=x>.aot", fs::read(cache_with_hostile_names(&scratch)).unwrap());
    let browser = Browser::on_report(&[&hostile, "--log", &log, "--baseline", cache(25)], &scratch);
    assert_has(&browser.texts("#coverage")[0], &["<img src=x>.jar", "<img/src=x>"]);
    assert_has(&browser.texts("#contents, #changes, #needs").concat(), &[r"\u001b]0;title"]);
    browser.search("<script>*handle");
    browser.click("#rows .row");
    assert_has(
        &browser.visible_text(".explanation"),
        &["<script>x=1<!--::handle", "<img src=x onerror=x()"],
    );
    browser.evaluate("document.querySelector('a.tile[title*=title]').click()");
    browser.click("a.tile");
    assert_has(&browser.visible_text("#treemap"), &["[unnamed package]", "Planted"]);
    assert_every_count_leads_to_its_rows(&browser, 300, &[OF_OWN_CODE]);
    assert_eq!(
        browser.evaluate("[document.scripts.length, document.images.length, 'x' in window]"),
        json!([2, 0, false])
    );
}
