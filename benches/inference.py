#!/usr/bin/env python3
"""Times `select` on javac's cache by its built-in layout and by an inferred one, against `cat`."""

import os
import shlex
from pathlib import Path

import jvm
from inputs import medians

VERSION_BYTE = 8


def main() -> None:
    machine = jvm.from_command_line(__doc__)
    os.chdir(machine.work)
    cache = bytearray(machine.train("javac", machine.javac()).read_bytes())
    # No layout has this version, and no CRC covers it.
    cache[VERSION_BYTE] = 99
    Path("newer.aot").write_bytes(cache)

    tool = shlex.quote(jvm.AOTSCOPE)
    cat, known, inferred = medians("cat javac.aot", *(f"{tool} select {it}.aot --format json" for it in ("javac", "newer")))
    print(f"built in: {known / cat:.1f} x cat; inferred: {inferred / cat:.1f} x cat")


if __name__ == "__main__":
    main()
