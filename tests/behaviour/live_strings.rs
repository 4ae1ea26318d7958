//! What fresh caches give away, judged by the JVM's own map and by the files' bytes.

use std::collections::HashMap;
use std::fs;

use crate::live_jvm::{Jvm, each_jdk};
use crate::strings::{KEYS, TOKEN, listed, no_text, with_origin};
use crate::support::*;

const VARIABLES: [(&str, &str); 4] = [
    ("PLAIN", "plain-9f8e7d6c"),
    ("INTERNED", TOKEN),
    ("DROPPED", "-dropped-1a2b3c4d"),
    ("VALUE", "Xq7"),
];
const STREAMED: [&str; 2] = ["-XX:+UnlockDiagnosticVMOptions", "-XX:+AOTStreamableObjects"];

impl Jvm {
    fn release(&self) -> u32 {
        let release = fs::read_to_string(self.home.join("release")).unwrap();
        let version = release.split_once("JAVA_VERSION=\"").unwrap().1;
        version[..2].parse().unwrap()
    }

    /// Writes `app.aotconf` and `app.aot`, and beside each the JVM's map of it.
    fn train_with_secrets(&self, flags: &[&str], launch: &[&str]) {
        self.work.file("keys.txt", KEYS);
        let steps = [
            ("app.aotconf", "-XX:AOTMode=record -Dpassword=Xq7Property"),
            ("app.aot", "-XX:AOTMode=create -XX:AOTCache=app.aot"),
        ];
        for (file, step) in steps {
            let map =
                format!("-Xlog:aot+map=trace,aot+map+oops=trace:file={file}.map:none:filesize=0");
            let step: Vec<_> = step.split(' ').collect();
            let args = [flags, &step, &["-XX:AOTConfiguration=app.aotconf", &map], launch];
            self.tool_with(&VARIABLES, "java", &args.concat());
        }
    }

    fn has_in_bytes(&self, file: &str, text: &str) -> bool {
        let bytes = fs::read(self.work.path(file)).unwrap();
        let latin1: Option<Vec<_>> = text.chars().map(|c| u8::try_from(c).ok()).collect();
        let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        latin1.into_iter().chain([utf16]).any(|it| memchr::memmem::find(&bytes, &it).is_some())
    }
}

/// The map prints an object as lines of 32 bytes, in words of 4 or 8 bytes.
fn dumped_bytes(object: &str) -> Vec<u8> {
    let lines = object.lines().filter_map(|line| line.strip_prefix("0x")?.split_once(":   "));
    let bytes_of = |word: &str| {
        let bytes = u64::from_str_radix(word, 16).ok()?.to_le_bytes();
        Some(bytes.into_iter().take(word.len() / 2))
    };
    lines.flat_map(|(_, words)| words.split(' ').map_while(bytes_of).flatten()).collect()
}

/// The map prints a string's text cut short and garbled, so this follows its fields to its bytes.
fn strings_in_map(map: &str) -> Vec<String> {
    let objects = map.split(": @@ Object ").collect::<Vec<_>>();
    let address_of = |at: usize| objects[at - 1].rsplit('\n').next().unwrap();
    let by_address: HashMap<_, _> =
        (1..objects.len()).map(|at| (address_of(at), objects[at])).collect();
    let strings = objects[1..].iter().filter(|it| it.contains("\n - klass: 'java/lang/String' "));
    let mut texts = Vec::from_iter(strings.map(|string| {
        // A field's offset follows an `@`, and its value follows that.
        let field = |name: &str, word| {
            let (_, after_name) = string.split_once(&format!(" '{name}' ")).unwrap();
            after_name.split_once('@').unwrap().1.split_whitespace().nth(word).unwrap()
        };
        let array = dumped_bytes(by_address[field("value", 1)]);
        // An array has its length where a string has its first field, and then its elements.
        let at: usize = field("hash", 0).parse().unwrap();
        let length = u32::from_le_bytes(*array[at..].first_chunk().unwrap());
        let bytes = &array[at + 4..][..length as usize];
        match field("coder", 1) {
            "0" => bytes.iter().copied().map(char::from).collect(),
            _ => encoding_rs::UTF_16LE.decode_without_bom_handling(bytes).0.into_owned(),
        }
    }));
    texts.sort_unstable();
    texts
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn the_list_equals_the_jvms_and_a_token_is_found_where_the_bytes_have_it() {
    let variants = [
        "-XX:+UseG1GC -XX:-UseCompactObjectHeaders",
        "-XX:+UseG1GC -XX:+UseCompactObjectHeaders -XX:-UseCompressedOops",
        "-XX:+UseSerialGC -XX:+UseCompactObjectHeaders -XX:ObjectAlignmentInBytes=16",
        "-XX:+UseZGC -XX:-UseCompactObjectHeaders",
    ];
    for jvm in each_jdk("Leak") {
        for flags in variants {
            jvm.train_with_secrets(
                &Vec::from_iter(flags.split(' ')),
                &["-jar", "app.jar", "keys.txt"],
            );
            for file in ["app.aot", "app.aotconf"] {
                let (path, case) = (jvm.work.path(file), (jvm.release(), flags, file));
                let map = fs::read(format!("{path}.map")).unwrap();
                let expected = strings_in_map(&String::from_utf8_lossy(&map));
                let all = json(&["strings", &path, "--all"]);
                let mut ours = strings(&all["strings"], "text");
                ours.sort_unstable();
                assert!(ours == expected, "{case:?}: {} against {}", ours.len(), expected.len());
                assert_eq!(all["has_heap"], !expected.is_empty(), "{case:?}");
                let has_heap = jvm.release() >= 27 || file == "app.aot" && !flags.contains("ZGC");
                assert!(!has_heap || expected.len() > 1000, "{case:?}");

                assert!(listed(&path).len() <= 40, "{case:?}");
                let of_training = with_origin(&path, "training");
                assert!(jvm.release() >= 27 || of_training.is_empty(), "{case:?}");
                for secret in KEYS.lines().chain([TOKEN, "plain-9f8e7d6c", "Xq7Property"]) {
                    let is_in_file = jvm.has_in_bytes(file, secret);
                    assert_eq!(
                        of_training.contains(&secret.into()),
                        is_in_file,
                        "{case:?} {secret}"
                    );
                    let checked = no_text(&path, "env = 'SECRET'", secret, "text");
                    assert_eq!(checked.code, i32::from(is_in_file), "{case:?} {secret}");
                }
            }
        }
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn only_the_ways_that_the_manual_names_reach_the_file() {
    const WAYS: &str = "Argument ClassOfAJar ClassWithoutSource Dropped Exception Folder HiddenClass \
        Interned LookupClass Manifest MissingClass ModuleOption Property StaticField ThreadName";
    for jvm in each_jdk("Ways") {
        // The jar is given by a relative path that leads into the folder.
        fs::create_dir(jvm.work.path("Xq7Folder")).unwrap();
        jvm.work.file("manifest.txt", "Built-By: Xq7Manifest\n");
        jvm.tool(
            "jar",
            &["cfem", "Xq7Folder/app.jar", "Ways", "manifest.txt", "-C", "classes", "."],
        );
        let flags = ["-XX:+UseG1GC", "--enable-native-access=Xq7ModuleOption"];
        jvm.train_with_secrets(&flags, &["-jar", "Xq7Folder/app.jar", "Xq7Argument"]);

        let in_file =
            WAYS.split(' ').filter(|way| jvm.has_in_bytes("app.aot", &format!("Xq7{way}")));
        let expected = match jvm.release() {
            ..27 => "ClassOfAJar ClassWithoutSource Folder Manifest ModuleOption",
            _ => "ClassOfAJar ClassWithoutSource Folder Interned Manifest ModuleOption",
        };
        assert_eq!(Vec::from_iter(in_file).join(" "), expected, "{}", jvm.release());

        let absolute = jvm.work.path("Xq7Folder/app.jar");
        let is_listed = with_origin(&jvm.work.path("app.aot"), "path").contains(&absolute);
        assert_eq!([is_listed, jvm.has_in_bytes("app.aot", &absolute)], [jvm.release() >= 26; 2]);
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn the_printed_remedy_keeps_a_token_out_and_production_still_uses_the_cache() {
    for jvm in each_jdk("Leak").filter(|jvm| jvm.release() >= 27) {
        for collector in ["-XX:+UseG1GC", "-XX:+UseSerialGC"] {
            let launch = ["-jar", "app.jar", "keys.txt"];
            jvm.train_with_secrets(&[collector], &launch);
            assert!(jvm.has_in_bytes("app.aot", TOKEN));
            assert_has(&text(&["strings", &jvm.work.path("app.aot")]), &[&STREAMED.join(" ")]);

            jvm.train_with_secrets(&[collector, STREAMED[0], STREAMED[1]], &launch);
            assert!(!jvm.has_in_bytes("app.aot", TOKEN) && !jvm.has_in_bytes("app.aotconf", TOKEN));
            let production = [collector, "-XX:AOTMode=on", "-XX:AOTCache=app.aot", "-Xlog:aot"];
            let log = jvm.tool_with(&VARIABLES, "java", &[&production[..], &launch].concat());
            assert_has(&log, &["Using AOT-linked classes: true"]);
        }
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn a_token_that_the_jar_tool_wrapped_is_found() {
    const TOKEN: &str = "ghp_A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8";
    for jvm in each_jdk("Probe") {
        let url = format!("https://x-access-token:{TOKEN}@example.com/a/b.git");
        let manifest = jvm.work.file("manifest", format!("Git-Remote-Origin-Url: {url}\n"));
        jvm.tool("jar", &["ufm", "app.jar", &manifest]);
        let cache = jvm.train(&[], &[]);
        let gate = "[[no_text]]\nenv = 'TOKEN'\n[[no_text]]\nmatching = 'ghp_[A-Za-z0-9]{36}'";
        let args = ["check", &cache, "--expect", &jvm.work.file("gate.toml", gate)];
        let checked = run_with(&args, &[("TOKEN", TOKEN)], &[]);
        assert_has(&checked.stdout, &["Failed: 2 of 2"]);
    }
}
