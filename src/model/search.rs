//! A search of a whole file for a secret. It never holds the secret, so no report can print it.

#[derive(Debug)]
pub(crate) struct Search {
    pub sought: Sought,
    pub result: SearchResult,
}

#[derive(Debug)]
pub(crate) enum Sought {
    /// The value of the environment variable with this name.
    Variable(String),
    /// Whatever matches this regular expression.
    Expression(String),
}

#[derive(Debug, PartialEq)]
pub(crate) enum SearchResult {
    Absent,
    /// The first place that has it. The header and the padding are in no region.
    Found {
        file_offset: u64,
        region: Option<String>,
    },
    UnsetVariable,
    EmptyVariable,
}
