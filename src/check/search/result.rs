//! A search of a whole file for a secret. It never holds the secret, so no report can print it.

use crate::system::ShippedCache;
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

#[derive(Debug)]
pub(crate) enum SearchResult {
    /// One place for each cache that has the text. With none, the text is absent.
    Found(Vec<Place>),
    UnsetVariable,
    EmptyVariable,
}

impl Search {
    pub fn is_absent(&self) -> bool {
        matches!(&self.result, SearchResult::Found(places) if places.is_empty())
    }
}

#[derive(Debug)]
pub(crate) struct Place {
    /// `None` if the checked file is the cache itself.
    pub cache: Option<ShippedCache>,
    pub file_offset: u64,
    /// The header and the padding are in no region.
    pub region: Option<String>,
}
