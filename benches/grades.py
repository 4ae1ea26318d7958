#!/usr/bin/env python3
"""Grades trainings of every quality: by the file, by a log of real work, and by a recording. Needs Maven and curl."""

import re
from pathlib import Path

import applications
import jvm
from applications import FULL, Application
from warm_up import Bench


def record(machine: jvm.Jvm, program: Application) -> Path:
    """Without a cache, as a recording that a team already has. A tool runs only briefly, so it is sampled often."""
    recording = Bench(machine, program).path("production", ".jfr")
    if not recording.exists():
        option = f"-XX:StartFlightRecording:settings=profile,jdk.ExecutionSample#period=2ms,filename={recording}"
        program.run(machine, program.trainings[FULL] if program.work.requests else program.work, [option])
    return recording


def grade(cache: Path, *evidence: object) -> str:
    verdict = jvm.aotscope("summary", cache, *evidence)["verdict"]
    shares = re.findall(r"([\d.]+)%", verdict["reason"]) if verdict["basis"] != "file" else []
    return " ".join([verdict["grade"].split("-")[0], *(f"{float(it):.0f}%" for it in shares)])


def main() -> None:
    machine = jvm.from_command_line(__doc__)
    print("| Program | Training | By the file | By a log | By a recording |")
    for program in [*applications.all_of_them(machine), *applications.libraries(machine)]:
        if "Google" not in program.name:
            recording = record(machine, program)
            own = ["--own", "com.sun.tools.*"] if program.name == "javac" else []
            trainings = (it for it in Bench(machine, program).trainings() if it.name not in ("java -version", "-Xcomp"))
            for name, cache in ((it.name, it.cache) for it in trainings if it.cache):
                evidence: list[list[object]] = [[], ["--log", cache.with_suffix(".log")], ["--jfr", recording]]
                grades = [grade(cache, *own, *it) for it in evidence]
                print(f"| {program.name} | {name} | {' | '.join(grades)} |", flush=True)


if __name__ == "__main__":
    main()
