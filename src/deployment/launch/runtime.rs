//! Reads the identity of a JDK from its files.

use std::io::BufReader;
use std::path::Path;

use memchr::memmem;

use super::jimage;
use crate::deployment::error::BadLaunch;
use crate::deployment::model::launch::Runtime;
use crate::deployment::model::word::Word;
use crate::error::Result;
use crate::files::typed;
use crate::system::Site;

const LIBRARIES: [&str; 3] =
    ["lib/server/libjvm.so", "lib/server/libjvm.dylib", "bin/server/jvm.dll"];
const MODULES: &str = "lib/modules";
const MAX_LIBRARY_BYTES: u64 = 2 << 30;

/// Takes the real path of a `java`. Also returns the bytes of the JVM's library.
pub(super) fn read(java: &Path, site: &Site) -> Result<(Runtime, Vec<u8>)> {
    let in_home = |file| Some(home_of(java).join(file)).filter(|path| site.has(path));
    let (library, modules) =
        LIBRARIES.into_iter().find_map(in_home).zip(in_home(MODULES)).ok_or(BadLaunch::NotAJdk)?;
    let library = typed::read_limited(site.open(library)?, MAX_LIBRARY_BYTES)?;
    let runtime = Runtime {
        java: java.into(),
        linked_options: linked_options(java, site),
        home: home_of(java).display().to_string(),
        jvm: name_in(&library).ok_or(BadLaunch::UnnamedBuild)?,
        image_size: site.open(modules)?.size(),
    };
    Ok((runtime, library))
}

pub(super) fn linked_options(java: &Path, site: &Site) -> Option<Word> {
    jimage::linked_options(BufReader::new(site.open(home_of(java).join(MODULES)).ok()?))
        .map(Word::hidden)
}

fn home_of(java: &Path) -> &Path {
    java.ancestors().nth(2).unwrap_or(java)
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
