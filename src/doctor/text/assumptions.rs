//! What an answer takes for granted, in words.

use super::worded::entries;
use crate::doctor::problem::Assumption;
use crate::output::listed;

pub(super) fn in_words(assumption: &Assumption<'_>) -> String {
    match assumption {
        Assumption::NotFound(paths) => {
            format!("These are unchanged, although they were not found: {}.", entries(paths))
        }
        Assumption::Variables([]) => {
            "No options come from the environment.".into()
        }
        Assumption::Variables(names) => format!(
            "Production has {} as set here.",
            listed(*names)
        ),
        Assumption::LargeEnoughForG1 => {
            "The machine has two CPUs and 1792 MB or more. On a smaller one the JVM picks Serial, not G1.".into()
        }
        Assumption::MemoryAtMost(limit) => format!(
            "The container has at most {} MiB of memory. Above that limit the heap is too large for compressed oops, and the cache is rejected.",
            limit >> 20
        ),
        Assumption::HeapAsInTraining => {
            "The heap, which the machine sizes, is as large as in training. The stored code needs that.".into()
        }
        Assumption::CpuHasFeatures => {
            "The CPU has the features of the training CPU. If not, the JVM drops the stored code.".into()
        }
        Assumption::CodeSettingsUnknown => {
            "The stored code fits. Its settings cannot be read for this CPU family or build.".into()
        }
        Assumption::NothingAdded => "The platform adds no options, and mounts nothing over these files. Give its variables with --env.".into(),
        Assumption::Unset(names) => format!("These variables have no value: {}.", entries(names)),
        Assumption::ProgramIsAdded(program) => format!("The platform adds {program}. It is not among the files, and without it nothing starts."),
        Assumption::WildcardOrderOfTraining(entry) => format!(
            "The container lists {entry} in the order of training. An image does not settle that order. Naming each jar does."
        ),
        Assumption::WildcardOrder(entry) => format!(
            "Production's file system lists {entry} in the same order as this one. Naming each jar makes sure."
        ),
    }
}
