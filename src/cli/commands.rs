//! Each command: read what it needs, analyse, print.

use std::io::Write;
use std::path::Path;

use clap::{CommandFactory, ValueEnum};

use super::args::{self, Cli, Command, Format, Listing, Rows};
use super::output::{self, Destination, print, print_list};
use super::{Status, tell};
use crate::analysis::check::Expectations;
use crate::analysis::diff::{Diff, Side};
use crate::analysis::directives::Directives;
use crate::analysis::explain::Explanations;
use crate::analysis::findings::{Findings, Kind};
use crate::analysis::listing::{InlineSizes, Methods};
use crate::analysis::precompiler::{Comparison, Disqualified};
use crate::analysis::replay::{ProductionLog, Replay};
use crate::analysis::summary::Summary;
use crate::error::{Error, Result};
use crate::model::pattern::Filter;
use crate::model::rule::Rule;
use crate::model::training::{Method, Section, Training};
use crate::read::Source;
use crate::read::cache::{Cache, Layout};
use crate::report::prose::counted;
use crate::report::{ComparedSelection, RuleList, RuleText, html};

const MAX_WARNINGS: usize = 10;

pub(super) fn run(cli: Cli) -> Result<Status> {
    let layout = cli.layout.as_deref().map(Layout::open).transpose()?;
    let context =
        Context { format: cli.format, layout: layout.as_ref(), layout_path: cli.layout.as_deref() };
    match cli.command {
        Command::Info(args) => return context.info(&args),
        Command::Diff(args) => return context.diff(&args),
        Command::Check(args) => return context.check(&args),
        Command::Summary(cache) => {
            print(Summary::of(context.read(&cache.source, &[])?), cli.format, Rows::default())
        }
        Command::Methods(args) => context.methods(&args),
        Command::Select(args) => context.select(&args),
        Command::Disqualified(args) => {
            let (training, filter) = context.read_listing(&args, &[])?;
            print_list(Disqualified::of(training, &filter), cli.format, args.rows)
        }
        Command::Explain(args) => context.explain(&args),
        Command::InlineSizes(args) => {
            let (training, filter) = context.read_listing(&args, &[Section::InlineSizes])?;
            print_list(InlineSizes::of(training, &filter), cli.format, args.rows)
        }
        Command::Rules(args) => context.rules(args.name.as_deref()),
        Command::Snapshot(args) => context.snapshot(&args),
        Command::Findings(args) => context.findings(&args),
        Command::Directives(args) => context.directives(&args),
        Command::Replay(args) => {
            let log = args.log.open()?;
            let (training, filter) =
                context.read_listing(&args.listing, &[Section::Dependencies])?;
            print_list(Replay::of(training, &filter, log.as_ref()), cli.format, args.listing.rows)
        }
        Command::Report(args) => context.report(&args),
        Command::Completions { shell } => {
            // The generator panics if a write fails, as it does on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "aotscope", &mut script);
            output::to_stdout(|out| out.write_all(&script))
        }
    }
    .map(|()| Status::Done)
}

impl args::Log {
    fn open(&self) -> Result<Option<ProductionLog>> {
        self.path.as_deref().map(ProductionLog::open).transpose()
    }
}

fn find_rule(name_or_path: &Path) -> Result<Rule> {
    Rule::find(name_or_path, Path::new(""))
}

fn warn_of_idle_exclusions(rule: &Rule, training: &Training) {
    for pattern in
        rule.exclude.iter().filter(|pattern| !pattern.matches_any(training)).take(MAX_WARNINGS)
    {
        tell(
            "warning",
            &format!("in the `exclude` of `{}`, {}", rule.name(), pattern.no_match(training)),
        );
    }
}

/// For the commands that look beyond the methods that they report.
fn warn_if_narrowed(training: &Training) {
    if let Some(note) = training.narrowing() {
        tell("warning", &format!("{note} What involves other methods is missed."));
    }
}

/// The process is about to end, and freeing every record first would only make it slower.
fn until_exit(training: Training) -> &'static Training {
    Box::leak(Box::new(training))
}

struct Context<'a> {
    format: Format,
    layout: Option<&'a Layout>,
    layout_path: Option<&'a Path>,
}

impl Context<'_> {
    fn read(&self, source: &Source, needed: &[Section]) -> Result<&'static Training> {
        source.training_with(self.layout, needed).map(until_exit)
    }

    fn read_listing(
        &self,
        args: &Listing,
        needed: &[Section],
    ) -> Result<(&'static Training, Filter)> {
        let training = self.read(&args.cache.source, needed)?;
        let filter = Filter::new(&args.only.patterns, &[training])
            .map_err(|error| error.at(&args.cache.source))?;
        Ok((training, filter))
    }

    fn destination<'p>(
        &self,
        path: Option<&'p Path>,
        cache: &Source,
        log: Option<&Path>,
    ) -> Result<Destination<'p>> {
        if self.format == Format::Csv {
            return Err(output::not_a_list());
        }
        Destination::new(path, cache, &[self.layout_path, log])
    }

    fn info(&self, args: &args::Info) -> Result<Status> {
        let info = Cache::from_source(&args.source, self.layout)?.describe(args.verify)?;
        let status =
            Status::failed_if(info.damaged.as_ref().is_some_and(|parts| !parts.is_empty()));
        print(info, self.format, Rows::default()).map(|()| status)
    }

    fn methods(&self, args: &args::Methods) -> Result<()> {
        fn allows<T: PartialEq>(wanted: &[T], value: T) -> bool {
            wanted.is_empty() || wanted.contains(&value)
        }
        let (training, filter) = self.read_listing(&args.listing, &[])?;
        let wanted = |method: &Method| {
            allows(&args.loader, method.loader)
                && allows(&args.top, method.highest_top_level().number())
                && allows(&args.highest, method.highest_level().number())
                && filter.admits(&method.name)
        };
        print_list(Methods::of(training, wanted), self.format, args.listing.rows)
    }

    fn select(&self, args: &args::Select) -> Result<()> {
        let rule = find_rule(&args.rule)?;
        let (training, filter) = self.read_listing(&args.listing, &[])?;
        warn_of_idle_exclusions(&rule, training);
        let mut selection = rule.select(training);
        selection.narrow(args.level, &filter);
        let comparison = Comparison::new(&rule, training, &filter);
        print_list(ComparedSelection { selection, comparison }, self.format, args.listing.rows)
    }

    fn explain(&self, args: &args::Explain) -> Result<()> {
        let mut rules = vec![Rule::old(), Rule::current()];
        for name_or_path in &args.rule {
            let is_asked_already =
                rules[..2].iter().any(|rule| name_or_path.as_os_str() == rule.name());
            if !is_asked_already {
                rules.push(find_rule(name_or_path)?);
            }
        }
        let source = &args.cache.source;
        let training = until_exit(source.training(self.layout, Section::ALL)?);
        let explanations =
            Explanations::of(training, &args.pattern, &rules, args.log.open()?.as_ref())
                .map_err(|error| error.at(source))?;
        print(explanations, self.format, args.rows)
    }

    fn rules(&self, name: Option<&str>) -> Result<()> {
        let rules = match name.map(RuleText::of).transpose()? {
            Some(rule) if self.format == Format::Text => {
                return output::to_stdout(|out| out.write_all(rule.toml.as_bytes()));
            }
            Some(rule) => vec![rule],
            None => Rule::built_in_names().map(RuleText::of).collect::<Result<_>>()?,
        };
        print_list(RuleList { rules }, self.format, Rows::default())
    }

    fn snapshot(&self, args: &args::Snapshot) -> Result<()> {
        let source = &args.cache.source;
        let destination = self.destination(args.output.path.as_deref(), source, None)?;
        let sections = |wanted: &dyn Fn(&Section) -> bool| -> Vec<_> {
            Section::ALL
                .iter()
                .copied()
                .filter(|section| wanted(section) && !args.without.contains(section))
                .collect()
        };
        let asked_for = |section: &Section| args.all || args.with.contains(section);
        let kept = sections(&|section| asked_for(section) || *section == Section::InlineSizes);

        let mut training = source.training(self.layout, &kept)?;
        let filter = training
            .require(&sections(&asked_for))
            .and_then(|()| Filter::new(&args.only.patterns, &[&training]));
        training.narrow(&filter.map_err(|error| error.at(source))?);
        training.keep_only(&kept);
        destination.write(|out| training.write_snapshot(out))
    }

    fn diff(&self, args: &args::Diff) -> Result<Status> {
        if args.old == Source::StandardInput && args.new == Some(Source::StandardInput) {
            return Err(Error::invalid("only one side of a diff can come from standard input"));
        }
        let (old_rule, new_rule) =
            (find_rule(&args.rule)?, args.new_rule.as_deref().map(find_rule).transpose()?);
        let old = Side { training: self.read(&args.old, &[])?, rule: &old_rule };
        let new = Side {
            training: args
                .new
                .as_ref()
                .map_or(Ok(old.training), |source| self.read(source, &[]))?,
            rule: new_rule.as_ref().unwrap_or(&old_rule),
        };
        warn_of_idle_exclusions(old.rule, old.training);
        new_rule.iter().for_each(|rule| warn_of_idle_exclusions(rule, new.training));

        let filter = Filter::new(&args.only.patterns, &[old.training, new.training])?;
        let diff = Diff::between(old, new, &filter, args.min_count);
        let status = Status::failed_if(args.exit_code && !diff.is_empty());
        print_list(diff, self.format, args.rows).map(|()| status)
    }

    fn check(&self, args: &args::Check) -> Result<Status> {
        let rule = args.rule.as_deref().map(find_rule).transpose()?;
        let expectations = Expectations::open(&args.expect, rule, args.log.open()?, self.layout)?;
        let training = self.read(&args.cache.source, &expectations.sections())?;
        warn_of_idle_exclusions(&expectations.rule, training);
        let results = expectations
            .check(training, &args.thresholds)
            .map_err(|error| error.at(&args.cache.source))?;
        let status = Status::failed_if(!results.passed);
        print_list(results, self.format, args.rows).map(|()| status)
    }

    fn findings(&self, args: &args::Findings) -> Result<()> {
        let kinds = if args.kind.is_empty() { Kind::value_variants() } else { &args.kind };
        let (training, filter) = self.read_listing(&args.listing, Findings::SECTIONS)?;
        warn_if_narrowed(training);
        let findings = Findings::of(training, kinds, &filter, &args.thresholds);
        print_list(
            findings.map_err(|error| error.at(&args.listing.cache.source))?,
            self.format,
            args.listing.rows,
        )
    }

    fn directives(&self, args: &args::Directives) -> Result<()> {
        let source = &args.cache.source;
        let destination = self.destination(args.output.path.as_deref(), source, None)?;
        let training = self.read(source, &[Section::InlineSizes])?;
        let filter =
            Filter::new(&args.only.patterns, &[training]).map_err(|error| error.at(source))?;
        warn_if_narrowed(training);
        let directives = Directives::of(training, &filter, args.inline_small_code.bytes(training));
        if directives.left_out > 0 {
            tell(
                "note",
                &format!(
                    "left out {} whose name a directive cannot hold",
                    counted(directives.left_out, "callee")
                ),
            );
        }
        destination.write(|out| directives.write(out))
    }

    fn report(&self, args: &args::Report) -> Result<()> {
        let source = &args.cache.source;
        let destination = self.destination(Some(&args.output), source, args.log.path.as_deref())?;
        let log = args.log.open()?;
        let training = until_exit(source.training(self.layout, Section::ALL)?);
        let overview =
            crate::analysis::overview::Overview::of(training, log.as_ref(), &args.thresholds);
        destination.write(|out| html::write(out, &overview))
    }
}
