//! Paketo's memory calculator, which gives the heap whatever the other parts of the JVM leave of the container's memory.

use std::collections::BTreeSet;

use super::options::{OPTIONS, append};
use crate::deployment::error::BadLaunch;
use crate::deployment::launch::followed::Followed;
use crate::deployment::launch::{search, words};
use crate::deployment::model::launchers::{CalculatedHeap, Origin};
use crate::deployment::model::option::parse_number;
use crate::error::Result;
use crate::files::Jar;
use crate::system::Site;

const METASPACE_BASE_BYTES: u64 = 14_000_000;
const METASPACE_BYTES_PER_CLASS: u64 = 5_800;
/// The calculator takes it that this share of all classes gets loaded.
const LOADED_SHARE: f64 = 0.35;
const DEFAULT_THREADS: u64 = 250;
const CLASS_ENDINGS: [&str; 5] = [".class", ".classdata", ".clj", ".groovy", ".kts"];

/// Adds each size that `JAVA_TOOL_OPTIONS` lacks. The heap gets no option here, since the image does not settle its size.
pub(super) fn calculate(followed: &mut Followed) -> Result<()> {
    let options = words::of_variable(followed.site.variable(OPTIONS).unwrap_or_default());
    let options = options.map_err(|error| error.at(OPTIONS))?;
    // The calculator knows only this spelling of each size, so its own `-Xmx` overrides an `-XX:MaxHeapSize`.
    let given = |start: &str| {
        let sizes = options
            .iter()
            .filter_map(|it| it.strip_prefix(start))
            .filter(|it| !it.starts_with("0x"));
        sizes.filter_map(parse_number).next_back()
    };
    let threads = number(followed, "BPL_JVM_THREAD_COUNT")?.unwrap_or(DEFAULT_THREADS);
    let old_spelling = number(followed, "BPL_JVM_HEADROOM")?;
    let free_percent = number(followed, "BPL_JVM_HEAD_ROOM")?.or(old_spelling).unwrap_or(0);
    let for_classes = loaded_classes(followed, &options)?.saturating_mul(METASPACE_BYTES_PER_CLASS);
    let mut other_bytes = 0u64;
    for (start, default, times) in [
        ("-XX:MaxDirectMemorySize=", 10 << 20, 1),
        ("-XX:MaxMetaspaceSize=", for_classes.saturating_add(METASPACE_BASE_BYTES), 1),
        ("-XX:ReservedCodeCacheSize=", 240 << 20, 1),
        ("-Xss", 1 << 20, threads),
    ] {
        other_bytes =
            other_bytes.saturating_add(given(start).unwrap_or(default).saturating_mul(times));
        if given(start).is_none() {
            append(
                followed,
                &format!("{start}{}", size(default)),
                Origin::Written("the memory calculator".into()),
            );
        }
    }
    followed.launchers.calculated_heap =
        given("-Xmx").is_none().then_some(CalculatedHeap { other_bytes, free_percent });
    Ok(())
}

fn size(bytes: u64) -> String {
    let kilobytes = bytes >> 10;
    if kilobytes.is_multiple_of(1024) {
        format!("{}M", kilobytes >> 10)
    } else {
        format!("{kilobytes}K")
    }
}

fn number(followed: &mut Followed, name: &'static str) -> Result<Option<u64>> {
    followed
        .read(name)
        .map(|it| it.parse().map_err(|_| BadLaunch::NotANumber(name).into()))
        .transpose()
}

fn loaded_classes(followed: &mut Followed, options: &[String]) -> Result<u64> {
    if let Some(count) = number(followed, "BPL_JVM_LOADED_CLASS_COUNT")? {
        return Ok(count);
    }
    let adjustment = followed.read("BPL_JVM_CLASS_ADJUSTMENT").unwrap_or("0".into());
    let amount = adjustment.strip_suffix('%').unwrap_or(&adjustment).parse::<i64>();
    let amount = amount.map_err(|_| BadLaunch::NotANumber("BPL_JVM_CLASS_ADJUSTMENT"))? as f64;

    let site = &followed.site;
    let of_jvm =
        site.variable("BPI_JVM_CLASS_COUNT").and_then(|it| it.parse::<u32>().ok()).unwrap_or(0);
    let folder = site.variable("BPI_APPLICATION_PATH").and_then(|it| site.real_path(it).ok());
    let of_application = folder.iter().flat_map(|it| search::files_below(it, 0, site));
    let agents =
        BTreeSet::from_iter(options.iter().filter_map(|it| it.strip_prefix("-javaagent:")));
    let files = of_application
        .map(|it| site.system().place().text_of(&it))
        .chain(agents.into_iter().map(String::from));
    let all = f64::from(of_jvm) + files.map(|path| classes_in(&path, site)).sum::<usize>() as f64;
    let adjusted = if adjustment.ends_with('%') { all * (amount / 100.0) } else { all + amount };
    Ok((adjusted * LOADED_SHARE) as u64)
}

/// The calculator also counts the classes of a jar inside a jar. Ten thousand of them would move the limit by 20 MB.
fn classes_in(path: &str, site: &Site) -> usize {
    let is_class = |name: &str| CLASS_ENDINGS.iter().any(|it| name.ends_with(it));
    match path.ends_with(".jar").then(|| site.open_file(path).and_then(Jar::open)).flatten() {
        Some(jar) => jar.entry_names().iter().filter(|it| is_class(it)).count(),
        None => usize::from(is_class(path)),
    }
}
