#!/usr/bin/env python3
"""Scores the built-in rules on javac and the Spring Boot example, and times the score. Needs JDK 26 or later, and Maven."""

import json
import shlex
import subprocess
from collections.abc import Callable, Sequence

import applications
import jvm

RULES = ("highest-level", "top-level", "cumulative")
MODES = {"default": [], "eager": ["-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions", "-XX:+AOTCompileEagerly"]}


def score(machine: jvm.Jvm, name: str, produce: Callable[[Sequence[str]], object]) -> None:
    cache = machine.work / f"{name}.aot"
    for mode, flags in MODES.items():
        log = machine.work / f"{name}-{mode}.log"
        if not log.exists():
            logging = f"-Xlog:class+load,jit+compilation=debug,training=debug:file={log}::filecount=0"
            produce([f"-XX:AOTCache={cache}", logging, *flags])
        for rule in RULES:
            tiers = jvm.aotscope("select", cache, "--rule", rule, "--log", log)["production"]
            cells = [f"{it['requested']:,}; {it['left']:,}" for it in tiers] + [f"{tiers[0]['unused']:,}; {tiers[1]['unused']:,}"]
            print(f"| {name} | {mode} | `{rule}` | {' | '.join(cells)} |")
    commands = [shlex.join([jvm.AOTSCOPE, command, str(cache), "--log", str(log)]) for command in ("select", "coverage")]
    times = machine.work / "times.json"
    subprocess.run(["hyperfine", "-N", "--warmup", "2", "--runs", "10", "--style", "none", "--export-json", times, *commands],
                   check=True, stderr=subprocess.DEVNULL)
    scoring, coverage = (result["median"] for result in json.loads(times.read_text())["results"])
    print(f"{name}: select --log takes {scoring / coverage:.2f} x coverage")


def main() -> None:
    machine = jvm.from_command_line(__doc__)
    print("| Program | Production | Rule | Tier 1: requested; left | Tier 2 | Tier 3 | Tier 4 | A1; A2 unused |")
    machine.train("javac", machine.javac())
    score(machine, "javac", lambda flags: machine.java(*flags, *machine.javac()))

    service = applications.spring_boot(machine)
    if not (machine.work / "spring-boot.aot").exists():
        service.run(machine, service.trainings[applications.FULL], ["-XX:AOTCacheOutput=spring-boot.aot"])
    score(machine, "spring-boot", lambda flags: service.run(machine, service.trainings[applications.FULL], flags))


if __name__ == "__main__":
    main()
