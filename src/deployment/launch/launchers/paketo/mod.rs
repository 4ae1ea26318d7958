//! The launcher of Cloud Native Buildpacks, with the helpers of Paketo. `spring-boot:build-image` makes such an image.

mod helpers;
mod layers;
mod memory;
mod metadata;
mod options;

use self::layers::Layer;
use self::metadata::{Metadata, Process, version_of};
use self::options::OPTIONS;
use super::scripts::KNOWN;
use crate::deployment::error::BadLaunch;
use crate::deployment::launch::followed::Followed;
use crate::deployment::launch::shell;
use crate::deployment::model::launchers::Controls;
use crate::error::{Error, Result};

/// Each `/cnb/process/TYPE` is a link to it.
pub(super) const LAUNCHER: &str = "lifecycle/launcher";

pub(super) fn command(followed: &mut Followed, arguments: Vec<String>) -> Result<Vec<String>> {
    let setting = |name: &str, default: &str| {
        followed.site.variable(name).filter(|it| !it.is_empty()).unwrap_or(default).to_owned()
    };
    let (layers_folder, app_folder) =
        (setting("CNB_LAYERS_DIR", "/layers"), setting("CNB_APP_DIR", "/workspace"));
    let (platform_api, stage) =
        (version_of(&setting("CNB_PLATFORM_API", "")), setting("CNB_EXEC_ENV", "production"));
    let metadata =
        Metadata::read(&format!("{layers_folder}/config/metadata.toml"), &followed.site)?;
    let name = followed.program.rsplit('/').next().unwrap_or_default();
    let process = metadata.process(name, arguments, platform_api.unwrap_or_default(), &stage)?;
    if platform_api.is_none_or(|it| it > KNOWN.paketo.platform_api) {
        followed.launchers.note_unknown("CNB_PLATFORM_API");
    }

    followed.launchers.controls = Some(Controls { options: OPTIONS.into(), ..Controls::default() });
    change_folder(followed, &app_folder)?;
    let layers = layers::apply(followed, &layers_folder, &metadata.buildpacks, &process.kind)?;
    helpers::run_all(followed, &layers, &process.kind)?;
    let command =
        if process.direct { process.words() } else { through_bash(followed, &layers, &process)? };
    process.working_dir.iter().try_for_each(|folder| change_folder(followed, folder))?;
    Ok(command)
}

fn change_folder(followed: &mut Followed, folder: &str) -> Result<()> {
    let real =
        followed.site.real_path(folder).map_err(|_| Error::new(BadLaunch::NoWorkdir).at(folder))?;
    followed.site = followed.site.clone().with_workdir(real);
    Ok(())
}

/// A process that is not direct runs in bash, after the profile scripts of the layers and of the application.
fn through_bash(
    followed: &mut Followed,
    layers: &[Layer<'_>],
    process: &Process,
) -> Result<Vec<String>> {
    let mut profiles = Vec::from_iter(
        layers.iter().flat_map(|it| it.files("profile.d", &process.kind, &followed.site)),
    );
    profiles.extend(followed.site.is_file(".profile").then(|| ".profile".into()));
    profiles.into_iter().for_each(|path| followed.launchers.note_unknown(path));
    let words = process.words();
    if let [script] = &words[..] {
        return Ok(vec!["/bin/bash".into(), "-c".into(), script.clone()]);
    }
    // Bash evaluates each word and echoes it, which leaves a plain word as it is.
    let is_plain = |word: &String| {
        !shell::is_option_of_echo(word)
            && word.chars().all(|it| it.is_alphanumeric() || "+,-./:=@_%".contains(it))
    };
    followed.require_programs(&["/bin/bash"]);
    if words.iter().all(is_plain) { Ok(words) } else { Err(BadLaunch::Shell("eval".into()).into()) }
}
