#!/usr/bin/env python3
"""Gates trainings of javac on each other, and those of two thin drivers on what `check --init` writes. Needs Maven."""

import itertools
import json
import subprocess
from pathlib import Path

import applications
import jvm
from own_code import passes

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


def try_first_gate(machine: jvm.Jvm, program: applications.Application) -> None:
    """A training stops at its `.aotconf`, which saves assembling a cache."""
    def train(name: str, kind: str) -> Path:
        file = Path(machine.work / f"{program.main}-{name}.aotconf")
        if not file.exists():
            program.run(machine, program.trainings[kind], ["-XX:AOTMode=record", f"-XX:AOTConfiguration={file}"])
        return file

    baselines = [train(f"baseline-{number}", applications.FULL) for number in range(3)]
    for count in (1, 3):
        gate = machine.work / f"{program.main}-{count}.toml"
        if not gate.exists():
            jvm.aotscope("check", "--init", *baselines[:count], "--expect", gate)
        equal = sum(passes(train(f"equal-{number}", applications.FULL), gate) for number in range(20))
        short = sum(passes(train(f"short-{number}", "1 round"), gate) for number in range(5))
        print(f"{program.name}, from {count}: {equal} of 20 equal trainings pass, and {short} of 5 of one round", flush=True)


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
    for program in applications.libraries(machine):
        try_first_gate(machine, program)


if __name__ == "__main__":
    main()
