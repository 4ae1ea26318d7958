#!/usr/bin/env python3
"""Puts the WebAssembly module, the scripts, the styles and a sample into one HTML file. dist/build-page runs it.

    assemble_page.py AOTSCOPE MODULE NOTICES OUTPUT
"""

import base64
import gzip
import html
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "src/page/web/app"
REPORT = ROOT / "src/page/html"
SAMPLE = ROOT / "tests/fixtures/jdk25"
# Each comes after those that it imports.
MODULES = ["engine", "save", "typed", "choices", "usable", "state", "effect", "editor", "slots", "views", "app"]


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def packed(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, mtime=0)).decode()


def joined(modules: list[Path]) -> str:
    """A page in one file can import nothing, so the modules become one. Each import takes one line."""
    lines = (line for module in modules for line in read(module).splitlines() if not line.startswith("import "))
    return "\n".join(line.removeprefix("export ") for line in lines)


def main() -> None:
    aotscope, module, notices, output = map(Path, sys.argv[1:])

    def printed(*arguments: str | Path) -> bytes:
        return subprocess.run([aotscope, *arguments], check=True, stdout=subprocess.PIPE).stdout

    # A snapshot has the names and counts of a cache, and none of the JDK's bytecode.
    parts = {
        "MODULE": packed(module.read_bytes()),
        "SAMPLE_CACHE": packed(printed("snapshot", SAMPLE / "planted.aot.gz", "--all")),
        "SAMPLE_LOG": packed(gzip.decompress((SAMPLE / "timed.log.gz").read_bytes())),
        "STYLE": read(REPORT / "base.css") + read(PAGE / "app.css"),
        "SCRIPT": joined([REPORT / "script/dom.js", REPORT / "script/theme.js", *(PAGE / f"{name}.js" for name in MODULES)]),
        "WORKER": joined([PAGE / "worker.js"]),
        "RELAY": joined([PAGE / "relay.js"]),
        "NOTICES": html.escape(read(ROOT / "LICENSE") + "\n" + read(notices)),
        "VERSION": printed("--version").decode().split()[-1],
    }
    page = re.sub(r"@([A-Z_]+)@", lambda place: parts[place[1]], read(PAGE / "index.html"))
    output.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
