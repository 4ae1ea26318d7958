#!/usr/bin/env python3
"""Tries `aotscope measure` on a slowdown that is known, and on variants that are the same."""

import jvm
from applications import FULL, measure
from profile_cost import loops
from warm_up import Bench

TRIES = 40


def main() -> None:
    machine = jvm.from_command_line(__doc__)
    lambdas, named = loops(machine)
    for program in (lambdas, named):
        cache = Bench(machine, program).train(FULL, program.work)
        warm = measure(machine, cache, ["-Xbatch", *program.launch(program.work)], "--round", "^round")["comparisons"][-1]
        print(f"{program.name}, warm: {warm['outcome']}, {warm['ratio']:.2f} ({warm['low']:.2f} to {warm['high']:.2f})")

    # This cache has no profiles, so turning them off changes nothing.
    cache = Bench(machine, named).train("no profiles", named.work, "-XX:-AOTRecordTraining")
    alarms = 0
    for _ in range(TRIES):
        measured = measure(machine, cache, named.launch(named.work), "--round", "^round", "--rounds", 6, "--runs", 5)
        alarms += any(it["against"] == "no-profiles" and it["outcome"] != "no-difference-shown" for it in measured["comparisons"])
    print(f"Equal variants showed a difference in {alarms} of {TRIES} tries.")


if __name__ == "__main__":
    main()
