//! The variable in which Paketo's layers and helpers hand all their options to the JVM.

use crate::deployment::launch::followed::Followed;
use crate::deployment::launch::words;
use crate::deployment::model::launchers::Origin;

pub(super) const OPTIONS: &str = "JAVA_TOOL_OPTIONS";

pub(super) fn append(followed: &mut Followed, text: &str, origin: Origin) {
    let all = Vec::from_iter(followed.site.variable(OPTIONS).into_iter().chain([text])).join(" ");
    followed.set(OPTIONS, &all);
    followed.launchers.note_options(words::of_variable(text).unwrap_or_default(), origin);
}
