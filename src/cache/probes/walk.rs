//! Walks the records of the sample's profiles, by a guess at their place and their number of rows.

use super::evidence::{Evidence, Trained, Walk};
use super::outcome::{all, only};
use crate::cache::class::Instruction;
use crate::cache::layout::Field;
use crate::cache::raw::{Object, WORD};
use crate::cache::training::{RECOMPILED, RecordFormat, SEVERAL_REASONS, Step, pair_with_records};

/// The largest value of TypeProfileWidth.
pub(super) const MAX_ROWS: usize = 8;
/// The default of BciProfileWidth, which only the obsolete `ret` uses.
const RET_ROWS: usize = 2;
const C1_MAX_INLINE_SIZE: u16 = 35;

/// One for each profile that can be walked. A newer JDK may have kinds of record that are not known.
pub(super) fn walks<'e, 'a>(e: &Evidence<'e, 'a>) -> &'e [Walk<'a>] {
    let (data, size) = (e.layout.method_data.data, e.layout.method_data.data_size);
    e.sample.walks.get_or_init(|| {
        let Some(rows) = rows_that_walk(e, data, size) else { return Vec::new() };
        let format = RecordFormat::with_rows(e.layout, rows, RET_ROWS);
        let walk = |(method, profile)| {
            Some(summary(method, profile, &steps_of(e, &format, (method, profile), data, size)?))
        };
        e.profiled().filter_map(walk).collect()
    })
}

fn summary<'a>(method: &Trained<'a>, profile: Object<'a>, steps: &[Step<'_>]) -> Walk<'a> {
    let jumps_back = steps.iter().filter_map(|step| match step.instruction {
        Instruction::Branch { target } | Instruction::Jump { target } if target <= step.bci => {
            Some(step.record.as_ref()?.count(0))
        }
        _ => None,
    });
    let traps = steps.iter().filter_map(|step| {
        let reason = step.record.as_ref()?.trap_state & !RECOMPILED;
        (reason != 0 && reason != SEVERAL_REASONS).then_some((reason as usize, step.is_branch()))
    });
    let first = steps.iter().find(|step| !matches!(step.instruction, Instruction::Plain));
    Walk {
        profile,
        entries: first.and_then(Step::own_count).filter(|_| !method.shape.can_loop),
        is_small: steps.last().is_none_or(|last| last.bci < C1_MAX_INLINE_SIZE),
        jumps_back: jumps_back.map(u64::from).sum(),
        traps: traps.collect(),
    }
}

/// `None` unless the records end at the size, and each branch has one.
fn steps_of<'a>(
    e: &Evidence<'_, 'a>,
    format: &RecordFormat,
    (method, profile): (&Trained<'a>, Object<'a>),
    data: Field,
    size: Field,
) -> Option<Vec<Step<'a>>> {
    let code = method.declaration.code(e.objects).ok()?;
    // No instruction has a record of more than a few words for each of its bytes.
    let size = Some(profile.u32(size).ok()? as usize)
        .filter(|&it| it <= 256 * usize::from(code.size()))?;
    let records = format.split(profile.bytes(data.into(), size).ok()?).ok()?;
    let lacks_record = |step: &Step<'_>| {
        matches!(step.instruction, Instruction::Branch { .. }) && step.record.is_none()
    };
    pair_with_records(&code, records).ok().filter(|steps| !steps.iter().any(lacks_record))
}

fn walkable(e: &Evidence<'_, '_>, rows: usize, data: Field, size: Field) -> usize {
    let format = RecordFormat::with_rows(e.layout, rows, RET_ROWS);
    e.with_branches().filter_map(|it| steps_of(e, &format, it, data, size)).count()
}

/// The header's number of receiver rows, or else the best one, if a fair share of the profiles can be walked with it.
pub(super) fn rows_that_walk(e: &Evidence<'_, '_>, data: Field, size: Field) -> Option<usize> {
    let is_size = |size: u32| size > 0 && size.is_multiple_of(8);
    if !all(e.with_branches(), |(_, profile)| profile.u32(size).map(is_size)).holds() {
        return None;
    }
    let count = e.with_branches().count();
    let stated =
        e.header.number(e.layout.header.type_profile_width, WORD).ok().map(|rows| rows as usize);
    let stated =
        stated.filter(|&rows| rows <= MAX_ROWS && 10 * walkable(e, rows, data, size) >= 9 * count);
    stated.or_else(|| {
        best_rows(e, data, size).filter(|&rows| 3 * walkable(e, rows, data, size) >= count)
    })
}

pub(super) fn best_rows(e: &Evidence<'_, '_>, data: Field, size: Field) -> Option<usize> {
    let counts: Vec<_> = (0..=MAX_ROWS).map(|rows| walkable(e, rows, data, size)).collect();
    let most = counts.iter().max()?;
    only((0..=MAX_ROWS).filter(|&rows| counts[rows] == *most))
}
