"""A JDK with a small program and its cache, and what that JVM does with a launch."""

import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import jvm

FINE, DROPS_CODE, REJECTS, NO_START, UNCLEAR = "fine", "drops_code", "rejects", "no_start", "unclear"
UNLOCK = {"diagnostic": "-XX:+UnlockDiagnosticVMOptions", "experimental": "-XX:+UnlockExperimentalVMOptions"}
SOURCE = """public class Hello { public static void main(String[] args) {
    System.out.println("main ran"); if (args.length > 0) Runtime.getRuntime().halt(0); } }"""
TIME_LIMIT_SECONDS = 6
# Such a failure says something of this machine, and nothing of the option.
OF_THE_MACHINE = re.compile(r"insufficient memory|not reserve|[Ff]ailed to (reserve|commit|allocate|start|create)|pthread_create"
                            r"|processor count|SIGILL")


@dataclass(frozen=True)
class Flag:
    name: str
    type: str
    default: str
    lock: str | None
    range: tuple[float, float] | None


class Lab:
    def __init__(self, machine: jvm.Jvm) -> None:
        self.machine = machine
        self.java = str(machine.home / "bin/java")
        machine.jar("Hello", SOURCE)
        self.program = ["-jar", str(machine.work / "Hello.jar")]
        self.cache = machine.work / "hello.aot"
        self.cache.write_bytes(self.train([]))

    def run(self, words: Sequence[str], folder: str, variable: str | None = None) -> str | None:
        """What it printed, or None if it took too long."""
        env = {"PATH": os.defpath, "LC_ALL": "C.UTF-8"} | ({"JAVA_TOOL_OPTIONS": variable} if variable else {})
        try:
            done = subprocess.run(["prlimit", "--core=0", self.java, *words], cwd=folder, env=env, stdin=subprocess.DEVNULL,
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=TIME_LIMIT_SECONDS, check=False)
        except subprocess.TimeoutExpired:
            return None
        return done.stdout.decode(errors="replace")

    def printed(self, *words: str) -> str:
        return self.run(words, str(self.machine.work)) or ""

    def train(self, options: Sequence[str]) -> bytes:
        """Empty if the JVM makes no cache with these options."""
        with tempfile.TemporaryDirectory(dir=self.machine.work) as folder:
            for mode in (["-XX:AOTMode=record"], ["-XX:AOTMode=create", "-XX:AOTCache=a.aot"]):
                self.run([*mode, "-XX:AOTConfiguration=a.aotconf", *options, *self.program], folder)
            cache = Path(folder, "a.aot")
            return cache.read_bytes() if cache.exists() else b""

    def launch_words(self, options: Sequence[str]) -> list[str]:
        # JDK 25 to 27 say only at the level debug that they drop the stored code.
        log = "-Xlog:class+load,aot+codecache+init=debug:file=lab.log"
        return [f"-XX:AOTCache={self.cache}", *options, log, *self.program, "halt"]

    def launch(self, options: Sequence[str], variable: str | None = None) -> tuple[str, str]:
        """The effect of the options, and what the JVM printed."""
        with tempfile.TemporaryDirectory(dir=self.machine.work) as folder:
            printed = self.run(self.launch_words(options), folder, variable)
            log = Path(folder, "lab.log")
            logged = log.read_text(errors="replace") if log.exists() else ""
        if printed is None or "main ran" not in printed and OF_THE_MACHINE.search(printed):
            return UNCLEAR, ""
        if "main ran" not in printed:
            return NO_START, printed
        if "Hello source: shared objects file" not in logged:
            return REJECTS, printed
        return DROPS_CODE if "AOT Code Cache disabled" in logged else FINE, printed

    def flags(self) -> list[Flag]:
        """Every flag that the JVM itself lists."""
        listed = self.printed(*UNLOCK.values(), "-XX:+PrintFlagsFinal", "-version")
        ranges = self.printed(*UNLOCK.values(), "-XX:+PrintFlagsRanges", "-version")
        rows = re.findall(r"(\w+) +\[ *(\S+) +\.\.\. +(\S+) *\]", ranges)
        bounds = {name: (float(low), float(high)) for name, low, high in rows}
        return [Flag(name, kind, default.strip(), next((lock for lock in UNLOCK if lock in tags), None), bounds.get(name))
                for kind, name, default, tags in re.findall(r"^ *(\w+) +(\w+) += ([^{\n]*)\{([^}]*)\}", listed, re.M)]
