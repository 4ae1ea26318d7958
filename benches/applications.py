"""The real programs of the warm-up benchmark: how each is built, trained and put to work."""

import json
import os
import re
import shutil
import statistics
import subprocess
import time
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jvm

EXAMPLE = jvm.ROOT / "examples/spring-boot"
PROGRAMS = jvm.ROOT / "benches/programs"
MODULES = ("java.net.http", "jdk.httpserver", "java.logging", "java.prefs")
FULL = "full"
COPY_JARS = ("dependency:copy-dependencies", "-DincludeScope=runtime")
LOG_OPTION = ("-Xlog:class+load,jit+compilation=debug,jit+inlining=debug,nmethod+install,deoptimization=debug,training=debug"
              ":file={}:uptimenanos,tid,tags:filecount=0")


@dataclass(frozen=True)
class Load:
    """A tool's arguments, or the kind and number of a service's requests. Neither starts only the JVM."""

    arguments: Sequence[str] = ()
    requests: tuple[str, int] | None = None


@dataclass(frozen=True)
class Application:
    name: str
    class_path: Sequence[Path]
    main: str
    trainings: dict[str, Load]
    work: Load

    def launch(self, load: Load) -> list[str]:
        return ["-cp", os.pathsep.join(map(str, self.class_path)), self.main, *load.arguments]

    def run(self, machine: jvm.Jvm, load: Load, flags: Sequence[str], *, before: Sequence[str] = (),
            launch: Sequence[str] = ()) -> tuple[float, float]:
        """Seconds to start, and seconds until the work is done. A tool's start is not told apart."""
        launch = launch or self.launch(Load())
        command = [*before, str(machine.home / "bin/java"), "-XX:+UnlockDiagnosticVMOptions", *flags]
        if load.requests:
            command = [str(EXAMPLE / "serve.sh"), *map(str, load.requests), *command, *launch]
        else:
            command += [*launch, *load.arguments] if load.arguments else [*launch[:2], "-version"]
        shutil.rmtree(machine.work / "classes", ignore_errors=True)
        began = time.perf_counter()
        done = subprocess.run(command, cwd=machine.work, capture_output=True, text=True, timeout=600, check=False)
        if done.returncode != 0:
            raise SystemExit(f"{' '.join(command)} failed:\n{done.stdout[-1000:]}{done.stderr[-1000:]}")
        if not load.requests:
            return 0.0, time.perf_counter() - began
        start, work = (int(it) / 1000 for it in re.findall(r"(\d+) ms", done.stdout))
        return start, start + work


def measure(machine: jvm.Jvm, cache: Path, launch: Sequence[object], *options: object) -> dict[str, Any]:
    """What `aotscope measure` says of a launch, which is given without `java`."""
    command = [jvm.AOTSCOPE, "measure", cache, "--format", "json", *options, "--", machine.home / "bin/java", *launch]
    done = subprocess.run([str(it) for it in command], cwd=machine.work, stdout=subprocess.PIPE, check=True)
    return dict(json.loads(done.stdout))


def rounds_of(measured: dict[str, Any], variant: str) -> list[list[float]]:
    """In milliseconds, for each run."""
    return [run["rounds_ms"] for it in measured["variants"] if it["name"] == variant for run in it["runs"]]


def spread(values: Sequence[float]) -> str:
    return f"{statistics.median(values):,.0f} ({min(values):,.0f} to {max(values):,.0f})"


def built(machine: jvm.Jvm, project: Path, *goals: str) -> Path:
    """A copy of a Maven project's `target`, so that a later build cannot make the caches stale."""
    copy: Path = machine.work / project.name
    if not copy.exists():
        if not (project / "target").exists():
            subprocess.run(["mvn", "-B", "-q", *goals], cwd=project, check=True)
        shutil.copytree(project / "target", copy)
    return copy


def sources(machine: jvm.Jvm, module: str) -> list[str]:
    if not (machine.work / "src" / module).exists():
        with zipfile.ZipFile(machine.sources) as archive:
            archive.extractall(machine.work / "src", [it for it in archive.namelist() if it.startswith(f"{module}/")])
    files = (machine.work / "src" / module).rglob("*.java")
    return sorted(str(it.relative_to(machine.work)) for it in files if it.name != "module-info.java")


def service(name: str, class_path: Sequence[Path]) -> Application:
    trainings = {
        "java -version": Load(),
        "start only": Load(requests=("health", 0)),
        "health checks": Load(requests=("health", 6000)),
        "20 requests": Load(requests=("shopping", 20)),
        FULL: Load(requests=("shopping", 12000)),
    }
    return Application(name, class_path, "com.example.shop.Shop", trainings, Load(requests=("shopping", 1000)))


def tool(name: str, class_path: Sequence[Path], main: str, empty: list[str], small: list[str], full: list[str],
         work: list[str]) -> Application:
    trainings = {
        "java -version": Load(),
        "--version": Load(["--version"]),
        "an empty class": Load(empty),
        "a small input": Load(small),
        FULL: Load(full),
    }
    return Application(name, class_path, main, trainings, Load(work))


def spring_boot(machine: jvm.Jvm) -> Application:
    return service("Spring Boot", [built(machine, EXAMPLE, "package") / "app/shop.jar"])


def quarkus(machine: jvm.Jvm, packaging: str) -> Application:
    """`packaging` is `fast-jar`, the default, or `aot-jar`."""
    project, copy = PROGRAMS / "quarkus", machine.work / packaging
    if not (project / "target" / packaging).exists():
        options = [f"-Dquarkus.package.jar.type={packaging}", f"-Dquarkus.package.output-directory={packaging}"]
        subprocess.run(["mvn", "-B", "-q", "package", *options], cwd=project, check=True)
    if not copy.exists():
        shutil.copytree(project / "target" / packaging, copy)
    return service(f"Quarkus {packaging}", [copy / "quarkus-run.jar"])


def libraries(machine: jvm.Jvm) -> list[Application]:
    """Thin drivers, whose work is all in a library. Each prints a line for each round."""
    target = built(machine, PROGRAMS / "libraries", "compile", "jar:jar", *COPY_JARS)
    class_path = [target / "drivers.jar", *sorted((target / "dependency").glob("*.jar"))]
    trainings = {"start only": Load(["0"]), "1 round": Load(["1"]), FULL: Load(["60"])}
    drivers = {"Trino's parser": "Sql", "Lucene": "Search"}
    return [Application(name, class_path, f"com.example.drivers.{main}", trainings, Load(["60"]))
            for name, main in drivers.items()]


def train_with_compilation_log(machine: jvm.Jvm, name: str) -> None:
    """Of the Spring Boot service. In two steps, or the assembly run would write over the log."""
    application, configuration = spring_boot(machine), f"-XX:AOTConfiguration={name}.aotconf"
    if not (machine.work / f"{name}.aot").exists():
        flags = ["-XX:AOTMode=record", configuration, "-XX:+LogCompilation", f"-XX:LogFile={name}.xml"]
        application.run(machine, application.trainings[FULL], flags)
        machine.java("-XX:AOTMode=create", configuration, f"-XX:AOTCache={name}.aot", "-cp", application.class_path[0])


def without_signature(jar: Path) -> Path:
    """A copy, if the jar is signed."""
    copy = jar.with_suffix(".unsigned")
    with zipfile.ZipFile(jar) as signed:
        if not any(name.endswith(".SF") for name in signed.namelist()):
            return jar
        if not copy.exists():
            with zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED) as unsigned:
                for name in signed.namelist():
                    if not re.fullmatch(r"META-INF/[^/]*\.(SF|RSA|DSA|EC|MF)", name):
                        unsigned.writestr(name, signed.read(name))
    return copy


def is_jdk_25(machine: jvm.Jvm) -> bool:
    return 'JAVA_VERSION="25' in (machine.home / "release").read_text()


def all_of_them(machine: jvm.Jvm) -> list[Application]:
    """A tool is timed on other input than it was trained on."""
    (machine.work / "Empty.java").write_text("class Empty {}\n")
    machine.jar("Initialise", (PROGRAMS / "Initialise.java").read_text())
    http, server, logging, prefs = (sources(machine, module) for module in MODULES)

    def compiling(module: str, files: list[str]) -> list[str]:
        return ["-d", "classes", "-nowarn", "--patch-module", f"{module}=src/{module}", *files]

    def jars(folder: Path) -> list[Path]:
        return sorted((folder / "dependency").glob("*.jar"))

    micronaut = built(machine, PROGRAMS / "micronaut", "compile", "jar:jar", *COPY_JARS)
    checkstyle = built(machine, PROGRAMS / "checkstyle", *COPY_JARS)

    def checking(name: str, rules: str) -> Application:
        return tool(name, jars(checkstyle), "com.puppycrawl.tools.checkstyle.Main", ["-c", rules, "Empty.java"],
                    ["-c", rules, *logging[:2]], ["-c", rules, *logging, *server], ["-c", rules, *prefs[:6]])

    return [
        spring_boot(machine),
        service("Micronaut", [micronaut / "shop.jar", *jars(micronaut)]),
        tool("javac", [machine.work / "Initialise.jar"], "com.sun.tools.javac.Main", ["-d", "classes", "Empty.java"],
             compiling("java.logging", logging[:2]), compiling("java.net.http", http), compiling("jdk.httpserver", server)),
        checking("Checkstyle", str(PROGRAMS / "checkstyle/checks.xml")),
        *([checking("Checkstyle with Google's rules", "/google_checks.xml")] if is_jdk_25(machine) else []),
    ]
