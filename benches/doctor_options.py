#!/usr/bin/env python3
"""Compares `doctor` with the JVM on launches drawn from the flags that it lists, with values of their own."""

import json
import os
import random
import subprocess
import tempfile
from collections import Counter

import jvm
from options import each, typed
from options_lab import DROPS_CODE, FINE, NO_START, REJECTS, UNCLEAR, UNLOCK, Flag, Lab

LAUNCHES = int(os.environ.get("AOTSCOPE_LAUNCHES", "500"))
TEXTS = ["", "a", "1", "true", "out.txt", "/absent/out.txt", "a,b", "summary"]
MOST = 1 << 31


def drawn(flag: Flag, rng: random.Random) -> list[str]:
    if flag.type == "bool":
        return typed(flag, rng.randrange(2))
    if flag.type.startswith("ccstr"):
        return typed(flag, rng.choice(TEXTS))
    default = min(abs(float(flag.default)), MOST)
    near = default * rng.choice([0.1, 0.5, 1, 2, 4]) * rng.uniform(0.8, 1.2)
    value = min(rng.choice([near, near, near, 1 << rng.randrange(24), rng.randrange(100)]), MOST)
    return typed(flag, round(value, 2) if flag.type == "double" else int(value))


def compare(lab: Lab, options: list[str], variable: str | None) -> tuple[str, str]:
    """What `doctor` said, and what the JVM did."""
    with tempfile.TemporaryDirectory() as folder:
        command = [jvm.AOTSCOPE, "doctor", str(lab.cache), "--format=json", "--", lab.java, *lab.launch_words(options)]
        env = {"JAVA_TOOL_OPTIONS": variable} if variable else {}
        answer = json.loads(subprocess.run(command, cwd=folder, env=env, capture_output=True, check=False).stdout)
    if answer["outcome"] != "used":
        said = answer["outcome"]
    else:
        said = "code dropped" if any(it["effect"] == "code-dropped" for it in answer["problems"]) else "plain used"
    return said, lab.launch(options, variable)[0]


def is_contradicted(said: str, did: str) -> bool:
    allowed = {"plain used": [FINE], "code dropped": [FINE, DROPS_CODE], "rejected": [REJECTS, NO_START]}
    return said in allowed and did not in [*allowed[said], UNCLEAR]


def main() -> None:
    lab = Lab(jvm.from_command_line(__doc__))
    flags = lab.flags()
    rng = random.Random(f"{os.environ.get('AOTSCOPE_SEED', '1')} {len(flags)}")
    launches: list[tuple[list[str], str | None]] = []
    for _ in range(LAUNCHES):
        words = [word for flag in rng.sample(flags, rng.choice([1, 2, 2, 3])) for word in drawn(flag, rng)]
        words = [word for word in words if word not in UNLOCK.values() or rng.random() > 0.03]
        launches.append(([], " ".join(words)) if rng.random() < 0.2 else (words, None))

    results = each(lambda launch: compare(lab, *launch), launches)
    contradicted = 0
    for launch, (said, did) in zip(launches, results, strict=True):
        # A needless warning is printed too, and only a false promise fails.
        contradicted += is_contradicted(said, did) and said != "rejected"
        if is_contradicted(said, did):
            print(f"doctor: {said}; JVM: {did}; {launch}")
    for (said, did), count in sorted(Counter(results).items()):
        print(f"| {said} | {did} | {count} |")
    raise SystemExit(1 if contradicted else 0)


if __name__ == "__main__":
    main()
