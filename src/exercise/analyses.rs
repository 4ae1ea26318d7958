//! Every analysis, and every way to print its result.

use std::sync::LazyLock;

use crate::check::{CheckOptions, Expectations, Starter};
use crate::contents::{Classes, GroupBy, Size};
use crate::coverage::Coverage;
use crate::directives::{BigCallees, Directives};
use crate::error::Result;
use crate::explain::Explanations;
use crate::expression::{MethodsWithVariables, Variables};
use crate::findings::{Findings, Kind};
use crate::methods::{InlineSizes, Methods, NoMatch};
use crate::output::{Render, Report};
use crate::page::Overview;
use crate::production::{FIRST_CLASS, ProductionRun, Recording};
use crate::replay::Replay;
use crate::select::{
    Against, Comparison, Diff, Disqualified, DisqualifiedInProduction, PrecompilerLog, Rule, Score,
    Side,
};
use crate::summary::Summary;
use crate::training::{Filter, JVM, Loader, Section, Training};

pub(super) const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/release");

/// An intact run with every section, to go with a damaged rule or log.
pub static RUN: LazyLock<Training> = LazyLock::new(|| {
    let mut run =
        Training::open_with_sections(format!("{FOLDER}/../jdk25/planted.aot.gz"), Section::ALL)
            .unwrap();
    // The fewer there are, the more inputs the fuzzer tries.
    let is_kept = |name: &str| name.starts_with("Planted$") || name == FIRST_CLASS;
    run.methods.retain(|method| is_kept(method.name()));
    run.classes.retain(|class| is_kept(class.class.as_str()));
    run.contents
        .iter_mut()
        .for_each(|contents| contents.classes.retain(|class| is_kept(class.name())));
    run
});
/// An intact log, to go with a damaged run.
pub static LOG: LazyLock<ProductionRun> =
    LazyLock::new(|| ProductionRun::open(format!("{FOLDER}/every-line.log")).unwrap());
/// An intact recording, to go with a damaged run.
static RECORDING: LazyLock<Recording> =
    LazyLock::new(|| Recording::open(format!("{FOLDER}/../store/async-profiler.jfr.gz")).unwrap());
/// The training that goes with a damaged recording.
static STORE: LazyLock<Training> =
    LazyLock::new(|| Training::open(format!("{FOLDER}/../store/orders.json.gz")).unwrap());
static EXPECTATIONS: LazyLock<Expectations> = LazyLock::new(|| {
    Expectations::open(format!("{FOLDER}/../v1/expectations.toml"), &CheckOptions::default())
        .unwrap()
});

/// The inputs of an analysis, any of which may be damaged.
#[derive(Clone, Copy)]
pub struct Case<'a>(pub &'a Training, pub &'a Rule, pub &'a ProductionRun);

/// In groups, so that the fuzzer can spend each input on one.
pub const ANALYSES: &[fn(Case<'_>) -> Result<()>] = &[
    |Case(run, ..)| {
        let (list, variables) =
            (Methods::of(run, |_| true), Variables::of(run, &Filter::default()));
        print(&list);
        print(&MethodsWithVariables { list, variables });
        print(&InlineSizes::of(run, &Filter::default()));
        print(&Disqualified::of(run, &Filter::default()));
        print(&Summary::of(run, &JVM)?);
        Ok(())
    },
    |Case(run, rule, _)| {
        print(&Comparison::of(rule, run, None, &Filter::default())?);
        print(&Diff::between(
            Side::new(run, rule),
            Side::new(&RUN, Rule::current()),
            &Filter::default(),
            0,
        )?);
        Ok(())
    },
    |Case(run, rule, log)| {
        let passes = "[0] T2 Compiled int Planted$Dog.legs() [0x1]\nPrecompilation for level 2 finished (1 successful out of 1 total)";
        Against::of(rule, run, &PrecompilerLog::from_reader(passes.as_bytes())?)
            .iter()
            .for_each(print);
        print(&Score::of(rule, run, log, &Filter::default())?);
        print(&DisqualifiedInProduction::of(run, log, &Filter::default())?);
        Ok(())
    },
    |Case(run, _, log)| {
        Findings::with_log(run, Some(log), Kind::ALL, &Filter::default(), &JVM)
            .iter()
            .for_each(print);
        let callees = BigCallees::of(run, &Filter::default(), &JVM.with_inline_small_code(0))?;
        serde_json::from_str::<serde_json::Value>(&Directives::barring(&callees).to_string())
            .unwrap();
        print(&Findings::of(run, Kind::ALL, &Filter::default(), &JVM)?);
        Ok(())
    },
    |Case(run, rule, log)| {
        let absent = "Planted$Absent::run".parse()?;
        assert!(!NoMatch::new(&absent, run).with_near_names().with_class().to_string().is_empty());
        print(&Explanations::of(
            run,
            &"Planted$*::*a*".parse()?,
            std::slice::from_ref(rule),
            Some(log),
            &JVM,
        )?);
        print(&Replay::of(run, &Filter::default(), Some(log))?);
        Ok(())
    },
    |Case(run, _, log)| {
        let contents = run.require_contents()?;
        print(&Classes::of(contents, |class| class.loader != Loader::Boot));
        for by in [GroupBy::Source, GroupBy::Package, GroupBy::Kind] {
            print(&Size::of(contents, by, RUN.contents()).with_own_code_of(run));
        }
        Coverage::of_only(run, None, Some(&RECORDING), &Filter::default()).iter().for_each(print);
        print(&Coverage::of(run, log)?);
        Ok(())
    },
    |Case(run, ..)| {
        let _ = Starter::of(&[run, &RUN], &Filter::default()).map(|it| it.to_toml(&["a", "b"]));
        let results = EXPECTATIONS.check(run, &JVM)?;
        print(&results);
        assert!(results.to_junit("suite").ends_with("</testsuites>\n"));
        Ok(())
    },
    #[cfg(feature = "html")]
    |Case(run, _, log)| {
        let overview = Overview::of(run, Some(log), None, &JVM)
            .or_else(|_| Overview::of(run, None, None, &JVM))?;
        assert!(overview.with_baseline("old", &RUN)?.to_html().ends_with("</html>"));
        Ok(())
    },
];

/// Does what every command would.
pub fn analyse(case: Case<'_>) {
    ANALYSES
        .iter()
        .filter_map(|analysis| analysis(case).err())
        .for_each(|error| require_text(&error.to_string()));
}

/// Takes the input as a flight recording.
pub fn recording(input: &[u8]) {
    let printed = Recording::from_reader(input).and_then(|recording| {
        Coverage::of_only(&STORE, None, Some(&recording), &Filter::default()).map(|it| print(&it))
    });
    printed.unwrap_or_else(|error| require_text(&error.to_string()));
}

/// Checks that a run comes back whole from its own snapshot.
pub fn round_trip(training: &Training) {
    assert!(Training::from_snapshot(&training.to_snapshot()).as_ref() == Ok(training));
}

pub(super) fn print<R: Report>(report: &R) {
    #[cfg(test)]
    PRINTED.with_borrow_mut(|printed| printed.push(std::any::type_name::<R>()));
    [report.to_text(), report.to_json()]
        .iter()
        .chain(&report.to_csv())
        .for_each(|text| require_text(text));
}

pub(super) fn require_text(text: &str) {
    assert!(
        !text.contains(|c: char| c.is_control() && c != '\n'),
        "a control character reached the terminal"
    );
}

#[cfg(test)]
thread_local!(pub(super) static PRINTED: std::cell::RefCell<Vec<&'static str>> = const { std::cell::RefCell::new(Vec::new()) });
