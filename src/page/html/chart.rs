//! A chart of lines, as SVG with a legend. Both axes start at 0.

use maud::{Markup, html};

use super::parts::name;

const WIDTH: f64 = 640.0;
const HEIGHT: f64 = 300.0;
/// The room for the labels of the axes.
const LEFT: f64 = 62.0;
const RIGHT: f64 = WIDTH - 26.0;
const TOP: f64 = 26.0;
const BOTTOM: f64 = HEIGHT - 42.0;
/// `base.css` has a colour and a pattern of dashes for so many lines.
const STYLES: usize = 6;

pub(super) struct Axis {
    pub title: &'static str,
    pub label: fn(f64) -> String,
}

pub(super) struct Line {
    pub name: String,
    /// What the legend says behind the name.
    pub remark: String,
    pub points: Vec<(f64, f64)>,
    pub dot: Option<(f64, f64)>,
    /// The corners of an area that is shaded around it.
    pub band: Vec<(f64, f64)>,
}

/// Maps values to a range of the picture, and has round values for the labels.
struct Scale {
    step: f64,
    steps: u32,
    range: (f64, f64),
}

impl Scale {
    fn up_to(values: impl Iterator<Item = f64>, range: (f64, f64)) -> Self {
        const MOST_STEPS: f64 = 6.0;
        let most = values.filter(|&it| it > 0.0).reduce(f64::max).unwrap_or(1.0);
        let power = 10_f64.powf((most / MOST_STEPS).log10().floor());
        let step =
            [1.0, 2.0, 5.0].into_iter().find(|it| it * power * MOST_STEPS >= most).unwrap_or(10.0)
                * power;
        Self { step, steps: (most / step).ceil() as u32, range }
    }

    fn place(&self, value: f64) -> f64 {
        let place = self.range.0
            + (self.range.1 - self.range.0) * value / (self.step * f64::from(self.steps));
        (place * 10.0).round() / 10.0
    }

    fn labelled(&self) -> impl Iterator<Item = f64> {
        (0..=self.steps).map(|it| f64::from(it) * self.step)
    }
}

pub(super) fn chart(across: &Axis, up: &Axis, lines: &[Line]) -> Markup {
    let all = || lines.iter().flat_map(|it| it.points.iter().chain(&it.dot).chain(&it.band));
    let x = Scale::up_to(all().map(|it| it.0), (LEFT, RIGHT));
    let y = Scale::up_to(all().map(|it| it.1), (BOTTOM, TOP));
    let path = |points: &[(f64, f64)]| -> String {
        points.iter().map(|it| format!("{},{} ", x.place(it.0), y.place(it.1))).collect()
    };
    let style = |index: usize| format!("series-{}", index % STYLES);
    html! {
        figure.chart {
            svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label={ (up.title) " against " (across.title) } {
                @for value in y.labelled() {
                    line x1=(LEFT) x2=(RIGHT) y1=(y.place(value)) y2=(y.place(value)) {}
                    text x=(LEFT - 8.0) y=(y.place(value) + 4.0) text-anchor="end" { ((up.label)(value)) }
                }
                @for value in x.labelled() {
                    text x=(x.place(value)) y=(BOTTOM + 17.0) text-anchor="middle" { ((across.label)(value)) }
                }
                text x="0" y="11" { (up.title) }
                text x=((LEFT + RIGHT) / 2.0) y=(HEIGHT - 4.0) text-anchor="middle" { (across.title) }
                @for (index, line) in lines.iter().enumerate() {
                    g.(style(index)) {
                        @if !line.band.is_empty() { polygon points=(path(&line.band)) {} }
                        polyline points=(path(&line.points)) {}
                        @if let Some(dot) = line.dot { circle cx=(x.place(dot.0)) cy=(y.place(dot.1)) r="5" {} }
                    }
                }
            }
            figcaption {
                @for (index, line) in lines.iter().enumerate() {
                    p {
                        svg.(style(index)) viewBox="0 0 28 10" aria-hidden="true" { polyline points="0,5 28,5" {} }
                        " " (name(&line.name)) " " (line.remark)
                    }
                }
            }
        }
    }
}
