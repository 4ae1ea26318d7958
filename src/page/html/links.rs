//! Every count on the page is a link to exactly the rows that it counts.

use std::fmt::{self, Display};

use maud::{Markup, html};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::output::{Printable, bytes};
use crate::training::MethodName;

/// The address of some rows. `data.rs` gives each row its keys and values.
#[derive(Clone)]
pub(super) struct Rows(String);

impl Rows {
    pub fn methods() -> Self {
        Self("#list=methods".into())
    }

    pub fn classes() -> Self {
        Self("#list=classes".into())
    }

    pub fn missed() -> Self {
        Self("#list=missed".into())
    }

    pub fn unreached() -> Self {
        Self("#list=unreached".into())
    }

    pub fn changes() -> Self {
        Self("#list=changes".into())
    }

    pub fn with(&self, key: &str, value: impl Display) -> Self {
        Self(format!("{}&{key}={}", self.0, encoded(&value.to_string())))
    }

    pub fn count(&self, count: usize) -> Markup {
        html! { a.count href=(self) { (count) } }
    }

    /// The bytes of some classes, as a link to those classes.
    pub fn size(&self, size: u64) -> Markup {
        html! { a.size href=(self) data-bytes=(size) { (bytes(size)) } }
    }

    pub fn cell(&self, count: usize) -> Markup {
        html! { td.number { (self.count(count)) } }
    }
}

impl Display for Rows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Opens the method in the table.
pub(super) fn method(name: &MethodName) -> Markup {
    html! { a.name href={ "#method=" (encoded(name.as_str())) } { (name.short()) } }
}

/// A value for an address, spelled as the page's data has it.
fn encoded(text: &str) -> String {
    utf8_percent_encode(&Printable(text).to_string(), NON_ALPHANUMERIC).to_string()
}
