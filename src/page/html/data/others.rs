//! The rows of classes, of own classes that training never reached, of what production missed, and of changes.

use foldhash::{HashMap, HashSet};

use super::tables::{Group, Row, Tables, printable, whose, yes_or_no};
use crate::contents::Classes;
use crate::coverage::UNKNOWN_SOURCE;
use crate::page::overview::Overview;
use crate::select::Change;
use crate::training::{self, is_hidden, without_folder};

pub(super) fn classes<'t>(overview: &Overview<'t>, tables: &mut Tables<'t>) -> Vec<Row> {
    let training = overview.summary.training;
    let unused = overview.coverage.iter().flatten().find_map(|coverage| coverage.unused.as_ref());
    let unused =
        unused.map(|it| it.classes.iter().map(|class| class.name()).collect::<HashSet<_>>());
    let classes = training
        .contents()
        .map(|contents| Classes::of(contents, |_| true).classes)
        .unwrap_or_default();
    let mut known = HashMap::default();
    let (own, mut own_classes) = (overview.summary.own.as_ref(), HashSet::default());
    let rows = classes.into_iter().map(|class| {
        let is_application = training.is_application(class.loader, class.name());
        // Own code counts a class once, however many loaders have it.
        let is_own = is_application
            && own.is_some_and(|it| it.own.has_class(class.name()))
            && own_classes.insert(class.name());
        let is_initialised = unused.as_ref().map(|unused| !unused.contains(class.name()));
        let group = || {
            Group::default()
                .with("loader", class.loader)
                .with("hidden", yes_or_no(is_hidden(class.name())))
                .with_all("code", whose(is_application, is_own))
                .with_all("initialised", is_initialised.map(yes_or_no))
        };
        Row {
            name: printable(class.name()),
            traits: tables.group(
                &mut known,
                (class.loader, is_application, is_own, is_initialised, is_hidden(class.name())),
                group,
            ),
            place: tables.place(
                Some(training::Group::of_source(class.source(), class.loader)),
                class.name(),
            ),
            bytes: class.bytes,
            count: class.trained_methods.into(),
            code: class.stored_code.iter().map(|it| (it.level.to_string(), it.bytes)).collect(),
        }
    });
    rows.collect()
}

pub(super) fn unreached<'t>(overview: &Overview<'t>, tables: &mut Tables<'t>) -> Vec<Row> {
    let mut known = HashMap::default();
    let rows = overview.summary.own.iter().flat_map(|it| it.unreached()).map(|(class, why)| Row {
        name: printable(class),
        traits: tables.group(&mut known, why, || Group::default().with("why", why)),
        place: tables.place(None, class),
        ..Row::default()
    });
    rows.collect()
}

pub(super) fn missed<'t>(overview: &Overview<'t>, tables: &mut Tables<'t>) -> Vec<Row> {
    let mut missed: Vec<_> =
        overview.coverage.iter().flatten().flat_map(|it| it.all_missed()).collect();
    missed.sort_by_key(|it| it.cause);
    let mut namesakes = HashMap::<_, usize>::default();
    missed.iter().for_each(|it| *namesakes.entry(it.name).or_default() += 1);
    let mut known = HashMap::default();
    let rows = missed.into_iter().map(|it| {
        let (tier, jar) = (
            it.compile.map(|(_, level)| level),
            it.source().map_or(UNKNOWN_SOURCE, without_folder),
        );
        let group = || {
            let what = if tier.is_some() { "method" } else { "class" };
            Group::default()
                .with("what", what)
                .with_all("tier", tier)
                .with("jar", jar)
                .with("cause", it.cause.key())
                .saying("cause", it.cause)
        };
        let traits = tables.group(&mut known, (tier, jar, it.cause), group);
        // A log has no parameter types, so only its size tells an overload from the others.
        let size = it
            .compile
            .filter(|_| namesakes[it.name] > 1)
            .map(|(size, _)| format!("({size} bytes of bytecode)"));
        Row {
            name: printable(it.name) + &size.unwrap_or_default(),
            traits,
            place: tables.place(None, it.class),
            ..Row::default()
        }
    });
    rows.collect()
}

pub(super) fn changes<'t>(overview: &Overview<'t>, tables: &mut Tables<'t>) -> Vec<Row> {
    let Some(diff) = overview.baseline.as_ref().map(|baseline| &baseline.diff) else {
        return Vec::new();
    };
    let mut known = HashMap::default();
    let mut row = |change: &'static str, it: &Change<'t>| {
        let [joined, left] =
            [it.new_levels.without(it.old_levels), it.old_levels.without(it.new_levels)]
                .map(|levels| Vec::from_iter(levels.iter()));
        let group = || {
            Group::default()
                .with("change", change)
                .with_all("joined", &joined)
                .with_all("left", &left)
        };
        let traits = tables.group(&mut known, (change, joined.clone(), left.clone()), group);
        Row {
            name: printable(it.method.name()),
            traits,
            place: tables.place(None, it.method.name.class()),
            ..Row::default()
        }
    };
    let lists = [("added", &diff.added), ("removed", &diff.removed), ("moved", &diff.changed)];
    lists
        .into_iter()
        .flat_map(|(change, list)| list.iter().map(move |it| (change, it)))
        .map(|(change, it)| row(change, it))
        .collect()
}
