//! A file system in memory, built layer by layer. Its files' bytes stay where they are.

use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::access::{Access, Permissions, User};
use crate::cache::{FileState, FoundFile};
use crate::deployment::error::{BadImage, Limit};
use crate::error::Result;
use crate::files::Extent;
use crate::system::{Entry, MAX_LINKS, Place, ShippedCache, System, Variables};

const MAX_ENTRIES: u64 = 1_000_000;
const MAX_NAME_BYTES: u64 = 64 << 20;
/// As on Linux.
const MAX_PATH_BYTES: usize = 4096;
/// The names looked up for all entries together. Links can make a short path a long walk.
const MAX_STEPS: u64 = 30_000_000;
const MAX_ACCOUNT_FILE_BYTES: u64 = 1 << 20;

/// An index into `Tree::nodes`.
type NodeId = u32;
const ROOT: NodeId = 0;

#[derive(Debug)]
pub(crate) enum Content {
    Folder,
    /// With its time, in seconds since 1970.
    File(Extent, i64),
    Link(Box<str>),
}

/// A name in a folder. Several can lead to one node: those are hard links.
#[derive(Debug, Clone, Copy)]
struct Child {
    node: NodeId,
    /// The last layer that had it.
    layer: u32,
}

/// A node stays when a later layer takes its name away.
#[derive(Debug)]
struct Node {
    content: Content,
    permissions: Permissions,
    /// The folder and the name that it was first given.
    key: (NodeId, Box<str>),
    layer: u32,
}

#[derive(Debug)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
    children: BTreeMap<(NodeId, Box<str>), Child>,
    layer: u32,
    variables: Variables,
    /// `None` until the image is whole. The error is a name that the image has no account for.
    user: Option<Result<User, String>>,
    entries: u64,
    name_bytes: u64,
    steps: u64,
}

impl Tree {
    pub fn new(variables: Variables) -> Self {
        Self {
            nodes: vec![Node {
                content: Content::Folder,
                permissions: Permissions::IMPLIED,
                key: (ROOT, Box::default()),
                layer: 0,
            }],
            children: BTreeMap::new(),
            layer: 0,
            variables,
            user: None,
            entries: 0,
            name_bytes: 0,
            steps: 0,
        }
    }

    pub fn start_layer(&mut self) {
        self.layer += 1;
    }

    /// Replaces what is at the path, except that a folder over a folder keeps what is in it.
    pub fn put(&mut self, path: &str, content: Content, permissions: Permissions) -> Result<()> {
        let target = if let Content::Link(target) = &content { target.len() } else { 0 };
        self.count_entry(target)?;
        let Some(key) = self.key_of(path)? else { return Ok(()) };
        let old = self.children.get(&key).map(|it| it.node).filter(|&it| self.is_folder(it));
        let node = match old.filter(|_| matches!(content, Content::Folder)) {
            Some(folder) => {
                self.nodes[folder as usize].permissions = permissions;
                folder
            }
            None => self.add_node(content, permissions, &key),
        };
        self.children.insert(key, Child { node, layer: self.layer });
        Ok(())
    }

    pub fn put_hard_link(&mut self, path: &str, target: &str) -> Result<()> {
        self.count_entry(0)?;
        let node = self.key_of(target)?.and_then(|key| Some(self.children.get(&key)?.node));
        let node = node.filter(|&it| !self.is_folder(it)).ok_or(BadImage::HardLink)?;
        if let Some(key) = self.key_of(path)? {
            self.children.insert(key, Child { node, layer: self.layer });
        }
        Ok(())
    }

    /// Makes the folder and those above it, where they are missing.
    pub fn ensure_folder(&mut self, path: &str) -> Result<()> {
        self.folder_at(path).map(drop)
    }

    /// Removes what the layers below have at `name` in this folder. Without a name, all that they have in it.
    pub fn hide_lower(&mut self, folder: &str, name: Option<&str>) -> Result<()> {
        self.count_entry(0)?;
        let folder = self.folder_at(folder)?;
        let keys_in = |tree: &Self, folder| -> Vec<_> {
            tree.children_of(folder).map(|(name, _)| (folder, Box::from(name))).collect()
        };
        let mut waiting =
            name.map_or_else(|| keys_in(self, folder), |it| vec![(folder, it.into())]);
        while let Some(key) = waiting.pop() {
            self.count_step()?;
            match self.children.get(&key) {
                Some(child) if child.layer == self.layer => {
                    waiting.extend(keys_in(self, child.node))
                }
                _ => drop(self.children.remove(&key)),
            }
        }
        Ok(())
    }

    /// Takes an image's `User`, once all its layers are in.
    pub fn run_as(&mut self, user: &str) {
        let text = |path: &str| {
            let file = self.real_path(Path::new(path)).and_then(|path| self.open(&path));
            let bytes = file.and_then(|it| it.head(MAX_ACCOUNT_FILE_BYTES)).unwrap_or_default();
            String::from_utf8_lossy(&bytes).into_owned()
        };
        let found = User::find(user, &text("/etc/passwd"), &text("/etc/group"));
        if let Some(user) = &found {
            self.variables.entry("HOME".into()).or_insert(user.home.clone());
        }
        self.user = Some(found.ok_or(user.into()));
    }

    /// The folder and the name of an entry. `None` for a path that ends in no name, such as `./`.
    fn key_of(&mut self, path: &str) -> Result<Option<(NodeId, Box<str>)>> {
        let path = path.trim_end_matches('/');
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        if matches!(name, "" | "." | "..") {
            return Ok(None);
        }
        self.count_name(name.len())?;
        Ok(Some((self.folder_at(folder)?, name.into())))
    }

    /// Follows links, and makes each folder that is missing.
    fn folder_at(&mut self, path: &str) -> Result<NodeId> {
        if path.len() > MAX_PATH_BYTES {
            return Err(Limit::PathLength(MAX_PATH_BYTES).into());
        }
        let reversed = |path: &str| -> Vec<Box<str>> { path.rsplit('/').map(Box::from).collect() };
        let (mut waiting, mut above, mut folder, mut links) = (reversed(path), vec![], ROOT, 0);
        while let Some(name) = waiting.pop() {
            self.count_step()?;
            match &*name {
                "" | "." => continue,
                ".." => {
                    folder = above.pop().unwrap_or(ROOT);
                    continue;
                }
                _ => {}
            }
            let key = (folder, name);
            let old = self.children.get(&key).map(|it| it.node);
            let node = match old.map(|node| (node, &self.nodes[node as usize].content)) {
                Some((node, Content::Folder)) => node,
                Some((_, Content::Link(_))) if links == MAX_LINKS => {
                    return Err(Limit::Links(MAX_LINKS).into());
                }
                Some((_, Content::Link(target))) => {
                    links += 1;
                    if target.starts_with('/') {
                        (folder, above) = (ROOT, Vec::new());
                    }
                    waiting.extend(reversed(target));
                    continue;
                }
                Some((_, Content::File(..))) | None => {
                    self.count_entry(key.1.len())?;
                    self.add_node(Content::Folder, Permissions::IMPLIED, &key)
                }
            };
            self.children.insert(key, Child { node, layer: self.layer });
            above.push(std::mem::replace(&mut folder, node));
        }
        Ok(folder)
    }

    fn add_node(
        &mut self,
        content: Content,
        permissions: Permissions,
        key: &(NodeId, Box<str>),
    ) -> NodeId {
        self.nodes.push(Node { content, permissions, key: key.clone(), layer: self.layer });
        self.nodes.len() as NodeId - 1
    }

    fn count_entry(&mut self, name_bytes: usize) -> Result<()> {
        self.entries += 1;
        if self.entries > MAX_ENTRIES {
            return Err(Limit::Entries(MAX_ENTRIES).into());
        }
        self.count_name(name_bytes)
    }

    pub(super) fn count_name(&mut self, bytes: usize) -> Result<()> {
        self.name_bytes += bytes as u64;
        match self.name_bytes {
            _ if bytes > MAX_PATH_BYTES => Err(Limit::PathLength(MAX_PATH_BYTES).into()),
            0..=MAX_NAME_BYTES => Ok(()),
            _ => Err(Limit::EntryNames(MAX_NAME_BYTES).into()),
        }
    }

    fn count_step(&mut self) -> Result<()> {
        self.steps += 1;
        if self.steps > MAX_STEPS { Err(Limit::PathSteps(MAX_STEPS).into()) } else { Ok(()) }
    }

    fn is_folder(&self, node: NodeId) -> bool {
        matches!(self.nodes[node as usize].content, Content::Folder)
    }

    fn children_of(&self, folder: NodeId) -> impl Iterator<Item = (&str, Child)> {
        let range = (folder, Box::default())..(folder + 1, Box::default());
        self.children.range(range).map(|((_, name), child)| (&**name, *child))
    }

    /// The user of the image, if that user may not get to the file, or may not do this with it.
    fn denied_user(&self, access: Access, path: &Path) -> Option<&User> {
        let user = self.user.as_ref()?.as_ref().ok().filter(|user| !user.is_root())?;
        let denies = |access, path| {
            self.node_at(path)
                .is_ok_and(|node| !user.may(access, self.nodes[node as usize].permissions))
        };
        let is_denied = denies(access, path)
            || path.ancestors().skip(1).any(|folder| denies(Access::Run, folder));
        is_denied.then_some(user)
    }

    fn first_path_of(&self, node: NodeId) -> String {
        let key = |node: NodeId| &self.nodes[node as usize].key;
        let upwards = std::iter::successors(Some(node), |&it| Some(key(it).0));
        let names = Vec::from_iter(upwards.take_while(|&it| it != ROOT).map(|it| &*key(it).1));
        names.into_iter().rev().flat_map(|name| ["/", name]).collect()
    }

    fn node_at(&self, path: &Path) -> io::Result<NodeId> {
        path.components().try_fold(ROOT, |folder, component| match component {
            Component::Normal(name) => {
                let child = self.children.get(&(folder, name.to_string_lossy().into()));
                Ok(child.ok_or(io::ErrorKind::NotFound)?.node)
            }
            _ => Ok(folder),
        })
    }
}

impl System for Tree {
    fn entry(&self, path: &Path) -> io::Result<Entry> {
        let node = self.node_at(path)?;
        let state = match &self.nodes[node as usize].content {
            Content::Link(target) => return Ok(Entry::Link(PathBuf::from(&**target))),
            Content::Folder => {
                FileState::Folder { is_empty: self.children_of(node).next().is_none() }
            }
            Content::File(bytes, modified) => {
                FileState::File { size: bytes.size(), modified: Some(*modified), ticks: None }
            }
        };
        Ok(Entry::Found(FoundFile { state, identity: node.to_string() }))
    }

    fn open(&self, path: &Path) -> io::Result<Extent> {
        match &self.nodes[self.node_at(path)? as usize].content {
            Content::File(bytes, _) => Ok(bytes.clone()),
            _ => Err(io::ErrorKind::InvalidInput.into()),
        }
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let children = self.node_at(folder).into_iter().flat_map(|it| self.children_of(it));
        children.map(|(name, _)| name.into()).collect()
    }

    fn variables(&self) -> &Variables {
        &self.variables
    }

    fn place(&self) -> Place<'_> {
        Place::Packed
    }

    fn files_of_layers(
        &self,
        is_wanted: &dyn Fn(&Extent) -> bool,
    ) -> Option<Vec<(ShippedCache, Extent)>> {
        let files = (0..).zip(&self.nodes).filter_map(|(id, node)| {
            let Content::File(bytes, _) = &node.content else { return None };
            let path = is_wanted(bytes).then(|| self.first_path_of(id))?;
            let is_covered = self.node_at(Path::new(&path)).ok() != Some(id);
            Some((
                ShippedCache { path, covered_layer: is_covered.then_some(node.layer) },
                bytes.clone(),
            ))
        });
        Some(files.collect())
    }

    fn unknown_user(&self) -> Option<&str> {
        self.user.as_ref()?.as_ref().err().map(String::as_str)
    }

    fn user_without_access(&self, path: &Path) -> Option<&str> {
        self.denied_user(Access::Read, path).map(|user| &*user.name)
    }

    fn is_executable(&self, path: &Path) -> bool {
        let has_a_bit = self
            .node_at(path)
            .is_ok_and(|node| self.nodes[node as usize].permissions.mode & 0o111 != 0);
        has_a_bit && self.denied_user(Access::Run, path).is_none()
    }
}
