//! The readers of an image, a shell's script and a launcher's file.

use std::path::Path;

use crate::read::image::{Image, ImageOptions, lay_over};
use crate::read::launch::{Followed, Site, search};
use crate::read::system::{Content, Extent, Permissions, Tree, Variables};

/// Takes the input as an archive, a layer, a script and a jpackage launcher's file. All files are in memory.
pub fn container(input: &[u8]) {
    let bytes = Extent::from(input.to_vec());
    if let Ok(image) = Image::in_archive(&bytes, &ImageOptions::default()) {
        _ = Followed::from(image.command, &Site::of(image.files).with_workdir(image.workdir));
    }

    let mut files = Tree::new([("PATH".into(), "/bin".into())].into_iter().collect::<Variables>());
    for path in ["bin/sh", "bin/java", "bin/App", "lib/app/App.cfg", "lib/runtime/release"] {
        files.put(path, Content::File(bytes.clone(), 0), Permissions::IMPLIED).unwrap();
    }
    _ = lay_over(&mut files, &mut &*input, |_, _, _| Ok(bytes.clone()));
    files.run_as("app");
    let site = Site::of(files).with_workdir("/");
    search::caches_below(Path::new("/"), &site);
    let script = String::from_utf8_lossy(input).into_owned();
    for command in [vec!["sh".into(), "-c".into(), script], vec!["App".into()]] {
        _ = Followed::from(command, &site);
    }
}
