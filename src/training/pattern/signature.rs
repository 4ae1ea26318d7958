//! What stands in brackets after a method's name.

use crate::training::name::MethodName;

const PRIMITIVES: [(&str, &str); 8] = [
    ("B", "byte"),
    ("C", "char"),
    ("D", "double"),
    ("F", "float"),
    ("I", "int"),
    ("J", "long"),
    ("S", "short"),
    ("Z", "boolean"),
];
const SOURCE_EXTENSIONS: [&str; 5] = [".java", ".kt", ".scala", ".groovy", ".clj"];
/// Stack traces and JFR print these where they know no place, or have no room.
const PLACEHOLDERS: [&str; 4] = ["Native Method", "Unknown Source", "<generated>", "..."];

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Signature {
    Any,
    /// A descriptor, with or without its return type.
    Descriptor(String),
    Parameters(Vec<JavaType>),
}

/// `java.util.Map.Entry[]`, or any end of that name.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct JavaType {
    name: String,
    dimensions: usize,
}

impl Signature {
    /// The ways to take what is `inside` the brackets and `after` them. `(B)` has two.
    pub fn all(inside: &str, after: &str) -> Vec<Self> {
        if is_source_place(inside) {
            return vec![Self::Any];
        }
        let stored = inside.replace('.', "/");
        let returned = after.replace('.', "/");
        let returned = next_type(&returned).map_or("", |(it, _)| it);
        let returned = if after.starts_with('V') { "V" } else { returned };
        let descriptor =
            stored_types(&stored).map(|_| Self::Descriptor(format!("({stored}){returned}")));
        let parameters = java_types(inside).filter(|_| returned.is_empty()).map(Self::Parameters);
        descriptor.into_iter().chain(parameters).collect()
    }

    pub fn admits(&self, descriptor: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Descriptor(start) => descriptor.starts_with(start),
            Self::Parameters(typed) => {
                let inside = descriptor.strip_prefix('(').and_then(|rest| rest.split(')').next());
                inside.and_then(stored_types).is_some_and(|stored| {
                    stored.len() == typed.len() && typed.iter().zip(stored).all(|(a, b)| a.is(b))
                })
            }
        }
    }
}

/// `App.java:11`, perhaps after a module.
fn is_source_place(inside: &str) -> bool {
    let place = inside.rsplit('/').next().unwrap_or(inside);
    let has_line = place.rsplit_once(':').is_some_and(|(_, line)| line.parse::<i32>().is_ok());
    has_line
        || PLACEHOLDERS.contains(&place)
        || SOURCE_EXTENSIONS.iter().any(|it| place.ends_with(it))
}

/// The first type of a descriptor's list, and the rest.
fn next_type(types: &str) -> Option<(&str, &str)> {
    let element = types.trim_start_matches('[');
    let length = match element.get(..1)? {
        "L" => element.find(';')? + 1,
        letter => PRIMITIVES.iter().any(|&(known, _)| known == letter).then_some(1)?,
    };
    Some(types.split_at(types.len() - element.len() + length))
}

fn stored_types(mut rest: &str) -> Option<Vec<&str>> {
    let mut types = Vec::new();
    while !rest.is_empty() {
        let first;
        (first, rest) = next_type(rest)?;
        types.push(first);
    }
    Some(types)
}

fn java_types(list: &str) -> Option<Vec<JavaType>> {
    let list = without_type_arguments(list);
    if list.trim().is_empty() {
        return Some(Vec::new());
    }
    list.split(',').map(JavaType::of_parameter).collect()
}

/// `List<Map<K, V>> x` becomes `List  x`.
pub(super) fn without_type_arguments(text: &str) -> String {
    let mut depth = 0usize;
    let keep = |c| match c {
        '<' => {
            depth += 1;
            None
        }
        '>' => {
            depth = depth.saturating_sub(1);
            (depth == 0).then_some(' ')
        }
        _ => (depth == 0).then_some(c),
    };
    text.chars().filter_map(keep).collect()
}

pub(super) fn is_qualified_name(text: &str) -> bool {
    let is_identifier = |part: &str| {
        part.starts_with(|c: char| !c.is_ascii_digit())
            && part.chars().all(|c| c.is_alphanumeric() || "_$*".contains(c))
    };
    text.split('.').all(is_identifier)
}

impl JavaType {
    /// From `int`, `final String[] names` or `T... rest`.
    fn of_parameter(parameter: &str) -> Option<Self> {
        let dimensions = parameter.matches('[').count() + parameter.matches("...").count();
        let bare = parameter.replace("...", " ").replace(['[', ']'], " ");
        let words: Vec<_> = bare.split_whitespace().filter(|&word| word != "final").collect();
        match words[..] {
            [name] | [name, _] if is_qualified_name(name) && !name.contains('*') => {
                Some(Self { name: name.replace('$', "."), dimensions })
            }
            _ => None,
        }
    }

    fn is(&self, stored: &str) -> bool {
        let element = stored.trim_start_matches('[');
        let has_same_element = match element.strip_prefix('L') {
            None => PRIMITIVES.contains(&(element, &self.name)),
            Some(class) => {
                let class = class.trim_end_matches(';').replace(['/', '$'], ".");
                let qualifier = class.strip_suffix(&self.name);
                self.is_type_variable()
                    || qualifier.is_some_and(|it| it.is_empty() || it.ends_with('.'))
            }
        };
        has_same_element && stored.len() - element.len() == self.dimensions
    }

    /// `T` or `T2`, by convention. It is erased to its bound, which could be any class.
    fn is_type_variable(&self) -> bool {
        let rest = self.name.strip_prefix(|c: char| c.is_ascii_uppercase());
        rest.is_some_and(|rest| rest.chars().all(|c| c.is_ascii_digit()))
    }
}

/// `int java.lang.String.indexOf(int, int)`, as HotSpot prints a method for people.
pub(crate) fn external_name(method: &MethodName) -> String {
    let java_type = |stored: &str| {
        let element = stored.trim_start_matches('[');
        let name = match element.strip_prefix('L') {
            Some(class) => class.trim_end_matches(';').replace('/', "."),
            None => PRIMITIVES
                .iter()
                .find(|(letter, _)| *letter == element)
                .map_or("void", |(_, name)| name)
                .into(),
        };
        name + &"[]".repeat(stored.len() - element.len())
    };
    let (parameters, returned) =
        method.descriptor().trim_start_matches('(').split_once(')').unwrap_or_default();
    let parameters: Vec<_> =
        stored_types(parameters).into_iter().flatten().map(java_type).collect();
    format!(
        "{} {}.{}({})",
        java_type(returned),
        method.class(),
        method.simple_name(),
        parameters.join(", ")
    )
}
