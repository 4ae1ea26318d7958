//! The readers of an image, a shell's script and a launcher's file.

use std::path::Path;

use crate::deployment::launch::search;
use crate::deployment::{Content, Followed, Image, ImageOptions, Permissions, Tree, lay_over};
use crate::files::Extent;
use crate::system::{Site, Variables};

const PAKETO: &str = "/cnb/lifecycle/launcher";
const RED_HAT: &str = "/container/java/run/run-java.sh";
const FILES: [&str; 17] = [
    "bin/sh",
    "bin/java",
    "bin/App",
    "lib/app/App.cfg",
    "lib/runtime/release",
    "bin/start",
    RED_HAT,
    "java-default-options",
    "deployments/a.jar",
    "deployments/classpath",
    PAKETO,
    "layers/config/metadata.toml",
    "layers/a/b/env/JAVA_TOOL_OPTIONS.append",
    "layers/a/b/exec.d/java-opts",
    "layers/a/b/exec.d/memory-calculator",
    "layers/a/b/exec.d/performance",
    "workspace/a.jar",
];

/// Takes the input as an archive, a list of layers, a script and each file that a launcher reads. All files are in memory.
pub fn container(input: &[u8]) {
    let bytes = Extent::from(input.to_vec());
    if let Ok(image) = Image::in_archive(&bytes, &ImageOptions::default()) {
        _ = Followed::from(image.command, &Site::of(image.files).with_workdir(image.workdir));
    }

    let mut files = Tree::new([("PATH".into(), "/bin".into())].into_iter().collect::<Variables>());
    for path in FILES {
        files.put(path, Content::File(bytes.clone(), 0), Permissions::IMPLIED).unwrap();
    }
    let script = String::from_utf8_lossy(input).into_owned();
    for layer in script.split("\n\n").map(layer).chain([input.to_vec()]) {
        _ = lay_over(&mut files, &mut &*layer, |_, _, _| Ok(bytes.clone()));
    }
    files.run_as("app");
    let site = Site::of(files).with_workdir("/");
    search::caches_below(Path::new("/"), &site);
    let variables = script.lines().filter_map(|line| line.trim_start_matches('#').split_once('='));
    let site = variables.fold(site, |site, (name, value)| site.with_variable(name, value));
    let launchers = ["App", "start", RED_HAT, PAKETO].map(|it| vec![it.into(), "java".into()]);
    for command in launchers.into_iter().chain([vec!["sh".into(), "-c".into(), script.clone()]]) {
        _ = Followed::from(command, &site);
    }
}

/// Makes an entry of each line, `TYPE PATH TARGET`. Random bytes would rarely get past a header's checksum.
fn layer(lines: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    for line in lines.lines() {
        let mut words = line.split(' ').map(str::as_bytes);
        let mut header = tar::Header::new_gnu();
        let fields = header.as_old_mut();
        for field in [&mut fields.linkflag[..], &mut fields.name, &mut fields.linkname] {
            field
                .iter_mut()
                .zip(words.next().unwrap_or_default())
                .for_each(|(to, &byte)| *to = byte);
        }
        header.set_size(0);
        header.set_mtime(0);
        header.set_cksum();
        bytes.extend(header.as_bytes());
    }
    bytes
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(3),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_layers_give_a_launch_or_an_error(
        layers in r"([0125]( (/|\.\./|\.wh\.|\.wh\.\.opq|a|bin|bin/|sh){1,4}){2}\n{1,2}){0,12}"
    ) {
        container(layers.as_bytes());
    }

    #[test]
    fn any_script_gives_a_launch_or_an_error(
        script in r#"(exec |java |cd |export |A=|\$|\$\{A|:-|[ ;&*/'"@é}\\\n]){0,16}"#
    ) {
        container(script.as_bytes());
    }
}
