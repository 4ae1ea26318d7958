//! Finds the method in a line from a stack trace, JFR, async-profiler, javap, a compile log or Java source.

use super::reading::{Part, Reading};
use super::signature::{Signature, is_qualified_name, without_type_arguments};

const CONSTRUCTOR: &str = "<init>";
const INITIALISER: &str = "<clinit>";

/// A class, or a method of it, that a text may name. Either part may hold wildcards.
#[derive(Debug, Clone)]
pub(crate) struct Member {
    /// `*` if the text names none, as a declaration does.
    pub class: String,
    pub method: Option<String>,
    signature: Signature,
    /// Whether it is spelled in a way that the JVM never prints.
    pub(super) is_decorated: bool,
    pub(super) is_well_formed: bool,
}

impl Member {
    fn new(class: &str, method: Option<&str>, signature: &Signature) -> Self {
        let is_method =
            |name| [CONSTRUCTOR, INITIALISER].contains(&name) || is_qualified_name(name);
        Self {
            class: class.to_owned(),
            method: method.map(String::from),
            signature: signature.clone(),
            is_decorated: *signature != Signature::Any,
            is_well_formed: is_qualified_name(class) && method.is_none_or(is_method),
        }
    }

    pub(super) fn reading(&self) -> Reading {
        let reading = match &self.method {
            None => Reading::new(Part::Class, self.class.clone()),
            Some(method) => {
                Reading::new(Part::WithoutDescriptor, format!("{}::{method}", self.class))
            }
        };
        Reading { signature: self.signature.clone(), ..reading }
    }
}

/// Every way to take the text. Wrong ones do no harm: they match nothing.
pub(super) fn members(text: &str) -> Vec<Member> {
    if text.trim_end_matches(';') == "static {}" {
        return vec![Member::new("*", Some(INITIALISER), &Signature::Any)];
    }
    let text = without_annotations(&without_javap_comment(without_compile_columns(text)));
    let text = without_frame_type(text.trim().trim_start_matches("at ").trim_start());

    let mut members = Vec::new();
    // A declaration may go on after its brackets, and a Kotlin name may hold some of its own.
    let mut brackets: Vec<_> = text.find('(').into_iter().chain(text.rfind('(')).collect();
    brackets.dedup();
    for open in brackets {
        let Some((inside, after)) = text[open + 1..].split_once(')') else { continue };
        for signature in Signature::all(inside, after) {
            members.extend(called(text[..open].trim_end(), &signature));
        }
    }
    // Brackets that hold no signature belong to the name.
    let is_all_name = members.iter().all(|member| !member.is_well_formed || text.contains(" ("));
    if is_all_name {
        let name = without_line_number(text);
        members.extend(qualified(name, &Signature::Any));
        if !name.contains("::") && !name.contains('#') {
            members.extend(
                spellings(name).iter().map(|class| Member::new(class, None, &Signature::Any)),
            );
        }
    }
    members.iter_mut().for_each(|member| member.is_decorated |= text.contains('#'));
    members
}

/// What a name before brackets may be.
fn called(head: &str, signature: &Signature) -> Vec<Member> {
    let is_special = head.ends_with(CONSTRUCTOR) || head.ends_with(INITIALISER);
    let declaration = if is_special { head.to_owned() } else { without_type_arguments(head) };
    // Modifiers and a return type come before it.
    let name = declaration.split_whitespace().next_back().unwrap_or_default();
    let constructors =
        spellings(name).into_iter().map(|class| Member::new(&class, Some(CONSTRUCTOR), signature));
    if head.starts_with("new ") {
        return constructors.collect();
    }

    let mut members = qualified(name, signature);
    if members.is_empty() {
        members.push(Member::new("*", Some(name), signature));
    }
    if name != head {
        members.extend(qualified(head, signature));
    }
    let is_like_class = |it: &str| it.starts_with(char::is_uppercase) && !it.contains([':', '#']);
    if name.rsplit('.').next().is_some_and(is_like_class) {
        members.extend(constructors);
    }
    members
}

/// `a.B.m`, `a.B::m` or `a.B#m`.
fn qualified(name: &str, signature: &Signature) -> Vec<Member> {
    let split =
        name.split_once("::").or_else(|| name.split_once('#')).or_else(|| name.rsplit_once('.'));
    let Some((class, method)) = split else { return Vec::new() };
    let mut members = Vec::new();
    for class in spellings(class) {
        members.push(Member::new(&class, Some(method), signature));
        if method == "new" || class.rsplit(['.', '$']).next() == Some(method) {
            members.push(Member::new(&class, Some(CONSTRUCTOR), signature));
        }
    }
    members
}

/// The binary names that a class may have: as it is typed, and as a nested class.
fn spellings(class: &str) -> Vec<String> {
    // A stack trace puts a loader and a module first: `app//a.B`, `java.base@25/a.B`.
    let after_module = class.rsplit_once('/').filter(|(module, rest)| {
        (module.ends_with('/') || module.contains(['.', '@']) || rest.contains('.'))
            && !rest.starts_with("0x")
    });
    let class = after_module.map_or(class, |(_, rest)| rest).replace('/', ".");
    let package =
        class.split_inclusive('.').take_while(|part| !part.starts_with(char::is_uppercase));
    let (package, simple) = class.split_at(package.map(str::len).sum());
    let nested = format!("{package}{}", simple.replace('.', "$"));
    if nested == class { vec![class] } else { vec![class, nested] }
}

/// `812  170 %  4  a.B::m @ 4 (20 bytes)  made not entrant` and `[ 3] a.B.m` become the name alone.
pub(super) fn without_compile_columns(text: &str) -> &str {
    let size = text.find(" bytes)").and_then(|end| text[..end].rfind(" ("));
    let mut text = &text[..size.or_else(|| text.find(" (native)")).unwrap_or(text.len())];
    if let Some((name, _)) = text.rsplit_once(" @ ").filter(|(_, bci)| bci.parse::<u16>().is_ok()) {
        text = name;
    }
    loop {
        let is_column =
            |word: &str| word.chars().all(|c| c.is_ascii_digit() || "%sbnm!@".contains(c));
        let rest = match text.strip_prefix('[') {
            Some(decoration) => decoration.split_once(']'),
            None => text.split_once(char::is_whitespace).filter(|(word, _)| is_column(word)),
        };
        match rest {
            Some((_, rest)) if !rest.trim().is_empty() => text = rest.trim_start(),
            _ => return text,
        }
    }
}

/// `invokespecial #1  // Method a/B."<init>":()V` becomes `a/B.<init>()V`.
fn without_javap_comment(text: &str) -> String {
    match text.split_once("Method ").filter(|_| text.contains(":(")) {
        Some((_, method)) => method.replace('"', "").replacen(":(", "(", 1),
        None => text.to_owned(),
    }
}

/// Drops `@Override` and `@Size(max = 3)`.
fn without_annotations(text: &str) -> String {
    let mut parts = text.split('@');
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        if !kept.is_empty() && !kept.ends_with([' ', '(', ',']) {
            kept = format!("{kept}@{part}");
            continue;
        }
        let rest = part.trim_start_matches(|c: char| c.is_alphanumeric() || c == '.');
        let after_arguments = rest.strip_prefix('(').and_then(|it| it.split_once(')'));
        kept += after_arguments.map_or(rest, |(_, after)| after);
    }
    kept
}

/// async-profiler ends a frame with `_[j]`, `_[i]`, `_[0]` or `_[1]`.
fn without_frame_type(text: &str) -> &str {
    text.rsplit_once("_[")
        .filter(|(_, kind)| kind.len() == 2 && kind.ends_with(']'))
        .map_or(text, |(frame, _)| frame)
}

fn without_line_number(name: &str) -> &str {
    name.rsplit_once(':')
        .filter(|(_, line)| line.parse::<u32>().is_ok())
        .map_or(name, |(name, _)| name)
}
