//! Finds the JDK that a command starts, and reads its identity from its files.

use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::{env, fs};

use memchr::memmem;

use super::image;
use super::site::Site;
use crate::error::{BadLaunch, Error, Result};
use crate::model::Runtime;
use crate::read::text;

const LIBRARIES: [&str; 3] =
    ["lib/server/libjvm.so", "lib/server/libjvm.dylib", "bin/server/jvm.dll"];
/// Where images keep `java`. Their own `PATH` is not in their files.
const USUAL_FOLDERS: [&str; 3] = ["/opt/java/openjdk/bin", "/usr/local/bin", "/usr/bin"];
const MAX_LIBRARY_BYTES: u64 = 2 << 30;

/// Also returns the bytes of the JVM's library.
pub(super) fn find(program: &str, site: &Site) -> Result<(Runtime, Vec<u8>)> {
    let find = || {
        let java = locate(program, site).ok_or(BadLaunch::ProgramNotFound)?;
        let home = java.ancestors().nth(2).unwrap_or(&java);
        let in_home = |file| site.on_host(home.join(file)).ok();
        let is_java = java.file_stem().is_some_and(|name| name == "java" || name == "javaw");
        let files = LIBRARIES.into_iter().find_map(in_home).zip(in_home("lib/modules"));
        let (library, image) = files.filter(|_| is_java).ok_or(BadLaunch::NotAJdk)?;
        let library = text::read_limited(text::open(&library)?, MAX_LIBRARY_BYTES)?;
        let runtime = Runtime {
            java: java.clone(),
            linked_options: image::linked_options(BufReader::new(text::open(&image)?)),
            home: home.display().to_string(),
            jvm: name_in(&library).ok_or(BadLaunch::UnnamedBuild)?,
            image_size: fs::metadata(image).map_err(Error::unreadable)?.len(),
        };
        Ok((runtime, library))
    };
    find().map_err(|error: Error| error.at(program))
}

fn locate(program: &str, site: &Site) -> Option<PathBuf> {
    let is_file = |path: &PathBuf| site.on_host(path).is_ok_and(|path| path.is_file());
    let candidates: Vec<PathBuf> = if Path::new(program).components().count() > 1 {
        vec![program.into()]
    } else {
        let usual = USUAL_FOLDERS.iter().filter(|_| site.has_root()).map(PathBuf::from);
        let folders = site.search_path().into_iter().flat_map(env::split_paths).chain(usual);
        folders.map(|folder| folder.join(program)).collect()
    };
    let mut candidates =
        candidates.into_iter().flat_map(|it| [it.clone(), it.with_extension("exe")]);
    site.real_path(candidates.find(is_file)?).ok()
}

/// The C string that the JVM copies into each cache.
fn name_in(library: &[u8]) -> Option<String> {
    let is_text = |byte: &&u8| matches!(byte, b' '..=b'~');
    let mut names = memmem::find_iter(library, b"), built on ").map(|at| {
        let start = at - library[..at].iter().rev().take_while(is_text).count();
        let end = at + library[at..].iter().take_while(is_text).count();
        String::from_utf8_lossy(&library[start..end]).into_owned()
    });
    names.find(|name| name.contains(" VM ("))
}
