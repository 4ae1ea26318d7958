//! The drop page keeps what it was given, in whatever order that comes.

use std::fs;

use serde_json::json;

use super::ENTER;
use super::dropped::{COMPILES, Page, absolute};
use crate::recordings::{ORDERS, RECORDING};
use crate::support::*;

impl Page {
    fn chosen(&self) -> Vec<String> {
        self.browser.texts(".slot li .name")
    }

    fn news(&self) -> String {
        self.browser.visible_text("#news")
    }

    fn remove(&self, role: &str) {
        self.browser.click("#show-files");
        self.work(|browser| browser.click(&format!("[data-role={role}] li button")));
    }

    fn rule(&self) -> String {
        self.browser.evaluate("document.getElementById('rule-text').value").as_str().unwrap().into()
    }
}

#[test]
#[ignore = "needs chromedriver and dist/build-page"]
fn a_log_goes_with_its_cache_and_a_line_says_so() {
    let page = Page::offline();
    page.work(|browser| browser.click("#sample"));
    page.remove("cache");
    assert_eq!(
        page.news(),
        "Removed the cache sample.json.gz and the log sample-production.log.gz. A report needs a cache."
    );
    page.pick("cache", cache(25));
    page.assert_has_report_of(&[cache(25)]);
    assert_eq!(page.browser.visible_text("#notes"), "");
    page.pick("logs", LOG);
    assert_eq!(page.news(), "Added the log production.log.");
    page.pick("cache", cache(26));
    assert_eq!(
        page.news(),
        "Added the cache planted-26.aot. Removed the cache planted-25.aot and the log production.log."
    );
    page.browser.assert_quiet();
}

#[test]
#[ignore = "needs chromedriver and dist/build-page"]
fn changes_that_overlap_all_hold() {
    let page = Page::offline();
    page.drop_on(".slot.main", &[cache(25), LOG, COMPILES]);
    page.browser.click("#show-files");
    // Both logs are removed while the baseline is still being read, and one of them twice.
    page.browser.evaluate(
        "document.getElementById('pick-baseline').addEventListener('change', () => {
            const [one, other] = document.querySelectorAll('[data-role=logs] li button');
            [one, other, one].forEach(it => it.click());
        })",
    );
    page.work(|browser| browser.press("#pick-baseline", &absolute(cache(26))));
    assert_eq!(page.chosen(), ["planted-25.aot", "planted-26.aot"]);
    page.assert_has_report_of(&[cache(25), "--baseline", cache(26)]);
    page.browser.assert_quiet();
}

#[test]
#[ignore = "needs chromedriver and dist/build-page"]
fn only_the_wrong_file_is_refused_whenever_it_comes() {
    let scratch = Scratch::new();
    let (notes, settings) =
        (scratch.file("notes.txt", "to do"), scratch.file("settings.json", "{}"));
    let assert_refused = |page: &Page, names: &[&str]| {
        assert_eq!(page.chosen(), ["planted-25.aot", "production.log"]);
        assert_has(&page.error(), names);
        assert!(
            page.saved("#save-report", "report.html")
                == text(&["report", cache(25), "--log", LOG, "-o", "-"])
        );
    };
    let before = Page::offline();
    before.pick("logs", crate::costs::PRODUCTION);
    before.pick("logs", LOG);
    before.pick("baseline", &settings);
    before.pick("recordings", RECORDING);
    before.pick("cache", cache(25));
    assert_refused(&before, &["jdk25.log.gz", "settings.json", ".jfr"]);

    let together = Page::offline();
    together.drop_on("header", &[&notes, LOG, cache(25), &settings, RECORDING]);
    assert_refused(&together, &["notes.txt", "settings.json", ".jfr"]);
    together.pick("cache", &notes);
    assert_refused(&together, &["notes.txt", "still that of planted-25.aot"]);
}

#[test]
#[ignore = "needs chromedriver and dist/build-page"]
fn typed_text_outlasts_a_new_file_a_reload_and_back() {
    let page = Page::offline();
    page.pick("cache", cache(25));
    page.browser.click("#show-files");
    page.browser.press("#own", "Planted$I*");
    page.pick("logs", LOG);
    page.assert_has_report_of(&[cache(25), "--log", LOG, "--own", "Planted$I*"]);
    page.open_editor();
    page.edit("[[pass]]\nlevel = 3");

    let leave_and_return: [&dyn Fn(); 2] =
        [&|| drop(page.browser.post("/refresh", json!({}))), &|| {
            page.browser.post("/url", json!({"url": "about:blank"}));
            page.browser.go_back();
        }];
    for interrupt in leave_and_return {
        interrupt();
        page.pick("cache", cache(26));
        page.assert_has_report_of(&[cache(26), "--own", "Planted$I*"]);
        page.open_editor();
        assert_eq!(page.rule(), "[[pass]]\nlevel = 3");
    }
    // A pattern that is refused stays in its box, and the report stays too.
    page.browser.click("#show-files");
    page.work(|browser| browser.press("#own", &format!("::method{ENTER}")));
    assert_has(&page.error(), &["not by methods", "still that of"]);
    assert_eq!(page.browser.evaluate("own.value"), "Planted$I*::method");
}

#[test]
#[ignore = "needs chromedriver and dist/build-page"]
fn the_editor_filters_resets_opens_a_rule_and_saves_no_broken_one() {
    let (page, scratch) = (Page::offline(), Scratch::new());
    page.pick("cache", cache(25));
    page.open_editor();
    page.edit("[[pass]]\nlevel = 3");
    page.browser.press("#method-filter", "inlined ATA2");
    page.browser.wait_until("effect.ariaBusy === 'false'");
    let mut joined = page.browser.texts("[aria-label='Joined A3'] li");
    joined.sort();
    assert_eq!(joined, ["Planted$Inlined::keptAtA2(I)I", "Planted$Inlined::lostAtA2(I)I"]);

    // The click comes before the text has been checked.
    page.browser.evaluate(
        "(it => (it.value = 'levl', it.dispatchEvent(new Event('input')), document.getElementById('save-rule').click()))(document.getElementById('rule-text'))",
    );
    page.browser.wait_until("document.getElementById('save-rule').disabled");
    page.browser.click("#reset-rule");
    page.browser.wait_until("!document.getElementById('save-rule').disabled");
    assert!(!fs::exists(page.downloads.path("my-rule.toml")).unwrap());
    assert_eq!(page.rule(), text(&["rules", "top-level"]));

    let saved = "[[pass]]\nlevel = 1\nhighest_top_level = 1\n";
    let as_on_windows = Vec::from_iter(
        format!("\u{feff}{saved}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes),
    );
    page.browser.press("#pick-rule", &scratch.file("mine.toml", as_on_windows));
    page.browser.wait_until("base.value === 'mine.toml' && effect.ariaBusy === 'false'");
    assert_eq!(page.rule(), saved);

    // A new cache leaves the editor open, with its result for that cache.
    page.drop_on("header", &[ORDERS]);
    let selected = json(&["select", ORDERS, "--rule", &scratch.file("plain.toml", saved)]);
    assert_eq!(page.column("levels", 3)[0], selected["passes"][0]["total"].to_string());
    assert_has(&page.browser.visible_text("main"), &["Undo my edits"]);
    page.browser.assert_quiet();
}

#[test]
#[ignore = "needs chromedriver and dist/build-page"]
fn advice_names_the_pages_boxes_and_the_theme_is_of_the_whole_page() {
    let page = Page::offline();
    page.pick("cache", cache(25));
    let advice = page.in_report(|report| report.texts("#verdict, #own").concat());
    assert_has(&advice, &["Under Files, add a flight recording", "in the box “Own code”"]);
    assert!(!advice.contains("--own") && !advice.contains("aotscope summary"), "{advice}");

    let background = "getComputedStyle(document.body).backgroundColor";
    let light = page.browser.evaluate(background);
    page.browser.click("#theme");
    for _ in ["at once", "after a reload"] {
        let dark = page.browser.evaluate(background);
        assert_ne!(dark, light);
        page.in_report(|report| report.wait_until(&format!("{background} === {dark}")));
        page.browser.post("/refresh", json!({}));
        page.pick("cache", cache(25));
    }
    page.browser.assert_quiet();
}
