//! What the jars of a launch show will break, with the cache or although it is used.

use super::paths::effect_of_longer_boot_path;
use super::problem::{Cause, Effect, Problem};
use crate::cache::Requirements;
use crate::deployment::Launch;

const MULTI_RELEASE: [&str; 2] = ["jdk.util.jar.enableMultiRelease", "jdk.util.jar.version"];

pub(super) fn of<'a>(cache: &'a Requirements, launch: &'a Launch) -> Vec<Problem<'a>> {
    let (options, mut problems, mut risks) = (&launch.options, Vec::new(), Vec::new());
    for agent in &launch.agents {
        if !agent.has_premain {
            problems.push(Cause::NoAgent(&agent.path).with(Effect::Rejected));
        } else if agent.extends_boot_path
            && effect_of_longer_boot_path(cache) == Some(Effect::Rejected)
        {
            problems.push(
                Cause::AgentOnBootPath { path: &agent.path, is_certain: true }
                    .with(Effect::Rejected),
            );
        } else if agent.extends_boot_path || agent.may_extend_boot_path {
            risks.push(Cause::AgentOnBootPath { path: &agent.path, is_certain: false });
        }
        risks.extend(
            (agent.transforms_classes && cache.has_linked_classes)
                .then_some(Cause::BlindAgent(&agent.path)),
        );
    }
    let switch = MULTI_RELEASE
        .into_iter()
        .find(|name| options.properties.get(*name).is_some_and(|it| it.exposed() != "true"));
    for jar in &launch.jars {
        if let Some(old_path) =
            jar.old_path.as_deref().filter(|_| jar.is_sealed || jar.asks_for_code_source)
        {
            risks.push(Cause::Moved { path: &jar.path, old_path, is_sealed: jar.is_sealed });
        }
        if jar.is_automatic_module && cache.has_module_graph && !options.class_path.is_empty() {
            risks.push(Cause::AutomaticModule(&jar.path));
        }
        risks.extend(
            switch
                .filter(|_| jar.is_multi_release)
                .map(|property| Cause::MultiRelease { path: &jar.path, property }),
        );
    }
    if !cache.has_linked_classes {
        risks.push(Cause::NoLinkedClasses);
    } else if !cache.has_training_data {
        risks.push(Cause::NoTrainingData);
    }
    problems.extend(risks.into_iter().map(|it| it.with(Effect::Risk)));
    problems
}
