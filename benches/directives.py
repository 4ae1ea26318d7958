#!/usr/bin/env python3
"""Measures non-profiled code with and without the directives, in production runs that use the cache."""

import json
import re
from statistics import median

import jvm

RUNS = 7
NON_PROFILED = re.compile(r"'non-profiled nmethods': size=\d+Kb,? used=(\d+)Kb")

machine = jvm.from_command_line(__doc__)
print("| Workload | Callees barred | Without, KB | With, KB |\n|---|--:|--:|--:|")
for name, program in [("Planted", ["-Xbatch", *machine.planted()]), ("javac", machine.javac()), ("javac", ["-Xbatch", *machine.javac()])]:
    cache = machine.train(name, program)
    directives = jvm.aotscope("directives", cache)
    (machine.work / "directives.json").write_text(json.dumps(directives, ensure_ascii=False), encoding="utf-8")
    sizes = {(): [], ("-XX:CompilerDirectivesFile=directives.json",): []}
    for _ in range(RUNS):
        for flags, used in sizes.items():
            printed = machine.java(f"-XX:AOTCache={cache}", "-XX:AOTMode=on", "-XX:+PrintCodeCache", *flags, *program)
            assert bool(flags) == ("compiler directives added" in printed)
            used.append(int(NON_PROFILED.search(printed)[1]))
    cells = " | ".join(f"{median(used)} ({min(used)} to {max(used)})" for used in sizes.values())
    mode = " with `-Xbatch`" if "-Xbatch" in program else ""
    print(f"| {name}{mode} | {len(directives[0]['c2'].get('inline', []))} | {cells} |")
