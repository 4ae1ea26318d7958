//! Why an image or a process cannot be read.

use crate::error::{BadImage, BadProcess};
use crate::output::listed_up_to;

const SAVE_AGAIN: &str = "Save the image again";
const MOST_LISTED: usize = 12;

pub(super) fn bad_image(cause: &BadImage, source: &str) -> String {
    match cause {
        BadImage::NoIndex => "it is no container image: it has neither index.json nor manifest.json. Give what `docker save`, Jib or skopeo writes, or unpack it and give the cache".into(),
        BadImage::Cut => format!("the archive is cut short. {SAVE_AGAIN}"),
        BadImage::Damaged => format!("the archive is cut short or damaged ({source}). {SAVE_AGAIN}"),
        BadImage::MissingPart => format!("the image needs this part, and it is missing. {SAVE_AGAIN}"),
        BadImage::Json(why) => format!("this is not what an image has here: {why}"),
        BadImage::UnknownDigest(digest) => format!("the digest {digest} is neither SHA-256 nor SHA-512"),
        BadImage::WrongDigest { stated, actual } => format!("it is damaged: its digest is {actual}, and the image states {stated}. {SAVE_AGAIN}"),
        BadImage::LayerCount { listed, stated } => format!("the image's manifest lists {listed} layers, and its configuration {stated}"),
        BadImage::HardLink => "this hard link leads to no file of the image".into(),
        BadImage::Sparse => "it is stored as a sparse file, which is not supported".into(),
        BadImage::Windows => "it is a Windows image, and only Linux images are supported".into(),
        BadImage::NoSuchImage(images) if images.is_empty() => "it holds no image that can be run".into(),
        BadImage::NoSuchImage(images) => format!("it holds no such image, only {}", images_in_words(images)),
        BadImage::SeveralImages(images) => format!("it holds several images: {}", images_in_words(images)),
        BadImage::NoTemporaryFile => format!("its files cannot be kept in a temporary file ({source}). Set TMPDIR to a folder with room for the unpacked image"),
        BadImage::NoCache => "it holds no AOT cache".into(),
        BadImage::SeveralCaches(paths) => format!("it holds several caches, and no launch that names one of them was found: {}", listed_up_to(MOST_LISTED, paths.len(), paths)),
    }
}

fn images_in_words(images: &[(String, Option<String>)]) -> String {
    let each = images.iter().map(|(platform, name)| match name {
        Some(name) => format!("{name} for {platform}"),
        None => platform.clone(),
    });
    listed_up_to(MOST_LISTED, images.len(), each)
}

pub(super) fn bad_process(cause: &BadProcess) -> String {
    match cause {
        BadProcess::NoProcFolder => {
            "a running process can be read only on Linux, through /proc".into()
        }
        BadProcess::Missing => "no such process is running".into(),
        BadProcess::Denied => "permission denied. Ask as the user who runs it, or as root".into(),
        BadProcess::NoJvm { children } if children.is_empty() => "it is no JVM".into(),
        BadProcess::NoJvm { children } => format!(
            "it is no JVM. Try a process that it started: {}",
            listed_up_to(MOST_LISTED, children.len(), children)
        ),
    }
}
