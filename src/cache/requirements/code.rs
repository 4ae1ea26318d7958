//! The header of the code region.

use super::release::{CodeFields, FeatureFields, SettingFields};
use crate::cache::code::{self, CodeRegion, Shape};
use crate::cache::error::{Decoded, ensure, misfit};
use crate::cache::layout::Field;
use crate::cache::model::code::{Assertions, CodeNeeds, CodeSettings, Collector, Cpu};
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
) -> Decoded<Option<CodeNeeds>> {
    if let Some(region) = CodeRegion::of(file, header) {
        return Ok(Some(with_directory(file, header, region, fields, suits_any_heap)));
    }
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

    let is_known_cpu = is_known_cpu(header, fields);
    let cpu = match &fields.features {
        None => Cpu::NotRecorded,
        Some(at) => Cpu::Features(is_known_cpu.then(|| features(region, at)).transpose()?),
    };
    let settings = is_known_cpu.then(|| settings(region, &fields.settings)).transpose()?;
    Ok(Some(CodeNeeds {
        counts,
        methods: Some(0),
        settings,
        cpu,
        suits_any_heap,
        head: bytes[..bytes.len().min(HEAD_BYTES)].into(),
    }))
}

fn is_known_cpu(header: &Header, fields: &CodeFields) -> bool {
    let platform = jvm::platform(&header.jvm).unwrap_or_default();
    fields.settings.cpus.as_ref().is_none_or(|cpus| cpus.iter().any(|cpu| platform.ends_with(cpu)))
}

/// The region of JEP 544. What cannot be proved of it is left unknown.
fn with_directory(
    file: &[u8],
    header: &Header,
    region: Decoded<CodeRegion<'_>>,
    fields: &CodeFields,
    suits_any_heap: bool,
) -> CodeNeeds {
    let found = region.and_then(|region| Ok((region, Shape::find(region)?))).ok();
    let methods = found.as_ref().map(|(_, shape)| shape.methods.len());
    let blobs = found.iter().flat_map(|(_, shape)| shape.blobs);
    let counts = methods.map(|count| ("compiled methods", count)).into_iter().chain(blobs);
    let bits = found.as_ref().and_then(|(it, shape)| code::cpu_features(file, header, *it, shape));
    let names = fields.features.as_ref().filter(|_| is_known_cpu(header, fields));
    CodeNeeds {
        counts: counts
            .filter(|it| it.1 > 0)
            .map(|(kind, count)| (kind.into(), count as u32))
            .collect(),
        methods,
        settings: found.as_ref().and_then(|(region, shape)| code::settings(*region, shape)),
        cpu: Cpu::Features(
            bits.zip(names).map(|(bits, it)| it.named(bits)).filter(|it| is_real_cpu(it)),
        ),
        suits_any_heap,
        head: Vec::new(),
    }
}

/// The names are those of an earlier build. Had a feature been added or taken out since, they would describe no CPU.
fn is_real_cpu(features: &[String]) -> bool {
    const OF_EVERY_CPU: [&str; 5] = ["cx8", "cmov", "fxsr", "sse", "sse2"];
    /// A CPU that has one of these has all those before it.
    const GENERATIONS: [&[&str]; 6] = [
        &["sse3"],
        &["ssse3", "sse4.1"],
        &["sse4.2", "popcnt"],
        &["avx"],
        &["avx2", "bmi1", "bmi2", "fma"],
        &["avx512f", "avx512cd"],
    ];
    let has = |name: &&str| features.iter().any(|it| it == name);
    let newest = GENERATIONS.iter().rposition(|it| has(&it[0])).unwrap_or(0);
    OF_EVERY_CPU.iter().chain(GENERATIONS[..newest].iter().copied().flatten()).all(has)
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
        oop_shift: Some(region.u32(fields.oop_shift)?),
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
    Ok(fields.named(region.bytes(usize::from(start) + 4, length)?))
}

impl FeatureFields {
    fn named(&self, bits: &[u8]) -> Vec<String> {
        let set = (0..8 * bits.len()).filter(|bit| bits[bit / 8] >> (bit % 8) & 1 == 1);
        set.map(|bit| self.names.get(bit).cloned().unwrap_or_else(|| format!("bit {bit}")))
            .collect()
    }
}
