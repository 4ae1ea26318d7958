//! What may break although the cache is used, in words.

use super::worded::Worded;
use crate::deployment::{ManifestEntry, Uncached};
use crate::doctor::problem::Effect;

const WITHOUT_LINKING: &str =
    "train with -XX:-AOTClassLinking, which also gives up the training data";

fn risk(kind: &'static str, message: &str, fix: &str) -> Worded {
    Worded::new(Effect::Risk, kind, message, fix)
}

pub(super) fn agent_on_boot_path(effect: Effect, path: &str, is_certain: bool) -> Worded {
    let (message, fix) = match is_certain {
        true => (
            format!(
                "The agent {path} adds to the boot class path in its manifest, so the JVM rejects the cache."
            ),
            "Use a build of the agent without Boot-Class-Path, and give that jar as -Xbootclasspath/a in training and here.",
        ),
        false => (
            format!(
                "The agent {path} may add to the boot class path, which the cache was not made with."
            ),
            "Give what it adds as -Xbootclasspath/a, in training and here.",
        ),
    };
    Worded::new(effect, "agent-boot-path", &message, fix)
}

pub(super) fn blind_agent(path: &str) -> Worded {
    let message = format!(
        "The agent {path} transforms classes, and never sees one of the cache's being loaded."
    );
    risk(
        "agent-transformer",
        &message,
        &format!("Check that it does its work, or {WITHOUT_LINKING}."),
    )
}

pub(super) fn moved(path: &str, old_path: &str, is_sealed: bool) -> Worded {
    let (kind, what) = match is_sealed {
        true => (
            "sealed-package",
            "It has a sealed package, so a class of it that training did not load fails with a sealing violation",
        ),
        false => (
            "code-source",
            "A class in it asks for a code source, and a cached class gives the old path or null",
        ),
    };
    risk(
        kind,
        &format!("{path} has moved since training. {what}."),
        "Train in the folder that production runs in.",
    )
    .had(old_path, path)
}

pub(super) fn automatic_module(path: &str) -> Worded {
    let message = format!(
        "{path} is an automatic module. With this cache it no longer reads the class path, and fails if it uses a class from there."
    );
    risk(
        "automatic-module",
        &message,
        "If it does use one, put it on the class path instead, and train again.",
    )
}

pub(super) fn multi_release(path: &str, property: &str) -> Worded {
    let message = format!(
        "{path} is a multi-release jar, and -D{property} has no effect on its classes in the cache."
    );
    risk("multi-release", &message, "Run without the cache if the other classes are needed.")
}

pub(super) fn uncached(entry: &ManifestEntry, why: Uncached) -> Worded {
    let (because, fix) = match why {
        Uncached::BesideLinkTarget => (
            "that jar is a link into another folder",
            "Name the real file, not the link, and train again.",
        ),
        Uncached::Escaped => (
            "its name has an escape",
            "Rename the file so that it needs none, or put it on the class path, and train again.",
        ),
        Uncached::OtherCapitals => {
            ("the attribute is not spelled Class-Path", "Spell it so, and train again.")
        }
    };
    let message = format!(
        "{}, which the manifest of {} names, loads but is never cached: {because}.",
        entry.path, entry.named_by
    );
    risk("never-cached", &message, fix)
}

pub(super) fn no_linked_classes() -> Worded {
    risk(
        "no-linked-classes",
        "This cache has no linked classes, and so no profiles.",
        "If that was not meant, `aotscope info` lists the possible causes.",
    )
}
