//! Rewrites a cache of 28-ea+18 into a stand-in for one of JEP 544:
//! `cargo run --example stand-in IN.aot OUT.aot [--without-methods]`

#[allow(dead_code, unused_imports, reason = "only the tests use the other forms")]
#[path = "../tests/stand_in/mod.rs"]
mod stand_in;

use std::{env, fs, io};

fn main() -> io::Result<()> {
    let (source, target, has_methods) = match &Vec::from_iter(env::args_os().skip(1))[..] {
        [source, target] => (source.clone(), target.clone(), true),
        [source, target, flag] if flag == "--without-methods" => {
            (source.clone(), target.clone(), false)
        }
        _ => return Err(io::Error::other("give the cache to read, and the file to write")),
    };
    let stand_in =
        stand_in::Form::default().apply(&fs::read(source)?, |all| all.retain(|_| has_methods));
    fs::write(target, stand_in.cache)
}
