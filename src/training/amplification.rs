//! Refuses an input whose reports would be far larger than it is.

use super::error::RepeatedNames;
use super::name::MethodName;
use super::run::Training;
use super::section::Section;
use crate::error::Result;

const MAX_REPEATED_PER_BYTE: u64 = 64;
/// A class file's limit on a class's name, a method's name and a descriptor.
const MAX_SYMBOL_BYTES: usize = 0xffff;
/// Room for the longest name at every call that a method has room for, in a file of any size.
pub(crate) const MAX_REPEATED_FOR_REAL_NAMES: u64 = 2 << 30;

/// Reports repeat a method's name for each of its sizes and calls, where the input has it once.
pub(crate) fn refuse_amplification(training: &Training, input_size: usize) -> Result<()> {
    if !training.has_section(Section::InlineSizes) && !training.has_section(Section::Profiles) {
        return Ok(());
    }
    let repeated = training.methods.iter().map(|method| {
        let calls = method.profile.as_ref().map_or(0, |profile| profile.calls.len());
        method.name().len() as u64 * (method.inline_sizes.len() + calls) as u64
    });
    let could_be_real = |name: &MethodName| {
        let parts = || [name.class(), name.simple_name(), name.descriptor()];
        name.as_str().len() <= MAX_SYMBOL_BYTES
            || parts().iter().all(|part| part.len() <= MAX_SYMBOL_BYTES)
    };
    let excess = repeated.sum::<u64>().saturating_sub(MAX_REPEATED_PER_BYTE * input_size as u64);
    let are_real = || training.methods.iter().all(|method| could_be_real(&method.name));
    if excess > MAX_REPEATED_FOR_REAL_NAMES || excess > 0 && !are_real() {
        return Err(RepeatedNames.into());
    }
    Ok(())
}
