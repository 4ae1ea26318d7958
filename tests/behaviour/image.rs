//! A folder with a fixture's cache, its jar, and a JDK of the right name and size.

use std::fs::{self, File};
use std::io::Write;
use std::time::{Duration, UNIX_EPOCH};

use serde_json::Value;

use crate::support::*;

pub const MANIFEST: &str = "META-INF/MANIFEST.MF";

pub const NAMED: &str = "-XX:AOTCache=/app/app.aot";

pub struct Image {
    pub root: Scratch,
    pub cache: String,
    pub info: Value,
}

impl Image {
    pub fn new(jdk: u32) -> Self {
        Self::of(cache(jdk))
    }

    pub fn of(cache: &str) -> Self {
        let image =
            Self { root: Scratch::new(), cache: cache.into(), info: json(&["info", cache]) };
        for folder in ["jdk/bin", "jdk/lib/server", "app"] {
            fs::create_dir_all(image.root.path(folder)).unwrap();
        }
        image.root.file("jdk/bin/java", "never run");
        image.root.file(
            "jdk/lib/server/libjvm.so",
            format!("\0{}\0", image.info["jvm"].as_str().unwrap()),
        );
        image.put(
            "jdk/lib/modules",
            image.info["requirements"]["runtime_image_size"].as_u64().unwrap(),
            0,
        );
        image.put_jar(0, 0);
        fs::copy(cache, image.root.path("app/app.aot")).unwrap();
        image
    }

    pub fn put(&self, path: &str, size: u64, seconds: u64) {
        let file = File::create(self.root.path(path)).unwrap();
        file.set_len(size).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(seconds)).unwrap();
    }

    pub fn zip(&self, path: &str, entries: &[(&str, &str)]) {
        let mut jar = zip::ZipWriter::new(File::create(self.root.path(path)).unwrap());
        for (name, content) in entries {
            jar.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
            jar.write_all(content.as_bytes()).unwrap();
        }
        jar.finish().unwrap();
    }

    pub fn put_jar(&self, more_bytes: u64, more_seconds: u64) {
        let recorded =
            |key: &str| self.info["requirements"]["class_path"][0][key].as_u64().unwrap();
        self.put(
            "app/planted.jar",
            recorded("size") + more_bytes,
            recorded("modified") + more_seconds,
        );
    }

    /// The launch is given the cache, right after `java`.
    pub fn run(&self, format: &str, launch: &str) -> Run {
        self.run_as_typed(
            &["--format", format],
            &launch.replacen("java ", &format!("java {NAMED} "), 1),
        )
    }

    pub fn run_as_typed(&self, options: &[&str], launch: &str) -> Run {
        let root = self.root.path("");
        let args = ["doctor", &self.cache, "--root", &root, "--workdir", "/app"];
        run(&[&args, options, &["--"], &Vec::from_iter(launch.split_whitespace())].concat())
    }

    /// The outcome, the kind of each problem, and `?` if an option is not judged.
    pub fn answer(&self, launch: &str) -> String {
        let run = self.run("json", launch);
        let answer: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
        let passing = if launch.is_empty() { "unknown" } else { "used" };
        assert_eq!(run.code, i32::from(answer["outcome"] != passing));
        let outcome = vec![answer["outcome"].as_str().unwrap()];
        let doubt = if items(&answer["not_judged"]).is_empty() { vec![] } else { vec!["?"] };
        [outcome, strings(&answer["problems"], "kind"), doubt].concat().join(" ")
    }

    pub fn java(&self, words: &str) -> String {
        self.answer(&format!("/jdk/bin/java {words}"))
    }
}
