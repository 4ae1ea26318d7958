#!/usr/bin/env python3
"""Trains and runs a Quarkus service in both of its packagings, to measure the advice to use `aot-jar`. Needs Maven and curl."""

import statistics

import applications
import jvm
from applications import Load

RUNS = 7
TRAINING, WORK = Load(requests=("shopping", 6000)), Load(requests=("shopping", 1000))


def median_and_range(seconds: list[float]) -> str:
    return f"{statistics.median(seconds):.2f} ({min(seconds):.2f} to {max(seconds):.2f})"


def main() -> None:
    machine = jvm.from_command_line(__doc__)

    def run(packaging: str, load: Load, *flags: str) -> tuple[float, float]:
        service = applications.quarkus(machine, packaging)
        return service.run(machine, load, flags, launch=["-jar", str(service.class_path[0])])

    times: dict[str, list[tuple[float, float]]] = {"fast-jar": [], "aot-jar": []}
    for packaging in times:
        if not (machine.work / f"{packaging}.aot").exists():
            run(packaging, TRAINING, f"-XX:AOTCacheOutput={packaging}.aot")
    for _ in range(RUNS):
        for packaging, measured in times.items():
            measured.append(run(packaging, WORK, f"-XX:AOTCache={packaging}.aot"))

    print("| Packaging | Start, s | With the first 1,000 requests, s | Needed classes from the cache |")
    for packaging, measured in times.items():
        cache, log = (machine.work / f"{packaging}.{kind}" for kind in ("aot", "log"))
        run(packaging, WORK, f"-XX:AOTCache={cache}", f"-Xlog:class+load,training=debug:file={log}::filecount=0")
        classes = jvm.aotscope("coverage", cache, "--log", log)["classes"]
        starts, totals = ([it[part] for it in measured] for part in (0, 1))
        print(f"| `{packaging}` | {median_and_range(starts)} | {median_and_range(totals)} "
              f"| {classes['from_cache']:,} of {classes['loaded']:,} |")


if __name__ == "__main__":
    main()
