//! The HTML report in headless Chromium, driven through `chromedriver` from `PATH`.

use std::env;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::hostile_names::cache_with_hostile_names;
use crate::support::*;

const ENTER: &str = "\u{e007}";
const ROWS: &str = "#rows tr.method";

struct Browser {
    driver: Child,
    url: String,
}

impl Browser {
    fn open(cache: &str, scratch: &Scratch) -> Self {
        let page = scratch.path("report.html");
        text(&["report", cache, "-o", &page]);

        let mut driver = Command::new("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .spawn()
            .expect("chromedriver is on PATH");
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = lines.find_map(|line| {
            Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned())
        });
        let mut browser =
            Self { driver, url: format!("http://127.0.0.1:{}/session", port.unwrap()) };

        let mut args = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--window-size=1400,1000",
        ];
        // Chromium will not start as root with its sandbox on.
        if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
            args.push("--no-sandbox");
        }
        let capabilities =
            json!({"goog:chromeOptions": {"args": args}, "goog:loggingPrefs": {"browser": "ALL"}});
        let session = browser.post("", json!({"capabilities": {"alwaysMatch": capabilities}}));
        browser.url += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser.post("/url", json!({"url": format!("file://{page}")}));
        browser
    }

    fn agent() -> ureq::Agent {
        ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into()
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let mut response =
            Self::agent().post(format!("{}{path}", self.url)).send_json(body).unwrap();
        let value = response.body_mut().read_json::<Value>().unwrap()["value"].take();
        assert!(response.status().is_success(), "{path}: {value}");
        value
    }

    fn act(&self, selector: &str, action: &str, body: Value) {
        let element = self.post("/element", json!({"using": "css selector", "value": selector}));
        let id = element.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.post(&format!("/element/{id}/{action}"), body);
    }

    fn click(&self, selector: &str) {
        self.act(selector, "click", json!({}));
    }

    fn press(&self, selector: &str, keys: &str) {
        self.act(selector, "value", json!({"text": keys}));
    }

    fn evaluate(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    fn texts(&self, selector: &str) -> Vec<String> {
        serde_json::from_value(self.evaluate(&format!(
            "[...document.querySelectorAll({selector:?})].map(node => node.textContent)"
        )))
        .unwrap()
    }

    fn assert_quiet(&self) {
        assert_eq!(
            self.post("/se/log", json!({"type": "browser"})),
            json!([]),
            "the console is not empty"
        );
        assert_eq!(
            self.evaluate("performance.getEntriesByType('resource').length"),
            0,
            "the page loaded something"
        );
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = Self::agent().delete(&self.url).call();
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}

/// `AOTSCOPE_BROWSER_CACHE` names another cache to try it on.
#[test]
#[ignore = "needs chromedriver"]
fn the_table_can_be_searched_sorted_and_opened() {
    let cache = env::var("AOTSCOPE_BROWSER_CACHE").unwrap_or_else(|_| cache(25).to_owned());
    let (scratch, methods) = (Scratch::new(), json(&["methods", &cache]));
    let browser = Browser::open(&cache, &scratch);
    assert_eq!(browser.texts(ROWS).len(), 30);
    assert_has(&browser.texts("#shown")[0], &[&format!("{0} of {0} match", methods["total"])]);

    browser.click("[data-sort=bytes]");
    let largest = items(&methods["methods"])
        .iter()
        .map(|method| method["bytecode_size"].as_u64().unwrap())
        .max()
        .unwrap();
    assert_eq!(browser.texts("#rows td:nth-child(6)")[0], largest.to_string());

    browser.press("#search", "java/lang/object.<init>");
    assert_eq!(browser.texts("#rows button"), ["java.lang.Object::<init>()V"]);
    browser.press("#rows button", ENTER);
    assert_has(
        &browser.texts(".explanation")[0],
        &["compiled on its own at tier", "top-level take it at A4", "In production"],
    );
    browser.click(ROWS);
    assert_eq!(browser.texts(".explanation"), [""; 0]);

    let background = || browser.evaluate("getComputedStyle(document.body).backgroundColor");
    let before = background();
    browser.press("#theme", ENTER);
    assert_ne!(background(), before);
    browser.assert_quiet();
}

#[test]
#[ignore = "needs chromedriver"]
fn names_stay_text() {
    let scratch = Scratch::new();
    let browser = Browser::open(&cache_with_hostile_names(&scratch), &scratch);
    browser.press("#search", "<script>*handle");
    browser.click(ROWS);
    assert_eq!(browser.texts("#rows button"), ["<script>x=1<!--::handle(LPlanted$Request;)I"]);
    assert_has(&browser.texts(".explanation")[0], &["<img src=x onerror=x()"]);
    assert_eq!(
        browser.evaluate("[document.scripts.length, document.images.length, 'x' in window]"),
        json!([2, 0, false])
    );
    browser.assert_quiet();
}

#[test]
#[ignore = "needs chromedriver"]
fn fifty_thousand_methods_keep_the_document_small() {
    let scratch = Scratch::new();
    let methods: Vec<_> = (0..50_000).map(|n| json!({"method": format!("app.p{}.C::m{n}()V", n % 100), "highest_top_level": 1 + n % 4})).collect();
    let browser = Browser::open(
        &scratch.file("large.json", json!({"format_version": 1, "methods": methods}).to_string()),
        &scratch,
    );
    browser.click("[data-sort=name]");
    browser.click("#more");
    assert_eq!(browser.texts(ROWS).len(), 150);
    browser.press("#search", "m49999");
    assert_eq!(browser.texts("#rows button"), ["app.p99.C::m49999()V"]);
    assert!(browser.evaluate("document.querySelectorAll('*').length").as_u64().unwrap() < 2000);
    browser.assert_quiet();
}
