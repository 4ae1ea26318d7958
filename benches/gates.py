#!/usr/bin/env python3
"""Trains javac five times in one way and twice in poorer ones, and gates each run on each other."""

import itertools
import json
import subprocess
from pathlib import Path

import jvm

GATES = {
    "`[[baseline]]`": "[[baseline]]\nsnapshot = '{}'\n",
    "`[[still_hot]]`": "[[still_hot]]\nsnapshot = '{}'\n",
}


def check(gate: str, baseline: Path, cache: Path) -> tuple[bool, float]:
    """Whether the gate passes, and the percentage of its methods that was lost."""
    expect = cache.with_name("gate.toml")
    expect.write_text(gate.format(baseline.name))
    command = [jvm.AOTSCOPE, "check", str(cache), "--expect", str(expect), "--format", "json"]
    result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)["expectations"][0]
    return result["passed"], 100 * result["lost"] / result["guarded"]


def main() -> None:
    machine = jvm.from_command_line(__doc__)
    same = [machine.train(f"same-{n}", machine.javac()) for n in range(5)]
    compiler = ["-m", "jdk.compiler/com.sun.tools.javac.Main"]
    (machine.work / "Small.java").write_text("class Small {}")
    small = machine.train("small", [*compiler, "-d", "classes", "Small.java"])
    version = machine.train("version", [*compiler, "-version"])
    groups = [list(itertools.permutations(same, 2)), [(it, small) for it in same], [(it, version) for it in same]]

    print("| Gate | The same training | One empty class | Only `-version` |\n|---|--:|--:|--:|")
    for name, gate in GATES.items():
        cells = []
        for pairs in groups:
            passed, lost = zip(*(check(gate, baseline, cache) for baseline, cache in pairs), strict=True)
            cells.append(f"{sum(passed)} of {len(pairs)} pass, {min(lost):.1f}% to {max(lost):.1f}% lost")
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
