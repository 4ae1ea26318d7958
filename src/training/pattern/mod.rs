//! Patterns that people type, or paste, to name methods and classes.

mod filter;
mod reading;
mod signature;
mod spelling;

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::Deserialize;

pub use self::filter::Filter;
pub(crate) use self::reading::Glob;
use self::reading::{Part, Reading};
pub(crate) use self::signature::external_name;
pub(crate) use self::spelling::Member;
use super::error::BadValue;
use super::name::MethodName;
use crate::error::{Error, Result};
use crate::output::Printable;

/// A method's name with `*` as a wildcard. It may omit the descriptor, or be only a class.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct Pattern {
    typed: String,
    /// `a.B.c` may be a class or a method. A method matches if any reading does.
    readings: Vec<Reading>,
    /// The readings that are well-formed Java. Without one, the spelling was not understood.
    members: Vec<Member>,
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let text = typed.trim();
        if text.is_empty() || text.contains('\0') {
            return Err(BadValue::Pattern.into());
        }
        let mut members = spelling::members(text);
        let mut readings = as_the_jvm_spells(spelling::without_compile_columns(text));
        // With a wildcard, a dot is a dot: `a.B.*` does not take in the nested classes.
        let pasted = members.iter().filter(|member| !text.contains('*') || member.is_decorated);
        for reading in pasted.map(Member::reading) {
            if !readings.contains(&reading) {
                readings.push(reading);
            }
        }
        members.retain(|member| member.is_well_formed);
        Ok(Self { typed: typed.to_owned(), readings, members })
    }
}

/// `java.lang.String::indexOf(II)I`, with slashes or dots anywhere, cut short after the class or the name.
fn as_the_jvm_spells(text: &str) -> Vec<Reading> {
    let (head, descriptor) = text.split_at(text.rfind('(').unwrap_or(text.len()));
    let (head, descriptor) = (head.replace('/', "."), descriptor.replace('.', "/"));
    let names_method = head.contains("::");
    // The JVM's logs put a dot before the method's name.
    let dotted = head.rsplit_once('.').filter(|_| !names_method);
    let dotted = dotted.map(|(class, name)| format!("{class}::{name}"));

    let mut readings = Vec::new();
    for head in [&head].into_iter().chain(&dotted) {
        readings.push(Reading::new(Part::Whole, format!("{head}{descriptor}")));
        // A pattern that ends with `*` has matched the whole name if it matches a part.
        if descriptor.is_empty() && !head.ends_with('*') {
            readings.push(Reading::new(Part::WithoutDescriptor, head.clone()));
        }
    }
    if !readings.iter().any(|reading| reading.text == text) {
        readings.push(Reading::new(Part::Whole, text.to_owned()));
    }
    if descriptor.is_empty() && !names_method {
        readings.push(Reading::new(Part::Class, head));
    }
    readings.retain(Reading::is_possible);
    readings
}

impl TryFrom<String> for Pattern {
    type Error = Error;

    fn try_from(typed: String) -> Result<Self> {
        typed.parse()
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", Printable(&self.typed))
    }
}

impl Pattern {
    pub(crate) fn as_typed(&self) -> &str {
        &self.typed
    }

    /// The classes and methods that it can be taken to name. Empty if it was not understood.
    pub(crate) fn members(&self) -> &[Member] {
        &self.members
    }

    pub(crate) fn matches(&self, method: &MethodName) -> bool {
        self.readings.iter().any(|reading| reading.matches(method))
    }

    /// Whether it can stand for a class at all, rather than only for methods.
    pub(crate) fn can_be_class(&self) -> bool {
        self.readings.iter().any(|reading| reading.part == Part::Class)
    }

    pub(crate) fn matches_class(&self, class: &str) -> bool {
        self.readings
            .iter()
            .any(|reading| reading.part == Part::Class && reading.glob.matches(class))
    }

    /// A cheap test that rules out most classes, and none that has a matching method.
    pub(crate) fn could_match_in(&self, class: &str) -> bool {
        let mut starts = self.readings.iter().map(Reading::literal_start);
        starts.any(|start| class.starts_with(start) || start.starts_with(class))
    }

    /// This pattern for a class that is named without its package or outer class, as in Java source.
    pub(crate) fn in_any_package(&self) -> Self {
        let qualified = |reading| ["*.", "*$"].map(|before| Reading::prefixed(reading, before));
        Self { readings: self.readings.iter().flat_map(qualified).collect(), ..self.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(pattern: &str) -> bool {
        let method = MethodName::spelled("java.lang.String::join([Ljava/lang/String;)I");
        pattern.parse::<Pattern>().unwrap().matches(&method)
    }

    #[test]
    fn takes_every_spelling_that_the_jvm_prints() {
        for pattern in [
            "java.lang.String::join([Ljava/lang/String;)I",
            "java.lang.String::join([Ljava.lang.String;)I",
            "java.lang.String::join",
            "java/lang/String.join([Ljava/lang/String;)I",
            "java/lang/String::join",
            "java.lang.String.join",
            " java.lang.String::join (12 bytes)",
            "java.lang.String",
            "java/lang/*",
            "java/lang/String.*",
            "*::join(*)I",
            "*.join",
            "*Ljava/lang/String;*",
        ] {
            assert!(matches(pattern), "{pattern}");
        }
    }

    const HANDLE: &str = "com.shop.Cart$Line::handle(I[Ljava/lang/String;Ljava/util/Map$Entry;)J";

    fn finds(pattern: &str, method: &str) -> bool {
        pattern.parse::<Pattern>().unwrap().matches(&MethodName::spelled(method))
    }

    #[test]
    fn takes_what_people_paste() {
        for pasted in [
            "\tat com.shop.Cart$Line.handle(Cart.java:11)",
            "at app//com.shop.Cart$Line.handle(Cart.java:11) ~[shop-1.0.jar:1.0]",
            "at com.shop/com.shop.Cart$Line.handle(Unknown Source)",
            "at com.shop@1.2/com.shop.Cart$Line.handle(Native Method)",
            "at com.shop.Cart$Line.handle(com.shop@1.2/Cart.kt:11)",
            "com.shop.Cart$Line.handle(int, String[], Map$Entry) line: 11",
            "com.shop.Cart$Line.handle(...)      1,204  12.50%",
            "long com.shop.Cart$Line.handle(int,java.lang.String[],java.util.Map$Entry):11",
            "com/shop/Cart$Line.handle_[j]",
            "com/shop/Cart$Line.handle:11_[0]",
            "com/shop/Cart$Line.handle(I[Ljava/lang/String;Ljava/util/Map$Entry;)J_[i]",
            "  [ 3] com.shop.Cart$Line.handle",
            "  static <K> long handle(int, java.lang.String[], java.util.Map$Entry<K, ?>) throws java.io.IOException;",
            "7: invokestatic  #13   // Method com/shop/Cart$Line.handle:(I[Ljava/lang/String;Ljava/util/Map$Entry;)J",
            "    812  170 %  b  4       com.shop.Cart$Line::handle @ 4 (20 bytes)   made not entrant: not used",
            "[0.812s][debug][jit,compilation]  170   !   3       com.shop.Cart$Line::handle (20 bytes)",
            "   @ 5   com.shop.Cart$Line::handle (20 bytes)   inline (hot)",
            "com.shop.Cart.Line#handle",
            "com.shop.Cart.Line::handle",
            "com.shop.Cart.Line",
            "com.shop.Cart.Line#handle(int, String[], Map.Entry)",
            "@Override public long handle(final int count, @Size(max = 3) String names[], Entry<K, List<V>> last) {",
            "com.shop.Cart.Line.handle(int count, T[] names, Map.Entry<K, V> last)",
            "com.shop.Cart$Line::handle(I[Ljava/lang/String;Ljava/util/Map$Entry;)",
            "*::handle(int, String[], Entry)",
            "com.shop.*#handle",
        ] {
            assert!(finds(pasted, HANDLE), "{pasted}");
        }
        for (pasted, method) in [
            ("App::once()", "App::once()I"),
            ("App.main(String... args)", "App::main([Ljava/lang/String;)V"),
            ("public java.lang.String(char[]);", "java.lang.String::<init>([C)V"),
            ("new a.B(int)", "a.B::<init>(I)V"),
            ("a.B::new", "a.B::<init>(I)V"),
            ("a.B#B(int)", "a.B::<init>(I)V"),
            ("at a.B.<init>(B.java:3)", "a.B::<init>(I)V"),
            ("// Method a/B.\"<init>\":(I)V", "a.B::<init>(I)V"),
            ("  static {};", "a.B::<clinit>()V"),
            ("a.BKt::adds (twice)", "a.BKt::adds (twice)(I)V"),
            ("a.BKt.adds (twice)(I)V", "a.BKt::adds (twice)(I)V"),
            ("at a.BKt.adds (twice) fast(B.kt:7)", "a.BKt::adds (twice) fast()V"),
            ("  9  3  3  a.BKt::adds (twice) (4 bytes)", "a.BKt::adds (twice)()V"),
        ] {
            assert!(finds(pasted, method), "{pasted}");
        }
    }

    #[test]
    fn parameter_types_pick_one_overload() {
        for other in [
            "com.shop.Cart$Line.handle()",
            "com.shop.Cart$Line.handle(long, String[], Entry)",
            "com.shop.Cart$Line.handle(int, String, Entry)",
            "com.shop.Cart$Line.handle(int, String[], ntry)",
            "com.shop.Cart$Line.handle(T, String[], Entry)",
            "com.shop.Cart$Line.handle(int, String[])",
            "com.shop.Cart$Line.handle(I[Ljava/lang/String;Ljava/util/Map$Entry;)V",
            "at com.shop.Cart.handle(Cart.java:11)",
            "com.shop.Cart.*",
        ] {
            assert!(!finds(other, HANDLE), "{other}");
        }
    }

    #[test]
    fn is_anchored_and_has_one_wildcard() {
        for pattern in [
            "String::join",
            "java.lang.String::jo",
            "java.lang.String::joi?",
            "*::join()I",
            "java.lang",
            "*::[j]oin",
        ] {
            assert!(!matches(pattern), "{pattern}");
        }
    }
}
