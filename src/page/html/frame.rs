//! The head and the styles that each page has.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::output::Printable;

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

pub(super) fn document(name: &Printable<'_>, body: &Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (name) " · aotscope" }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("base.css"))) (PreEscaped(include_str!("page.css"))) }
            }
            body { (body) }
        }
    }
}
