//! Embeds the data files in `formats/`, so that adding one needs no change to the code.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    for kind in ["acceptance", "layouts", "options", "rules"] {
        let folder = env::current_dir()?.join("formats").join(kind);
        println!("cargo::rerun-if-changed=formats/{kind}");
        let mut entries = Vec::new();
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if let (Some(name), Some(extension)) = (path.file_stem(), path.extension())
                && extension == "toml"
            {
                // The text and not its path: another copy of the source may reuse this output.
                entries.push(format!("({name:?}, {:?})", fs::read_to_string(&path)?));
            }
        }
        entries.sort();
        let list = format!("&[{}]", entries.join(", "));
        fs::write(Path::new(&out).join(format!("{kind}.rs")), list)?;
    }
    Ok(())
}
