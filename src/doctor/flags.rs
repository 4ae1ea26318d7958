//! Judges an `-XX` flag by its type, its range and the values that were tried.

use super::judge::{Judge, Judgement};
use super::problem::NoStart;
use crate::cache::Collector;
use crate::deployment::{TEMPORARY_FOLDER, Trial, Tried, parse_number};
use crate::training::jvm;

/// Another check tells what these do to the cache, so the trials only say whether the JVM starts.
const COMPARED: [&str; 13] = [
    "MaxHeapSize",
    "InitialHeapSize",
    "MinHeapSize",
    "MaxRAM",
    "HeapBaseMinAddress",
    "G1HeapRegionSize",
    "ActiveProcessorCount",
    "UseTypeSpeculation",
    "BytecodeVerificationLocal",
    "AOTMode",
    "UseAVX",
    "AggressiveHeap",
    "EnableJVMCI",
];

/// These flags are judged in that way too, but only if the heap's size does not depend on the machine.
const HEAP_SHARES: [&str; 4] =
    ["MaxRAMPercentage", "MinRAMPercentage", "InitialRAMPercentage", "ErgoHeapSizeLimit"];
/// Another check tells all about these flags.
const FILES: [&str; 7] = [
    "AOTCache",
    "SharedArchiveFile",
    "AOTCacheOutput",
    "AOTConfiguration",
    "VMOptionsFile",
    "Flags",
    "StartFlightRecording",
];

/// The JVM does not start if the first of a pair is larger than the second.
pub(super) const AT_MOST: [(&str, &str); 8] = [
    ("InitialHeapSize", "MaxHeapSize"),
    ("MinHeapSize", "MaxHeapSize"),
    ("MinHeapSize", "InitialHeapSize"),
    ("SoftMaxHeapSize", "MaxHeapSize"),
    ("MinHeapFreeRatio", "MaxHeapFreeRatio"),
    ("MinMetaspaceFreeRatio", "MaxMetaspaceFreeRatio"),
    ("G1NewSizePercent", "G1MaxNewSizePercent"),
    ("InitialTenuringThreshold", "MaxTenuringThreshold"),
];

impl Judge<'_> {
    /// If a flag is repeated, only the last has an effect, but each must be well formed.
    pub(super) fn flag(
        &self,
        name: &str,
        value: Option<&str>,
        switch: Option<bool>,
        is_last: bool,
    ) -> Judgement {
        let Some(tried) = self.launch.trials.flags.get(name) else {
            let is_switch_with_value = switch.is_some() && name.contains('=');
            return if is_switch_with_value {
                Judgement::NoStart(NoStart::Malformed)
            } else {
                Judgement::NotJudged
            };
        };
        if FILES.contains(&name) && switch.is_none() {
            return if name == "StartFlightRecording"
                && value.is_some_and(|it| !self.are_tried_settings(it))
            {
                Judgement::NotJudged
            } else {
                Judgement::Fine
            };
        }
        let number = match (tried.r#type.as_str(), value, switch) {
            ("bool", None, Some(is_on)) => Some(f64::from(is_on)),
            ("ccstr" | "ccstrlist", Some(text), None) if is_last || tried.r#type == "ccstrlist" => {
                return self.by_flag(name, tried, tried.of_text(text), None);
            }
            ("ccstr", Some(_), None) => return Judgement::Fine,
            ("double", Some(text), None) => text.parse().ok().filter(|it: &f64| it.is_finite()),
            ("int" | "intx", Some(text), None) if text.starts_with('-') => {
                parse_number(&text[1..]).map(|it| -(it as f64))
            }
            (kind, Some(text), None) if kind != "bool" => parse_number(text).map(|it| it as f64),
            _ => None,
        };
        match number {
            None => Judgement::NoStart(NoStart::Malformed),
            Some(number)
                if tried.range.is_some_and(|(low, high)| !(low..=high).contains(&number)) =>
            {
                Judgement::NoStart(NoStart::OutOfRange)
            }
            Some(_) if !is_last => Judgement::Fine,
            Some(number) => self.by_flag(
                name,
                tried,
                tried.of_number(number, |trial| self.as_seen(name, trial)),
                Some(number),
            ),
        }
    }

    /// A recording has many settings of its own. Only a dump into the temporary folder was tried.
    fn are_tried_settings(&self, settings: &str) -> bool {
        let is_in_temporary_folder = |path: &str| {
            let name = path
                .strip_prefix(TEMPORARY_FOLDER)
                .filter(|it| !it.is_empty() && !it.contains('/'));
            name.is_some() && self.launch.files.has(TEMPORARY_FOLDER)
        };
        settings.split(',').all(|it| {
            it == "dumponexit=true"
                || it.strip_prefix("filename=").is_some_and(is_in_temporary_folder)
        })
    }

    fn must_match(&self, name: &str) -> bool {
        let checks = &self.cache.checks;
        [&checks.flags, &checks.profile_flags, &checks.preview_flags]
            .iter()
            .any(|it| it.contains_key(name))
    }

    fn is_compared(&self, name: &str) -> bool {
        let is_heap_known =
            ["MaxHeapSize", "MaxRAM"].iter().any(|it| self.launch.options.value(it).is_some())
                || self.launch.options.calculated_heap.is_some();
        COMPARED.contains(&name)
            || is_heap_known && HEAP_SHARES.contains(&name)
            || self.must_match(name)
            || is_collector(name)
    }

    fn as_seen(&self, name: &str, trial: Trial) -> Trial {
        if self.is_compared(name) && matches!(trial, Trial::Rejects | Trial::DropsCode) {
            Trial::Fine
        } else {
            trial
        }
    }

    fn by_flag(&self, name: &str, tried: &Tried, trial: Trial, number: Option<f64>) -> Judgement {
        let options = &self.launch.options;
        let is_set =
            |flag: &&String| options.value(flag).is_some() || options.switch(flag).is_some();
        // The trials had -XX:AOTCache too.
        let related: Vec<_> =
            tried.related.iter().filter(is_set).filter(|it| *it != "AOTCache").collect();
        let is_paired_with =
            |other: &str| AT_MOST.contains(&(name, other)) || AT_MOST.contains(&(other, name));
        // Another collector or fewer tiers only widened what a flag may be.
        let may_narrow =
            |it: &&String| !is_paired_with(it) && !is_collector(it) && !it.starts_with("Tiered");
        // A free ratio has one bound, its partner, and `AT_MOST` compares the two.
        let is_bounded_ratio = name.ends_with("FreeRatio")
            && number < Some(100.0)
            && related.iter().any(|it| is_paired_with(it));
        let conflicts_with_cache = tried.related.iter().any(|it| it == "AOTCache")
            && tried.texts().eq([("*", Trial::NoStart)]);

        match self.as_seen(name, trial) {
            _ if self.is_of_untried_collector(name) => Judgement::NotJudged,
            // Training may have had the same compiler, which these flags only imply.
            Trial::Rejects if name.contains("JVMCI") => Judgement::NotJudged,
            // Training started with this very value, or another check names the difference.
            Trial::Unknown | Trial::NoStart if self.must_match(name) || is_bounded_ratio => {
                Judgement::Fine
            }
            Trial::Unknown if conflicts_with_cache => Judgement::NoStart(NoStart::Tried),
            Trial::NoStart if !related.is_empty() && is_collector(name) => Judgement::Fine,
            Trial::NoStart if !related.is_empty() => Judgement::NotJudged,
            Trial::Fine if related.iter().any(may_narrow) => Judgement::NotJudged,
            trial @ (Trial::Fine | Trial::DropsCode) if !self.is_compared(name) => {
                match self.in_training(tried) {
                    None => self.by_trial(trial),
                    trained if trained == number => Judgement::Fine,
                    _ if trial == Trial::DropsCode => Judgement::DropsCode { knows_training: true },
                    // This value suited the training of the trials, which had another one than this cache.
                    _ => Judgement::NotJudged,
                }
            }
            trial => self.by_trial(trial),
        }
    }

    /// The trials ran under G1, where the flags of these collectors are not even validated.
    fn is_of_untried_collector(&self, name: &str) -> bool {
        let start = match self.collector {
            Collector::Z => "Z",
            Collector::Shenandoah => "Shenandoah",
            Collector::Epsilon => "Epsilon",
            Collector::G1 | Collector::Serial | Collector::Parallel => return false,
        };
        name.strip_prefix(start).is_some_and(|rest| rest.starts_with(char::is_uppercase))
    }

    /// The flag's value in training, if the stored code records it.
    fn in_training(&self, tried: &Tried) -> Option<f64> {
        let is_as_tried = jvm::platform(&self.cache.jvm) == Some(&self.launch.trials.platform);
        // A flag that only turns another off seems to be stored in the place of that one.
        let is_own_place =
            self.launch.trials.flags.values().filter(|it| it.stored_at == tried.stored_at).count()
                == 1;
        let bytes = self
            .cache
            .code
            .as_ref()
            .filter(|_| is_as_tried && is_own_place)?
            .head
            .get(tried.stored_at?..)?;
        Some(if tried.r#type == "bool" {
            f64::from(*bytes.first()?)
        } else {
            f64::from(u32::from_le_bytes(*bytes.first_chunk()?))
        })
    }
}

fn is_collector(flag: &str) -> bool {
    Collector::ALL.iter().any(|it| it.flag() == flag)
}
