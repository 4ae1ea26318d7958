use super::listing::callee;
use super::page::Column::{Left, Right};
use super::page::{DOUBTFUL, joined, row};
use super::{Page, Report, profile, wording};
use crate::analysis::explain::{Explanation, Explanations};
use crate::report::prose::{counted, listed};

impl Report for Explanations<'_> {
    const JSON_DEPTH: usize = 3;

    fn text(&self, page: &mut Page) {
        if let [first, rest @ ..] = &self.methods[..]
            && !rest.is_empty()
        {
            let kind = if rest.iter().all(|other| other.method.name == first.method.name) {
                "of one name, from different loaders"
            } else if rest.iter().all(|other| {
                other.method.name.without_descriptor() == first.method.name.without_descriptor()
            }) {
                "that are overloads of one name; add a descriptor to pick one"
            } else {
                "that match, hottest first"
            };
            page.line(format_args!("{} methods {kind}.", self.methods.len()));
        }
        page.list(&self.methods, |page, explanation| {
            page.heading(&explanation.method.name);
            page.indented(|page| explanation.text(page));
        });

        if !self.untrained.is_empty() {
            page.heading(format_args!(
                "{} in the cache with no training record",
                counted(self.untrained.len(), "method")
            ));
            page.indented(|page| {
                page.line(
                    "No rule takes such a method, and in production the standard policy decides.",
                );
                page.table([Left("loader"), Left("why"), Left("method")], &self.untrained, |it| {
                    row![it.loader, it.reason, it.method]
                });
            });
        }
        if let Some(warning) = &self.warning {
            page.gap();
            page.styled(DOUBTFUL, warning);
        }
        if !self.missing_sections.is_empty() {
            page.gap();
            page.note(format_args!(
                "This snapshot lacks {}. To see those too: aotscope snapshot CACHE --with {}",
                listed(&self.missing_sections),
                joined(&self.missing_sections, ",")
            ));
        }
    }

    fn truncate(&mut self, rows: usize) {
        self.methods.truncate(rows);
        self.untrained.truncate(rows);
    }
}

impl Explanation<'_> {
    fn text(&self, page: &mut Page) {
        let method = self.method;
        page.line(format_args!("It was {}.", self.explanation));
        if self.disqualified {
            page.styled(DOUBTFUL, format_args!("Disqualified: {}.", wording::the_bug(method)));
        }
        match self.still_waits_for.as_deref() {
            None => {}
            Some([]) => {
                page.line("In the production log, no class kept it from its early C2 compile.")
            }
            Some(classes) => page.styled(
                DOUBTFUL,
                format_args!("In the production log, it still waits for {}.", listed(classes)),
            ),
        }
        page.gap();

        let profile = match self.profile_counts.zip(self.profile_is_mature) {
            None => "none stored".into(),
            Some((counts, is_mature)) => {
                let maturity =
                    if is_mature { "mature" } else { "immature, so C2 ignores its call counts" };
                format!("{} invocations, {} loops; {maturity}", counts.invocations, counts.loops)
            }
        };
        let facts = [
            row![
                "Method",
                format!("{} bytes of bytecode, {} loader", method.bytecode_size, method.loader)
            ],
            row![
                "Levels",
                format!(
                    "highest top-level compile {}, highest level {}",
                    method.highest_top_level(),
                    method.highest_level()
                )
            ],
            row![
                "Profiled count",
                format!("{} invocations, {} loops", method.counts.invocations, method.counts.loops)
            ],
            row!["Profile", profile],
            row!["In production", self.prediction.describe()],
        ];
        page.whole_table([Left(""), Left("")], facts);

        self.profile.into_iter().for_each(|stored| profile::text(page, stored));
        if let Some(classes) = self.waits_for.as_ref().filter(|classes| !classes.is_empty()) {
            page.heading("Classes that its early C2 compile waits for, the application's first");
            page.list(classes, |page, class| page.line(class));
        }

        if let Some(sizes) = self.inline_sizes.filter(|sizes| !sizes.is_empty()) {
            page.heading("Callee sizes that its C2 compile saw (0: no C2 code yet)");
            page.table([Right("size"), Left("callee")], sizes, |entry| {
                row![entry.size, callee(entry.callee.as_ref())]
            });
        }
        if let Some(callers) = self.seen_by.as_ref().filter(|callers| !callers.is_empty()) {
            page.heading("Its size as other C2 compiles saw it (0: no C2 code yet)");
            page.table([Right("size"), Left("caller")], callers, |entry| {
                row![entry.size, entry.caller]
            });
        }
    }
}
