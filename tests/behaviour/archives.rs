//! Writes container images as the OCI specification and `docker save` lay them out.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tar::{Builder, EntryType, Header};

/// The files of an archive or a folder, by path.
pub type Parts = Vec<(String, Vec<u8>)>;
pub type Pack = fn(&[u8]) -> Vec<u8>;

pub const PLAIN: Pack = <[u8]>::to_vec;
pub const ZSTD: Pack = |bytes| zstd::encode_all(bytes, 1).unwrap();

pub struct Layer(Builder<Vec<u8>>);

impl Layer {
    pub fn new() -> Self {
        Self(Builder::new(Vec::new()))
    }

    pub fn file(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.file_with(path, content, |_| {})
    }

    pub fn file_with(
        mut self,
        path: &str,
        content: impl AsRef<[u8]>,
        change: impl FnOnce(&mut Header),
    ) -> Self {
        let mut header = header(EntryType::Regular, content.as_ref().len() as u64);
        change(&mut header);
        self.0.append_data(&mut header, path, content.as_ref()).unwrap();
        self
    }

    pub fn link(mut self, kind: EntryType, path: &str, target: &str) -> Self {
        self.0.append_link(&mut header(kind, 0), path, target).unwrap();
        self
    }

    pub fn bytes(self) -> Vec<u8> {
        self.0.into_inner().unwrap()
    }
}

pub fn header(kind: EntryType, size: u64) -> Header {
    let mut header = Header::new_gnu();
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_mode(0o755);
    header.set_uid(0);
    header.set_gid(0);
    header.set_mtime(0);
    header
}

#[derive(Clone)]
pub struct Container {
    pub layers: Vec<Vec<u8>>,
    /// `Entrypoint`, `Env` and the like.
    pub start: Value,
    pub architecture: &'static str,
}

impl Container {
    pub fn with_layer(mut self, layer: Layer) -> Self {
        self.layers.push(layer.bytes());
        self
    }

    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.start[key] = value.into();
        self
    }

    pub fn oci(&self, pack: Pack) -> Parts {
        oci_layout(&[("shop:1", self)], pack)
    }

    pub fn docker(&self, pack: Pack) -> Parts {
        let name = |index| format!("{index}/layer.tar");
        let layers = self.layers.iter().enumerate().map(|(at, layer)| (name(at), pack(layer)));
        let names: Vec<_> = (0..self.layers.len()).map(name).collect();
        let manifest = json!([{"Config": "config.json", "RepoTags": ["shop:1"], "Layers": names}]);
        let files = [("config.json", self.configuration()), ("manifest.json", manifest)];
        layers.chain(files.map(|(path, json)| (path.into(), json.to_string().into()))).collect()
    }

    fn configuration(&self) -> Value {
        let digests: Vec<_> = self.layers.iter().map(|layer| digest(layer)).collect();
        json!({
            "os": "linux",
            "architecture": self.architecture,
            "config": self.start,
            "rootfs": {"type": "layers", "diff_ids": digests},
        })
    }
}

/// Each image's layers come first, then its configuration and its manifest. The index is last.
pub fn oci_layout(images: &[(&str, &Container)], pack: Pack) -> Parts {
    let mut parts = Parts::new();
    let mut blob = |bytes: Vec<u8>| {
        let descriptor = json!({"digest": digest(&bytes), "size": bytes.len()});
        parts.push((format!("blobs/{}", digest(&bytes).replace(':', "/")), bytes));
        descriptor
    };
    let mut manifests = Vec::new();
    for (name, image) in images {
        let layers: Vec<_> = image.layers.iter().map(|layer| blob(pack(layer))).collect();
        let config = blob(image.configuration().to_string().into());
        let mut manifest = blob(json!({"config": config, "layers": layers}).to_string().into());
        manifest["annotations"] = json!({"org.opencontainers.image.ref.name": name});
        manifests.push(manifest);
    }
    parts.push(("index.json".into(), json!({"manifests": manifests}).to_string().into()));
    parts
}

pub fn archive(parts: &Parts) -> Vec<u8> {
    parts.iter().fold(Layer::new(), |tar, (path, bytes)| tar.file(path, bytes)).bytes()
}

pub fn write_folder(parts: &Parts, folder: &str) {
    for (path, bytes) in parts {
        let path = Path::new(folder).join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
}

fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().fold("sha256:".into(), |hex, byte| format!("{hex}{byte:02x}"))
}
