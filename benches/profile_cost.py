#!/usr/bin/env python3
"""What stored profiles cost: how many of C2's refusals `findings --log` names, and what each remedy gains. Needs Maven."""

import re
import statistics
from collections import defaultdict
from pathlib import Path

import applications
import jvm
from applications import FULL, Application, Load, measure, rounds_of, spread
from warm_up import Bench, Setup

RUNS = 5
NO_PROFILES = "-XX:-AOTReplayTraining"
ANY_FREQUENCY = "-XX:MinInlineFrequencyRatio=0"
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
    findings = jvm.aotscope("findings", cache, "--log", logs[0])["findings"]
    for finding in findings:
        for call in finding["evidence"].get("calls_lost", [finding["site"]]):
            if call and finding["confirmed"] and finding["kind"] not in ("megamorphic", "polluted-bimorphic", "inlining-budget"):
                kinds[lasting(call.get("caller", finding["method"])), call["bci"]] = finding["kind"]
    named = [kinds[call[:2]] for call in lost if call[:2] in kinds]
    by_kind = ", ".join(f"{named.count(kind)} {kind}" for kind in sorted(set(named)))
    erased = [it["confirmed"] for it in findings if it["kind"] == "erased-receivers"]
    print(f"{bench.application.name}: {len(named)} of {len(lost)} lost calls are named ({by_kind}). "
          f"Of {len(erased)} erased sites, {erased.count(True)} are confirmed and {erased.count(False)} cleared.", flush=True)


def time_remedies(machine: jvm.Jvm, program: Application, cache: Path) -> None:
    usual, cured = (measure(machine, cache, [*flags, *program.launch(program.work)], "--round", "^round", "--runs", RUNS)
                    for flags in ([], ["-XX:+UnlockDiagnosticVMOptions", ANY_FREQUENCY]))
    columns = [*(rounds_of(usual, it) for it in ("no-cache", "cache", "no-profiles")), rounds_of(cured, "cache")]
    first = (spread([run[0] for run in runs]) for runs in columns)
    warm = (spread([statistics.median(run[-len(run) // 3:]) for run in runs]) for runs in columns)
    print(f"| {program.name}, first round | {' | '.join(first)} |\n| A warm round | {' | '.join(warm)} |", flush=True)


def time_small_command(machine: jvm.Jvm) -> None:
    javac = next(it for it in applications.all_of_them(machine) if it.name == "javac")
    for name in (FULL, "--version"):
        cache = Bench(machine, javac).train(name, javac.trainings[name])
        measured = measure(machine, cache, javac.launch(javac.trainings["--version"]), "--runs", 20)
        with_cache, without = (spread([run[0] for run in rounds_of(measured, it)]) for it in ("cache", "no-cache"))
        print(f"javac --version, trained on {name}: {with_cache} ms, against {without} without a cache")


def loops(machine: jvm.Jvm) -> list[Application]:
    machine.jar("Loop", (applications.PROGRAMS / "Loop.java").read_text())
    return [Application(f"A loop, {it}", [machine.work / "Loop.jar"], "Loop", {FULL: Load([it])}, Load([it]))
            for it in ("lambda", "named")]


def main() -> None:
    machine = jvm.from_command_line(__doc__)
    libraries = applications.libraries(machine)
    for program in [*libraries, *loops(machine)]:
        bench = Bench(machine, program)
        cache = bench.train(FULL, program.trainings[FULL])
        if program in libraries:
            count_named(bench, cache)
        time_remedies(machine, program, cache)
    time_small_command(machine)


if __name__ == "__main__":
    main()
