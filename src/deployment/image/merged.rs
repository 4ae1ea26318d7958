//! An image as a container would see it.

use std::path::{Path, PathBuf};

use super::layer::Unpacker;
use super::options::ImageOptions;
use super::tree::Tree;
use super::{archive, manifests};
use crate::error::Result;
use crate::files::{Extent, Meter};
use crate::system::{Root, System, Variables};

/// What a container gets if its image sets none.
const DEFAULT_PATH: &str = "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

pub(crate) struct Image {
    pub files: Tree,
    /// The entry point, and then the command.
    pub command: Vec<String>,
    pub workdir: PathBuf,
}

impl Image {
    pub fn in_archive(archive: &Extent, options: &ImageOptions) -> Result<Self> {
        Self::in_store(&archive::files_of(archive)?, options)
    }

    /// `None` if the folder is no OCI layout, and no unpacked archive.
    pub fn in_folder(folder: &Path, options: &ImageOptions) -> Result<Option<Self>> {
        let store = Root::new(folder.into(), Variables::new());
        manifests::has_index(&store).then(|| Self::in_store(&store, options)).transpose()
    }

    fn in_store(store: &dyn System, options: &ImageOptions) -> Result<Self> {
        let (start, layers) = manifests::choose(store, options)?;
        let variables = start.env.iter().flatten().map(String::as_str);
        let variables =
            [DEFAULT_PATH].into_iter().chain(variables).filter_map(|it| it.split_once('='));
        let mut files =
            Tree::new(variables.map(|(name, value)| (name.into(), value.into())).collect());

        let meter =
            Meter::new(options.show_progress, Some(layers.iter().map(|it| it.bytes.size()).sum()));
        Unpacker::new(&meter).lay_all_over(&mut files, &layers)?;
        let workdir = start.working_dir.unwrap_or_default();
        files.ensure_folder(&workdir)?;
        files.run_as(&start.user.unwrap_or_default());
        // Docker takes this for "no entry point".
        let entrypoint = start.entrypoint.filter(|words| *words != [""]);
        let command = [entrypoint, start.cmd].into_iter().flatten().flatten().collect();
        Ok(Self { files, command, workdir: Path::new("/").join(workdir) })
    }
}
