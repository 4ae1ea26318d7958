//! The report keeps the reader's place, tells its rows apart, and uses words.

use serde_json::json;

use super::driver::Browser;
use super::{ENTER, whole_report};
use crate::own_code::deployed;
use crate::support::*;

fn is_in_sight(browser: &Browser, selector: &str) -> bool {
    let top = browser
        .number(&format!("document.querySelector({selector:?}).getBoundingClientRect().top"));
    (0.0..browser.number("innerHeight - 100")).contains(&top)
}

#[test]
#[ignore = "needs chromedriver"]
fn a_link_to_a_method_shows_its_explanation_in_any_window() {
    let scratch = Scratch::new();
    let browser = Browser::on_report(&[cache(25)], &scratch);
    for width in [1400, 1120, 800, 390] {
        browser.set_width(width);
        browser.click("#awaited a.name");
        assert!(is_in_sight(&browser, ".explanation h3"), "{width}");
    }
}

#[test]
#[ignore = "needs chromedriver"]
fn a_zoom_a_sort_and_a_tab_keep_the_place() {
    let scratch = Scratch::new();
    let browser = Browser::on_report(&[cache(25)], &scratch);
    browser.click("#treemap summary");
    browser.click("#treemap table a.zoom");
    browser.evaluate("[...document.querySelectorAll('#treemap table a.zoom')].at(-1).id = 'last'");
    browser.click("#last");
    assert!(is_in_sight(&browser, ".crumbs"));

    browser.click(".levels a.count");
    browser.click("#titles [name=bytes]");
    browser.search("Planted");
    browser.click("#tabs a[href='#list=classes']");
    assert_eq!(browser.evaluate("search.value"), "Planted");
    assert!(browser.names().iter().all(|name| name.contains("Planted") && !name.contains("::")));
    browser.click("#return");
    browser.wait_until("document.activeElement.matches('.levels a.count')");
    browser.wait_until(
        "(top => top > 0 && top < innerHeight)(document.activeElement.getBoundingClientRect().top)",
    );
    browser.assert_quiet();
}

#[test]
#[ignore = "needs chromedriver"]
fn overloads_that_production_missed_are_told_apart() {
    let scratch = Scratch::new();
    let compiles = "  10    1       3       Planted::more (12 bytes)\n  11    2       3       Planted::more (34 bytes)\n";
    let browser =
        Browser::on_report(&[cache(25), "--log", &scratch.file("log", compiles)], &scratch);
    browser.click("#coverage .tiles a.count");
    let mut names = browser.names();
    names.sort();
    assert_eq!(
        names,
        ["Planted::more(12 bytes of bytecode)", "Planted::more(34 bytes of bytecode)"]
    );
    browser.click("#rows .row");
    assert_eq!(browser.texts(".explanation h3").len(), 1);
}

#[test]
#[ignore = "needs chromedriver"]
fn own_classes_that_training_never_reached_are_listed() {
    let scratch = Scratch::new();
    let (_folder, with_jar) = deployed(&["Planted.class", "shop/refunds/Pay.class"], 0);
    for (input, class, why) in [
        (&*with_jar, "shop.refunds.Pay", "not in the cache"),
        ("tests/fixtures/release/f82648f-snapshot.json.gz", "Leak", "without any record"),
    ] {
        let browser = Browser::on_report(&[input], &scratch);
        browser.click("#own h3 a.count");
        assert_eq!(browser.names(), [class]);
        assert_has(&browser.visible_text("#unreached"), &[class, why]);
    }
}

#[test]
#[ignore = "needs chromedriver"]
fn menus_chips_and_notes_are_in_words_and_the_theme_is_kept() {
    let scratch = Scratch::new();
    let browser = whole_report(cache(25), &scratch);
    browser.click("#verdict .tiles li:nth-child(2) a");
    assert_eq!(browser.texts("#chips button"), ["Summary count: reached C2 ×"]);
    browser.click("#tabs a[href='#list=missed']");
    let causes = browser.texts("select[name=cause] option");
    assert!(
        causes.contains(&"lambda or method handle".into()) && !causes.concat().contains('-'),
        "{causes:?}"
    );
    let whole = browser.texts("main").concat();
    assert!(!whole.contains('`') && !whole.contains("was reported"));

    let background = || browser.evaluate("getComputedStyle(document.body).backgroundColor");
    let light = background();
    browser.press("#theme", ENTER);
    browser.post("/refresh", json!({}));
    assert_ne!(background(), light);
}
