//! Which module of `src/` uses which, read from the source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// A path from the crate's root, such as `["cache", "raw"]`.
pub type Module = Vec<String>;
pub type Graph = BTreeMap<Module, BTreeSet<Module>>;

pub fn module(path: &str) -> Module {
    path.split("::").map(String::from).collect()
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// The code of each module, without its tests and comments.
pub fn sources() -> BTreeMap<Module, String> {
    let files = rust_files(Path::new("src")).into_iter();
    let files = files
        .filter(|file| !file.ends_with("main.rs") && !file.to_str().unwrap().ends_with("tests.rs"));
    let source = |file: PathBuf| {
        let text = fs::read_to_string(&file).unwrap().replace("\r\n", "\n");
        let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let code = product.lines().filter(|line| !line.trim_start().starts_with("//"));
        let path = file.with_extension("");
        let names = path.iter().skip(1).map(|name| name.to_str().unwrap().to_owned());
        (
            names.filter(|name| name != "mod" && name != "lib").collect(),
            code.collect::<Vec<_>>().join("\n"),
        )
    };
    files.map(source).collect()
}

/// `a::{b, c::{d, self}}` gives `a::b`, `a::c::d` and `a::c`.
fn expand(tree: &str) -> Vec<Module> {
    let Some((head, rest)) = tree.split_once('{') else {
        let path = tree.split_whitespace().next();
        return path.map(module).into_iter().collect();
    };
    let mut depth = 0;
    let is_separator = |c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth == 0
    };
    let head: Module =
        head.split("::").map(str::trim).filter(|it| !it.is_empty()).map(String::from).collect();
    let items = rest.rsplit_once('}').unwrap().0.split(is_separator).flat_map(expand);
    items
        .map(|item| {
            head.iter().cloned().chain(item.into_iter().filter(|it| it != "self")).collect()
        })
        .collect()
}

/// A re-export counts as a use of the module that defines the name, by the module that takes it from there.
pub fn graph(sources: &BTreeMap<Module, String>) -> Graph {
    let absolute = |from: &Module, path: &[String]| -> Option<Module> {
        let up = path.iter().take_while(|it| *it == "super").count();
        Some(match path[0].trim_start_matches('$') {
            "crate" => path[1..].to_vec(),
            "self" => [from, &path[1..]].concat(),
            "super" => [&from[..from.len() - up], &path[up..]].concat(),
            _ if sources.contains_key(&[from, &path[..1]].concat()) => [from, path].concat(),
            _ => return None,
        })
    };
    let (mut aliases, mut used) = (BTreeMap::new(), Vec::new());
    for (from, source) in sources {
        let (mut code, mut imported, mut lines) =
            (String::new(), Vec::new(), source.lines().map(str::trim));
        while let Some(line) = lines.next() {
            let Some((visibility, tree)) = line
                .split_once("use ")
                .filter(|(it, _)| ["", "pub ", "pub(crate) ", "pub(super) "].contains(it))
            else {
                code += if line.contains("mod ") && line.ends_with(';') { "" } else { line };
                code += " ";
                continue;
            };
            let mut tree = tree.to_owned();
            while !tree.ends_with(';') {
                tree += lines.next().unwrap();
            }
            let paths = expand(tree.trim_end_matches(';'))
                .into_iter()
                .flat_map(|path| absolute(from, &path));
            imported.extend(paths.map(|path| (visibility.is_empty(), path)));
        }
        let words: BTreeSet<_> =
            code.split(|c: char| !c.is_alphanumeric() && !"_:$".contains(c)).collect();
        let paths: Vec<_> = words.iter().map(|word| module(word.trim_end_matches(':'))).collect();
        used.extend(
            paths
                .iter()
                .filter(|path| path.len() > 1)
                .flat_map(|path| Some((from, absolute(from, path)?))),
        );
        for (is_private, path) in imported {
            let name = path.last().unwrap();
            if is_private || paths.iter().any(|it| it[0] == *name) {
                used.push((from, path.clone()));
            }
            aliases.insert([from, &path[path.len() - 1..]].concat(), path);
        }
    }
    let mut graph = Graph::new();
    for (from, mut path) in used {
        let definer = loop {
            let length = (0..=path.len())
                .rfind(|&length| sources.contains_key(&path[..length]))
                .unwrap_or(0);
            match path.get(..=length).and_then(|name| aliases.get(name).filter(|it| *it != name)) {
                Some(original) => path = [original, &path[length + 1..]].concat(),
                None => break path[..length].to_vec(),
            }
        };
        graph.entry(from.clone()).or_default().insert(definer);
    }
    graph
}

/// The modules on a circle. Folders count too: two of them may not use each other through different files.
pub fn on_circles(graph: &Graph) -> Vec<String> {
    let mut siblings = Graph::new();
    for (from, to) in graph.iter().flat_map(|(from, all)| all.iter().map(move |to| (from, to))) {
        let shared = from.iter().zip(to).take_while(|(one, other)| one == other).count();
        let [from, to] = [from, to].map(|module| module[..module.len().min(shared + 1)].to_vec());
        siblings.entry(from.clone()).or_default().extend((from != to).then_some(to));
    }
    let leads_back = |start: &&Module| {
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![*start]);
        while let Some(module) = waiting.pop() {
            waiting.extend(
                siblings.get(module).into_iter().flatten().filter(|&next| seen.insert(next)),
            );
        }
        seen.contains(start)
    };
    siblings.keys().filter(leads_back).map(|module| module.join("::")).collect()
}
