//! Inference on real caches, with the layout of their own JDK hidden.

use std::io::Read;
use std::path::Path;
use std::{env, fs};

use super::search::{infer_layout, infer_starting_from};
use crate::cache::handle::Cache;
use crate::cache::layout::{BuiltIn, Layout};
use crate::cache::raw::Objects;
use crate::training::{Fact, Section, Training};

fn bytes_of(path: &Path) -> Vec<u8> {
    let packed = fs::read(path).unwrap();
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(&packed[..])
        .read_to_end(&mut bytes)
        .map_or(packed.clone(), |_| bytes)
}

/// What `methods`, `inline-sizes` and `replay` print from, and the classes.
const SECTIONS: [Section; 3] = [Section::InlineSizes, Section::Dependencies, Section::Classes];

fn assert_same(inferred: &Training, expected: &Training, path: &Path) {
    let context = format!("{}: {:?}", path.display(), inferred.origin);
    for (inferred, expected) in inferred.methods.iter().zip(&expected.methods) {
        assert_eq!(inferred, expected, "{context}");
    }
    assert!(inferred == expected, "{context}");
}

/// Returns whether the run had traps enough to show their totals.
fn assert_inferred_as_built_in(path: &Path) -> bool {
    let bytes = bytes_of(path);
    let cache = Cache::from_bytes(bytes.clone()).unwrap();
    let own = cache.layout().unwrap();
    assert!(!own.is_inferred(), "{}", path.display());
    let read = |layout: Layout, sections| -> Training {
        // Through its text, as `layout` prints it, and so through `verify` too.
        let layout = Layout::from_toml(&layout.to_toml()).unwrap();
        let training =
            Cache::from_bytes_with_layout(bytes.clone(), &layout).unwrap().training(sections);
        training.unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    };

    let others = BuiltIn::bases().filter(|base| !own.name().starts_with(base.layout().name()));
    let hidden = read(infer_starting_from(&bytes, others).unwrap().layout, &SECTIONS);
    assert_same(&hidden, &cache.training(&SECTIONS).unwrap(), path);

    // The tags of records and the names of traps are those of the release.
    let mut inferred = read(infer_layout(&bytes).unwrap().layout, Section::OF_RECORDS);
    let mut expected = cache.training(Section::OF_RECORDS).unwrap();
    let lacks_trap_counts = inferred.unavailable.remove(&Fact::TrapCounts);
    if lacks_trap_counts {
        for profile in expected.methods.iter_mut().filter_map(|method| method.profile.as_mut()) {
            profile.decompiles = None;
            profile.trap_counts.clear();
        }
    }
    assert_same(&inferred, &expected, path);
    !lacks_trap_counts
}

/// `AOTSCOPE_CACHES`, a list like `PATH`, names more caches of known builds to try it on.
#[test]
fn each_cache_reads_the_same_without_its_layout() {
    for name in ["jdk25", "jdk26", "jdk27", "jdk28", "windows", "ppc64le"] {
        let path = format!("tests/fixtures/{name}/planted.aot.gz");
        assert!(assert_inferred_as_built_in(Path::new(&path)), "{name}");
    }
    for path in env::var_os("AOTSCOPE_CACHES").iter().flat_map(env::split_paths) {
        assert_inferred_as_built_in(&path);
    }
}

#[test]
fn counters_never_stand_in_for_totals_that_were_not_found() {
    let mut bytes = bytes_of(Path::new("tests/fixtures/jdk28/planted.aot.gz"));
    let header = infer_layout(&bytes).unwrap();
    let body = header.layout.body.clone().unwrap();
    let totals = usize::from(body.method_record.invocation_count.unwrap());
    let objects = Objects::new(&bytes, &header, body).unwrap();
    let kind = [objects.layout.vtables.method_training_data];
    let records = objects.scan().of(&kind);
    let (rw, start) = (header.regions[0], objects.memory.regions[0].0);
    for at in Vec::from_iter(records.map(|it| (rw.file_offset + it.0 - start.0) as usize)) {
        bytes[at + totals..][..4].fill(0x7f);
    }
    let crc = crc32fast::hash(rw.bytes(&bytes).unwrap());
    bytes[24..28].copy_from_slice(&crc.to_le_bytes());
    let crc = crc32fast::hash(&bytes[16..header.size()]);
    bytes[4..8].copy_from_slice(&crc.to_le_bytes());
    bytes[8] = 99;
    let training = Cache::from_bytes(bytes).unwrap().training(&[]).unwrap();
    assert!(training.unavailable().eq([Fact::Counts]));
}
