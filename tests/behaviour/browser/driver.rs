//! Headless Chromium, driven through `chromedriver` from `PATH`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::*;

const MAX_STARTS: usize = 10;

#[track_caller]
pub fn wait_for<T>(mut result: impl FnMut() -> Option<T>) -> T {
    let tries = (0..6000).map(|_| {
        thread::sleep(Duration::from_millis(20));
        result()
    });
    tries.flatten().next().expect("it happens within two minutes")
}

pub struct Browser {
    driver: Child,
    url: String,
}

impl Browser {
    /// On the report that these arguments make.
    pub fn on_report(args: &[&str], scratch: &Scratch) -> Self {
        let page = scratch.path("report.html");
        text(&[&["report", "-o", &page], args].concat());
        Self::open(&page)
    }

    pub fn open(page: &str) -> Self {
        let mut browser = (0..MAX_STARTS).find_map(|_| Self::start()).expect("chromedriver starts");

        let mut args = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-ipc-flooding-protection",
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
        browser.post("/timeouts", json!({"script": 240_000}));
        browser.load(&format!("file://{page}"));
        browser
    }

    /// The driver takes a port that is free for IPv6, and exits if that port is in use for IPv4.
    fn start() -> Option<Self> {
        let mut command = Command::new("chromedriver");
        let driver = command.arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut browser =
            Self { driver: driver.expect("chromedriver is on PATH"), url: String::new() };
        let mut lines = BufReader::new(browser.driver.stdout.as_mut()?).lines().map(Result::unwrap);
        let port = lines.find_map(|line| {
            Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned())
        })?;
        browser.url = format!("http://127.0.0.1:{port}/session");
        Some(browser)
    }

    /// Afresh, as if it were pasted into a new tab.
    pub fn load(&self, address: &str) {
        self.post("/url", json!({"url": "about:blank"}));
        self.post("/url", json!({"url": address}));
    }

    /// A command of Chromium's own protocol.
    pub fn devtools(&self, command: &str, params: Value) {
        self.post("/goog/cdp/execute", json!({"cmd": command, "params": params}));
    }

    /// To whatever has the focus.
    pub fn type_keys(&self, keys: &str) {
        let strokes = keys
            .chars()
            .flat_map(|key| ["keyDown", "keyUp"].map(|it| json!({"type": it, "value": key})));
        let keyboard = json!({"type": "key", "id": "keyboard", "actions": Vec::from_iter(strokes)});
        self.post("/actions", json!({"actions": [keyboard]}));
        self.settle();
    }

    #[track_caller]
    pub fn wait_until(&self, condition: &str) {
        wait_for(|| (self.evaluate(&format!("Boolean({condition})")) == true).then_some(()));
    }

    /// Whether the element that has the focus matches.
    pub fn has_focus_on(&self, selector: &str) -> bool {
        self.evaluate(&format!("document.activeElement.matches({selector:?})")) == true
    }

    pub fn go_back(&self) {
        self.post("/back", json!({}));
        self.settle();
    }

    /// Waits for scroll events and for the next paint.
    pub fn settle(&self) {
        self.evaluate(
            "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))",
        );
    }

    pub fn set_width(&self, pixels: u32) {
        let params =
            json!({"width": pixels, "height": 844, "deviceScaleFactor": 1, "mobile": false});
        self.devtools("Emulation.setDeviceMetricsOverride", params);
        self.settle();
    }

    pub fn number(&self, expression: &str) -> f64 {
        self.evaluate(expression).as_f64().unwrap()
    }

    /// What a reader sees of the first element that matches.
    pub fn visible_text(&self, selector: &str) -> String {
        self.evaluate(&format!("document.querySelector({selector:?}).innerText"))
            .as_str()
            .unwrap()
            .into()
    }

    /// How many rows the table has.
    pub fn matching(&self) -> u64 {
        self.texts("#shown")[0].split(' ').next().unwrap().parse().unwrap()
    }

    /// The names of those that are drawn.
    pub fn names(&self) -> Vec<String> {
        serde_json::from_value(
            self.evaluate("[...document.querySelectorAll('#rows button')].map(it => it.title)"),
        )
        .unwrap()
    }

    /// Replaces the search box's text, key by key.
    pub fn search(&self, text: &str) {
        const SELECT_ALL_AND_DELETE: &str = "\u{e009}a\u{e000}\u{e003}";
        self.press("#search", &format!("{SELECT_ALL_AND_DELETE}{text}"));
    }

    pub fn agent() -> ureq::Agent {
        ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into()
    }

    pub fn post(&self, path: &str, body: Value) -> Value {
        let mut response =
            Self::agent().post(format!("{}{path}", self.url)).send_json(body).unwrap();
        let value = response.body_mut().read_json::<Value>().unwrap()["value"].take();
        assert!(response.status().is_success(), "{path}: {value}");
        value
    }

    pub fn act(&self, selector: &str, action: &str, body: Value) {
        let element = self.post("/element", json!({"using": "css selector", "value": selector}));
        let id = element.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.post(&format!("/element/{id}/{action}"), body);
    }

    pub fn click(&self, selector: &str) {
        // The driver would scroll it to just under the header.
        self.evaluate(&format!(
            "document.querySelector({selector:?}).scrollIntoView({{block: 'center'}})"
        ));
        self.act(selector, "click", json!({}));
    }

    pub fn press(&self, selector: &str, keys: &str) {
        self.act(selector, "value", json!({"text": keys}));
    }

    pub fn evaluate(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    pub fn texts(&self, selector: &str) -> Vec<String> {
        serde_json::from_value(self.evaluate(&format!(
            "[...document.querySelectorAll({selector:?})].map(node => node.textContent)"
        )))
        .unwrap()
    }

    pub fn assert_quiet(&self) {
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
