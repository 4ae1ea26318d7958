//! The picture of time spared against bytes stored, for the report and the rule editor.

use std::time::Duration;

use maud::{Markup, html};

use super::chart::{Axis, Line, chart};
use crate::output::{bytes, duration};
use crate::select::{Curve, Point};

pub(crate) fn picture(curves: &[Curve]) -> Markup {
    let place = |it: &Point| (it.bytes as f64, it.spared.as_secs_f64());
    let lines = curves.iter().map(|it| Line {
        name: it.rule.clone(),
        remark: format!(
            "spares {} for {}",
            duration(it.as_written.spared),
            bytes(it.as_written.bytes)
        ),
        points: it.points.iter().map(place).collect(),
        dot: Some(place(&it.as_written)),
        band: Vec::new(),
    });
    let size = Axis { title: "code stored", label: |it| bytes(it as u64) };
    let time =
        Axis { title: "compile time spared", label: |it| duration(Duration::from_secs_f64(it)) };
    html! {
        div #curves {
            (chart(&size, &time, &Vec::from_iter(lines)))
            p.note {
                "Along a line, every pass of the rule gets a budget from 0% to 100% of its code, in its own order. "
                "Where the line flattens, more code stops paying. The dot is the rule as it is written."
            }
        }
    }
}
