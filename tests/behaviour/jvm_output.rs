//! Compares aotscope's answers with what a JVM printed. The fixtures and the live tests share it.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::support::{self, items};

/// A method as `-XX:+AOTPrintTrainingInfo` lists it.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Listed {
    name: String,
    mask: u64,
    /// (level, id)
    compiles: Vec<(u64, u64)>,
    has_profile: bool,
    c2_dependencies: Vec<String>,
}

/// Drops the state that the listing puts after a class: `[A]`, or `[A]I` for an interface.
fn without_state(name: &str) -> String {
    name.replacen("[A]I.", ".", 1)
        .replacen("[A].", ".", 1)
        .trim_end_matches("[A]I")
        .trim_end_matches("[A]")
        .to_owned()
}

fn parse_listing(listing: &str) -> Vec<Listed> {
    let mut methods: Vec<Listed> = Vec::new();
    let mut is_in_method = false;
    for line in listing.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [number, _, kind, name, ref rest @ ..] if number.ends_with(':') => {
                is_in_method = kind == "M";
                let mask = rest
                    .iter()
                    .find_map(|word| word.strip_prefix("LM"))
                    .map_or(0, |mask| mask.parse().unwrap());
                let has_profile =
                    rest.iter().filter_map(|word| word.strip_prefix("mdo=")).any(|address| {
                        address != "(nil)" && !address.trim_matches(['0', 'x']).is_empty()
                    });
                methods.extend(is_in_method.then(|| Listed {
                    name: without_state(name),
                    mask,
                    has_profile,
                    ..Listed::default()
                }));
            }
            ["C", compile, ref rest @ ..] if is_in_method => {
                let method = methods.last_mut().unwrap();
                let (id, level) = compile.rsplit_once('#').unwrap().1.split_once('L').unwrap();
                method.compiles.push((level.parse().unwrap(), id.parse().unwrap()));
                let classes = rest
                    .iter()
                    .filter_map(|word| word.strip_prefix("dep:"))
                    .filter(|&class| class != "[SYM]");
                method.c2_dependencies =
                    classes.filter(|_| level == "4").map(without_state).collect();
                method.c2_dependencies.sort();
            }
            _ => {}
        }
    }
    methods.sort();
    methods
}

fn jvm_spelling(class: &str) -> String {
    escaped(&class.replace('.', "/"))
}

fn escaped(text: &str) -> String {
    let unit = |unit: u16| {
        if unit < 0x7f { char::from(unit as u8).to_string() } else { format!("\\u{unit:04x}") }
    };
    text.encode_utf16().map(unit).collect()
}

pub fn assert_equals_listing(cache: &str, listing: &str) {
    let identity = |method: &Value| format!("{} {}", method["method"], method["compiles"]);
    let snapshot = support::json(&["snapshot", cache, "--with", "dependencies"]);
    let records: HashMap<_, _> =
        items(&snapshot["methods"]).iter().map(|record| (identity(record), record)).collect();
    let number = |value: &Value| value.as_u64().unwrap();

    let lists_dependencies = listing.contains(" dep:");
    let listed = |method: &Value| {
        let record = records[&identity(method)];
        let (class, selector) = method["method"].as_str().unwrap().split_once("::").unwrap();
        let class = if method["loader"] == "custom" { "[SYM]".into() } else { jvm_spelling(class) };
        let dependencies = record["dependencies"]
            .as_object()
            .into_iter()
            .flat_map(|by_loader| by_loader.values())
            .flat_map(items);
        let mut c2_dependencies: Vec<_> =
            dependencies.map(|class| jvm_spelling(class.as_str().unwrap())).collect();
        c2_dependencies.sort();
        // The debug build's listing was stored without them.
        c2_dependencies.retain(|_| lists_dependencies);
        Listed {
            name: format!("{class}.{}", escaped(selector)),
            mask: items(&method["levels_seen"]).iter().map(|level| 1 << number(level)).sum(),
            compiles: items(&method["compiles"])
                .iter()
                .map(|compile| (number(&compile["level"]), number(&compile["id"])))
                .collect(),
            has_profile: record["profile_counts"].is_object(),
            c2_dependencies,
        }
    };
    let mut ours: Vec<_> =
        items(&support::json(&["methods", cache])["methods"]).iter().map(listed).collect();
    ours.sort();

    let theirs = parse_listing(listing);
    assert!(theirs.len() > 100, "the listing has only {} methods", theirs.len());
    ours.iter().zip(&theirs).for_each(|(ours, theirs)| assert_eq!(ours, theirs));
    assert_eq!(ours.len(), theirs.len());
}

/// Compares each method's first level with `-XX:+PrintCompilation`, and returns how many were compared.
pub fn assert_first_levels(cache: &str, compilations: &str) -> usize {
    let replay = support::json(&["replay", cache]);
    let mut predicted = HashMap::<_, Vec<_>>::new();
    for method in items(&replay["methods"]) {
        let name = method["method"].as_str().unwrap().split('(').next().unwrap();
        predicted.entry(name).or_default().push(&method["first_level"]);
    }
    let sizes = support::json(&["methods", cache]);
    let size_of: HashMap<_, _> = items(&sizes["methods"])
        .iter()
        .map(|it| (it["method"].as_str().unwrap().split('(').next().unwrap(), &it["bytecode_size"]))
        .collect();

    let mut compared = 0;
    for line in compilations.lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        let Some(at) = words.iter().position(|word| word.contains("::")) else { continue };
        // The log has no descriptors, so tell overloads apart by size and pass over the ambiguous.
        if size_of.get(words[at]).is_some_and(|size| line.contains(&format!("({size} bytes)")))
            && let Some([level]) = predicted.remove(words[at]).as_deref()
            && !level.is_null()
        {
            assert_eq!(level.to_string(), words[at - 1], "{line}");
            compared += 1;
        }
    }
    compared
}

/// The sites of a method as `-XX:+PrintMethodData` shows them: (bci, callee, numbers, receivers).
pub fn parse_profile(block: &str) -> Vec<Value> {
    type Receivers = Vec<(String, u64)>;
    let mut sites: Vec<(u64, String, Vec<u64>, Receivers)> = Vec::new();
    let mut callee = String::new();
    for line in block.lines().skip(1).take_while(|line| !line.starts_with("---")) {
        let words: Vec<_> = line.split_whitespace().collect();
        match words[..] {
            [_, instruction, ..]
                if instruction.starts_with("invoke") && instruction != "invokedynamic" =>
            {
                let name = line.split_once('<').unwrap().1.trim_end().strip_suffix('>').unwrap();
                callee = name.replacen('.', "::", 1);
                let (class, selector) = callee.split_once("::").unwrap();
                callee = format!("{}::{selector}", class.replace('/', "."));
            }
            [_, "bci:", bci, ..] => sites.push((
                bci.parse().unwrap(),
                std::mem::take(&mut callee),
                Vec::new(),
                Vec::new(),
            )),
            _ => {}
        }
        let Some((.., numbers, receivers)) = sites.last_mut() else { continue };
        if let Some((class, rest)) =
            line.trim().strip_prefix('\'').and_then(|row| row.split_once("'("))
        {
            receivers
                .push((class.replace('/', "."), rest.split(' ').next().unwrap().parse().unwrap()));
        }
        let counters = words.iter().filter_map(|word| {
            ["count(", "default_count(", "taken("].iter().find_map(|key| word.strip_prefix(key))
        });
        numbers.extend(counters.map(|number| number.trim_end_matches(')').parse::<u64>().unwrap()));
    }
    sites
        .into_iter()
        .map(|(bci, callee, numbers, mut receivers)| {
            receivers.sort();
            json!([bci, callee, numbers, receivers])
        })
        .collect()
}
