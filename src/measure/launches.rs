//! The user's launch in each variant, checked before anything is timed.

use std::path::{self, Path};

use super::error::NotMeasured;
use super::model::Variant;
use crate::deployment::{Deployment, Examination, Found, Launch, Word};
use crate::doctor::{Diagnosis, Outcome};
use crate::error::{Error, Result};
use crate::output::Render;

const NO_PROFILES: [&str; 2] = ["-XX:+UnlockDiagnosticVMOptions", "-XX:-AOTReplayTraining"];

pub(crate) struct Launches {
    /// In the order of the variants.
    launches: Vec<Launch>,
    /// As the user gave it.
    pub(super) shown: Vec<Word>,
    pub(super) has_stored_code: bool,
}

impl Launches {
    /// `deployment` opens the cache at `path`. The JVM itself is asked, in a dry run, whether it uses that cache.
    pub fn check(
        deployment: impl Fn() -> Result<Deployment>,
        path: &Path,
        command: &[String],
    ) -> Result<Self> {
        let given = deployment()?.with_command(command).examine()?;
        let Found::WithLaunch(cache, launch) = &given.found else { return Err(not_used(&given)) };
        if Diagnosis::of_examination(&given).has_unknown_launcher() {
            return Err(not_used(&given));
        }
        let workdir = launch.start.workdir.as_ref().ok_or(NotMeasured::NotHere)?;
        if let Some(option) = launch.writing_option() {
            return Err(NotMeasured::WouldWrite(option.to_string()).into());
        }

        let flag =
            format!("-XX:AOTCache={}", path::absolute(path).map_err(Error::unreadable)?.display());
        let mut launches = Vec::new();
        for variant in Variant::ALL {
            let first = match variant {
                Variant::NoCache => Vec::new(),
                Variant::Cache => vec![flag.clone()],
                Variant::NoProfiles => {
                    [flag.clone()].into_iter().chain(NO_PROFILES.map(String::from)).collect()
                }
            };
            let command = launch.without_cache(&first, cache);
            let mut examination =
                deployment()?.with_workdir(workdir).with_command(&command).examine()?;
            if variant != Variant::NoCache {
                examination.confirm(Some(path))?;
                if Diagnosis::of_examination(&examination).outcome() != Outcome::Used {
                    return Err(not_used(&examination));
                }
            }
            let Found::WithLaunch(_, launch) = examination.found else {
                return Err(not_used(&examination));
            };
            if let Some(option) =
                launch.option_about_caches().filter(|_| variant == Variant::NoCache)
            {
                return Err(NotMeasured::OptionStays(option.into()).into());
            }
            launches.push(*launch);
        }
        Ok(Self {
            launches,
            shown: given.launch.iter().flat_map(|it| it.words.clone()).collect(),
            has_stored_code: cache.has_compiled_methods(),
        })
    }

    pub(super) fn of(&self, variant: Variant) -> &Launch {
        &self.launches[variant as usize]
    }
}

fn not_used(examination: &Examination) -> Error {
    let reasons = Diagnosis::of_examination(examination).to_text();
    Error::new(NotMeasured::NotUsed)
        .with_details(reasons.lines().filter(|line| !line.is_empty()).map(String::from).collect())
}
