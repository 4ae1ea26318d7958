//! The expectations file, and the files that it names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;

use super::stated::{Evidence, Expectation, Expectations, ExpectationsFile, ExpectedLaunch, Used};
use crate::cache::{Cache, Input, Layout, Requirements};
use crate::check::error::{BadExpectation, CannotJudge};
use crate::check::search::read::Searches;
use crate::deployment::launch::words;
use crate::deployment::{BadLaunch, Deployment, Examination, Followed, Found, ImageOptions};
use crate::error::{Error, Result};
use crate::files::{Line, Source, typed};
use crate::production::{ProductionRun, Recording};
use crate::select::Rule;
use crate::system::Site;
use crate::training::{Level, Wanted};

type ReadRequirements<'a> = &'a dyn Fn() -> Result<Arc<Requirements>>;

/// Settings that replace those in an expectations file.
#[derive(Debug, Default)]
pub struct CheckOptions {
    pub(crate) rule: Option<Rule>,
    pub(crate) log: Option<Arc<ProductionRun>>,
    pub(crate) layout: Option<Layout>,
    pub(crate) requirements: Option<Arc<Requirements>>,
    /// The file that is checked, for a search of its bytes.
    pub(crate) input: Option<Arc<Input>>,
    /// For confirming a launch that names no cache.
    pub(crate) cache_path: Option<PathBuf>,
    pub(crate) image: ImageOptions,
    /// If an image is checked, a launch happens in it.
    pub(crate) deployment: Option<Deployment>,
}

impl CheckOptions {
    /// In place of the rule that the file names.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }

    /// In place of every log that the file names.
    #[must_use]
    pub fn with_log(self, log: ProductionRun) -> Self {
        Self { log: Some(Arc::new(log)), ..self }
    }

    /// Those of the cache that is checked. `[[launch]]` and `portable` need them.
    #[must_use]
    pub fn with_requirements(self, requirements: Requirements) -> Self {
        Self { requirements: Some(Arc::new(requirements)), ..self }
    }

    /// The cache that is checked. `[[no_text]]` searches its bytes.
    #[must_use]
    pub fn with_cache(self, cache: Cache) -> Self {
        Self { input: Some(Arc::new(Input::Cache(cache.into()))), ..self }
    }

    /// For baselines that are caches.
    #[must_use]
    pub fn with_layout(self, layout: Layout) -> Self {
        Self { layout: Some(layout), ..self }
    }
}

impl Expectations {
    /// Reads an expectations file, and the files that it names.
    ///
    /// # Errors
    ///
    /// If one of them cannot be read or is not valid, or if the file could never fail.
    pub fn open(path: impl AsRef<Path>, options: &CheckOptions) -> Result<Self> {
        let lacks = || Error::new(CannotJudge::Requirements);
        Self::open_for(path.as_ref(), options, &|| options.requirements.clone().ok_or_else(lacks))
    }

    /// `cache` is called only for an expectation that needs it.
    pub(crate) fn open_for(
        path: &Path,
        options: &CheckOptions,
        cache: ReadRequirements<'_>,
    ) -> Result<Self> {
        let folder = path.parent().unwrap_or(path);
        typed::load(path, |text| Self::parse(text, folder, options, cache))
    }

    pub(crate) fn parse(
        text: &str,
        folder: &Path,
        options: &CheckOptions,
        cache: ReadRequirements<'_>,
    ) -> Result<Self> {
        let file: ExpectationsFile = typed::parse_toml_with_secrets(text, is_in_launch)?;
        let open_run = |path: &Path| {
            Deployment::of_source(
                &Source::File(folder.join(path)),
                options.layout.as_ref(),
                &options.image,
            )?
            .input()?
            .read(Wanted::default())
        };
        let open_log = |table, parts: &[PathBuf]| match (&options.log, parts) {
            (Some(log), _) => Ok(log.clone()),
            (None, []) => Err(BadExpectation::NeedsLog(table).into()),
            (None, parts) => {
                ProductionRun::open_parts(parts.iter().map(|part| folder.join(part))).map(Arc::new)
            }
        };
        let mut list = List { text, entries: Vec::new() };
        list.add(file.max_disqualified, |most| Ok(Expectation::MaxDisqualified(most)))?;
        list.add(file.portable.filter(|it| *it.get_ref()), |_| cache().map(Expectation::Portable))?;
        list.add(file.launch, |it| {
            let mut examination = examine(&it, folder, options, cache)?;
            if it.confirm {
                examination.confirm(options.cache_path.as_deref())?;
            }
            let has_other_cache = match &examination.found {
                Found::WithLaunch(its_own, _) => its_own.checksums != cache()?.checksums,
                _ => false,
            };
            Ok(Expectation::Launch(Box::new(ExpectedLaunch {
                image: it.image,
                is_typed: !it.command.0.is_empty(),
                accept: it.accept.0,
                is_strict: it.strict.unwrap_or(true),
                examination,
                has_other_cache,
            })))
        })?;
        list.add(file.max_size, |most| Ok(Expectation::MaxSize(most)))?;
        list.add(file.cached, |it| {
            let patterns = [&it.jars.0[..], &it.packages.0].concat();
            require_some("jars", &patterns).map(|()| Expectation::Cached(it))
        })?;
        list.add(file.coverage, |it| {
            let needs_log = it.min_classes.is_some() || it.min_methods.is_some();
            let mistake = match (it.min_samples, it.jfr.0.is_empty()) {
                (None, _) if !needs_log => Some(BadExpectation::CoverageWithoutBound),
                (None, false) => Some(BadExpectation::UnusedRecording),
                (Some(_), true) => Some(BadExpectation::NeedsRecording),
                _ if it.own && !it.methods.patterns().is_empty() => {
                    Some(BadExpectation::OwnAndMethods)
                }
                _ => None,
            };
            mistake.map_or(Ok(()), Err)?;
            let parts = it.jfr.0.iter().map(|part| folder.join(part));
            let evidence = Evidence {
                log: needs_log.then(|| open_log("coverage", &it.log.0)).transpose()?,
                recording: it.min_samples.map(|_| Recording::open_parts(parts)).transpose()?,
            };
            Ok(Expectation::Coverage(it, Box::new(evidence)))
        })?;
        list.add(file.selected, |it| {
            require_some("methods", it.methods.patterns()).map(|()| Expectation::Selected(it))
        })?;
        list.add(file.not_selected, |it| {
            require_some("methods", it.methods.patterns()).map(|()| Expectation::NotSelected(it))
        })?;
        list.add(file.at_least, |it| Ok(Expectation::AtLeast(it)))?;
        list.add(file.spares, |it| {
            if it.level == Some(Level::NONE) {
                return Err(BadExpectation::SparesTierZero.into());
            } else if it.min.or(it.min_time).is_none() {
                return Err(BadExpectation::SparesNothing.into());
            }
            let log = open_log("spares", &it.log.0)?;
            Ok(Expectation::Spares(it, log))
        })?;
        list.add(file.no_finding, |it| Ok(Expectation::NoFinding(it)))?;
        list.add(file.no_text, |it| {
            if it.env.0.is_empty() && it.matching.0.is_empty() {
                return Err(BadExpectation::NothingToSeek.into());
            }
            let mut searches = Searches::of(&it.env.0, &it.matching.0)?;
            let Some(deployment) = &options.deployment else {
                let cache = options.input.as_ref().and_then(|input| input.cache().ok());
                searches.look_in(cache.ok_or(CannotJudge::Bytes)?, None);
                return Ok(Expectation::NoText(searches.finish(), None));
            };
            let mut count = 0;
            for opened in deployment.shipped_caches() {
                let (shipped, cache) = opened?;
                searches.look_in(&cache, Some(&shipped));
                count += 1;
            }
            match count {
                0 => Err(CannotJudge::Bytes.into()),
                _ => Ok(Expectation::NoText(searches.finish(), Some(count))),
            }
        })?;
        list.add(file.baseline, |it| {
            let run = open_run(&it.snapshot)?;
            Ok(Expectation::Baseline(it, Box::new(run)))
        })?;
        list.add(file.still_hot, |it| {
            require_some("snapshot", &it.snapshot.0)?;
            let runs = it.snapshot.0.iter().map(|path| open_run(path)).collect::<Result<_>>()?;
            Ok(Expectation::StillHot(it, runs))
        })?;
        list.add(file.not_blocked, |it| {
            require_some("methods", it.methods.patterns())?;
            let log = match (&options.log, &it.log) {
                (Some(log), _) => Some(log.clone()),
                (None, Some(path)) => Some(Arc::new(ProductionRun::open(folder.join(path))?)),
                (None, None) => None,
            };
            if it.by.patterns().is_empty() && log.is_none() {
                return Err(BadExpectation::NeedsMissingClasses.into());
            }
            Ok(Expectation::NotBlocked(it, log))
        })?;
        if list.entries.is_empty() {
            return Err(BadExpectation::NoExpectation.into());
        }
        list.entries.sort_by_key(|&(line, _)| line);

        let rule = match (&options.rule, file.rule) {
            (Some(rule), _) => rule.clone(),
            (None, Some(name)) => Rule::find(name.get_ref(), folder)
                .map_err(|error| error.at_line(typed::line_at(text, name.span().start)))?,
            (None, None) => Rule::current().clone(),
        };
        Ok(Self { rule, own: file.own, list: list.entries })
    }
}

fn examine(
    expected: &Used,
    folder: &Path,
    options: &CheckOptions,
    cache: ReadRequirements<'_>,
) -> Result<Examination> {
    let command = match &expected.command.0[..] {
        [line] => words::of_variable(line)?,
        words => words.to_vec(),
    };
    let deployment = match (&expected.image, &expected.root) {
        (Some(_), Some(_)) => return Err(BadLaunch::RootInImage.into()),
        (Some(image), None) => Some(Deployment::of_source(
            &Source::File(folder.join(image)),
            options.layout.as_ref(),
            &options.image,
        )?),
        (None, None) => options.deployment.as_ref().and_then(Deployment::copy_with_own_files),
        (None, Some(_)) => None,
    };
    let variables = expected.env.iter();
    if let Some(deployment) = deployment {
        let mut deployment =
            variables.fold(deployment, |it, (name, value)| it.with_variable(name, value));
        if !expected.workdir.as_os_str().is_empty() {
            deployment = deployment.with_workdir(&expected.workdir);
        }
        return if command.is_empty() { deployment } else { deployment.with_command(&command) }
            .examine();
    }
    if command.is_empty() {
        return Err(BadExpectation::NoLaunch.into());
    }
    let site = match &expected.root {
        Some(root) => {
            Site::of_this_process().with_root(folder.join(root)).with_workdir(&expected.workdir)
        }
        None => Site::of_this_process().with_workdir(folder.join(&expected.workdir)),
    };
    let site = variables.fold(site, |site, (name, value)| site.with_variable(name, value));
    let cache = cache()?;
    let examination = Followed::from_typed(command, &site).and_then(|it| it.examine(cache));
    examination.or_else(|error| Examination::of_error(error, true))
}

/// Whether the text that follows `before` belongs to a `[[launch]]`, whose words and variables no error may quote.
fn is_in_launch(before: &str) -> bool {
    let mut starts = before.lines().rev().map(|line| line.trim_start_matches([' ', '\t']));
    let table = starts.find(|line| line.starts_with('[') || line.starts_with("launch"));
    table.is_some_and(|line| line.trim_start_matches(['[', ' ']).starts_with("launch"))
}

fn require_some<T>(key: &'static str, values: &[T]) -> Result<()> {
    if values.is_empty() { Err(BadExpectation::EmptyKey(key).into()) } else { Ok(()) }
}

struct List<'a> {
    text: &'a str,
    entries: Vec<(Line, Expectation)>,
}

impl List<'_> {
    fn add<T>(
        &mut self,
        tables: impl IntoIterator<Item = Spanned<T>>,
        load: impl Fn(T) -> Result<Expectation>,
    ) -> Result<()> {
        for table in tables {
            let line = typed::line_at(self.text, table.span().start);
            self.entries
                .push((line, load(table.into_inner()).map_err(|error| error.at_line(line))?));
        }
        Ok(())
    }
}
