//! The expectations file, and the files that it names.

use std::path::Path;
use std::sync::Arc;

use toml::Spanned;

use super::cache::Layout;
use super::launch::words;
use super::{Site, Source, text};
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::model::acceptance::{Launch, Requirements};
use crate::model::expectations::{Expectation, Expectations, ExpectationsFile, Used};
use crate::model::pattern::Filter;
use crate::model::production::ProductionRun;
use crate::model::rule::Rule;
use crate::model::typed::Line;

type ReadRequirements<'a> = &'a dyn Fn() -> Result<Arc<Requirements>>;

/// What goes before an expectations file's own settings.
#[derive(Debug, Default)]
pub struct CheckOptions {
    pub(crate) rule: Option<Rule>,
    pub(crate) log: Option<Arc<ProductionRun>>,
    pub(crate) layout: Option<Layout>,
    pub(crate) requirements: Option<Arc<Requirements>>,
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
        let lacks = || Error::new(ErrorKind::Unavailable, "this needs the cache's requirements");
        Self::open_for(path.as_ref(), options, &|| options.requirements.clone().ok_or_else(lacks))
    }

    /// `cache` is called only for an expectation that needs it.
    pub(crate) fn open_for(
        path: &Path,
        options: &CheckOptions,
        cache: ReadRequirements<'_>,
    ) -> Result<Self> {
        let folder = path.parent().unwrap_or(path);
        text::load(path, |text| Self::parse(text, folder, options, cache))
    }

    fn parse(
        text: &str,
        folder: &Path,
        options: &CheckOptions,
        cache: ReadRequirements<'_>,
    ) -> Result<Self> {
        let file: ExpectationsFile = text::parse_toml(text)?;
        let open_run =
            |path: &Path| Source::File(folder.join(path)).training(options.layout.as_ref(), &[]);
        let mut list = List { text, entries: Vec::new() };
        list.add(file.max_disqualified, |most| Ok(Expectation::MaxDisqualified(most)))?;
        list.add(file.portable.filter(|it| *it.get_ref()), |_| cache().map(Expectation::Portable))?;
        list.add(file.launch, |it| {
            let cache = cache()?;
            let launch = read_launch(&it, folder, &cache)?;
            Ok(Expectation::Launch(it, cache, Box::new(launch)))
        })?;
        list.add(file.max_size, |most| Ok(Expectation::MaxSize(most)))?;
        list.add(file.cached, |it| match it.jars.0.is_empty() {
            true => Err(Error::invalid("`jars` is empty, so this could never fail")),
            false => Ok(Expectation::Cached(it)),
        })?;
        list.add(file.coverage, |it| {
            if it.min_classes.is_none() && it.min_methods.is_none() {
                return Err(Error::invalid("[[coverage]] has neither `min_classes` nor `min_methods`, so it could never fail"));
            }
            let log = match (&options.log, &it.log.0[..]) {
                (Some(log), _) => log.clone(),
                (None, []) => return Err(Error::invalid("[[coverage]] needs a production run. Give it `log`").with_remedy(Remedy::PassLog)),
                (None, parts) => Arc::new(ProductionRun::open_parts(parts.iter().map(|part| folder.join(part)))?),
            };
            Ok(Expectation::Coverage(it, log))
        })?;
        list.add(file.selected, |it| {
            names_methods(&it.methods).map(|()| Expectation::Selected(it))
        })?;
        list.add(file.not_selected, |it| {
            names_methods(&it.methods).map(|()| Expectation::NotSelected(it))
        })?;
        list.add(file.at_least, |it| Ok(Expectation::AtLeast(it)))?;
        list.add(file.no_finding, |it| Ok(Expectation::NoFinding(it)))?;
        list.add(file.baseline, |it| {
            let run = open_run(&it.snapshot)?;
            Ok(Expectation::Baseline(it, Box::new(run)))
        })?;
        list.add(file.still_hot, |it| {
            if it.snapshot.0.is_empty() {
                return Err(Error::invalid("`snapshot` is empty, so this could never fail"));
            }
            let runs = it.snapshot.0.iter().map(|path| open_run(path)).collect::<Result<_>>()?;
            Ok(Expectation::StillHot(it, runs))
        })?;
        list.add(file.not_blocked, |it| {
            names_methods(&it.methods)?;
            let log = match (&options.log, &it.log) {
                (Some(log), _) => Some(log.clone()),
                (None, Some(path)) => Some(Arc::new(ProductionRun::open(folder.join(path))?)),
                (None, None) => None,
            };
            if it.by.patterns().is_empty() && log.is_none() {
                let message = "[[not_blocked]] must know which classes production lacks. Give it `by` or `log`";
                return Err(Error::invalid(message).with_remedy(Remedy::PassLog));
            }
            Ok(Expectation::NotBlocked(it, log))
        })?;
        if list.entries.is_empty() {
            return Err(Error::invalid(
                "it states no expectation, so it could never fail. Add one, such as `[[still_hot]]` with a `snapshot`",
            ));
        }
        list.entries.sort_by_key(|&(line, _)| line);

        let rule = match (&options.rule, file.rule) {
            (Some(rule), _) => rule.clone(),
            (None, Some(name)) => Rule::find(name.get_ref(), folder)
                .map_err(|error| error.at(text::line_at(text, name.span().start)))?,
            (None, None) => Rule::current().clone(),
        };
        Ok(Self { rule, list: list.entries })
    }
}

fn read_launch(expected: &Used, folder: &Path, cache: &Requirements) -> Result<Launch> {
    let site = match &expected.root {
        Some(root) => {
            Site::of_this_process().with_root(folder.join(root)).with_workdir(&expected.workdir)
        }
        None => Site::of_this_process().with_workdir(folder.join(&expected.workdir)),
    };
    let site =
        expected.env.iter().fold(site, |site, (name, value)| site.with_variable(name, value));
    match &expected.command.0[..] {
        [line] => Launch::read(&words::of_variable(line)?, &site, cache),
        words => Launch::read(words, &site, cache),
    }
}

fn names_methods(methods: &Filter) -> Result<()> {
    if methods.patterns().is_empty() {
        Err(Error::invalid("`methods` is empty, so this could never fail"))
    } else {
        Ok(())
    }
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
            let line = text::line_at(self.text, table.span().start);
            self.entries.push((line, load(table.into_inner()).map_err(|error| error.at(line))?));
        }
        Ok(())
    }
}
