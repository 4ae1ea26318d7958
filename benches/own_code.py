#!/usr/bin/env python3
"""Tells trainings of health checks from real ones, on two services. Needs Maven and curl.

The trainings that are only gated stop at their `.aotconf`, which saves assembling a cache for each.
"""

import subprocess
from pathlib import Path

import applications
import jvm
from applications import Application, Load

TRAININGS, BASELINES, REQUESTS, PRODUCTION_REQUESTS = 20, 3, 6000, 12000
MIN_SAMPLES = "80%"
PATHS = {"products": "/products?category=7", "product": "/products/7", "order": "/orders", "query": "/products?category=7"}


class Service:
    def __init__(self, machine: jvm.Jvm, application: Application) -> None:
        self.machine, self.application = machine, application
        self.folder: Path = machine.work / application.name.replace(" ", "-")
        self.folder.mkdir(exist_ok=True)

    def make(self, name: str, traffic: str, requests: int, *flags: str) -> Path:
        """Runs the service once to make this file. `{}` in a flag stands for it."""
        file = self.folder / name
        if not file.exists():
            launch = ["-jar", str(self.application.class_path[0])]
            load = Load(requests=(traffic, requests))
            self.application.run(self.machine, load, [it.format(file) for it in flags], launch=launch)
        return file

    def cache(self, name: str, traffic: str) -> Path:
        return self.make(f"{name}.aot", traffic, REQUESTS, "-XX:AOTCacheOutput={}")

    def configuration(self, name: str, traffic: str) -> Path:
        return self.make(f"{name}.aotconf", traffic, REQUESTS, "-XX:AOTMode=record", "-XX:AOTConfiguration={}")

    def recording(self) -> Path:
        flag = "-XX:StartFlightRecording:settings=profile,filename={}"
        return self.make("production.jfr", "shopping", PRODUCTION_REQUESTS, flag)


def percent(run: Path, recording: Path) -> float:
    samples = jvm.aotscope("coverage", run, "--jfr", recording)["samples"]
    return float(100 * samples["trained"] / samples["total"])


def passes(run: Path, gate: Path) -> bool:
    done = subprocess.run([jvm.AOTSCOPE, "check", run, "--expect", gate], capture_output=True, text=True, check=False)
    if done.returncode > 1:
        raise SystemExit(done.stderr)
    return done.returncode == 0


def measure(service: Service) -> None:
    name, recording = service.application.name, service.recording()
    health, real = service.cache("health", "health"), service.cache("real", "shopping")
    callers = jvm.aotscope("coverage", health, "--jfr", recording)["own_callers"]
    # The samples of `main` are the start, which is no request.
    methods = (caller["method"].split("(")[0] for caller in callers)
    pointed_to = next(method for method in methods if method.split("::")[1] in PATHS)
    added = service.cache("added", PATHS[pointed_to.split("::")[1]])
    for training, cache in [("health checks", health), (f"and the request of `{pointed_to}`", added), ("real", real)]:
        own = jvm.aotscope("summary", cache)["own"]
        print(f"| {name} | {training} | {own['classes']} of {own['classes_in_jars']} "
              f"| {own['trained_methods']} of {own['methods']} | {percent(cache, recording):.0f}% |", flush=True)

    by_file, by_recording = service.folder / "file.toml", service.folder / "recording.toml"
    baselines = [real, *(service.configuration(f"baseline-{number}", "shopping") for number in range(1, BASELINES))]
    if not by_file.exists():
        jvm.aotscope("check", "--init", *baselines, "--expect", by_file)
    by_recording.write_text(f"[[coverage]]\njfr = '{recording.name}'\nmin_samples = '{MIN_SAMPLES}'\n")
    for traffic in ("health", "shopping"):
        runs = [service.configuration(f"{traffic}-{number}", traffic) for number in range(TRAININGS)]
        shares = [percent(run, recording) for run in runs]
        passed = [sum(passes(run, gate) for run in runs) for gate in (by_file, by_recording)]
        print(f"{name}, {traffic}: of {TRAININGS}, {passed[0]} pass the gate of --init "
              f"and {passed[1]} min_samples = {MIN_SAMPLES}, with {min(shares):.0f}% to {max(shares):.0f}%", flush=True)


def main() -> None:
    machine = jvm.from_command_line(__doc__)
    print("| Service | Training | Own classes cached | Own methods with a record | Samples with a record |")
    for application in (applications.spring_boot(machine), applications.quarkus(machine, "aot-jar")):
        measure(Service(machine, application))


if __name__ == "__main__":
    main()
