//! The JSON files of an OCI layout or a Docker archive: which images it has, and what each is made of.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::digest::Digest;
use super::options::ImageOptions;
use crate::deployment::error::{BadImage, Limit};
use crate::error::{Error, Result};
use crate::files::{Extent, typed, without_quoted_value};
use crate::system::{Entry, System};

const OCI_INDEX: &str = "index.json";
const DOCKER_INDEX: &str = "manifest.json";
const NAME_KEYS: [&str; 2] = ["io.containerd.image.name", "org.opencontainers.image.ref.name"];
const MANIFEST_TYPES: [&str; 4] = [
    "application/vnd.oci.image.index.v1+json",
    "application/vnd.oci.image.manifest.v1+json",
    "application/vnd.docker.distribution.manifest.list.v2+json",
    "application/vnd.docker.distribution.manifest.v2+json",
];
const MAX_JSON_BYTES: u64 = 4 << 20;
const MAX_MANIFESTS: usize = 256;
/// Docker allows 127.
const MAX_LAYERS: usize = 256;
const MAX_REPEATS: u64 = 4;
const REPEATED_BYTES_ALWAYS_ALLOWED: u64 = 1 << 20;

/// How an image starts.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Start {
    pub entrypoint: Option<Vec<String>>,
    pub cmd: Option<Vec<String>>,
    pub env: Option<Vec<String>>,
    pub working_dir: Option<String>,
    pub user: Option<String>,
}

pub(super) struct Layer {
    pub path: String,
    pub bytes: Extent,
    pub digest: Stated,
}

/// An OCI layout states the digest of a layer as it is stored, and a Docker archive that of its plain form.
pub(super) enum Stated {
    AsStored(Digest),
    Unpacked(Digest),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Configuration {
    os: String,
    architecture: String,
    variant: Option<String>,
    config: Option<Start>,
    rootfs: RootFs,
}

#[derive(Default, Deserialize)]
struct RootFs {
    diff_ids: Option<Vec<Digest>>,
}

/// An index has `manifests`, and the manifest of one image has the other two.
#[derive(Deserialize)]
struct OciFile {
    manifests: Option<Vec<Descriptor>>,
    config: Option<Descriptor>,
    layers: Option<Vec<Descriptor>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Descriptor {
    digest: Digest,
    media_type: Option<String>,
    platform: Option<Platform>,
    annotations: Option<BTreeMap<String, String>>,
}

#[derive(Deserialize)]
struct Platform {
    variant: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct DockerManifest {
    config: String,
    repo_tags: Option<Vec<String>>,
    layers: Vec<String>,
}

/// One image of an archive. Its configuration is read again if it is chosen, so that many take little memory.
struct Candidate {
    platform: String,
    tags: Vec<String>,
    configuration_path: String,
    /// Each with its digest, if the manifest states one.
    layers: Vec<(String, Option<Digest>)>,
}

pub(super) fn has_index(store: &dyn System) -> bool {
    [OCI_INDEX, DOCKER_INDEX].iter().any(|name| open(store, name).is_ok())
}

/// The one image that the options leave, with its layers from the lowest up.
pub(super) fn choose(store: &dyn System, options: &ImageOptions) -> Result<(Start, Vec<Layer>)> {
    let all = match open(store, OCI_INDEX) {
        Ok(_) => of_oci_layout(store)?,
        Err(_) if is_skopeos_folder(store) => return Err(BadImage::SkopeoFolder.into()),
        Err(_) if has_index(store) => of_docker_archive(store)?,
        Err(_) => return Err(BadImage::NoIndex.into()),
    };
    let names = |images: &[&Candidate]| {
        images.iter().map(|it| (it.platform.clone(), it.tags.first().cloned())).collect()
    };
    let all: Vec<_> = all.iter().collect();
    let fitting: Vec<_> = all.iter().copied().filter(|it| it.fits(options)).collect();
    let chosen = match fitting[..] {
        [] => return Err(BadImage::NoSuchImage(names(&all)).into()),
        [first, ..] if fitting.iter().all(|it| it.is_same(first)) => first,
        _ => return Err(BadImage::SeveralImages(names(&fitting)).into()),
    };
    let Configuration { os, config, rootfs, .. } = json(store, &chosen.configuration_path, None)?;
    if os == "windows" {
        return Err(BadImage::Windows.into());
    }
    let plain_digests = rootfs.diff_ids.unwrap_or_default();
    let (listed, stated) = (chosen.layers.len(), plain_digests.len());
    if listed != stated {
        return Err(BadImage::LayerCount { listed, stated }.into());
    }
    let layers = chosen.layers.iter().zip(plain_digests).map(|((path, stored), plain)| {
        let digest = stored.clone().map_or(Stated::Unpacked(plain), Stated::AsStored);
        Ok(Layer { path: path.clone(), bytes: open(store, path)?, digest })
    });
    let layers: Vec<_> = layers.collect::<Result<_>>()?;
    require_few_repeats(store, &layers)?;
    Ok((config.unwrap_or_default(), layers))
}

fn is_skopeos_folder(store: &dyn System) -> bool {
    open(store, "version")
        .is_ok_and(|file| file.head(32).is_ok_and(|it| it.starts_with(b"Directory Transport")))
}

/// A layer is read again each time that it is listed. Real images repeat only small ones, such as the empty layer.
fn require_few_repeats(store: &dyn System, layers: &[Layer]) -> Result<()> {
    let identity = |layer: &Layer| match store
        .real_path(Path::new(&layer.path))
        .and_then(|real| store.entry(&real))
    {
        Ok(Entry::Found(file)) => Some(file.identity),
        _ => None,
    };
    let distinct = BTreeMap::from_iter(layers.iter().map(|it| (identity(it), it.bytes.size())));
    let listed: u64 = layers.iter().map(|it| it.bytes.size()).sum();
    let most = REPEATED_BYTES_ALWAYS_ALLOWED + MAX_REPEATS * distinct.values().sum::<u64>();
    if listed > most { Err(Limit::RepeatedLayers(MAX_REPEATS).into()) } else { Ok(()) }
}

fn of_oci_layout(store: &dyn System) -> Result<Vec<Candidate>> {
    let (mut found, mut seen, mut first_missing) = (Vec::new(), BTreeSet::new(), None);
    // Each file to read, with the names and the variant of its CPU that an index gave it.
    let mut waiting: Vec<(Option<Digest>, Vec<String>, Option<String>)> =
        vec![(None, Vec::new(), None)];
    while let Some((digest, tags, variant)) = waiting.pop() {
        let path = digest.as_ref().map_or(OCI_INDEX.into(), Digest::path);
        // `docker save` lists every platform of an image, and holds only those that were pulled.
        if let Err(missing) = open(store, &path) {
            first_missing.get_or_insert(missing);
            continue;
        }
        let file: OciFile = json(store, &path, digest.as_ref())?;
        // The specification demands that an entry of an unknown type is ignored.
        let is_manifest = |it: &Descriptor| {
            it.media_type.as_deref().is_none_or(|it| MANIFEST_TYPES.contains(&it))
        };
        for Descriptor { digest, annotations, platform, .. } in
            file.manifests.into_iter().flatten().rev().filter(is_manifest)
        {
            let own = NAME_KEYS.iter().filter_map(|key| annotations.as_ref()?.get(*key));
            let tags: Vec<_> =
                tags.iter().chain(own).take(NAME_KEYS.len()).map(|it| shortened(it)).collect();
            if seen.insert((digest.clone(), tags.clone())) {
                waiting.push((
                    Some(digest),
                    tags,
                    platform.and_then(|it| it.variant).map(|it| shortened(&it)),
                ));
            }
            if seen.len() > MAX_MANIFESTS {
                return Err(Limit::Manifests(MAX_MANIFESTS).into());
            }
        }
        if let Some(Descriptor { digest, .. }) = file.config {
            // containerd can keep the manifest of another platform, and nothing else of it.
            if let Err(missing) = open(store, &digest.path()) {
                first_missing.get_or_insert(missing);
                continue;
            }
            let layers = file.layers.into_iter().flatten();
            let layers = layers.map(|it| (it.digest.path(), Some(it.digest))).collect();
            found.extend(Candidate::new(
                store,
                digest.path(),
                Some(&digest),
                tags,
                variant,
                layers,
            )?);
        }
    }
    first_missing.filter(|_| found.is_empty()).map_or(Ok(found), Err)
}

fn of_docker_archive(store: &dyn System) -> Result<Vec<Candidate>> {
    let manifests: Vec<DockerManifest> = json(store, DOCKER_INDEX, None)?;
    if manifests.len() > MAX_MANIFESTS {
        return Err(Limit::Manifests(MAX_MANIFESTS).into());
    }
    let candidates = manifests.into_iter().map(|DockerManifest { config, repo_tags, layers }| {
        let layers = layers.into_iter().map(|path| (path, None)).collect();
        let digest = Digest::in_file_name(&config);
        Candidate::new(store, config, digest.as_ref(), repo_tags.unwrap_or_default(), None, layers)
    });
    candidates.filter_map(Result::transpose).collect()
}

impl Candidate {
    /// `None` for what is stored as an image and runs nowhere, such as a signature or a build's record.
    fn new(
        store: &dyn System,
        configuration_path: String,
        digest: Option<&Digest>,
        tags: Vec<String>,
        variant_in_index: Option<String>,
        layers: Vec<(String, Option<Digest>)>,
    ) -> Result<Option<Self>> {
        if layers.len() > MAX_LAYERS {
            return Err(Limit::Layers(MAX_LAYERS).into());
        }
        let Configuration { os, architecture, variant, .. } =
            json(store, &configuration_path, digest)?;
        let runs = !matches!(&*os, "" | "unknown");
        let parts: Vec<_> =
            [os, architecture].into_iter().chain(variant.or(variant_in_index)).collect();
        let platform = shortened(&parts.join("/"));
        Ok(runs.then_some(Self { platform, tags, configuration_path, layers }))
    }

    /// `arm64` fits `linux/arm64/v8`, and `shop` fits `docker.io/library/shop:latest`.
    fn fits(&self, options: &ImageOptions) -> bool {
        let has_platform = |wanted| format!("/{}/", self.platform).contains(&format!("/{wanted}/"));
        let has_tag = |wanted| {
            let endings = [format!("/{wanted}"), format!("/{wanted}:latest")];
            let mut tags = self.tags.iter().map(|tag| format!("/{tag}"));
            tags.any(|tag| endings.iter().any(|ending| tag.ends_with(ending)))
        };
        options.platform.as_ref().is_none_or(has_platform)
            && options.tag.as_ref().is_none_or(has_tag)
    }

    fn is_same(&self, other: &Self) -> bool {
        self.configuration_path == other.configuration_path
    }
}

/// No real name is longer, and a message may list many.
fn shortened(name: &str) -> String {
    name.chars().take(400).collect()
}

fn open(store: &dyn System, path: &str) -> Result<Extent> {
    let opened = store.real_path(Path::new(path)).and_then(|real| store.open(&real));
    opened.map_err(|error| match error.kind() {
        io::ErrorKind::PermissionDenied => Error::unreadable(error).at(path),
        _ => Error::new(BadImage::MissingPart).at(path),
    })
}

fn json<T: DeserializeOwned>(store: &dyn System, path: &str, digest: Option<&Digest>) -> Result<T> {
    let bytes = typed::read_limited(open(store, path)?, MAX_JSON_BYTES);
    let parse = |bytes: Vec<u8>| {
        if let Some(digest) = digest {
            let mut checker = digest.checker(&bytes[..])?;
            io::copy(&mut checker, &mut io::sink()).map_err(Error::unreadable)?;
            checker.finish()?;
        }
        serde_json::from_slice(&bytes)
            .map_err(|error| BadImage::Json(without_quoted_value(&error.to_string())).into())
    };
    bytes.and_then(parse).map_err(|error| error.at(path))
}
