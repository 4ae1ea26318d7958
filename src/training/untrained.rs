//! Why a valid file holds no training data.

use super::jvm::named;
use crate::error::{Cause, Error, ErrorKind};

const HOW_TO_RECORD: &str = ". To record a cache with training data, use JDK 25 or later:";
const TRAINING_COMMAND: &str = "java -XX:AOTCacheOutput=app.aot -jar app.jar";
const NO_LINKED_CLASSES: &str = "it has no linked classes, without which the JVM stores none.";
const MADE_WITH_ONE_OF: &str = "trained with -XX:-AOTClassLinking, with -XX:-AOTRecordTraining, or without a compiler \
    (-Xint, -XX:-UseCompiler or -XX:TieredStopAtLevel=0); the file does not say which";

/// Displays as the reason alone.
#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum Untrained {
    #[error("it was written by JDK 24 or older ({}), which records none", named(.0))]
    OldJdk(String),
    #[error("it is a text class list, such as the .aotconf of JDK 24")]
    ClassList,
    #[error("it is a dynamic CDS archive (-XX:ArchiveClassesAtExit), which never holds any")]
    Dynamic,
    #[error("it is an AOT configuration {MADE_WITH_ONE_OF}")]
    EmptyConfiguration,
    #[error("it is a static CDS archive (-Xshare:dump), or an AOT cache {MADE_WITH_ONE_OF}")]
    EmptyCache,
    #[error("it is an AOT cache with linked classes, {MADE_WITH_ONE_OF}")]
    NotRecorded,
    #[error(
        "{NO_LINKED_CLASSES} It is a static CDS archive (-Xshare:dump), or was made with -XX:-AOTClassLinking"
    )]
    NotLinked,
    #[error(
        "{NO_LINKED_CLASSES} On JDK 25, ZGC causes that. Train with another collector, or read the .aotconf, which has the training"
    )]
    Zgc,
    #[error("{NO_LINKED_CLASSES} -XX:-UseCompressedClassPointers causes that. Train without it")]
    WideClassPointers,
    #[error("{NO_LINKED_CLASSES} An incubator module causes that, and training had {0}")]
    Incubator(String),
    #[error("{NO_LINKED_CLASSES} Something kept the module graph out of it, and the file does not say what. It may have been an incubator module that another module requires, module options that differed between the steps `record` and `create`, or {}", .0.join(" or "))]
    NoModuleGraph(Vec<String>),
}

#[derive(Debug, thiserror::Error)]
#[error("no training data: {}{}", .0, if self.0.is_cured_by_training() { HOW_TO_RECORD } else { "" })]
pub(crate) struct NoTrainingData(pub Untrained);

/// A section was asked of such a file.
#[derive(Debug, thiserror::Error)]
#[error("its {0} cannot be read: {1}")]
pub(crate) struct UntrainedSection(pub String, pub Untrained);

impl Cause for NoTrainingData {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Untrained
    }
}

impl Cause for UntrainedSection {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Untrained
    }
}

impl Untrained {
    /// After these, the usual command for training would end the same way.
    fn is_cured_by_training(&self) -> bool {
        !matches!(
            self,
            Self::Zgc | Self::WideClassPointers | Self::Incubator(_) | Self::NoModuleGraph(_)
        )
    }
}

impl From<Untrained> for Error {
    fn from(why: Untrained) -> Self {
        let command = why.is_cured_by_training().then(|| TRAINING_COMMAND.into());
        Self::new(NoTrainingData(why)).with_details(Vec::from_iter(command))
    }
}
