#!/usr/bin/env python3
"""Times real programs with caches of every quality, and with each piece of advice, in shuffled runs.

It appends to times.jsonl in the scratch folder, and goes on from there if it is run again. warm_up_tables.py prints it.
"""

import json
import os
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import jvm
from applications import FULL, LOG_OPTION, Application, Load, all_of_them, is_jdk_25, without_signature

RUNS = 7
# Each piece of advice is tried on one service and one tool.
ADVISED = ("Spring Boot", "javac")


@dataclass(frozen=True)
class Setup:
    """One way to run production."""

    name: str
    cache: Path | None
    flags: Sequence[str] = ()
    launch: Sequence[str] = ()
    is_advice: bool = False


class Bench:
    def __init__(self, machine: jvm.Jvm, application: Application) -> None:
        self.machine, self.application = machine, application

    def path(self, name: str, suffix: str) -> Path:
        return Path(self.machine.work / (re.sub(r"\W+", "-", f"{self.application.name} {name}") + suffix))

    def train(self, name: str, load: Load, *flags: str, before: Sequence[str] = (), launch: Sequence[str] = ()) -> Path:
        cache = self.path(name, ".aot")
        if not cache.exists():
            self.application.run(self.machine, load, [f"-XX:AOTCacheOutput={cache}", *flags], before=before, launch=launch)
        return cache

    def produce(self, setup: Setup, *flags: str) -> tuple[float, float]:
        # AOTMode=on makes a rejected cache an error.
        cache = [f"-XX:AOTCache={setup.cache}", "-XX:AOTMode=on"] if setup.cache else []
        return self.application.run(self.machine, self.application.work, [*cache, *setup.flags, *flags], launch=setup.launch)

    def logged(self, setup: Setup) -> Setup:
        """Leaves the logs of a production run beside the cache."""
        log = self.path(setup.name, ".log")
        if not log.exists():
            self.produce(setup, LOG_OPTION.format(log))
        return setup

    def trainings(self) -> Iterator[Setup]:
        yield Setup("no cache", None)
        for name, load in self.application.trainings.items():
            yield self.logged(Setup(name, self.train(name, load)))
        if self.application.name == "javac":
            yield self.logged(Setup("-Xcomp", self.train("-Xcomp", self.application.trainings["an empty class"], "-Xcomp")))

    def advice_that_depends_on_the_jdk(self) -> Iterator[Setup]:
        full = self.path(FULL, ".aot")
        eagerly = ["-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions", "-XX:+AOTCompileEagerly"]
        yield Setup("run with -XX:+AOTCompileEagerly", full, eagerly, is_advice=True)
        awaited = self.path("awaited", ".txt")
        if not awaited.exists():
            classes = jvm.aotscope("replay", full, "--log", self.path(FULL, ".log"))["classes"]
            awaited.write_text("".join(f"{it['class']}\n" for it in classes if "/" not in it["class"]))
        class_path = os.pathsep.join(map(str, [*self.application.class_path, "Initialise.jar"]))
        launch = ["-cp", class_path, "Initialise", str(awaited), self.application.main]
        yield Setup("awaited classes initialised", full, launch=launch, is_advice=True)
        if self.application.work.requests:
            name, nested = "as a nested jar", ["-jar", "spring-boot/shop.jar"]
            cache = self.train(name, self.application.trainings[FULL], launch=nested)
            yield self.logged(Setup(name, cache, launch=nested, is_advice=True))

    def other_advice(self) -> Iterator[Setup]:
        full, load = self.path(FULL, ".aot"), self.application.trainings[FULL]
        directives = self.path("directives", ".json")
        directives.write_text(json.dumps(jvm.aotscope("directives", full), ensure_ascii=False), encoding="utf-8")
        for name, flag in [
            ("run with -XX:-AOTReplayTraining", "-XX:-AOTReplayTraining"),
            ("run with C1 only", "-XX:TieredStopAtLevel=1"),
            ("run with directives", f"-XX:CompilerDirectivesFile={directives}"),
            ("run with -XX:ProfileMaturityPercentage=5", "-XX:ProfileMaturityPercentage=5"),
        ]:
            yield Setup(name, full, [flag], is_advice=True)
        for name, flag in [("trained with -Xbatch", "-Xbatch"), ("trained with C1 only", "-XX:TieredStopAtLevel=1")]:
            yield self.logged(Setup(name, self.train(name, load, flag), is_advice=True))
        name = "trained on one core"
        yield self.logged(Setup(name, self.train(name, load, "-XX:+UseG1GC", before=["taskset", "-c", "0"]), is_advice=True))

    def setups(self) -> list[Setup]:
        setups = list(self.trainings())
        if self.application.name in ADVISED:
            setups += self.advice_that_depends_on_the_jdk()
            if is_jdk_25(self.machine):
                setups += self.other_advice()
        if "Google" in self.application.name:
            class_path = os.pathsep.join(str(without_signature(jar)) for jar in self.application.class_path)
            name, launch = "signature removed", ["-cp", class_path, self.application.main]
            cache = self.train(name, self.application.trainings[FULL], launch=launch)
            setups.append(Setup(name, cache, launch=launch, is_advice=True))
        return setups


def main() -> None:
    machine = jvm.from_command_line(__doc__)
    results = machine.work / "times.jsonl"
    results.touch()
    done = {(it["program"], it["setup"], it["round"]) for it in map(json.loads, results.read_text().splitlines())}
    for application in all_of_them(machine):
        bench = Bench(machine, application)
        setups = bench.setups()
        for number in range(RUNS):
            for setup in random.sample(setups, len(setups)):
                if (application.name, setup.name, number) not in done:
                    start, total = bench.produce(setup)
                    row = {"program": application.name, "setup": setup.name, "round": number, "start": start, "total": total,
                           "is_advice": setup.is_advice, "cache": setup.cache and setup.cache.name}
                    with results.open("a") as file:
                        print(json.dumps(row), file=file)


if __name__ == "__main__":
    main()
