//! From the classes of a jar to a few patterns that stand for them.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use crate::training::{Filter, is_named_like_the_jdks, outermost_class, package_of};

/// Besides the codes of countries.
const DOMAINS: [&str; 5] = ["com", "org", "net", "dev", "edu"];
/// Libraries whose packages start with no domain.
const LIBRARIES: [&str; 6] = ["kotlin", "scala", "clojure", "groovy", "jakarta", "javax"];

/// The class's package, and those below it.
pub(super) fn of_package_of(class: &str) -> Filter {
    of_each([(class, package_of(class))])
}

/// For each family, the longest start that all its classes share.
pub(super) fn narrowest(classes: &BTreeSet<&str>) -> Filter {
    let mut shared = BTreeMap::new();
    for &class in classes {
        let start = shared.entry(family(class)).or_insert(package_of(class));
        *start = starts(class).take_while(|it| lies_in(start, it)).last().unwrap_or_default();
    }
    of_each(classes.iter().map(|&class| (class, shared[family(class)])))
}

/// For each class, the shortest start within its family that no other jar's class has.
pub(super) fn widest<'c>(
    classes: &BTreeSet<&str>,
    others: impl Iterator<Item = &'c str>,
) -> Filter {
    let taken: HashSet<_> = others.flat_map(starts).collect();
    of_each(classes.iter().map(|&class| {
        let mut within_family = starts(class).filter(|it| it.len() >= family(class).len());
        (class, within_family.find(|it| !taken.contains(it)).unwrap_or(package_of(class)))
    }))
}

/// If the classes are of several makers, keeps those of the main class's. Returns whether it dropped any.
pub(super) fn drop_libraries(classes: &mut BTreeSet<&str>, main: &str) -> bool {
    let is_library = |class: &&str| {
        let first = starts(class).next().unwrap_or_default();
        maker(class) != maker(main) && (is_domain(first) || LIBRARIES.contains(&first))
    };
    let has_libraries = classes.iter().any(is_library);
    classes.retain(|class| !has_libraries || maker(class) == maker(main));
    has_libraries
}

/// `com.example.*` for each package, and `Main*` for a class outside any. None lies inside another.
fn of_each<'c>(packages: impl IntoIterator<Item = (&'c str, &'c str)>) -> Filter {
    let start = |(class, package): (&str, &str)| match package {
        "" => outermost_class(class).to_owned(),
        _ => [package, "."].concat(),
    };
    let mut starts = Vec::from_iter(BTreeSet::from_iter(packages.into_iter().map(start)));
    starts.dedup_by(|later, earlier| later.starts_with(&**earlier));
    Filter::new(starts.into_iter().filter_map(|start| (start + "*").parse().ok()))
}

/// `com`, `com.example` and `com.example.shop`, for `com.example.shop.Cart`.
fn starts(class: &str) -> impl Iterator<Item = &str> {
    class.match_indices('.').map(|(at, _)| &class[..at])
}

fn lies_in(package: &str, start: &str) -> bool {
    package.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn is_domain(first: &str) -> bool {
    first.len() == 2 || DOMAINS.contains(&first)
}

/// `com.example`, or `shop` for packages that start with no domain.
fn maker(class: &str) -> &str {
    let parts = if starts(class).next().is_some_and(is_domain) { 2 } else { 1 };
    starts(class).take(parts).last().unwrap_or_default()
}

/// The widest package that a pattern may name. That of a tool such as javac must leave out the rest of the JDK.
fn family(class: &str) -> &str {
    match is_named_like_the_jdks(class) {
        true => starts(class).take(3).last().unwrap_or_default(),
        false => maker(class),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(filter: &Filter) -> String {
        Vec::from_iter(filter.patterns().iter().map(|it| it.as_typed())).join(" ")
    }

    #[test]
    fn a_jar_becomes_a_few_patterns() {
        let other_jars = ["org.h2.Driver", "com.acme.core.Money"];
        for (classes, narrow, wide) in [
            (
                "com.example.shop.Shop com.example.shop.web.Cart",
                "com.example.shop.*",
                "com.example.*",
            ),
            (
                "com.acme.app.Main com.acme.apple.Pie",
                "com.acme.*",
                "com.acme.app.* com.acme.apple.*",
            ),
            ("shop.api.Main billing.Tax", "billing.* shop.api.*", "billing.* shop.*"),
            ("Main Main$1 Helper", "Helper* Main*", "Helper* Main*"),
            ("com.sun.tools.javac.Main", "com.sun.tools.javac.*", "com.sun.tools.*"),
        ] {
            let classes = classes.split(' ').collect();
            assert_eq!(typed(&narrowest(&classes)), narrow);
            assert_eq!(typed(&widest(&classes, other_jars.into_iter())), wide);
        }
    }

    #[test]
    fn libraries_that_are_packed_into_the_jar_are_left_out() {
        for (classes, kept) in [
            ("com.acme.Main com.acme.b.C com.google.gson.Gson okio.Sink", 2),
            ("shop.Main billing.Tax Helper", 3),
            ("Main kotlin.Unit", 1),
        ] {
            let (main, mut all) =
                (classes.split(' ').next().unwrap(), classes.split(' ').collect());
            drop_libraries(&mut all, main);
            assert_eq!(all.len(), kept, "{classes}");
        }
    }
}
