//! `aotscope.html`, opened from the disk without a network, against the command. `dist/build-page` builds it.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::{fs, path, thread};

use serde_json::{Value, json};

use super::ENTER;
use super::driver::{Browser, wait_for};
use crate::recordings::{ORDERS, RECORDING};
use crate::support::*;

const PAGE: &str = "target/dist/aotscope.html";
pub const COMPILES: &str = "tests/fixtures/jdk25/compilations.txt.gz";
const DEBUG_BUILD: &str = "tests/fixtures/debug-26/planted.aot.gz";

pub struct Page {
    pub browser: Browser,
    pub downloads: Scratch,
}

pub fn absolute(path: &str) -> String {
    path::absolute(path).unwrap().to_str().unwrap().into()
}

impl Page {
    fn open() -> Self {
        assert!(fs::exists(PAGE).unwrap(), "run dist/build-page first");
        let (browser, downloads) = (Browser::open(&absolute(PAGE)), Scratch::new());
        let folder = json!({"behavior": "allow", "downloadPath": downloads.path("")});
        browser.devtools("Browser.setDownloadBehavior", folder);
        Self { browser, downloads }
    }

    pub fn offline() -> Self {
        let page = Self::open();
        let none = json!({"offline": true, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1});
        page.browser.devtools("Network.enable", json!({}));
        page.browser.devtools("Network.emulateNetworkConditions", none);
        page.browser.post("/refresh", json!({}));
        page
    }

    /// Does something that starts work, and waits for its end.
    pub fn work(&self, start: impl FnOnce(&Browser)) {
        self.browser.evaluate(
            "(window.hasWorked = false, new MutationObserver(() => window.hasWorked = true).observe(work, {attributes: true}))",
        );
        start(&self.browser);
        self.browser.wait_until("hasWorked && work.hidden");
    }

    pub fn pick(&self, role: &str, path: &str) {
        self.browser.click("#show-files");
        self.work(|browser| browser.press(&format!("#pick-{role}"), &absolute(path)));
    }

    /// As a mouse does, onto the middle of an element.
    pub fn drop_on(&self, selector: &str, paths: &[&str]) {
        let middle = format!(
            "(it => (it.scrollIntoView({{block: 'center'}}), it.getBoundingClientRect()))(document.querySelector({selector:?}))"
        );
        let area = self.browser.evaluate(&middle);
        let half = |start: &str, size: &str| {
            area[start].as_f64().unwrap() + area[size].as_f64().unwrap() / 2.0
        };
        let files = Vec::from_iter(paths.iter().map(|path| absolute(path)));
        self.browser.settle();
        self.work(|browser| {
            for step in ["dragEnter", "dragOver", "drop"] {
                let data = json!({"items": [], "files": files, "dragOperationsMask": 1});
                let event = json!({"type": step, "x": half("x", "width"), "y": half("y", "height"), "data": data});
                browser.devtools("Input.dispatchDragEvent", event);
            }
        });
    }

    pub fn saved(&self, button: &str, name: &str) -> String {
        let path = self.downloads.path(name);
        let _ = fs::remove_file(&path);
        self.browser.click(button);
        wait_for(|| fs::read_to_string(&path).ok().filter(|text| !text.is_empty()))
    }

    #[track_caller]
    pub fn assert_has_report_of(&self, args: &[&str]) {
        assert_eq!(self.error(), "");
        let written = text(&[&["report", "-o", "-"], args].concat());
        assert!(self.saved("#save-report", "report.html") == written, "{args:?}");
    }

    pub fn in_report<T>(&self, look: impl FnOnce(&Browser) -> T) -> T {
        self.browser.post("/frame", json!({"id": 0}));
        let seen = look(&self.browser);
        self.browser.post("/frame/parent", json!({}));
        seen
    }

    pub fn error(&self) -> String {
        self.browser.texts("#error").concat()
    }

    pub fn edit(&self, text: &str) {
        let typed = format!(
            "(it => (it.value = {}, it.dispatchEvent(new Event('input'))))(document.getElementById('rule-text'))",
            json!(text)
        );
        self.browser.evaluate(&typed);
        self.browser.wait_until("effect.ariaBusy === 'false'");
    }

    pub fn open_editor(&self) {
        self.browser.click("#show-rule");
        self.browser.wait_until("document.getElementById('levels') && effect.ariaBusy === 'false'");
    }

    /// One column of a table, without its title.
    pub fn column(&self, table: &str, number: usize) -> Vec<String> {
        self.browser.texts(&format!("#{table} td:nth-child({number})"))
    }
}

fn numbers(list: &Value, pointer: &str) -> Vec<String> {
    items(list).iter().map(|item| item.pointer(pointer).unwrap().to_string()).collect()
}

#[test]
#[ignore = "needs chromedriver and dist/build-page"]
fn each_cache_gives_the_commands_report_and_its_numbers() {
    let page = Page::offline();
    let gzipped = ["jdk25", "windows"].map(|it| format!("tests/fixtures/{it}/planted.aot.gz"));
    let others = [&gzipped[0], &gzipped[1], DEBUG_BUILD, "tests/fixtures/leak/leak.aot.gz", CASES];
    for file in JDKS.map(cache).into_iter().chain(others) {
        page.pick("cache", file);
        page.assert_has_report_of(&[file]);
        let summary = json(&["summary", file]);
        let shown = page
            .in_report(|report| report.texts("#verdict .tiles li:first-child a, #selection h2 a"));
        assert_eq!(
            shown,
            ["methods", "disqualified"].map(|key| summary[key].to_string()),
            "{file}"
        );
        assert_eq!(page.browser.visible_text("#notes").contains("inferred"), file == DEBUG_BUILD);
    }
    page.browser.assert_quiet();
}

#[test]
#[ignore = "needs chromedriver and dist/build-page"]
fn logs_a_recording_a_baseline_and_own_code_are_added_as_the_options_add_them() {
    let page = Page::offline();
    // A log may come before its cache.
    page.pick("logs", LOG);
    page.drop_on(".slot.main", &[cache(25)]);
    page.assert_has_report_of(&[cache(25), "--log", LOG]);
    page.drop_on("iframe", &[COMPILES]);
    page.browser.click("#show-files");
    page.drop_on("[data-role=baseline]", &[cache(26)]);
    page.browser.click("#show-files");
    page.work(|browser| browser.press("#own", &format!("Planted$I* nothing.*{ENTER}")));
    let options = ["--baseline", cache(26), "--own", "Planted$I*", "--own", "nothing.*"];
    page.assert_has_report_of(
        &[&[cache(25), "--log", LOG, "--log", COMPILES], &options[..]].concat(),
    );
    assert_has(&page.browser.visible_text("#notes"), &["own code nothing.* matches no class"]);

    page.browser.click("#show-files");
    page.work(|browser| browser.click("[data-role=baseline] li button"));
    // The logs of one cache do not stay for the next, and what was typed does.
    page.drop_on("header", &[RECORDING, ORDERS]);
    page.assert_has_report_of(&[&[ORDERS, "--jfr", RECORDING], &options[2..]].concat());
    page.browser.assert_quiet();
}

#[test]
#[ignore = "needs chromedriver and dist/build-page"]
fn a_bad_file_gets_the_commands_message_and_the_next_file_works() {
    let (page, scratch, whole) = (Page::offline(), Scratch::new(), unpack("jdk25/planted.aot"));
    let with_size = |bytes: u64| {
        let mut header = whole[..4096].to_vec();
        // The length of the last region.
        header[448..456].copy_from_slice(&bytes.to_le_bytes());
        gzip(&header)
    };
    let mut damaged = whole.clone();
    damaged[1 << 20..4 << 20].fill(0xa5);
    let files = [
        ("cache", "app.jar", b"PK\x03\x04".to_vec()),
        ("cache", "empty.aot", Vec::new()),
        ("cache", "cut.aot", whole[..5 << 20].to_vec()),
        ("cache", "cut.aot.gz", gzip(&whole)[..1 << 20].to_vec()),
        ("cache", "damaged.aot", damaged),
        ("cache", "huge.aot.gz", with_size(9 << 30)),
        ("cache", "<b>snapshot.json", b"{\"methods\": 1}".to_vec()),
        ("baseline", "old.aot", b"text".to_vec()),
        ("logs", "twice.log", fs::read(LOG).unwrap().repeat(2)),
        ("recordings", "cut.jfr", unpack("store/jdk25.jfr")[..9000].to_vec()),
    ];
    page.pick("cache", cache(25));
    for (role, name, content) in files {
        let path = scratch.file(name, content);
        page.pick(role, &path);
        let args = match role {
            "cache" => vec![&*path],
            "baseline" => vec![cache(25), "--baseline", &path],
            "logs" => vec![cache(25), "--log", &path],
            _ => vec![cache(25), "--jfr", &path],
        };
        let message = error(&[&["report", "-o", "-"], &args[..]].concat()).replace(&path, name);
        let kept = "The report is still that of planted-25.aot.";
        assert_eq!(format!("error: {}", page.error()), message + kept);
    }
    page.pick("cache", &scratch.file("large.aot.gz", with_size(2 << 30)));
    assert_has(&page.error(), &["over the limit of 1 GiB for this page"]);
    let mut image = tar::Builder::new(Vec::new());
    image.append_path_with_name(CASES, "manifest.json").unwrap();
    page.pick("cache", &scratch.file("image.tar", image.into_inner().unwrap()));
    assert_has(&page.error(), &["image.tar: it is a tar archive", "the command can"]);
    page.drop_on("header", &[cache(25), cache(26)]);
    assert_has(&page.error(), &["only one of these can be the cache"]);

    page.pick("cache", cache(27));
    page.assert_has_report_of(&[cache(27)]);
    page.browser.assert_quiet();
}

#[test]
#[ignore = "needs chromedriver and dist/build-page"]
fn an_edited_rule_selects_and_scores_as_its_saved_file_does() {
    let page = Page::offline();
    page.drop_on(".slot.main", &[cache(25), COMPILES]);
    page.open_editor();
    page.browser.click("#base option:nth-child(3)");
    assert_eq!(page.browser.evaluate("base.value"), "highest-level");
    let edited = text(&["rules", "highest-level"])
        .replace("highest_level = 3", "highest_top_level = 3")
        .replace("exclude = []", "exclude = ['java.lang.String', 'no.such.*']");
    page.edit(&edited);

    assert_eq!(page.saved("#save-rule", "my-rule.toml"), edited);
    let rule = page.downloads.path("my-rule.toml");
    let selected = text(&["select", cache(25), "--rule", &rule, "--format", "json"]);
    assert!(page.saved("#save-selection", "my-rule-selection.json") == selected);
    let diff = json(&[
        "diff",
        cache(25),
        "--rule",
        "highest-level",
        "--new-rule",
        &rule,
        "--log",
        COMPILES,
    ]);
    for (number, pointer) in (2..).zip(["/old/methods", "/new/methods", "/joined", "/left"]) {
        assert_eq!(page.column("levels", number), numbers(&diff["levels"], pointer));
    }
    for (number, pointer) in [(2, "/requested"), (5, "/left"), (6, "/unused")] {
        assert_eq!(page.column("score", number), numbers(&diff["new_production"], pointer));
    }
    let joined = page.browser.texts("[aria-label='Joined A2'] li");
    assert_eq!(joined, strings(&diff["added"], "method"));
    assert!(joined.contains(&"Planted$Inlined::lostAtA2(I)I".into()));
    assert_has(&page.browser.texts("[aria-label='Left A4'] li")[0], &["java.lang.String::"]);
    assert_has(&page.browser.visible_text("#effect"), &["no.such.* matches no method"]);

    let result = page.browser.visible_text("#effect");
    page.edit(&edited.replacen("level = 5", "levl = 5", 1));
    let line = 1 + edited.lines().position(|line| line == "level = 5").unwrap();
    assert_eq!(page.browser.texts("#lines .wrong"), [line.to_string()]);
    assert_has(
        &page.browser.visible_text("#mistake"),
        &[&format!("line {line}: unknown field `levl`")],
    );
    assert_eq!(page.browser.visible_text("#effect"), result);

    page.edit("[[pass]]\nlevel = 3");
    assert_eq!(page.browser.texts("#lines .wrong, #mistake"), [""]);
    page.browser.click("[aria-label='Joined A3'] + p button");
    let all = &page.column("levels", 4)[2];
    page.browser.wait_until(&format!(
        "effect.querySelectorAll(\"[aria-label='Joined A3'] li\").length === {all}"
    ));
    page.browser.assert_quiet();
}

#[test]
#[ignore = "needs chromedriver and dist/build-page"]
fn the_editor_draws_a_rule_with_expressions_and_marks_their_mistakes() {
    let (page, log) = (Page::offline(), "tests/fixtures/jdk25/timed.log.gz");
    page.drop_on(".slot.main", &[cache(25), log]);
    page.open_editor();
    let edited = "name = '<img src=x>'\n[[pass]]\nlevel = 4\nwhere = 'traps == 0'\nrank = 'profiled_count'\nbudget = '50%'";
    page.edit(edited);
    assert_eq!(page.saved("#save-rule", "my-rule.toml"), edited);
    let report = [
        "report",
        cache(25),
        "--log",
        log,
        "--rule",
        &page.downloads.path("my-rule.toml"),
        "-o",
        "-",
    ];
    let legend = page.browser.texts("#curves figcaption p");
    assert_eq!(legend.len(), 2);
    let remark = legend[0].trim().strip_prefix("<img src=x>").unwrap();
    assert!(text(&report).contains(&format!("&lt;img src=x&gt;</span>{remark}<")), "{remark}");
    assert_eq!(page.browser.evaluate("curves.querySelector('polyline').points.length"), 101);
    assert_eq!(page.column("seconds", 3).len(), 7);

    for (from, to, line, cause) in [
        ("traps", "trap", 4, "Did you mean `traps`?"),
        ("profiled_count", "1 / loops", 5, "divides by zero"),
    ] {
        page.edit(&edited.replace(from, to));
        assert_eq!(page.browser.texts("#lines .wrong"), [line.to_string()]);
        assert_has(&page.browser.visible_text("#mistake"), &[cause, "^"]);
    }
    page.browser.assert_quiet();
}

#[test]
#[ignore = "needs chromedriver and dist/build-page"]
fn the_sample_shows_the_bug_and_work_can_be_cancelled() {
    let page = Page::offline();
    // The click comes as soon as the worker has reported some progress.
    page.browser.evaluate(
        "new MutationObserver((_, it) => progress.hasAttribute('value') && (it.disconnect(), cancel.click())).observe(progress, {attributes: true})",
    );
    page.pick("cache", cache(25));
    assert_eq!(page.error(), "Cancelled.");

    page.work(|browser| browser.click("#sample"));
    let shown = page.in_report(|report| {
        report.click("#selection .note a.count");
        report.search("Planted");
        report.click("#rows .row");
        report.visible_text(".explanation")
    });
    assert_has(
        &shown,
        &["Planted$Inlined::lostAtA2", "Disqualified: inlining raised its highest level to 4"],
    );
    page.open_editor();
    assert_eq!(page.column("score", 2), ["22", "169", "0", "25"]);
    page.browser.assert_quiet();
}

#[test]
#[ignore = "needs chromedriver and dist/build-page"]
fn no_view_is_wider_than_a_phone() {
    let page = Page::offline();
    page.browser.set_width(390);
    page.work(|browser| browser.click("#sample"));
    assert!(
        page.in_report(|report| report.number("document.documentElement.scrollWidth")) <= 390.0
    );
    page.open_editor();
    page.edit("[[pass]]\nlevel = 3");
    for view in ["rule", "files"] {
        page.browser.click(&format!("#show-{view}"));
        let widths =
            "[document.documentElement, document.querySelector('main')].map(it => it.scrollWidth)";
        assert!(page.browser.number(&format!("Math.max(...{widths})")) <= 390.0, "{view}");
    }
}

#[test]
#[ignore = "needs chromedriver and dist/build-page"]
fn from_a_static_host_it_asks_for_nothing_more_and_its_policy_forbids_that() {
    let (page, host) = (Page::open(), TcpListener::bind("127.0.0.1:0").unwrap());
    let address = format!("http://{}", host.local_addr().unwrap());
    let requests = Arc::new(Mutex::new(Vec::new()));
    let seen = requests.clone();
    thread::spawn(move || {
        for mut client in host.incoming().flatten() {
            let seen = seen.clone();
            // A browser also opens connections that it never uses.
            thread::spawn(move || {
                let lines = BufReader::new(&client).lines().map_while(Result::ok);
                let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
                seen.lock().unwrap().extend(head.into_iter().next());
                let start = b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n";
                let _ = client.write_all(&[&start[..], &fs::read(PAGE).unwrap()].concat());
            });
        }
    });
    page.browser.load(&format!("{address}/aotscope.html"));
    assert_has(&page.browser.visible_text("#privacy"), &["never leave this machine"]);
    page.pick("cache", cache(28));
    page.assert_has_report_of(&[cache(28)]);
    page.browser.assert_quiet();

    let fetch =
        format!("fetch('{address}/more', {{mode: 'no-cors'}}).then(() => 'sent', () => 'refused')");
    assert_eq!(page.browser.evaluate(&fetch), "refused");
    assert_eq!(page.in_report(|report| report.evaluate(&fetch)), "refused");
    assert_eq!(*requests.lock().unwrap(), ["GET /aotscope.html HTTP/1.1"]);
}
