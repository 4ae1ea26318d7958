#!/usr/bin/env python3
"""Fits the estimate of `code_bytes` on two programs, and tests aotscope's estimate on three others. Needs Maven and curl."""

import html
import json
import re
import statistics
from dataclasses import dataclass
from pathlib import Path

import applications
import jvm

FITTED_ON = ("javac", "Spring Boot")
# With -Xbatch no compile is left waiting when the run ends. The other two runs make code that a run with profiles seldom has.
RUNS = {"replay": ["-Xbatch"], "tier-1": ["-XX:TieredStopAtLevel=1"],
        "tier-3": ["-XX:-AOTReplayTraining", "-XX:TieredStopAtLevel=3"]}
ATTRIBUTE = re.compile(r"(\w+)='([^']*)'")


@dataclass(frozen=True)
class Formula:
    """One row of the table in src/select/code_size.rs: the methods that it is for, and the run that shows their code."""

    name: str
    level: int
    top_levels: list[int]
    run: str
    has_inline_sizes: bool = False


FORMULAS = (
    Formula("A1", 1, [1], "tier-1"),
    Formula("A1 for methods that got further", 1, [2, 3, 4], "tier-1"),
    Formula("A2", 2, [2, 3], "replay"),
    Formula("A3", 3, [2, 3, 4], "tier-3"),
    Formula("A4", 4, [4], "replay", has_inline_sizes=True),
    Formula("A4 without inline sizes", 4, [4], "replay"),
)


def programs(machine: jvm.Jvm) -> list[applications.Application]:
    known = [it for it in applications.all_of_them(machine) if "Google" not in it.name]
    load = applications.Load(machine.javadoc()[2:])
    javadoc = applications.Application("javadoc", [machine.work / "Initialise.jar"], "jdk.javadoc.internal.tool.Main",
                                       {applications.FULL: load}, load)
    return [*known, javadoc]


def record(machine: jvm.Jvm, program: applications.Application) -> tuple[Path, dict[str, Path]]:
    """A cache, and the log of each kind of run that uses it for the same work."""
    stem, load = program.name.replace(" ", "-"), program.trainings[applications.FULL]
    cache, logs = machine.work / f"{stem}.aot", {kind: machine.work / f"{stem}-{kind}.xml" for kind in RUNS}
    if not cache.exists():
        program.run(machine, load, [f"-XX:AOTCacheOutput={cache}"])
    for kind, log in logs.items():
        if not log.exists():
            program.run(machine, load, [f"-XX:AOTCache={cache}", "-XX:+LogCompilation", f"-XX:LogFile={log}", *RUNS[kind]])
    return cache, logs


def compiled(log: Path) -> dict[tuple[str, int], int]:
    """The bytes of instructions of each method's first compile at each tier."""
    sizes: dict[tuple[str, int], int] = {}
    with log.open(encoding="utf-8", errors="replace") as lines:
        for it in (dict(ATTRIBUTE.findall(line)) for line in lines if line.startswith("<nmethod ")):
            if "compile_kind" not in it:
                holder, name, descriptor = html.unescape(it["method"]).split(" ")
                key = (f"{holder}::{name}{descriptor}", int(it["level"]))
                sizes.setdefault(key, int(it["stub_offset"]) - int(it["insts_offset"]))
    return sizes


def samples(formula: Formula, cache: Path, log: Path) -> list[tuple[list[float], int, int]]:
    """For each method that is selected and that the run compiled: the formula's inputs, the estimate and the real size."""
    rule, source = cache.with_suffix(".toml"), cache
    rule.write_text(f"[[pass]]\nlevel = {formula.level}\nhighest_top_level = {formula.top_levels}\n")
    snapshot = jvm.aotscope("snapshot", cache)
    records = {it["method"]: it for it in snapshot["methods"]}
    if not formula.has_inline_sizes:
        for it in snapshot["methods"]:
            it.pop("inline_sizes", None)
        source = cache.with_suffix(".json")
        source.write_text(json.dumps({"format_version": 1, "methods": snapshot["methods"]}))
    sizes, rows = compiled(log), []
    for it in jvm.aotscope("select", source, "--rule", rule)["passes"][0]["methods"]:
        if real := sizes.get((it["method"], formula.level)):
            record = records[it["method"]]
            callees = [len(record.get("inline_sizes", []))] if formula.has_inline_sizes else []
            rows.append(([1.0, record["bytecode_size"], *callees], it["code_bytes"], real))
    return rows


def least_squares(rows: list[list[float]], values: list[int]) -> list[float]:
    """Each row is weighed by the inverse of a rough size, or the few biggest methods would decide."""
    weighed = [(1 / (100 + sum(row)), [*row, value]) for row, value in zip(rows, values, strict=True)]
    count = len(rows[0])
    matrix = [[sum(weight * row[i] * row[j] for weight, row in weighed) for j in range(count + 1)] for i in range(count)]
    for i in range(count):
        matrix[i] = [it / matrix[i][i] for it in matrix[i]]
        for other in set(range(count)) - {i}:
            matrix[other] = [a - matrix[other][i] * b for a, b in zip(matrix[other], matrix[i], strict=True)]
    return [row[-1] for row in matrix]


def main() -> None:
    machine = jvm.from_command_line(__doc__)
    recorded = {program.name: record(machine, program) for program in programs(machine)}
    print("Each cell: the error of the total, the median error of a method, and the number of methods.")
    print(f"| Code | Best fit | {' | '.join(recorded)} |")
    for formula in FORMULAS:
        by_program = {name: samples(formula, cache, logs[formula.run]) for name, (cache, logs) in recorded.items()}
        fitted = [row for name in FITTED_ON for row in by_program[name]]
        fit = least_squares([it[0] for it in fitted], [it[2] for it in fitted])
        cells = [f"{sum(it[1] for it in rows) / sum(it[2] for it in rows) - 1:+.0%}, "
                 f"{statistics.median(abs(it[1] / it[2] - 1) for it in rows):.0%}, {len(rows):,}" for rows in by_program.values()]
        print(f"| {formula.name} | {', '.join(f'{it:.1f}' for it in fit)} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
