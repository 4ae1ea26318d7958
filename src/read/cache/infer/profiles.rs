//! The fields of MethodData that are not its counters.

use super::evidence::{Evidence, Trained};
use super::header::only;
use super::probe::*;
use super::records::has_profiles;
use crate::read::cache::bytecode::Instruction;
use crate::read::cache::error::{Result, ensure};
use crate::read::cache::flow::{self, Step};
use crate::read::cache::layout::Field;
use crate::read::cache::memory::{Object, WORD};
use crate::read::cache::profile::{RECOMPILED, SEVERAL_REASONS};
use crate::read::cache::records::RecordFormat;

/// The largest value of TypeProfileWidth.
const MAX_ROWS: usize = 8;
/// The default of BciProfileWidth, which only the obsolete `ret` uses.
const RET_ROWS: usize = 2;
/// With JVMCI, four words of escape analysis lie between the histogram and the counters.
const AFTER_DOUBLE_HISTOGRAM: usize = 4 * WORD;

pub(super) const RECORDS: &[Probe] = &[
    probe!("MethodData.method", method_data.method, COUNTS, |e| in_profile(e, WORD), |e, at| {
        all(profiled(e), |(it, profile)| Ok(profile.pointer(at)? == it.declaration.address()))
    })
    .needed_if(has_profiles),
    // From there, records end at some stated size and suit the method's instructions.
    probe!("MethodData.data", method_data.data, COUNTS, |e| in_profile(e, WORD), |e, at| {
        let is_tag = |byte| e.layout.profiles.tags.values().any(|&tag| tag == byte);
        at_least(50, with_branches(e), |(_, profile)| Ok(is_tag(profile.bytes(at.into(), 1)?[0])))
            && for_some(e.layout.method_data.data_size, steps(4, at.into()), |size| {
                rows_that_walk(e, at, size).is_some()
            })
    })
    .needed_if(has_profiles),
    probe!(
        "MethodData.data_size",
        method_data.data_size,
        COUNTS,
        |e| in_profile(e, 4),
        |e, size| { rows_that_walk(e, e.layout.method_data.data, size).is_some() }
    )
    .needed_if(has_profiles),
    // The number of rows that the records have, before another width and then switches.
    probe!(
        "FileMapHeader.type_profile_width",
        header.type_profile_width,
        PROFILES,
        |e| steps(WORD, e.header.size()),
        |e, at| {
            let word = |index: usize| e.header.number(at.plus(index * WORD), WORD).unwrap_or(0);
            (1..=64).contains(&word(1))
                && word(2) > 64
                && word(2) & 0xfefe == 0
                && word(0) <= MAX_ROWS as u64
                && best_rows(e, e.layout.method_data.data, e.layout.method_data.data_size)
                    == Some(word(0) as usize)
        }
    )
    .needed_if(has_profiles),
    probe!(
        "FileMapHeader.bci_profile_width",
        header.bci_profile_width,
        PROFILES,
        |e| steps(WORD, e.header.size()),
        |e, at| { at == e.layout.header.type_profile_width.plus(WORD) }
    )
    .needed_if(has_profiles)
    .carried_over(),
];

pub(super) const TRAPS: &[Probe] = &[
    // It counts the reason of each trap that a record has, and is empty in most other profiles.
    // That checks the order of the reasons too.
    probe!(
        "MethodData.trap_hist",
        method_data.trap_hist,
        TRAP_COUNTS,
        |e| in_profile(e, WORD),
        |e, at| {
            let (size, reasons) = (
                usize::from(e.layout.profiles.trap_hist_size),
                e.layout.profiles.trap_reasons.len().max(1),
            );
            let histogram =
                |walk: &Walk<'_>| walk.profile.bytes(at.into(), size).map(<[u8]>::to_vec);
            let traps = e
                .walks()
                .iter()
                .flat_map(|walk| walk.trap_reasons.iter().map(move |&reason| (walk, reason)));
            let has_room = size <= reasons
                || usize::from(at) + size + AFTER_DOUBLE_HISTOGRAM
                    <= e.layout.method_data.invocation_counter.into();
            has_room
                && at_least(90, traps, |(walk, reason)| {
                    Ok(histogram(walk)?
                        .iter()
                        .skip(reason)
                        .step_by(reasons)
                        .any(|&count| count > 0))
                })
                && at_least(80, e.walks().iter().filter(|it| it.trap_reasons.is_empty()), |it| {
                    Ok(histogram(it)?.iter().all(|&count| count == 0))
                })
        }
    )
    .needed_if(has_profiles),
    // The count of repeated recompiles beside it looks the same, but fewer methods have one.
    probe!(
        "MethodData.nof_decompiles",
        method_data.nof_decompiles,
        TRAP_COUNTS,
        |e| in_profile(e, 4),
        |e, at| {
            let histogram = usize::from(e.layout.method_data.trap_hist);
            let is_rival = |other| {
                decompiled(e, other).count() > decompiled(e, at).count()
                    && counts_decompiles(e, other)
            };
            counts_decompiles(e, at) && !steps(4, histogram.min(256)).map(Field).any(is_rival)
        }
    )
    .needed_if(has_profiles),
];

/// A number before the histogram, mostly too small for an offset of a cell.
/// Few methods have one: those in C2 code, and many that trapped.
fn counts_decompiles(e: &Evidence<'_, '_>, at: Field) -> bool {
    let histogram = e.layout.method_data.trap_hist;
    let trapped = e.walks().iter().filter(|walk| !walk.trap_reasons.is_empty());
    let is_in_c2_code =
        |it: &Trained<'_, '_>| Ok(it.record.u32(e.layout.method_record.level_mask)? & 1 << 4 != 0);
    !histogram.is_open()
        && at.0 < histogram.0
        && at_least(20, trapped, |walk| Ok(walk.profile.u32(at)? > 0))
        && 2 * decompiled(e, at).count() < profiled(e).count()
        && at_least(75, decompiled(e, at), |(it, profile)| {
            Ok(is_in_c2_code(it)? && profile.u32(at)? < 8)
        })
}

fn decompiled<'t, 'e, 'a>(
    e: &'t Evidence<'e, 'a>,
    at: Field,
) -> impl Iterator<Item = (&'t Trained<'e, 'a>, Object<'a>)> {
    profiled(e).filter(move |(_, profile)| !profile.u32(at).is_ok_and(|count| count == 0))
}

/// What a profile's records say of its other fields.
pub(super) struct Walk<'a> {
    pub profile: Object<'a>,
    /// How often its first counter ran, if every invocation reaches that once.
    pub entries: Option<u32>,
    pub jumps_back: u64,
    /// As indices into the layout's list.
    trap_reasons: Vec<usize>,
}

/// Of the profiles that can be walked. A newer JDK may have kinds of record that are not known.
pub(super) fn walks<'a>(e: &Evidence<'_, 'a>) -> Vec<Walk<'a>> {
    let (data, size) = (e.layout.method_data.data, e.layout.method_data.data_size);
    let Some(rows) = rows_that_walk(e, data, size) else { return Vec::new() };
    let format = RecordFormat::with_rows(e.layout, rows, RET_ROWS);
    let walk = |(method, profile): (&Trained<'_, 'a>, Object<'a>)| {
        let steps = walk(&format, method, profile, data, size).ok()?;
        let jumps_back = steps.iter().filter_map(|step| match step.instruction {
            Instruction::Branch { target } | Instruction::Jump { target } if target <= step.bci => {
                Some(step.record.as_ref()?.count(0))
            }
            _ => None,
        });
        let first = steps.iter().find(|step| !matches!(step.instruction, Instruction::Plain));
        Some(Walk {
            profile,
            entries: first.and_then(Step::own_count).filter(|_| !method.can_loop),
            jumps_back: jumps_back.map(u64::from).sum(),
            trap_reasons: steps.iter().filter_map(|step| trap_reason(e, step)).collect(),
        })
    };
    profiled(e).filter_map(walk).collect()
}

fn trap_reason(e: &Evidence<'_, '_>, step: &Step<'_>) -> Option<usize> {
    let stored = step.record.as_ref()?.trap_state & !RECOMPILED;
    if stored == 0 || stored == SEVERAL_REASONS {
        return None;
    }
    let reasons = &e.layout.profiles.trap_reasons;
    let name = step.trap_name(reasons.get(stored as usize)?);
    reasons.iter().position(|reason| reason == name)
}

/// An error unless the records end at the size, and each branch has one.
fn walk<'a>(
    format: &RecordFormat,
    method: &Trained<'_, 'a>,
    profile: Object<'a>,
    data: Field,
    size: Field,
) -> Result<Vec<Step<'a>>> {
    let size = profile.u32(size)? as usize;
    let code = method.declaration.code()?;
    // No instruction has a record of more than a few words for each of its bytes.
    ensure!(size <= 256 * usize::from(code.size()), "{profile} is too big for its method");
    let steps = flow::pair(&code, format.split(profile.bytes(data.into(), size)?)?)?;
    let lacks_record = |step: &Step<'_>| {
        matches!(step.instruction, Instruction::Branch { .. }) && step.record.is_none()
    };
    ensure!(!steps.iter().any(lacks_record), "{profile} lacks the record of a branch");
    Ok(steps)
}

fn walkable(e: &Evidence<'_, '_>, rows: usize, data: Field, size: Field) -> usize {
    let format = RecordFormat::with_rows(e.layout, rows, RET_ROWS);
    with_branches(e)
        .filter(|&(method, profile)| walk(&format, method, profile, data, size).is_ok())
        .count()
}

/// The header's number of receiver rows, or else the best one, if a fair share of the profiles can be walked with it.
fn rows_that_walk(e: &Evidence<'_, '_>, data: Field, size: Field) -> Option<usize> {
    let is_size = |(_, profile): (_, Object<'_>)| {
        Ok(profile.u32(size)?.is_multiple_of(8) && profile.u32(size)? > 0)
    };
    if !all(with_branches(e), is_size) {
        return None;
    }
    let stated = e
        .header
        .number(e.layout.header.type_profile_width, WORD)
        .ok()
        .filter(|&rows| rows <= MAX_ROWS as u64);
    let count = with_branches(e).count();
    let stated = stated
        .map(|rows| rows as usize)
        .filter(|&rows| 10 * walkable(e, rows, data, size) >= 9 * count);
    stated.or_else(|| {
        best_rows(e, data, size).filter(|&rows| 3 * walkable(e, rows, data, size) >= count)
    })
}

fn best_rows(e: &Evidence<'_, '_>, data: Field, size: Field) -> Option<usize> {
    let counts: Vec<_> = (0..=MAX_ROWS).map(|rows| walkable(e, rows, data, size)).collect();
    let most = counts.iter().max()?;
    only((0..=MAX_ROWS).filter(|&rows| counts[rows] == *most))
}

pub(super) fn profiled<'t, 'e, 'a>(
    e: &'t Evidence<'e, 'a>,
) -> impl Iterator<Item = (&'t Trained<'e, 'a>, Object<'a>)> {
    e.trained().iter().filter_map(|method| Some((method, method.profile?)))
}

/// A sample of the profiles that cannot be empty.
fn with_branches<'t, 'e, 'a>(
    e: &'t Evidence<'e, 'a>,
) -> impl Iterator<Item = (&'t Trained<'e, 'a>, Object<'a>)> {
    profiled(e).filter(|(method, _)| method.can_branch).take(super::SAMPLE)
}

pub(super) fn in_profile(e: &Evidence<'_, '_>, step: usize) -> Candidates {
    e.offsets_in(with_branches(e).map(|(_, profile)| profile), step)
}
