//! What a build without the feature `doctor` has in place of `deployment/`. It opens no image and follows no launch.

use std::sync::Arc;

use crate::cache::{Content, Input, Layout};
use crate::error::{Error, ErrorKind, Result};
use crate::files::{Opened, Source};
use crate::system::{Site, add_jars};
use crate::training::{Training, Wanted};

const NO_IMAGES: &str = "it is a tar archive, such as a container image, and aotscope was built without its feature `doctor`";

#[derive(Default)]
pub(crate) struct ImageOptions {}

pub(crate) struct Deployment {
    source: Source,
    input: Arc<Input>,
}

impl Deployment {
    pub fn of_source(source: &Source, layout: Option<&Layout>, _: &ImageOptions) -> Result<Self> {
        let open = || match Opened::of(source, None, |head| Content::stream_limit(head, layout))? {
            Opened::Bytes(bytes) => Input::new(bytes, source, layout),
            Opened::Archive(_) => Err(Error::worded(ErrorKind::Unavailable, NO_IMAGES)),
        };
        let input = Arc::new(open().map_err(|error| error.at(source))?);
        Ok(Self { source: source.clone(), input })
    }

    pub fn input(&self) -> Result<Arc<Input>> {
        Ok(self.input.clone())
    }

    pub fn into_input(self) -> Result<Input> {
        Ok(Arc::into_inner(self.input).expect("only its deployment shared it"))
    }

    pub fn read(&self, input: &Input, wanted: Wanted<'_>) -> Result<Training> {
        let mut training = input.read(wanted)?;
        add_jars(&mut training, input, &Site::default(), self.source.path());
        Ok(training)
    }
}
