#!/usr/bin/env python3
"""What stored profiles cost: how many of C2's refusals `findings --log` names, and what each remedy gains. Needs Maven."""

import os
import random
import re
import statistics
import subprocess
import time
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import applications
import jvm
from applications import FULL, Application, Load
from warm_up import Bench, Setup

RUNS = 5
NO_PROFILES = "-XX:-AOTReplayTraining"
REMEDIES = [NO_PROFILES, "-XX:MinInlineFrequencyRatio=0"]
START = re.compile(r"\[(\d+)\]\[jit,compilation\] +\d+ [ %s!b]+4 +(\S+).* bytes\)$")
DECISION = re.compile(r"\[(\d+)\]\[jit,inlining *\] ([ s!m]+)@ (\d+) +(\S+) \(\d+ bytes\) +(.*)")

# A caller, a bytecode index and a callee.
Call = tuple[str, int, str]


def lasting(method: str) -> str:
    return re.sub(r"/0x\w+", "", method.split("(")[0])


def decisions(log: Path) -> dict[Call, set[str]]:
    """C2's reasons at each call."""
    stacks: dict[str, list[str]] = {}
    reasons: dict[Call, set[str]] = defaultdict(set)
    for line in log.read_text(errors="replace").splitlines():
        if start := START.search(line):
            stacks[start[1]] = [lasting(start[2])]
        elif (call := DECISION.search(line)) and call[1] in stacks:
            stack, depth = stacks[call[1]], (len(call[2]) - 28) // 2
            if depth <= len(stack):
                reasons[stack[depth - 1], int(call[3]), lasting(call[4])].add(call[5])
                stack[depth:] = [lasting(call[4])]
    return reasons


def count_named(bench: Bench, cache: Path) -> None:
    logs = [bench.path(bench.logged(it).name, ".log") for it in (Setup(FULL, cache), Setup("no profiles", cache, [NO_PROFILES]))]
    with_profiles, without = map(decisions, logs)
    lost = [call for call, reasons in with_profiles.items()
            if "failed to inline: low call site frequency" in reasons and "inline (hot)" in without.get(call, ())]
    kinds = {}
    for finding in jvm.aotscope("findings", cache, "--log", logs[0])["findings"]:
        for call in finding["evidence"].get("calls_lost", [finding["site"]]):
            if call and finding["confirmed"] and finding["kind"] not in ("megamorphic", "polluted-bimorphic", "inlining-budget"):
                kinds[lasting(call.get("caller", finding["method"])), call["bci"]] = finding["kind"]
    named = [kinds[call[:2]] for call in lost if call[:2] in kinds]
    by_kind = ", ".join(f"{named.count(kind)} {kind}" for kind in sorted(set(named)))
    erased = [it["confirmed"] for it in jvm.aotscope("findings", cache, "--log", logs[0], "--kind", "erased-receivers")["findings"]]
    print(f"{bench.application.name}: {len(named)} of {len(lost)} lost calls are named ({by_kind}). "
          f"Of {len(erased)} erased sites, {erased.count(True)} are confirmed and {erased.count(False)} cleared.", flush=True)


def rounds(machine: jvm.Jvm, program: Application, flags: Sequence[str]) -> tuple[float, float]:
    """Milliseconds until the first round is done, and for a round of the last third."""
    command = [machine.home / "bin/java", "-XX:+UnlockDiagnosticVMOptions", *flags,
               "-cp", os.pathsep.join(map(str, program.class_path)), program.main, *program.work.arguments]
    ends = [time.perf_counter()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        ends += (time.perf_counter() for line in process.stdout or () if line.startswith("round"))
    times = [1000 * (end - start) for start, end in pairwise(ends)]
    return times[0], statistics.median(times[2 * len(times) // 3:])


def spread(values: Sequence[float]) -> str:
    return f"{statistics.median(values):.0f} ({min(values):.0f} to {max(values):.0f})"


def time_remedies(machine: jvm.Jvm, program: Application, cache: Path) -> None:
    using = [f"-XX:AOTCache={cache}", "-XX:AOTMode=on"]
    setups = {"no cache": [], "cache": using} | {remedy: [*using, remedy] for remedy in REMEDIES}
    times = defaultdict(list)
    for name in random.sample(RUNS * list(setups), RUNS * len(setups)):
        times[name].append(rounds(machine, program, setups[name]))
    for name in setups:
        first, late = zip(*times[name], strict=True)
        print(f"| {program.name} | {name} | {spread(first)} | {spread(late)} |", flush=True)


def time_small_command(machine: jvm.Jvm) -> None:
    javac = next(it for it in applications.all_of_them(machine) if it.name == "javac")
    caches = {name: Bench(machine, javac).train(name, javac.trainings[name]) for name in (FULL, "--version")}
    setups = {"no cache": []} | {f"trained on {name}": [f"-XX:AOTCache={cache}", "-XX:AOTMode=on"] for name, cache in caches.items()}
    times = defaultdict(list)
    for name in random.sample(4 * RUNS * list(setups), 4 * RUNS * len(setups)):
        times[name].append(1000 * javac.run(machine, javac.trainings["--version"], setups[name])[1])
    print("javac --version, ms:", "; ".join(f"{name} {spread(times[name])}" for name in setups))


def main() -> None:
    machine = jvm.from_command_line(__doc__)
    machine.jar("Loop", (applications.PROGRAMS / "Loop.java").read_text())
    loops = [Application(f"A loop, {it}", [machine.work / "Loop.jar"], "Loop", {FULL: Load([it])}, Load([it])) for it in ("lambda", "named")]
    libraries = applications.libraries(machine)
    for program in [*libraries, *loops]:
        bench = Bench(machine, program)
        cache = bench.train(FULL, program.trainings[FULL])
        if program in libraries:
            count_named(bench, cache)
        time_remedies(machine, program, cache)
    time_small_command(machine)


if __name__ == "__main__":
    main()
