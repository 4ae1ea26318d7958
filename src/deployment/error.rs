//! Why an image, a process or a launch cannot be read.

use std::io;

use crate::error::{Cause, ErrorKind};
use crate::output::listed_up_to;

const SAVE_AGAIN: &str = "Save the image again";
const MOST_LISTED: usize = 12;

/// Why a command line cannot be judged.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadLaunch {
    #[error("the command has no `java`")]
    NoProgram,
    /// The syntax in a shell command that is not followed.
    #[error("what this shell command starts cannot be told without running it, because of `{0}`")]
    Shell(String),
    #[error(
        "what this shell command starts cannot be told without running it, because it runs more than one program"
    )]
    SeveralPrograms,
    /// The shell reads it under `set -u`.
    #[error("the shell stops at ${0}, which has no value, because of `set -u`")]
    UnsetVariable(String),
    #[error("this shell command reads ${0}, which gets its value only when the command starts")]
    FilledInVariable(String),
    /// With the variable or the setting that has the options.
    #[error(
        "what the start script makes of {0} cannot be told without running it. Close each quote there, and keep to one line"
    )]
    UnclearQuoting(String),
    /// With the folder that it looks in.
    #[error("run-java.sh finds no application in {0}")]
    NoApplication(String),
    #[error("Paketo's memory calculator stops, because {0} is no whole number")]
    NotANumber(&'static str),
    #[error("it is not the metadata of a buildpack image")]
    BuildpackMetadata,
    #[error("it has several launchers: {}", .0.join(", "))]
    SeveralLaunchers(Vec<String>),
    #[error("it has files of its own, so it takes no root")]
    RootInImage,
    #[error("its section [Application] names no main class, jar or module")]
    NoMainInConfiguration,
    #[error("no such program. Give the path of the JDK's bin/java")]
    ProgramNotFound,
    #[error(
        "no such program. The launch needs the path of a JDK's bin/java, or that folder in PATH"
    )]
    JavaNotFound,
    #[error(
        "it is not the `java` of a JDK with lib/modules and a server JVM. This script or launcher is not known, so give the command that it runs"
    )]
    NotAJdk,
    #[error("its JVM does not name its build")]
    UnnamedBuild,
    #[error("-jar needs a file")]
    NoJar,
    #[error("{0} needs a value")]
    NoValue(String),
    #[error("this file of options does not exist")]
    NoOptionsFile,
    /// With the user of the image.
    #[error("the image runs as the user {0}, who may not read this file of options")]
    OptionsFileDenied(String),
    #[error("a quote is not closed")]
    OpenQuote,
    #[error("java would misread it. Save it as UTF-8 without a byte-order mark")]
    Encoding,
    #[error("the root is not a folder")]
    NoRoot,
    #[error("the working folder is not a folder")]
    NoWorkdir,
    #[error(
        "a launch inside a root, an image or an installed application cannot be started from here. Start it there, and ask with `aotscope doctor --pid`"
    )]
    ConfirmInRoot,
    #[error("it was not started, because with {0} even a dry run writes files")]
    ConfirmWouldWrite(String),
    #[error("to confirm it, the launch must name the cache with -XX:AOTCache")]
    ConfirmWithoutCache,
    #[error(
        "the dry run did not end within {0} s, and was stopped. An agent may be waiting for something"
    )]
    ConfirmTimedOut(u64),
}

impl Cause for BadLaunch {
    fn remedy(&self) -> Option<String> {
        let remedy = match self {
            Self::FilledInVariable(_) => {
                ". Give it a value with `doctor --env`, or with `env` in [[launch]]"
            }
            Self::NotAJdk
            | Self::Shell(_)
            | Self::SeveralPrograms
            | Self::NoProgram
            | Self::SeveralLaunchers(_) => {
                ". `aotscope doctor` takes the launch after `--`, or reads it from a running JVM with --pid"
            }
            _ => return None,
        };
        Some(remedy.into())
    }
}

/// Why a container image gives no files, or no cache.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadImage {
    #[error(
        "it is no container image: it has neither index.json nor manifest.json. Give what `docker save`, Jib or skopeo writes, or unpack it and give the cache"
    )]
    NoIndex,
    #[error("the archive is cut short. {SAVE_AGAIN}")]
    Cut,
    #[error("the archive is cut short or damaged ({0}). {SAVE_AGAIN}")]
    Damaged(#[source] io::Error),
    #[error("the image needs this part, and it is missing. {SAVE_AGAIN}")]
    MissingPart,
    #[error("this is not what an image has here: {0}")]
    Json(String),
    #[error("the digest {0} is neither SHA-256 nor SHA-512")]
    UnknownDigest(String),
    #[error("it is damaged: its digest is {actual}, and the image states {stated}. {SAVE_AGAIN}")]
    WrongDigest { stated: String, actual: String },
    #[error("the image's manifest lists {listed} layers, and its configuration {stated}")]
    LayerCount { listed: usize, stated: usize },
    #[error("this hard link leads to no file of the image")]
    HardLink,
    #[error("it is stored as a sparse file, which is not supported")]
    Sparse,
    #[error(
        "this layer is packed with {0}, and only gzip and zstd are read. Save the image with one of those"
    )]
    OtherPacking(&'static str),
    #[error(
        "it is in skopeo's `dir:` format, which is not read. Copy it to `oci:` or `docker-archive:`"
    )]
    SkopeoFolder,
    #[error("it is a Windows image, and only Linux images are supported")]
    Windows,
    /// The platform and the name of each image that the archive has.
    #[error("it holds no {}", other_images(.0))]
    NoSuchImage(Vec<(String, Option<String>)>),
    #[error("it holds several images: {}", images_in_words(.0))]
    SeveralImages(Vec<(String, Option<String>)>),
    #[error("it holds no AOT cache")]
    NoCache,
    #[error("it holds several caches, and no launch that names one of them was found: {}", listed_up_to(MOST_LISTED, .0.len(), .0))]
    SeveralCaches(Vec<String>),
}

impl Cause for BadImage {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::NoIndex | Self::NoCache => ErrorKind::NotACache,
            Self::NoSuchImage(_) | Self::SeveralImages(_) | Self::SeveralCaches(_) => {
                ErrorKind::Invalid
            }
            Self::UnknownDigest(_)
            | Self::Sparse
            | Self::OtherPacking(_)
            | Self::SkopeoFolder
            | Self::Windows => ErrorKind::Unavailable,
            _ => ErrorKind::Damaged,
        }
    }

    fn remedy(&self) -> Option<String> {
        Some(match self {
            Self::NoSuchImage(_) | Self::SeveralImages(_) => {
                ". Choose with --platform or --tag".into()
            }
            Self::SeveralCaches(_) => ". Choose with --cache".into(),
            _ => return None,
        })
    }
}

/// The limit that an image or a launch is past. Sizes are in bytes.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Limit {
    #[error("the manifests' Class-Path attributes add more than {0} entries")]
    ManifestEntries(usize),
    #[error("the launch has more than {0} options")]
    Options(usize),
    #[error("its variables and wildcards expand to more than the limit of {} MiB", .0 >> 20)]
    Expansion(usize),
    #[error(
        "its buildpacks have more than the limit of {0} layers, helpers and files for variables"
    )]
    LayerFiles(usize),
    #[error("the image has more than the limit of {0} entries")]
    Entries(u64),
    #[error("the names in the image take more than the limit of {} MiB", .0 >> 20)]
    EntryNames(u64),
    #[error("an entry's name and attributes take more than the limit of {} MiB", .0 >> 20)]
    EntryHeader(u64),
    #[error(
        "the image lists the same layers so often that they add up to more than the limit of {0} times their size"
    )]
    RepeatedLayers(u64),
    #[error("its path leads through more than the limit of {0} links")]
    Links(usize),
    #[error("the paths in the image lead through more than the limit of {0} folders in all")]
    PathSteps(u64),
    #[error("a path is longer than the limit of {0} bytes")]
    PathLength(usize),
    #[error("it lists more than the limit of {0} images")]
    Manifests(usize),
    #[error("the image has more than the limit of {0} layers")]
    Layers(usize),
}

impl Cause for Limit {
    fn kind(&self) -> ErrorKind {
        ErrorKind::TooLarge
    }
}

/// Why a process cannot be judged.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadProcess {
    #[error("a running process can be read only on Linux, through /proc")]
    NoProcFolder,
    #[error("no such process is running")]
    Missing,
    #[error("permission denied. Ask as the user who runs it, or as root")]
    Denied,
    #[error("it is no JVM{}", children_to_try(.children))]
    NoJvm { children: Vec<u32> },
}

impl Cause for BadProcess {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::NoJvm { .. } => ErrorKind::Invalid,
            _ => ErrorKind::Io,
        }
    }
}

fn images_in_words(images: &[(String, Option<String>)]) -> String {
    let each = images.iter().map(|(platform, name)| match name {
        Some(name) => format!("{name} for {platform}"),
        None => platform.clone(),
    });
    listed_up_to(MOST_LISTED, images.len(), each)
}

fn other_images(images: &[(String, Option<String>)]) -> String {
    match images {
        [] => "image that can be run".into(),
        _ => format!("such image, only {}", images_in_words(images)),
    }
}

fn children_to_try(children: &[u32]) -> String {
    match listed_up_to(MOST_LISTED, children.len(), children) {
        none if none.is_empty() => none,
        list => format!(". Try a process that it started: {list}"),
    }
}
