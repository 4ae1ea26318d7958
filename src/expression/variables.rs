//! What an expression can ask about a method. Each variable is a key in the JSON of `methods` too.

use serde::Serialize;

use super::error::Mistake;
use super::types::{BOOL, INT, STRING, Scalar, Type};
use crate::error::Result;
use crate::own::OwnCode;
use crate::training::{
    Fact, Filter, Level, LevelSet, Loader, Method, MethodName, Part, Profile, Section, Training,
};

#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub(super) enum Value<'a> {
    Null,
    Bool(bool),
    Int(i64),
    String(&'a str),
    Levels(LevelSet),
}

#[derive(Debug)]
pub(super) struct Variable {
    pub name: &'static str,
    pub of_type: Type,
    needs: &'static [Part],
    pub read: for<'a> fn(&Variables<'a>, &'a Method) -> Value<'a>,
}

const COUNTS: &[Part] = &[Part::Fact(Fact::Counts)];
const PROFILES: Part = Part::Section(Section::Profiles);

pub(super) const LOADERS: [&str; 4] = ["app", "platform", "boot", "custom"];
/// The variables that are null for some methods.
pub(super) const NULLABLE: [&str; 2] = ["source", "first_compile_id"];

/// The variables that every list of methods has in its JSON.
#[rustfmt::skip]
static OF_EVERY_LIST: [Variable; 9] = [
    Variable { name: "method", of_type: STRING, needs: &[], read: |_, it| Value::String(it.name()) },
    Variable { name: "loader", of_type: STRING, needs: &[], read: |_, it| Value::String(loader(it.loader)) },
    Variable { name: "bytecode_size", of_type: INT, needs: &[], read: |_, it| int(it.bytecode_size) },
    Variable { name: "highest_level", of_type: INT, needs: &[], read: |_, it| int(it.highest_level().number()) },
    Variable { name: "highest_top_level", of_type: INT, needs: &[], read: |_, it| int(it.highest_top_level().number()) },
    Variable { name: "levels_seen", of_type: Type::List(Scalar::Int, Level::COMPILED.len()), needs: &[], read: |_, it| Value::Levels(it.levels_seen) },
    Variable { name: "invocations", of_type: INT, needs: COUNTS, read: |_, it| int(it.counts.unwrap_or_default().invocations) },
    Variable { name: "loops", of_type: INT, needs: COUNTS, read: |_, it| int(it.counts.unwrap_or_default().loops) },
    Variable { name: "profiled_count", of_type: INT, needs: COUNTS, read: |_, it| int(it.profiled_count()) },
];

/// The variables that only `methods` has in its JSON.
#[rustfmt::skip]
pub(super) static OF_METHODS: [Variable; 8] = [
    Variable { name: "package", of_type: STRING, needs: &[], read: |_, it| Value::String(it.name.package()) },
    Variable { name: "source", of_type: STRING, needs: &[Part::Section(Section::Sources)], read: |run, it| run.source_of(it).map_or(Value::Null, Value::String) },
    Variable { name: "own", of_type: BOOL, needs: &[], read: |run, it| Value::Bool(run.own.as_ref().is_some_and(|own| own.has_method(it))) },
    Variable { name: "trivial", of_type: BOOL, needs: &[Part::Fact(Fact::TrivialMethods)], read: |_, it| Value::Bool(it.traits.is_trivial) },
    Variable { name: "traps", of_type: INT, needs: &[PROFILES, Part::Fact(Fact::TrapCounts)], read: |_, it| int(it.profile().map_or(0, Profile::trap_total)) },
    Variable { name: "dependencies", of_type: INT, needs: &[Part::Section(Section::Dependencies)], read: |_, it| int(it.dependencies.values().map(Vec::len).sum::<usize>()) },
    Variable { name: "erased_sites", of_type: INT, needs: &[PROFILES], read: |_, it| int(it.profile().map_or(0, |it| it.erased_sites().count())) },
    Variable { name: "first_compile_id", of_type: INT, needs: &[], read: |_, it| it.first_compile_id().map_or(Value::Null, |id| int(id.0)) },
];

fn int(number: impl TryInto<i64>) -> Value<'static> {
    Value::Int(number.try_into().unwrap_or(i64::MAX))
}

fn loader(loader: Loader) -> &'static str {
    LOADERS[loader as usize]
}

impl Variable {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        OF_EVERY_LIST.iter().chain(&OF_METHODS)
    }

    /// The sections to read of a cache.
    pub fn sections(&self) -> impl Iterator<Item = Section> + use<> {
        let needed = self.needs.iter().filter_map(|part| match *part {
            Part::Section(section) => Some(section),
            Part::Fact(_) => None,
        });
        needed.chain((self.name == "own").then_some(Section::Sources))
    }
}

type SourceFinder<'t> = Box<dyn Fn(&MethodName, Loader) -> Option<usize> + Send + Sync + 't>;

/// The values of the variables, for the methods of one run.
pub(crate) struct Variables<'t> {
    training: &'t Training,
    own: Option<OwnCode<'t>>,
    find_source: Option<SourceFinder<'t>>,
}

impl<'t> Variables<'t> {
    /// `own` names the team's own code. Without patterns, it is that of the run.
    pub fn of(training: &'t Training, own: &Filter) -> Self {
        let find_source =
            training.sources.as_ref().map(|it| Box::new(it.finder()) as SourceFinder<'t>);
        let own = OwnCode::named(own).or_else(|| OwnCode::of(training));
        Self { training, own, find_source }
    }

    fn source_of(&self, method: &Method) -> Option<&'t str> {
        let position = self.find_source.as_ref()?(&method.name, method.loader)?;
        self.training.sources.as_ref()?.list[position].source.as_deref()
    }

    /// Refuses a variable that the run does not show.
    pub(super) fn require(&self, variable: &Variable) -> Result<()> {
        if variable.name == "own" && self.own.is_none() {
            return Err(Mistake::OwnCodeNotKnown.into());
        }
        variable.needs.iter().try_for_each(|&part| self.training.require_part(part))
    }
}
