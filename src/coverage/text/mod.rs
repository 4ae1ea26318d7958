//! Coverage as text and CSV.

mod json;
pub(super) mod samples;
pub(super) mod traps;

use std::collections::{BTreeMap, BTreeSet};
use std::{fmt, io};

use super::cause::{Cause, Missed, never_trained};
use super::groups::Gap;
use super::{Compiles, Coverage, Covered, Loads, Measure, Step};
use crate::output::Column::{Left, Name, Right};
use crate::output::{
    Columns, Csv, DOUBTFUL, GOOD, Page, Report, Share, bytes, counted, listed, or_dash, or_empty,
    row, share,
};
use crate::own::{HOW_TO_NAME_OWN_CODE, NOT_KNOWN};
use crate::production::text::{LOG_OPTION, WHERE_THE_OPTION_IS};
use crate::production::{PROFILES_OFF, dropped_lines};
use crate::training::{Group, Level, file_name};

const FIRST_SCREEN_LINES: usize = 40;
pub(crate) const UNKNOWN_SOURCE: &str = "[unknown source]";
pub(crate) const NOTHING_TO_DO: &str =
    "Nothing more to do: more training would add next to nothing for this run.";
pub(crate) const COST_OF_UNUSED: &str =
    "The JVM loads each cached class at every start, needed or not, which costs start-up time.";

/// `97.2% of its compile time`
impl fmt::Display for Covered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.measure {
            Measure::CompileTime => "its compile time",
            Measure::CompiledCode => "the code that it compiled",
            Measure::Samples => "its samples",
            Measure::Classes => "the classes that it needed",
        };
        match self.range_to_show() {
            Some([least, most]) => write!(f, "between {least}% and {most}% of {what}"),
            None => write!(f, "{} of {what}", share(self.part, self.whole)),
        }
    }
}

impl fmt::Display for Cause<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NeverTrained => "never trained",
            Self::HiddenClass => {
                "lambdas and method handles, of which the JVM caches some classes and no records"
            }
            Self::Generated => "made at run time, as proxies are",
            Self::JarLeftOut => "in a jar that the JVM leaves out",
            Self::Skipped(reason) => return write!(f, "skipped by the JVM: {reason}"),
            Self::LoadedAgain => "in the cache, but loaded from elsewhere",
            Self::CustomLoader => "in custom loaders, whose records this JDK drops",
            Self::TooBig => {
                "with over 8,000 bytes of bytecode, which the JVM never compiles without -XX:-DontCompileHugeMethods"
            }
            Self::NoTrainingData => {
                "without a record because the cache has no training data at all"
            }
        })
    }
}

impl Cause<'_> {
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::NeverTrained => "never-trained",
            Self::HiddenClass => "hidden-class",
            Self::Generated => "generated",
            Self::JarLeftOut => "jar-left-out",
            Self::Skipped(_) => "skipped",
            Self::LoadedAgain => "loaded-again",
            Self::CustomLoader => "custom-loader",
            Self::NoTrainingData => "no-training-data",
            Self::TooBig => "too-big",
        }
    }
}

impl<'a> Coverage<'a> {
    /// What each log that was not given would add.
    pub(crate) fn missing_logs(&self) -> Vec<(&'static str, &'static str)> {
        let logs = [
            (
                self.loads.is_some(),
                "-Xlog:class+load",
                "the classes that were loaded outside the cache",
            ),
            (
                self.compiles.is_some(),
                "-Xlog:jit+compilation=debug",
                "the methods that were compiled without a record, and those that C2 compiled again",
            ),
            (
                self.deoptimizations.is_some(),
                "-Xlog:deoptimization=debug",
                "the places where compiled code trapped",
            ),
            (
                self.unused.is_some() || !self.has_training_data,
                "-Xlog:training=debug",
                "which classes of the cache production needed",
            ),
        ];
        logs.into_iter()
            .filter(|&(is_given, ..)| !is_given)
            .map(|(_, option, adds)| (option, adds))
            .collect()
    }

    pub(crate) fn all_missed(&self) -> impl Iterator<Item = &Missed<'a>> {
        self.missed_classes().into_iter().chain(self.untrained_methods()).flatten()
    }

    /// The classes and the methods of each cause.
    pub(crate) fn causes(&self) -> Vec<(Cause<'a>, usize, usize)> {
        let mut counts = BTreeMap::<_, (usize, usize)>::new();
        for missed in self.all_missed() {
            // Most reasons end with the name of another class.
            let cause = if let Cause::Skipped(_) = missed.cause {
                Cause::Skipped("its log says why")
            } else {
                missed.cause
            };
            let (classes, methods) = counts.entry(cause).or_default();
            *if missed.compile.is_some() { methods } else { classes } += 1;
        }
        counts.into_iter().map(|(cause, (classes, methods))| (cause, classes, methods)).collect()
    }

    fn gap_table(&self, page: &mut Page, title: &'static str, gaps: &[Gap<'_>]) {
        let is_short = page.is_short();
        let if_compiles = |count: usize| or_dash(self.compiles.as_ref().map(|_| count));
        page.table(
            [Right("classes"), Right("methods"), Right("by C2"), Name(title)],
            gaps,
            |gap| {
                let source = gap.source.as_deref().map_or(UNKNOWN_SOURCE, file_name);
                let name = match gap.package.map(Group::of_package) {
                    Some(package) if is_short => package.to_string(),
                    Some(package) => format!("{package} ({source})"),
                    None => source.into(),
                };
                row![
                    or_dash(self.loads.as_ref().map(|_| gap.classes)),
                    if_compiles(gap.methods),
                    if_compiles(gap.c2_methods),
                    name
                ]
            },
        );
    }

    fn gaps_text(&self, page: &mut Page) {
        page.heading("To add to training, own code first");
        self.gap_table(page, "jar or module", &self.by_source);
        page.gap();
        self.gap_table(page, "package", &self.by_package);
        if let Some(classes) = self.missed_classes().filter(|it| never_trained(it).next().is_some())
        {
            page.heading("Those classes");
            page.list(&Vec::from_iter(never_trained(classes)), |page, class| page.line(class.name));
            if !self.knows_skipped_classes {
                page.note("Training may have loaded some of these, and the JVM may have skipped them. To find out, give training's -Xlog:aot output as one more --log.");
            }
        }
        self.methods_text(page);
    }

    fn methods_text(&self, page: &mut Page) {
        if let Some(methods) =
            self.untrained_methods().filter(|it| never_trained(it).next().is_some())
        {
            page.heading("Those methods");
            page.table(
                [Right("tier"), Right("bytes"), Name("method")],
                &Vec::from_iter(never_trained(methods)),
                |it| {
                    row![
                        or_dash(it.compile.map(|it| it.1)),
                        or_dash(it.compile.map(|it| it.0)),
                        it.name
                    ]
                },
            );
        }
    }
}

impl Coverage<'_> {
    fn shares_text(&self, page: &mut Page) {
        if !self.has_training_data {
            page.styled(DOUBTFUL, "The cache holds no training data, so no method has a record. `aotscope info` says why.");
        }
        if self.dropped_lines > 0 {
            page.styled(DOUBTFUL, dropped_lines(self.dropped_lines));
        }
        if self.profiles_off {
            page.styled(DOUBTFUL, PROFILES_OFF);
        }
        if !self.only.patterns().is_empty() {
            page.line(format_args!(
                "Only what matches {} is counted.",
                listed(self.only.patterns())
            ));
        }
        if let Some(samples) = &self.samples {
            page.line(samples.headline());
            samples.notes().for_each(|note| page.note(note));
        }
        self.loads.iter().for_each(|loads| page.line(loads_headline(loads, self.of_classes())));
        if let Some(Share { part, whole }) = self.of_methods() {
            page.line(format_args!(
                "{part} of the {} that it compiled had a training record ({}).",
                counted(whole, "trainable method"),
                share(part as u64, whole as u64)
            ));
        }
        if let Some(work) = self.weighed().iter().find(|it| it.measure == Measure::CompileTime) {
            page.line(format_args!("Those with a record took {work}."));
        }
        if self.step() == Some(Step::Nothing) {
            page.styled(GOOD, NOTHING_TO_DO);
        }
    }

    fn short_text(&self, page: &mut Page) {
        self.shares_text(page);
        match self.step() {
            Some(Step::Nothing) => return,
            Some(Step::OwnCache { unused }) => {
                page.styled(DOUBTFUL, format_args!("Give this entry point a cache of its own: it never initialised {unused} of the cached classes. {COST_OF_UNUSED}"));
            }
            _ => {}
        }
        self.own.iter().for_each(|own| own.note(page));
        self.samples.iter().for_each(|samples| samples.text(page));
        if !self.by_package.is_empty() {
            page.heading("To add to training, own code first");
            self.gap_table(page, "package", &self.by_package);
            // A recording has named the methods already.
            self.samples.is_none().then(|| self.methods_text(page));
        }
        self.causes_text(page, |cause| {
            !matches!(cause, Cause::NeverTrained | Cause::HiddenClass | Cause::Generated)
        });
        if page.limit() > 1 {
            self.deoptimizations.iter().for_each(|all| traps::curable_text(page, all));
        }
        if self.has_log && (self.loads.is_none() || self.compiles.is_none()) {
            let lacked = if self.loads.is_none() { "classes that were loaded" } else { "compiles" };
            page.gap();
            page.note(format_args!("This log lacks the {lacked}. {WHERE_THE_OPTION_IS}"));
        }
    }

    fn causes_text(&self, page: &mut Page, is_shown: fn(Cause<'_>) -> bool) {
        let mut causes = self.causes();
        causes.retain(|&(cause, ..)| is_shown(cause));
        if !causes.is_empty() {
            page.heading("What cannot be cached, or not by more training alone");
            page.whole_table(
                [Right("classes"), Right("methods"), Left("")],
                causes.iter().map(|(cause, classes, methods)| row![classes, methods, cause]),
            );
        }
    }

    fn whole_text(&self, page: &mut Page) {
        self.shares_text(page);
        match &self.own {
            Some(own) => own.note(page),
            None => page.note(format_args!("{NOT_KNOWN} {HOW_TO_NAME_OWN_CODE}.")),
        }
        self.samples.iter().for_each(|samples| samples.text(page));
        if !self.by_source.is_empty() {
            self.gaps_text(page);
        }
        self.deoptimizations
            .iter()
            .filter(|it| !it.is_empty())
            .for_each(|it| traps::text(page, it));
        self.causes_text(page, |cause| cause != Cause::NeverTrained);
        let skipped = self.all_missed().filter_map(|it| match it.cause {
            Cause::Skipped(reason) => Some((!it.is_own, it.class, reason)),
            _ => None,
        });
        let skipped = Vec::from_iter(BTreeSet::from_iter(skipped));
        if !skipped.is_empty() {
            page.heading("The classes that the JVM skipped, with its reason");
            page.list(&skipped, |page, (_, class, reason)| {
                page.line(format_args!("{class}: {reason}"))
            });
        }
        if let Some(unused) = &self.unused {
            page.heading(format_args!(
                "In the cache and never initialised: {} with {}",
                counted(unused.total, "class"),
                bytes(unused.bytes)
            ));
            page.table([Right("bytes"), Left("source"), Left("class")], &unused.classes, |it| {
                row![it.bytes, or_dash(it.source().map(file_name)), it.class]
            });
            page.note("Some were needed all the same: an interface, or a class that is only verified against, is not initialised.");
            match self.step() {
                Some(Step::OwnCache { .. }) => page.styled(
                    DOUBTFUL,
                    format_args!("{COST_OF_UNUSED} Give this entry point a cache of its own."),
                ),
                _ => page.note(COST_OF_UNUSED),
            }
        }
        self.compiles
            .iter()
            .filter(|it| !it.c2.is_empty())
            .for_each(|compiles| c2_text(page, compiles));
        if self.has_log && !self.missing_logs().is_empty() {
            page.gap();
            self.missing_logs().iter().for_each(|(option, adds)| {
                page.note(format_args!("A log of {option} would add {adds}."))
            });
            page.note(format_args!("One option writes them all: {LOG_OPTION}"));
        }
    }
}

impl Report for Coverage<'_> {
    const COLUMNS: Columns = &["what", "name", "source", "cause", "level", "samples"];

    fn text(&self, page: &mut Page) {
        match page.is_short() {
            true => page.first_screen(FIRST_SCREEN_LINES, |page| self.short_text(page)),
            false => self.whole_text(page),
        }
    }

    fn truncate(&mut self, rows: usize) {
        self.shown_rows = rows;
    }

    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        let lists = self.missed_classes().into_iter().chain(self.untrained_methods());
        lists.flat_map(|list| list.iter().take(self.shown_rows)).try_for_each(|it| {
            let what = if it.compile.is_some() { "method" } else { "class" };
            csv.row(&[
                &what,
                &it.name,
                &or_empty(it.source()),
                &it.cause.key(),
                &or_empty(it.compile.map(|(_, level)| level)),
                &"",
            ])
        })?;
        let sampled = self.samples.iter().flat_map(|it| &it.methods);
        let mut untrained = sampled.filter_map(|it| Some((it, it.cause?))).take(self.shown_rows);
        untrained.try_for_each(|(it, cause)| {
            csv.row(&[&"sampled", it.name, &"", &cause.key(), &"", &it.samples])
        })
    }
}

/// Lambdas count on neither side, since the log does not show which cached ones were needed.
fn loads_headline(loads: &Loads<'_>, of_classes: Option<Share>) -> String {
    let outside = loads.missed.iter().filter(|it| it.cause != Cause::HiddenClass).count();
    match of_classes {
        Some(Share { part, whole }) => format!(
            "{part} of the {} that production needed came from the cache ({}).",
            counted(whole, "cacheable class"),
            share(part as u64, whole as u64)
        ),
        None => format!(
            "Production loaded {} outside the cache. To see what share that is, log training=debug too.",
            counted(outside, "class")
        ),
    }
}

fn c2_text(page: &mut Page, compiles: &Compiles<'_>) {
    let reached = compiles.reached_c2();
    page.heading(format_args!(
        "{reached} of the {} that C2 compiled in training were compiled by C2 again before the log ended",
        counted(compiles.c2.len(), "method")
    ));
    page.table(
        [Right("tier"), Left("not yet compiled by C2")],
        &compiles.c2[..compiles.c2.len() - reached],
        |it| {
            row![
                or_dash(Some(it.production_level).filter(|&level| level != Level::NONE)),
                it.method.name
            ]
        },
    );
}
