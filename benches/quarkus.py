#!/usr/bin/env python3
"""Trains and runs a Quarkus service in both of its packagings, to measure the advice to use `aot-jar`. Needs Maven and curl."""

import applications
import jvm
from applications import EXAMPLE, Load, measure, rounds_of, spread

TRAINING, WORK = Load(requests=("shopping", 6000)), Load(requests=("shopping", 1000))
UNDER_LOAD = ["--ready", r"Listening on: http://[^:]*:(\d+)", "--load", f"'{EXAMPLE}/load.sh' shopping 1000 $AOTSCOPE_READY"]


def main() -> None:
    machine = jvm.from_command_line(__doc__)
    print("| Packaging | Start, ms | With the first 1,000 requests, ms | Needed classes from the cache |")
    for packaging in ("fast-jar", "aot-jar"):
        service = applications.quarkus(machine, packaging)
        launch = ["-jar", str(service.class_path[0])]
        cache, log = (machine.work / f"{packaging}.{kind}" for kind in ("aot", "log"))
        if not cache.exists():
            service.run(machine, TRAINING, [f"-XX:AOTCacheOutput={cache}"], launch=launch)
        runs = rounds_of(measure(machine, cache, launch, *UNDER_LOAD, "--rounds", 1, "--runs", 5), "cache")
        service.run(machine, WORK, [f"-XX:AOTCache={cache}", applications.LOG_OPTION.format(log)], launch=launch)
        classes = jvm.aotscope("coverage", cache, "--log", log)["classes"]
        print(f"| `{packaging}` | {spread([run[0] for run in runs])} | {spread([sum(run) for run in runs])} "
              f"| {classes['from_cache']:,} of {classes['loaded']:,} |")


if __name__ == "__main__":
    main()
