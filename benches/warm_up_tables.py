#!/usr/bin/env python3
"""Prints what warm_up.py measured: each training with its gain, and each piece of advice."""

import json
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from applications import FULL


@dataclass
class Runs:
    """Of one program with one setup."""

    cache: Path | None
    is_advice: bool
    starts: list[float]
    totals: list[float]

    def __str__(self) -> str:
        return f"{median(self.totals):.1f} ({min(self.totals):.1f} to {max(self.totals):.1f})"


def read(work: Path) -> dict[str, dict[str, Runs]]:
    programs: dict[str, dict[str, Runs]] = defaultdict(dict)
    for row in map(json.loads, (work / "times.jsonl").read_text().splitlines()):
        empty = Runs(row["cache"] and work / row["cache"], row["is_advice"], [], [])
        runs = programs[row["program"]].setdefault(row["setup"], empty)
        runs.starts.append(row["start"])
        runs.totals.append(row["total"])
    return programs


def print_trainings(program: str, setups: dict[str, Runs]) -> None:
    """The gain is a share of the best median's. Its range is that of the setup's own runs."""
    trainings = {name: runs for name, runs in setups.items() if not runs.is_advice}
    without, best = median(setups["no cache"].totals), min(median(runs.totals) for runs in trainings.values())
    for name, runs in sorted(trainings.items(), key=lambda it: (it[1].cache is not None, -median(it[1].totals))):
        middle, low, high = (100 * (without - pick(runs.totals)) / (without - best) for pick in (median, max, min))
        judged = f"{middle:.0f}% ({low:.0f} to {high:.0f})" if runs.cache else ""
        start = f"{median(runs.starts):.1f}" if any(runs.starts) else ""
        print(f"| {program if runs.cache is None else ''} | {name} | {start} | {runs} | {judged} |")


def main() -> None:
    for work in map(Path, sys.argv[1:]):
        programs = read(work)
        print(f"\n{work.name}\n\n| Program | Training | Start | Seconds | Gain |")
        print("|---|---|--:|--:|--:|")
        for program, setups in programs.items():
            print_trainings(program, setups)
        print("\n| Program | Advice | Seconds | Against the full training alone |\n|---|---|--:|--:|")
        for program, setups in programs.items():
            for name, runs in sorted(setups.items()):
                if runs.is_advice:
                    print(f"| {program} | {name} | {runs} | {median(runs.totals) / median(setups[FULL].totals):.2f} |")


if __name__ == "__main__":
    main()
