//! The model: what a training run recorded, as plain data without addresses.

mod amplification;
mod availability;
mod build_folders;
mod class;
mod code_level;
mod contents;
mod error;
mod group;
mod jars;
pub(crate) mod jvm;
mod level;
mod method;
mod name;
mod order;
mod pattern;
mod profile;
mod run;
mod scope;
mod section;
mod snapshot;
mod sources;
mod stored_code;
mod terms;
mod text;
mod thresholds;
mod untrained;

pub(crate) use self::amplification::{MAX_REPEATED_FOR_REAL_NAMES, refuse_amplification};
pub use self::availability::Fact;
pub(crate) use self::availability::{OpenFields, Origin, Part};
pub(crate) use self::build_folders::{BuildFolders, file_name, without_folder};
pub use self::class::Loader;
pub(crate) use self::class::{Class, ClassKind, DeclaredMethods};
pub use self::code_level::CodeLevel;
pub(crate) use self::code_level::CodeLevels;
pub use self::contents::{CachedClass, Contents, MappedObject};
pub(crate) use self::contents::{ObjectKind, Shared};
pub(crate) use self::error::{RepeatedNames, Unavailable};
pub(crate) use self::group::{Group, UNATTRIBUTED};
pub(crate) use self::jars::{Jars, ListedJar};
pub use self::level::Level;
pub(crate) use self::level::LevelSet;
pub use self::method::{Compile, Counts, InlineSize, Method};
pub(crate) use self::method::{CompileId, Dependencies, Traits};
pub(crate) use self::name::{
    ClassName, MethodName, Selector, is_generated, is_hidden, is_named_like_the_jdks, is_telling,
    keeps_no_records, outermost_class, package_of, without_hidden_number,
};
pub(crate) use self::order::{Unsorted, in_order};
pub use self::pattern::{Filter, Pattern};
pub(crate) use self::pattern::{Glob, Member, external_name};
pub(crate) use self::profile::{Branch, Case, Invoke, Switch, Trap, TypeCheck};
pub use self::profile::{Call, Profile, Receiver};
pub use self::run::Training;
pub use self::section::Section;
pub(crate) use self::section::{Records, Sections, Wanted};
#[cfg(any(test, fuzzing))]
pub(crate) use self::snapshot::document::{Document, Record};
pub(crate) use self::snapshot::record::CheckedRecord;
pub(crate) use self::sources::{
    ClassSource, Launcher, MainClass, Sign, SourceKind, Sources, source_matcher,
};
pub(crate) use self::stored_code::Precompiler;
pub use self::stored_code::StoredCode;
pub(crate) use self::terms::{
    HOT_COUNT, MAX_COMPILED_BYTECODES, Unselectable, has_mature_profile, has_reached_c2, is_hot,
    is_immature, is_selectable, is_still_hot,
};
pub(crate) use self::text::{FROM_THE_SOURCE, narrowing, stored_in_words};
pub use self::thresholds::Thresholds;
pub(crate) use self::thresholds::{JVM, is_ripe_for_c2, ratio};
pub(crate) use self::untrained::{NoTrainingData, Untrained};
