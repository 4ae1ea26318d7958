//! The list of `aotscope methods`, whose JSON has every variable.

use std::io;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::variables::{OF_METHODS, Value, Variable, Variables};
use crate::methods::{METHOD_COLUMNS, Methods};
use crate::output::{Columns, Csv, Page, Report};
use crate::training::{Method, Section};

pub(crate) struct MethodsWithVariables<'t> {
    pub list: Methods<'t>,
    pub variables: Variables<'t>,
}

impl MethodsWithVariables<'_> {
    /// What to read of a cache for the JSON.
    pub fn sections() -> impl Iterator<Item = Section> {
        OF_METHODS.iter().flat_map(Variable::sections)
    }
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    method: &'a Method,
    #[serde(flatten, serialize_with = "by_name")]
    values: [Value<'a>; OF_METHODS.len()],
}

fn by_name<S: Serializer>(values: &[Value<'_>], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(OF_METHODS.iter().map(|it| it.name).zip(values))
}

/// A variable that the run does not show is null.
impl Serialize for MethodsWithVariables<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let known = OF_METHODS.each_ref().map(|it| self.variables.require(it).ok().map(|()| it));
        let rows = self.list.methods.iter().map(|&method| Row {
            method,
            values: known.map(|it| it.map_or(Value::Null, |it| (it.read)(&self.variables, method))),
        });
        let mut json = serializer.serialize_struct("Methods", 2)?;
        json.serialize_field("total", &self.list.total)?;
        json.serialize_field("methods", &Vec::from_iter(rows))?;
        json.end()
    }
}

impl Report for MethodsWithVariables<'_> {
    const COLUMNS: Columns = METHOD_COLUMNS;

    fn text(&self, page: &mut Page) {
        self.list.text(page);
    }

    fn truncate(&mut self, rows: usize) {
        self.list.truncate(rows);
    }

    fn csv(&self, csv: &mut Csv<'_>) -> io::Result<()> {
        self.list.csv(csv)
    }
}
