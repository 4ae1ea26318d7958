//! The header of the code region.

use super::release::{CodeFields, FeatureFields, SettingFields};
use crate::cache::error::{Decoded, ensure, misfit};
use crate::cache::layout::Field;
use crate::cache::model::code::{Assertions, CodeSettings, Collector, Cpu, StoredCode};
use crate::cache::raw::{Address, CODE_REGION, Header, Object};
use crate::training::jvm;

const VERSION: Field = Field(0);
const ENTRY_COUNT: Field = Field(16);
const HEAD_BYTES: usize = 256;

/// `None` if no code is stored.
pub(crate) fn read(
    file: &[u8],
    header: &Header,
    fields: &CodeFields,
    suits_any_heap: bool,
) -> Decoded<Option<StoredCode>> {
    let bytes = header.regions.get(CODE_REGION).and_then(|region| region.bytes(file));
    let Some(bytes) = bytes.filter(|bytes| !bytes.is_empty()) else { return Ok(None) };
    let region = Object::within(Address(0), "code region", bytes);
    ensure!(region.u32(VERSION)? == 1, CodeVersion);

    let count = |(index, kind): (usize, &String)| {
        Ok((kind.clone(), region.u32(fields.counts_at.plus(4 * index))?))
    };
    let mut counts = fields.counts.iter().enumerate().map(count).collect::<Decoded<Vec<_>>>()?;
    counts.retain(|&(_, count)| count > 0);
    let total: u64 = counts.iter().map(|&(_, count)| u64::from(count)).sum();
    ensure!(total == u64::from(region.u32(ENTRY_COUNT)?), UnknownCode);
    if total == 0 {
        return Ok(None);
    }

    let platform = jvm::platform(&header.jvm).unwrap_or_default();
    let is_known_cpu = fields
        .settings
        .cpus
        .as_ref()
        .is_none_or(|cpus| cpus.iter().any(|cpu| platform.ends_with(cpu)));
    let cpu = match &fields.features {
        None => Cpu::NotRecorded,
        Some(at) => Cpu::Features(is_known_cpu.then(|| features(region, at)).transpose()?),
    };
    let settings = is_known_cpu.then(|| settings(region, &fields.settings)).transpose()?;
    Ok(Some(StoredCode {
        counts,
        settings,
        cpu,
        suits_any_heap,
        head: bytes[..bytes.len().min(HEAD_BYTES)].into(),
    }))
}

fn settings(region: Object<'_>, fields: &SettingFields) -> Decoded<CodeSettings> {
    let is_on = |field: Field| region.bytes(field.into(), 1).map(|byte| byte != [0]);
    let assertions = fields.assertions.zip(fields.system_assertions);
    let collector = (region.u32(fields.collector)? as usize).checked_sub(1);
    Ok(CodeSettings {
        collector: collector.and_then(|index| Collector::ALL.get(index).copied()),
        has_oop_base: fields
            .oop_base
            .map(|field| region.word(field).map(|base| base != 0))
            .transpose()?,
        oop_shift: region.u32(fields.oop_shift)?,
        assertions: assertions
            .map(|(user, system)| {
                Decoded::Ok(Assertions { user: is_on(user)?, system: is_on(system)? })
            })
            .transpose()?,
    })
}

/// A length in bytes, and then one bit for each feature.
fn features(region: Object<'_>, fields: &FeatureFields) -> Decoded<Vec<String>> {
    let start = u16::try_from(region.u32(fields.offset)?);
    let start = Field(start.map_err(|_| misfit!(FeaturesOutsideHeader))?);
    let length = region.u32(start)? as usize;
    ensure!(length <= 64, BadFeatureLength(length));
    let bits = region.bytes(usize::from(start) + 4, length)?;
    let set = (0..8 * length).filter(|bit| bits[bit / 8] >> (bit % 8) & 1 == 1);
    Ok(set
        .map(|bit| fields.names.get(bit).cloned().unwrap_or_else(|| format!("bit {bit}")))
        .collect())
}
