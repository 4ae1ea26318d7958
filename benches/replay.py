#!/usr/bin/env python3
"""Compares the predicted first levels with those of a production run of javac."""

import re
from collections import Counter, defaultdict

import jvm

COMPILE = re.compile(r"\s*\d+\s+\d+\s[ %sbn!]+\s(\d)\s+(\S+::\S+) (?:@ \d+ )?\((\d+) bytes\)\s*$")

machine = jvm.from_command_line(__doc__)
cache = machine.train("javac", machine.javac())

# -XX:+PrintCompilation has no descriptors, so overloads of one size are passed over.
sizes = {it["method"]: it["bytecode_size"] for it in jvm.aotscope("methods", cache)["methods"]}
predictions = defaultdict(list)
for it in jvm.aotscope("replay", cache)["methods"]:
    predictions[it["method"].split("(")[0], sizes[it["method"]]].append(it["first_level"])

first_levels = {}
flags = [f"-XX:AOTCache={cache}", "-XX:AOTMode=on", "-XX:+PrintCompilation", "-Xlog:training=debug:file=production.log"]
for line in machine.java(*flags, *machine.javac()).splitlines():
    if found := COMPILE.match(line):
        first_levels.setdefault((found[2], int(found[3])), int(found[1]))

outcomes = Counter((levels[0], first_levels[key]) for key, levels in predictions.items()
                   if len(levels) == 1 and levels[0] and key in first_levels)
right = sum(count for (predicted, real), count in outcomes.items() if predicted == real)
total = sum(outcomes.values())
print(f"{right} of {total} first levels right ({100 * right / total:.2f}%); (predicted, real): {dict(outcomes)}")
print("classes blamed:", [it["class"] for it in jvm.aotscope("replay", cache, "--log", machine.work / "production.log")["classes"]])
