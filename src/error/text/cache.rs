//! Why a cache cannot be read, or cannot give an answer.

use crate::error::{Damage, Io, Limit, NotACache, Unavailable, UnknownBuild, Untrained};

const NO_LINKED_CLASSES: &str = "it has no linked classes, without which the JVM stores none.";
const MADE_WITH_ONE_OF: &str =
    "made with -XX:-AOTClassLinking, -XX:-AOTRecordTraining or -Xint; the file does not say which";

fn named(jvm: &str) -> &str {
    if jvm.is_empty() { "a JVM that it does not name" } else { jvm }
}

pub(super) fn io(cause: &Io, source: &str) -> String {
    match cause {
        Io::Folder => "this is a folder. Name a file in it".into(),
        Io::Missing => "no such file. Check the path".into(),
        Io::Unreadable => format!("cannot be read: {source}"),
    }
}

pub(super) fn not_a_cache(cause: &NotACache) -> String {
    match cause {
        NotACache::Empty => {
            "it is empty. Check that the JVM exited normally: it writes the cache last".into()
        }
        NotACache::Snapshot => "a snapshot has no header to describe".into(),
        NotACache::Unknown => String::from(
            "this is not an AOT cache, an AOT configuration, a snapshot or a container image. Give the file that \
             -XX:AOTCacheOutput or -XX:AOTConfiguration named, plain or gzipped, and not inside a zip file. \
             A snapshot is JSON that starts with `{`",
        ),
    }
}

pub(crate) fn untrained(cause: &Untrained) -> String {
    match cause {
        Untrained::OldJdk(jvm) => {
            format!("it was written by JDK 24 or older ({}), which records none", named(jvm))
        }
        Untrained::ClassList => "it is a text class list, such as the .aotconf of JDK 24".into(),
        Untrained::Dynamic => {
            "it is a dynamic CDS archive (-XX:ArchiveClassesAtExit), which never holds any".into()
        }
        Untrained::EmptyConfiguration => format!("it is an AOT configuration {MADE_WITH_ONE_OF}"),
        Untrained::EmptyCache => {
            format!("it is a static CDS archive (-Xshare:dump), or an AOT cache {MADE_WITH_ONE_OF}")
        }
        Untrained::NotRecorded => {
            "it has linked classes, so it was made with -XX:-AOTRecordTraining or -Xint".into()
        }
        Untrained::NotLinked => format!(
            "{NO_LINKED_CLASSES} It is a static CDS archive (-Xshare:dump), or was made with -XX:-AOTClassLinking"
        ),
        Untrained::Zgc => format!(
            "{NO_LINKED_CLASSES} On JDK 25, ZGC causes that. Train with another collector, or read the .aotconf, which has the training"
        ),
        Untrained::WideClassPointers => format!(
            "{NO_LINKED_CLASSES} -XX:-UseCompressedClassPointers causes that. Train without it"
        ),
        Untrained::NoModuleGraph(options) => format!(
            "{NO_LINKED_CLASSES} Something kept the module graph out of it, and the file does not say what. It may have been an incubator module, module options that differed between the steps `record` and `create`, or {}",
            options.join(" or ")
        ),
    }
}

pub(super) fn damage(cause: &Damage, source: &str) -> String {
    match cause {
        Damage::Cut { actual, needed } => format!(
            "the file is cut short: it has {actual} bytes and needs at least {needed}. Copy it again, or check that the JVM finished writing it"
        ),
        Damage::Header => {
            "the header is damaged: its CRC does not match. Copy the file again".into()
        }
        Damage::Parts(parts, cause) => format!(
            "the file is damaged: the CRC of {} does not match, and {cause}. Copy the file again, or record it anew",
            parts.join(" and ")
        ),
        Damage::Checksums(parts) => format!(
            "the file is damaged: the CRC of {} does not match. Copy the file again, or record it anew",
            parts.join(" and ")
        ),
        Damage::Packed(packing) => {
            format!("the {packing} data is cut short or damaged ({source}). Copy the file again")
        }
        Damage::PastStatedSize(stated) => format!(
            "it goes on far past the {stated} bytes that its header states. Give the cache alone"
        ),
    }
}

pub(super) fn unknown_build(cause: &UnknownBuild) -> String {
    match cause {
        UnknownBuild::BigEndian { jvm } => {
            format!("it is big-endian, which is not supported. It was written by {}", named(jvm))
        }
        UnknownBuild::NotInferred { jvm, cause } => format!(
            "no built-in layout fits this file, written by {}, and none can be inferred from it: {cause}",
            named(jvm)
        ),
        UnknownBuild::DoesNotFit { layout, jvm, cause } => format!(
            "the layout \"{layout}\" does not fit this file, written by {}: {cause}",
            named(jvm)
        ),
    }
}

pub(super) fn unavailable(cause: &Unavailable) -> String {
    match cause {
        Unavailable::Sections(names) => format!("this snapshot was written without {}", names.join(" and ")),
        Unavailable::OpenFields { part, keys } => format!("{part} are unavailable: the layout leaves {} open", keys.join(", ")),
        Unavailable::NotInSnapshot { part } => format!("{part} are unavailable: the cache of this snapshot did not show them for certain"),
        Unavailable::NothingCompared => "nothing was compared: no trained method lies within what both sides were narrowed to".into(),
        Unavailable::OutOfScope { line, baseline, patterns } => format!("the expectation on line {line} cannot be judged: it depends on methods that {} leaves out, as it was narrowed to {}. Use the cache, or a wider snapshot", baseline.as_deref().unwrap_or("this snapshot"), patterns.join(", ")),
        Unavailable::NarrowedForCoverage => "coverage needs every training record, and this snapshot was narrowed to some of the methods".into(),
        Unavailable::NarrowedForPasses => "the precompiler selects from every training record, and this snapshot was narrowed to some of the methods".into(),
        Unavailable::ClassPath => "the layout does not say where its class path is".into(),
        Unavailable::Heap => "its heap cannot be read, so the strings in it are not known. That takes a cache or configuration of JDK 25 or later, and a layout with the table `contents.Heap`".into(),
        Unavailable::Bytes => "[[no_text]] searches the bytes of the cache, and a snapshot does not have them. Check the cache itself".into(),
        Unavailable::ImageInBrowser => "it is a tar archive, such as a container image. This page cannot open one, but the command can".into(),
        Unavailable::Requirements => "this needs the cache's requirements".into(),
        Unavailable::ChecksOfBuild(jvm) => format!("the checks of this build are not known: {jvm}. Start it once with -XX:AOTMode=on, which fails if the cache is rejected"),
        Unavailable::ChecksOfConfiguration => "it is an AOT configuration, which no launch uses. Give the cache that -XX:AOTMode=create makes of it".into(),
        #[cfg(not(feature = "zstd"))]
        Unavailable::Zstd => "it is packed with zstd, and aotscope was built without its feature `zstd`".into(),
        Unavailable::ChecksOfDynamicArchive => "it is a dynamic CDS archive, and the checks of those are not known".into(),
    }
}

pub(super) fn limit(cause: &Limit) -> String {
    match cause {
        Limit::File(most) => format!("larger than the limit of {} MiB for this kind of file", most >> 20),
        Limit::Stream { stated, most } => format!("its header states {stated} bytes, over the limit of {} GiB for gzip and standard input. Unpack it to a file, which has no limit", most >> 30),
        Limit::Browser { stated, most } => format!("its header states {stated} bytes, over the limit of {} GiB for this page. The command has no such limit", most >> 30),
        Limit::Memory => "out of memory. Gzip and standard input are held in memory, and a plain file is mapped into it. Allow more memory".into(),
        Limit::RepeatedNames => "its names are so long that a report would be out of all proportion to it. No JVM writes such a file".into(),
        Limit::Tangled => "its classes or calls are too tangled to analyse".into(),
        Limit::InitialisedClasses => "it reports more classes than a cache holds".into(),
        Limit::ManifestEntries(most) => format!("the manifests' Class-Path attributes add more than {most} entries"),
        Limit::Options(most) => format!("the launch has more than {most} options"),
        Limit::Entries(most) => format!("the image has more than the limit of {most} entries"),
        Limit::EntryNames(most) => format!("the names in the image take more than the limit of {} MiB", most >> 20),
        Limit::EntryHeader(most) => format!("an entry's name and attributes take more than the limit of {} MiB", most >> 20),
        Limit::Unpacked(most) => format!("the image unpacks to more than the limit of {} GiB", most >> 30),
        Limit::PackingRatio(most) => format!("the image unpacks to more than the limit of 1 GiB plus {most} times its stored size"),
        Limit::RepeatedLayers(most) => format!("the image lists the same layers so often that they add up to more than the limit of {most} times their size"),
        Limit::Links(most) => format!("its path leads through more than the limit of {most} links"),
        Limit::PathSteps(most) => format!("the paths in the image lead through more than the limit of {most} folders in all"),
        Limit::PathLength(most) => format!("a path is longer than the limit of {most} bytes"),
        Limit::Manifests(most) => format!("it lists more than the limit of {most} images"),
        Limit::Layers(most) => format!("the image has more than the limit of {most} layers"),
        Limit::Expansion(most) => format!("its variables and wildcards expand to more than the limit of {} MiB", most >> 20),
        Limit::Chunk(most) => format!("a chunk of the recording is larger than the limit of {} GiB", most >> 30),
        Limit::RecordedNames(most) => format!("the recording's names and stacks need more than the limit of {} MiB. Record with a smaller maxchunksize, or for a shorter time", most >> 20),
        Limit::LoggedNames => "it names too many classes and methods. Give the first part of the run".into(),
    }
}
