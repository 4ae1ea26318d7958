#!/usr/bin/env python3
"""Prints the licence of all that is linked into the binaries of these targets. dist/build runs it, with its tools.

    notices.py [--page] TARGET...
"""

import json
import subprocess
import sys
import sysconfig
from collections import defaultdict
from pathlib import Path

LICENCE_NAMES = ("license", "licence", "copying", "copyright", "notice", "unlicense")


def printed(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def licences_below(folder: Path) -> list[Path]:
    """A crate that wraps a C library has that library's licence further down."""
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".rs")
    return sorted(path for path in files if path.name.lower().startswith(LICENCE_NAMES))


def of_crates(targets: list[str], features: list[str]) -> dict[str, list[Path]]:
    tree = ["cargo", "tree", "--locked", "--edges=normal,no-proc-macro", "--prefix=none", *features]
    linked = {tuple(line.split()[:2]) for line in printed(*tree, *(f"--target={it}" for it in targets)).splitlines()}
    metadata = ["cargo", "metadata", "--locked", "--format-version=1", *(f"--filter-platform={it}" for it in targets)]
    return {
        f"{crate['name']} {crate['version']} ({crate['license']})": licences_below(Path(crate["manifest_path"]).parent)
        for crate in json.loads(printed(*metadata))["packages"]
        if crate["source"] and (crate["name"], f"v{crate['version']}") in linked
    }


def of_toolchain(is_page: bool) -> dict[str, list[Path]]:
    rust = Path(printed("rustc", "--print=sysroot").strip())
    zig = Path(sysconfig.get_path("purelib")) / "ziglang"
    library = {"Rust's standard library (MIT OR Apache-2.0)": [rust / "share/doc/rust/licenses/MIT.txt"]}
    return library if is_page else library | {
        "Zig's runtime (MIT)": [zig / "LICENSE"],
        "musl, on Linux (MIT)": [zig / "lib/libc/musl/COPYRIGHT"],
        "MinGW-w64's runtime, on Windows": [zig / "lib/libc/mingw/COPYING"],
        "LLVM's libunwind (Apache-2.0 WITH LLVM-exception)": [zig / "lib/libunwind/LICENSE.TXT"],
    }


def main() -> None:
    is_page = sys.argv[1] == "--page"
    crates = of_crates(sys.argv[1 + is_page:], ["--no-default-features", "--features=web"] if is_page else [])
    parts_by_text = defaultdict(list)
    for part, files in (crates | of_toolchain(is_page)).items():
        texts = {file.read_text(encoding="utf-8").strip() for file in files}
        for text in sorted(texts) or ["These name their licence, and come without its text."]:
            parts_by_text[text].append(part)
    print("The binaries of aotscope hold the following work of others.")
    for text, parts in parts_by_text.items():
        print("", "=" * 80, *parts, "=" * 80, "", text, sep="\n")


if __name__ == "__main__":
    main()
