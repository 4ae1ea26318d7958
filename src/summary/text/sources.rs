//! The jars of a summary, and what the file shows of those that have no class in it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::output::Column::{Name, Right};
use crate::output::{DOUBTFUL, Page, counted, listed_up_to, row};
use crate::summary::sources::SourceRow;
use crate::training::{
    ClassSource, Group, Loader, Sign, SourceKind, Sources, file_name, package_of,
};

const PACKAGES_SHOWN: usize = 4;
const JARS_SHOWN: usize = 8;
pub(crate) const LIKELY_REASONS: &str = "Either training never loaded one, or the JVM left them out, as it does if an agent rewrote them or \
    their supertypes are missing. With -Xlog:aot, training prints `Skipping CLASS: REASON`.";

impl ClassSource {
    pub(crate) fn label(&self) -> String {
        file_name(&self.group().to_string()).into()
    }

    /// The row of `size` that has its bytes.
    pub(crate) fn group(&self) -> Group<'_> {
        let loader =
            if self.kind == SourceKind::CustomLoaders { Loader::Custom } else { Loader::Boot };
        Group::of_source(self.source.as_deref(), loader)
    }

    /// Why the jar has no class in the cache, by the first of its signs. `None` if the file shows none.
    pub(crate) fn signs_in_words(&self) -> Option<String> {
        let manifest =
            format!("The manifest of {}", self.named_by.as_deref().unwrap_or("another jar"));
        // The JVM never reads the signature of a jar that it does not find.
        let sign = self
            .signs
            .iter()
            .min_by_key(|sign| matches!(sign, Sign::Signed | Sign::HoldsMainClass));
        sign.map(|sign| match sign {
            Sign::Signed => "It is signed, and the JVM leaves out every class of a signed jar. Remove the signature.".into(),
            Sign::NamedAbsolutely => format!("{manifest} names it by an absolute path, and the JVM leaves such a jar out. Make that Class-Path relative."),
            Sign::Escaped => format!("{manifest} names it with an escape such as %20, and the JVM leaves such a jar out. Rename it."),
            Sign::OtherCapitals => format!("{manifest} names it, but does not spell the attribute Class-Path, and this JDK then leaves it out."),
            Sign::NoJar => "Training found no jar at that path.".into(),
            Sign::HoldsMainClass => "It has the Main-Class, so training most likely ran it.".into(),
        })
    }
}

/// A sentence, if the profiles show calls of classes that the cache lacks.
pub(super) fn calls_of_absent_classes(sources: &Sources) -> Option<String> {
    let mut counts = BTreeMap::<_, usize>::new();
    sources
        .called_but_absent
        .iter()
        .for_each(|class| *counts.entry(package_of(class.as_str())).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let packages =
        counts.iter().map(|&(package, count)| format!("{} ({count})", Group::of_package(package)));
    let classes = counted(sources.called_but_absent.len(), "class");
    (!counts.is_empty()).then(|| {
        format!(
            "Training called {classes} that the JVM left out, in {}.",
            listed_up_to(PACKAGES_SHOWN, counts.len(), packages)
        )
    })
}

pub(super) fn table(page: &mut Page, all: &[SourceRow<'_>]) {
    page.heading("Jars and modules, own code first");
    page.indented(|page| rows(page, all));
}

pub(super) fn rows(page: &mut Page, all: &[SourceRow<'_>]) {
    let with_classes: Vec<_> = all.iter().filter(|row| row.source.classes > 0).collect();
    let columns =
        [Right("classes"), Right("trained methods"), Right("reached C2"), Name("jar or module")];
    page.table(columns, &with_classes, |it| {
        row![it.classes(), it.trained_methods, it.methods_in_c2, it.source.label()]
    });
}

pub(super) fn empty_jars(page: &mut Page, sources: &Sources) {
    let (with_signs, others): (Vec<_>, Vec<_>) =
        sources.empty_jars().partition(|jar| !jar.signs.is_empty());
    if with_signs.is_empty() && others.is_empty() {
        return;
    }
    page.heading(format_args!(
        "{} with no class in the cache",
        counted(with_signs.len() + others.len(), "jar")
    ));
    page.indented(|page| {
        page.list(&with_signs, |page, jar| {
            page.styled(
                DOUBTFUL,
                format_args!("{}: {}", jar.label(), jar.signs_in_words().unwrap_or_default()),
            )
        });
        if !others.is_empty() {
            let most = page.limit().max(JARS_SHOWN);
            page.line(format_args!(
                "{}.",
                listed_up_to(most, others.len(), others.iter().map(|jar| jar.label()))
            ));
        }
        if sources
            .empty_jars()
            .any(|jar| !jar.cannot_be_cached() && !jar.signs.contains(&Sign::NoJar))
        {
            page.note(LIKELY_REASONS);
        }
        calls_of_absent_classes(sources).iter().for_each(|sentence| page.line(sentence));
    });
}

impl Serialize for SourceRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let source = self.source;
        let why = source
            .is_empty_jar()
            .then(|| source.signs_in_words().unwrap_or_else(|| LIKELY_REASONS.into()));
        let mut json = serializer.serialize_struct("SourceRow", 10)?;
        json.serialize_field("source", &source.source)?;
        json.serialize_field("kind", &source.kind)?;
        json.serialize_field("application", &self.is_application)?;
        json.serialize_field("classes", &self.classes())?;
        json.serialize_field("hidden_classes", &(source.classes - self.classes()))?;
        json.serialize_field("trained_methods", &self.trained_methods)?;
        json.serialize_field("hot_methods", &self.hot_methods)?;
        json.serialize_field("methods_in_c2", &self.methods_in_c2)?;
        json.serialize_field("signs", &source.signs)?;
        json.serialize_field("why_empty", &why)?;
        json.end()
    }
}
