//! Decides what the team's own code is.

use std::collections::BTreeSet;

use super::patterns;
use crate::training::{
    ClassName, Filter, Launcher, MainClass, Method, SourceKind, Sources, Training, is_hidden,
};

#[derive(Debug, Clone)]
pub(crate) struct OwnCode<'t> {
    pub classes: Filter,
    pub basis: Basis<'t>,
}

/// How it was chosen.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Basis<'t> {
    Named,
    /// The package of Spring Boot's start class, and those below it.
    StartClass(&'t ClassName),
    MainJar(&'t MainClass),
    /// The main class's jar has libraries packed into it, which are left out.
    PartOfMainJar(&'t MainClass),
    /// The jar that Quarkus puts into `app/`.
    QuarkusJar(&'t str),
    /// No class was seen to be the main one.
    FirstJar(&'t str),
}

impl<'t> OwnCode<'t> {
    /// `None` if it was not named, and the run does not show it.
    pub fn of(training: &'t Training) -> Option<Self> {
        Self::named(&training.named_own).or_else(|| Self::taken_from(training))
    }

    pub fn named(classes: &Filter) -> Option<Self> {
        (!classes.patterns().is_empty())
            .then(|| Self { classes: classes.clone(), basis: Basis::Named })
    }

    fn taken_from(training: &'t Training) -> Option<Self> {
        let sources = training.sources.as_ref()?;
        let start_class = sources.main.as_ref().and_then(|main| main.start_class.as_ref());
        let (jar, basis) = match (start_class, sources.launcher(), &sources.main) {
            (Some(class), ..) => {
                let classes = patterns::of_package_of(class.as_str());
                return Self::with(classes, Basis::StartClass(class));
            }
            (_, Some(Launcher::Quarkus), _) => {
                quarkus_jar(training, sources).map(|jar| (jar, Basis::QuarkusJar(jar)))?
            }
            // The main class only starts the application.
            (_, Some(_), _) => return None,
            _ if is_mostly_in_custom_loaders(sources) => return None,
            (.., Some(main)) => (&*main.source, Basis::MainJar(main)),
            _ => sources.first_jar()?.source.as_deref().map(|jar| (jar, Basis::FirstJar(jar)))?,
        };

        let (inside, outside): (Vec<_>, Vec<_>) =
            sources.list.iter().partition(|it| it.source.as_deref() == Some(jar));
        let listed = training.jars.list.iter().find(|it| *it.path == *jar);
        let main = if let Basis::MainJar(main) = basis { Some(main) } else { None };
        let mut classes: BTreeSet<_> = inside.iter().flat_map(|it| it.known_classes()).collect();
        let named = listed.iter().flat_map(|it| &it.classes).chain(main.map(|it| &it.class));
        classes.extend(named.map(ClassName::as_str));

        let is_cut =
            |main: &&MainClass| patterns::drop_libraries(&mut classes, main.class.as_str());
        let basis = main.filter(is_cut).map_or(basis, Basis::PartOfMainJar);
        let classes = match listed {
            Some(_) => patterns::narrowest(&classes),
            // The jar may have packages that training never loaded.
            None => patterns::widest(&classes, outside.iter().flat_map(|it| it.known_classes())),
        };
        Self::with(classes, basis)
    }

    fn with(classes: Filter, basis: Basis<'t>) -> Option<Self> {
        (!classes.patterns().is_empty()).then_some(Self { classes, basis })
    }

    /// A lambda's class does not count: its code is in the class that holds it.
    pub fn has_class(&self, class: &str) -> bool {
        self.classes.admits_class(class) && !is_hidden(class)
    }

    pub fn has_method(&self, method: &Method) -> bool {
        self.has_class(method.name.class())
    }
}

fn is_mostly_in_custom_loaders(sources: &Sources) -> bool {
    let classes = |is_custom| -> usize {
        let part =
            sources.list.iter().filter(|it| (it.kind == SourceKind::CustomLoaders) == is_custom);
        part.map(|it| it.known_classes().count()).sum()
    };
    classes(true) > classes(false)
}

fn quarkus_jar<'t>(training: &'t Training, sources: &'t Sources) -> Option<&'t str> {
    let recorded = sources.list.iter().filter_map(|it| it.source.as_deref());
    let mut paths = recorded.chain(training.jars.list.iter().map(|jar| &*jar.path));
    paths.find(|path| path.rsplit(['/', '\\']).nth(1) == Some("app") && !path.ends_with("-run.jar"))
}
