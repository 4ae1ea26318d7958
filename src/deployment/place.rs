//! A cache where it lives, with the launch that is to use it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::{BadImage, BadLaunch};
use super::image::Image;
use super::image::options::ImageOptions;
use super::launch::launchers::{gradle, jpackage};
use super::launch::{Followed, named_cache, search};
use super::model::examination::{Examination, Found};
use super::process::{MappedFile, Process};
use crate::cache::{Cache, Content, FileKind, Input, Layout};
use crate::error::{Error, Result};
use crate::files::{BadFile, Bytes, Opened, Source, opened};
use crate::system::{ShippedCache, Site, add_jars};
use crate::training::{Training, Wanted};

/// A container image, an application that jpackage or Gradle made, a running JVM, or a cache on its own.
pub struct Deployment {
    source: Source,
    layout: Option<Layout>,
    site: Site,
    command: Command,
    holder: Holder,
}

#[derive(Clone)]
enum Command {
    Own(Vec<String>),
    Typed(Vec<String>),
    OneOfLaunchers(Vec<String>),
    None,
}

/// Where the cache is.
#[derive(Clone)]
enum Holder {
    Loose(Arc<Input>),
    /// Somewhere below this folder, or at the path that was chosen.
    Files {
        top: PathBuf,
        chosen: Option<String>,
    },
    /// Perhaps among the files that a process has mapped.
    Memory(BTreeMap<PathBuf, MappedFile>),
}

impl Deployment {
    /// Opens a Docker or OCI archive, an OCI folder, a folder that jpackage or Gradle made, or a cache.
    ///
    /// # Errors
    ///
    /// If it is none of these, is damaged, or holds several images that the options do not choose between.
    pub fn open(path: impl AsRef<Path>, options: &ImageOptions) -> Result<Self> {
        Self::of_source(&Source::File(path.as_ref().into()), None, options)
    }

    /// Reads a running JVM's launch from `/proc`. Nothing is sent to the process.
    ///
    /// # Errors
    ///
    /// If this is not Linux, or the process does not exist, is no JVM, or may not be read.
    pub fn of_process(pid: u32) -> Result<Self> {
        let source = Source::File(format!("/proc/{pid}").into());
        let process = Process::of_jvm(pid).map_err(|error| error.at(&source))?;
        let site = Site::of(process.files).with_workdir(process.workdir);
        let (command, holder) =
            (Command::Own(process.command), Holder::Memory(process.mapped_files));
        Ok(Self { source, layout: None, site, command, holder })
    }

    pub(crate) fn of_source(
        source: &Source,
        layout: Option<&Layout>,
        options: &ImageOptions,
    ) -> Result<Self> {
        let parts = match source.path().filter(|path| path.is_dir()) {
            Some(folder) => in_folder(folder, options),
            None => in_file(source, layout, options),
        };
        let (site, command, holder) = parts.map_err(|error| error.at(source))?;
        Ok(Self { source: source.clone(), layout: layout.cloned(), site, command, holder })
    }

    /// Judges this command, from `java` on, in place of its own.
    #[must_use]
    pub fn with_command(self, command: &[impl AsRef<str>]) -> Self {
        let words = command.iter().map(|word| word.as_ref().into()).collect();
        Self { command: Command::Typed(words), ..self }
    }

    /// Sets an environment variable, as the platform that runs it would.
    #[must_use]
    pub fn with_variable(self, name: &str, value: &str) -> Self {
        Self { site: self.site.with_variable(name, value), ..self }
    }

    /// Starts it in another working folder.
    #[must_use]
    pub fn with_workdir(self, workdir: impl Into<PathBuf>) -> Self {
        Self { site: self.site.with_workdir(workdir), ..self }
    }

    pub(crate) fn with_root(self, root: &Path) -> Result<Self> {
        match self.has_own_files() {
            true => Err(Error::new(BadLaunch::RootInImage).at(&self.source)),
            false => Ok(Self { site: self.site.with_root(root), ..self }),
        }
    }

    /// For another launch in the same files. `None` for a cache on its own.
    pub(crate) fn copy_with_own_files(&self) -> Option<Self> {
        let Self { source, layout, site, command, holder } = self;
        self.has_own_files().then(|| Self {
            source: source.clone(),
            layout: layout.clone(),
            site: site.clone(),
            command: command.clone(),
            holder: holder.clone(),
        })
    }

    fn has_own_files(&self) -> bool {
        !matches!(self.holder, Holder::Loose(_))
    }

    /// The cache that was chosen, or else the one that its launch names, or else its only one.
    ///
    /// # Errors
    ///
    /// If there is no such cache, or it cannot be opened.
    pub fn into_cache(self) -> Result<Cache> {
        self.into_input()?.into_cache()
    }

    pub(crate) fn into_input(self) -> Result<Input> {
        let input = self.input()?;
        drop(self);
        Ok(Arc::into_inner(input).expect("only its deployment shared it"))
    }

    pub(crate) fn input(&self) -> Result<Arc<Input>> {
        if let Holder::Loose(input) = &self.holder {
            return Ok(input.clone());
        }
        // A launch that cannot be followed still leaves the only cache.
        let followed = self.follow().ok().flatten();
        let named = followed.as_ref().and_then(|it| named_cache(it).ok()?);
        let site = followed.as_ref().map_or(&self.site, |it| &it.site);
        match &self.caches(named.as_deref(), site).map_err(|error| error.at(&self.source))?[..] {
            [path] => self.open_inside(path).map_err(|error| error.at(&self.source)),
            [] => Err(Error::new(BadImage::NoCache).at(&self.source)),
            paths => Err(Error::new(BadImage::SeveralCaches(paths.into())).at(&self.source)),
        }
    }

    /// Reads the run of its cache. With the sources, that includes what the application's jars tell.
    pub(crate) fn read(&self, input: &Input, wanted: Wanted<'_>) -> Result<Training> {
        let mut training = input.read(wanted)?;
        if training.sources.is_some() {
            let followed = self.follow().ok().flatten();
            let site = followed.as_ref().map_or(&self.site, |it| &it.site);
            let named = followed.as_ref().and_then(|it| named_cache(it).ok()?);
            let inside = || Some(self.caches(named.as_deref(), site).ok()?.pop()?.into());
            let path =
                if self.has_own_files() { inside() } else { self.source.path().map(PathBuf::from) };
            add_jars(&mut training, input, site, path.as_deref());
        }
        Ok(training)
    }

    /// Every file that a JVM wrote among its own files, named by its launch or not. Each is opened in its turn.
    pub(crate) fn shipped_caches(&self) -> impl Iterator<Item = Result<(ShippedCache, Cache)>> {
        let top = if let Holder::Files { top, .. } = &self.holder { Some(top) } else { None };
        let files = top.into_iter().flat_map(|top| search::shipped_caches(top, &self.site));
        files.map(|(shipped, file)| {
            let cache = file.and_then(|file| Cache::of_extent(file, self.layout.as_ref()));
            let cache = cache.map_err(|error| error.at(&shipped.path))?;
            Ok((shipped, cache))
        })
    }

    /// Looks at the cache and at all that the launch names. Nothing is started.
    ///
    /// # Errors
    ///
    /// If it cannot be told what is launched, or the checks of the cache's JVM are not known.
    pub fn examine(&self) -> Result<Examination> {
        let is_typed = matches!(self.command, Command::Typed(_));
        let or_no_start = |error| Examination::of_error(error, is_typed);
        let examination = match &self.holder {
            Holder::Loose(input) => {
                let path = self.source.path().filter(|_| !self.site.has_workdir());
                return self.judge(input.cache()?, || self.follow(), path).or_else(or_no_start);
            }
            Holder::Files { .. } => {
                let examination = self.examine_own_files().or_else(or_no_start);
                examination.map_err(|error| error.at_outermost(&self.source))?
            }
            Holder::Memory(files) => {
                let examination =
                    self.examine_own_files().unwrap_or_else(|error| Found::NotRead(error).into());
                let memory = self.mapped_cache(files).map(|it| it.memory);
                Examination { is_process: true, memory, ..examination }
            }
        };
        Ok(Examination { is_whole_launch: !is_typed, ..examination })
    }

    fn examine_own_files(&self) -> Result<Examination> {
        let followed = self.follow()?.ok_or(BadLaunch::NoProgram)?;
        let (named, launch) = (named_cache(&followed)?, Some(followed.shown()?));
        let caches = self.caches(named.as_deref(), &followed.site)?;
        let (found, cache_path) = match &caches[..] {
            [path] => (
                self.judge(self.open_inside(path)?.cache()?, || Ok(Some(followed)), None)?,
                Some(path.clone()),
            ),
            _ => (Found::NoCache { named, others: caches }.into(), None),
        };
        Ok(Examination { cache_path, launch, ..found })
    }

    /// A damaged cache is the answer whatever the launch is, so that is followed only afterwards.
    fn judge(
        &self,
        cache: &Cache,
        follow: impl FnOnce() -> Result<Option<Followed>>,
        path: Option<&Path>,
    ) -> Result<Examination> {
        if let Some(needed) = cache.size_before_cut() {
            return Ok(Found::Cut { size: cache.size(), needed }.into());
        }
        let damaged = cache.damaged_parts();
        if !damaged.is_empty() {
            return Ok(Found::Damaged(damaged).into());
        }
        let needs = Arc::new(cache.stated_requirements()?);
        match follow()? {
            Some(followed) => followed.examine(needs),
            None => Ok(Found::Alone(needs.clone(), self.site.recorded_files(&needs, path)?).into()),
        }
    }

    fn follow(&self) -> Result<Option<Followed>> {
        match &self.command {
            Command::Own(words) => Followed::from(words.clone(), &self.site).map(Some),
            Command::Typed(words) => Followed::from_typed(words.clone(), &self.site).map(Some),
            Command::OneOfLaunchers(paths) => {
                Err(BadLaunch::SeveralLaunchers(paths.clone()).into())
            }
            Command::None => Ok(None),
        }
    }

    /// The real path of each file that may be meant. `site` is where the launch names its cache from.
    fn caches(&self, named: Option<&str>, site: &Site) -> Result<Vec<String>> {
        let text = |path: &PathBuf| path.display().to_string();
        let named = named
            .and_then(|path| site.real_path(path).ok())
            .filter(|it| search::kind_at(it, site).is_some());
        Ok(match (&self.holder, named) {
            (Holder::Files { chosen: Some(path), top }, _) => {
                let real = self.site.real_path(path).or_else(|_| site.real_path(top.join(path)));
                vec![text(&real.map_err(|_| Error::new(BadFile::Missing).at(path))?)]
            }
            (_, Some(named)) => vec![text(&named)],
            (Holder::Files { top, .. }, None) => search::caches_below(top, site),
            (Holder::Memory(files), None) => {
                files.keys().filter(|it| self.is_cache(it)).map(text).collect()
            }
            (Holder::Loose(_), None) => Vec::new(),
        })
    }

    fn is_cache(&self, path: &Path) -> bool {
        search::kind_at(path, &self.site) == Some(FileKind::Cache)
    }

    /// A cache that was deleted after the start is known only by its name. A link to its folder may lead elsewhere by now.
    fn mapped_cache(&self, files: &BTreeMap<PathBuf, MappedFile>) -> Option<MappedFile> {
        let deleted = || {
            let named = PathBuf::from(named_cache(&self.follow().ok()??).ok()??);
            files
                .iter()
                .find(|(path, file)| file.is_deleted && path.file_name() == named.file_name())
        };
        files.iter().find(|(path, _)| self.is_cache(path)).or_else(deleted).map(|(_, file)| *file)
    }

    fn open_inside(&self, path: &str) -> Result<Arc<Input>> {
        let bytes = self.site.open(path).and_then(Bytes::of);
        let input = bytes.and_then(|bytes| Input::new(bytes, &self.source, self.layout.as_ref()));
        input.map(Arc::new).map_err(|error| error.at(path))
    }
}

impl std::fmt::Debug for Deployment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Deployment").field("source", &self.source).finish_non_exhaustive()
    }
}

type Parts = (Site, Command, Holder);

fn in_file(source: &Source, layout: Option<&Layout>, options: &ImageOptions) -> Result<Parts> {
    match Opened::of(source, options.show_progress, |head| Content::stream_limit(head, layout))? {
        Opened::Archive(archive) => Ok(in_image(Image::in_archive(&archive, options)?, options)),
        Opened::Bytes(bytes) => {
            let input = Arc::new(Input::new(bytes, source, layout)?);
            Ok((Site::of_this_process(), Command::None, Holder::Loose(input)))
        }
    }
}

fn in_folder(folder: &Path, options: &ImageOptions) -> Result<Parts> {
    opened::note(folder);
    let site = Site::of_this_process();
    let top = site.real_path(folder).map_err(Error::unreadable)?;
    let launchers = [jpackage::launchers_in(&top, &site), gradle::start_scripts_in(&top, &site)];
    let command = match launchers.concat() {
        none if none.is_empty() => {
            return Ok(in_image(
                Image::in_folder(folder, options)?.ok_or(BadFile::Folder)?,
                options,
            ));
        }
        one if one.len() == 1 => Command::Own(one),
        several => Command::OneOfLaunchers(several),
    };
    Ok((site, command, Holder::Files { top, chosen: options.cache.clone() }))
}

fn in_image(image: Image, options: &ImageOptions) -> Parts {
    let site = Site::of(image.files).with_workdir(image.workdir);
    (
        site,
        Command::Own(image.command),
        Holder::Files { top: "/".into(), chosen: options.cache.clone() },
    )
}
