#!/usr/bin/env python3
"""Scores the rules in examples/rules by time and bytes, and holds the time against -XX:+CITime. Needs Maven and curl."""

import re
from pathlib import Path
from typing import Any

import applications
import code_size
import jvm

RULES = ["highest-level", *(it for it in sorted((jvm.ROOT / "examples/rules").glob("*.toml")) if ".case." not in it.name)]


def record(machine: jvm.Jvm, program: applications.Application) -> tuple[Path, Path]:
    """A cache, and the log of a run that uses it for the same work. The JVM's own count goes into a file beside that."""
    stem, load = program.name.replace(" ", "-"), program.trainings[applications.FULL]
    cache, log = machine.work / f"{stem}.aot", machine.work / f"{stem}.log"
    if not cache.exists():
        program.run(machine, load, [f"-XX:AOTCacheOutput={cache}"])
    if not log.exists():
        counting = ["-XX:+CITime", "-XX:+LogVMOutput", f"-XX:LogFile={log.with_suffix('.citime')}"]
        program.run(machine, load, [f"-XX:AOTCache={cache}", applications.LOG_OPTION.format(log), *counting])
    return cache, log


def spared_and_bytes(score: dict[str, Any]) -> tuple[float, int]:
    return sum(it["seconds"]["spared"] for it in score["production"]), sum(it["code_bytes"] for it in score["stored"])


def compile_time(tier: dict[str, Any]) -> float:
    return float(sum(tier["seconds"][key] for key in ("requested", "osr", "recompiled")))


def main() -> None:
    machine = jvm.from_command_line(__doc__)
    runs = {program.name: record(machine, program) for program in code_size.programs(machine)}
    current = {name: jvm.aotscope("select", cache, "--log", log) for name, (cache, log) in runs.items()}
    for name, (_, log) in runs.items():
        counted = re.findall(r"Tier\d \{.*?standard: *([\d.]+) s.*?osr: *([\d.]+) s", log.with_suffix(".citime").read_text())
        ratios = (f"{compile_time(tier):.2f} s against {float(whole) + float(loops):.2f} s"
                  for tier, (whole, loops) in zip(current[name]["production"], counted, strict=True))
        print(f"{name}, tiers 1 to 4, by the log and by CITime: {'; '.join(ratios)}")

    print(f"| Rule | {' | '.join(runs)} |")
    cells = []
    for score in current.values():
        spared, size = spared_and_bytes(score)
        cells.append(f"{spared:.1f} of {sum(map(compile_time, score['production'])):.1f} s, {size / 1e6:.1f} MB")
    print(f"| `top-level` | {' | '.join(cells)} |")
    for rule in RULES:
        cells = []
        for name, (cache, log) in runs.items():
            ours = spared_and_bytes(jvm.aotscope("select", cache, "--log", log, "--rule", rule))
            theirs = spared_and_bytes(current[name])
            cells.append(f"{ours[0] / theirs[0]:.0%}, {ours[1] / theirs[1]:.0%}")
        print(f"| `{Path(str(rule)).stem}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
