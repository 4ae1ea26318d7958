//! The page that `aotscope measure` writes.

use std::ops::Range;

use maud::{Markup, html};

use super::chart::{Axis, Line, chart};
use super::frame::document;
use super::parts::{titles, with_code};
use crate::measure::text::{COMPARISON_TITLES, millis};
use crate::measure::{Measurement, Outcome, Run, Series, Spread, Variant};
use crate::output::Printable;

impl Measurement {
    /// `name` is that of the cache.
    pub(crate) fn to_html(&self, name: &str) -> String {
        let (name, rounds) = (Printable(name), self.rounds());
        let body = html! {
            header { h1 { span.brand { "aotscope" } " " (name) } }
            main {
                div.card {
                    h2 { "Is it faster with the cache?" }
                    @for warning in self.warnings() { p.why { (with_code(warning)) } }
                    (self.tables())
                    p.note { code { (Printable(&self.shown_launch())) } br; (self.method()) }
                }
                div.pair {
                    @if rounds == 1 {
                        div.card { h2 { "Each run" } (self.picture("run", each_run)) }
                    } @else {
                        div.card { h2 { "Every round" } (self.picture("round", |it| each_round(it, 0..rounds))) }
                    }
                    // The first round would flatten all others.
                    @if rounds > 2 {
                        div.card { h2 { "From the second round on" } (self.picture("round", |it| each_round(it, 1..rounds))) }
                    }
                }
            }
        };
        document(&name, &body).into_string()
    }

    fn tables(&self) -> Markup {
        html! {
            div.pair {
                table.rows.measured {
                    tr { (titles(COMPARISON_TITLES[0], &COMPARISON_TITLES[1..])) }
                    @for (title, pair) in self.phases() {
                        tr {
                            th scope="row" { (title) }
                            @for it in pair { td.loss[it.outcome == Outcome::Slower].gain[it.outcome == Outcome::Faster] { (it) } }
                        }
                    }
                }
                table.rows.measured {
                    tr { (titles("median (range)", &Variant::ALL.map(Variant::title))) }
                    @for (title, pair) in self.phases() {
                        tr {
                            th scope="row" { (title) }
                            @for it in self.spreads(pair[0].phase) {
                                td { (millis(it.median)) br; span.note { (millis(it.least)) " to " (millis(it.most)) } }
                            }
                        }
                    }
                }
            }
        }
    }

    fn picture(
        &self,
        across: &'static str,
        points: impl Fn(&Series) -> Vec<(f64, Spread)>,
    ) -> Markup {
        // The cache gets the first style, which is the solid line.
        let lines = [Variant::Cache, Variant::NoCache, Variant::NoProfiles].map(|variant| {
            let points = points(&self.variants[variant as usize]);
            let (upper, lower) = (
                points.iter().map(|(x, it)| (*x, it.most)),
                points.iter().map(|(x, it)| (*x, it.least)),
            );
            Line {
                name: variant.title().into(),
                remark: String::new(),
                points: points.iter().map(|(x, it)| (*x, it.median)).collect(),
                dot: None,
                band: upper.chain(lower.rev()).collect(),
            }
        });
        let whole_numbers =
            |it: f64| if it.fract() == 0.0 && it > 0.0 { it.to_string() } else { String::new() };
        chart(
            &Axis { title: across, label: whole_numbers },
            &Axis { title: "time", label: millis },
            &lines,
        )
    }
}

fn each_round(series: &Series, rounds: Range<usize>) -> Vec<(f64, Spread)> {
    let times = |round: usize| Vec::from_iter(series.runs.iter().map(|run| run.rounds_ms[round]));
    rounds.map(|round| ((round + 1) as f64, Spread::of(&times(round)))).collect()
}

fn each_run(series: &Series) -> Vec<(f64, Spread)> {
    let point = |(number, run): (u32, &Run)| (number.into(), Spread::of(&run.rounds_ms[..1]));
    (1..).zip(&series.runs).map(point).collect()
}
