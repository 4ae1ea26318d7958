"""What the measurements share: workloads, training runs and calls of aotscope."""

import argparse
import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
AOTSCOPE = os.environ.get("AOTSCOPE", str(ROOT / "target/release/aotscope"))
os.environ["LC_ALL"] = "C.UTF-8"


def from_command_line(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("java_home", type=Path)
    parser.add_argument("work", type=Path, help="a scratch folder for this JDK; caches in it are reused")
    parser.add_argument("--sources", type=Path, help="a JDK 25 src.zip, by default that of java_home")
    args = parser.parse_args()
    return Jvm(args.java_home.resolve(), args.work.resolve(), args.sources or args.java_home / "lib/src.zip")


def aotscope(*args):
    return json.loads(subprocess.run([AOTSCOPE, *map(str, args), "--format", "json"], check=True, stdout=subprocess.PIPE).stdout)


class Jvm:
    def __init__(self, home, work, sources):
        self.home, self.work, self.sources = home, work, sources
        work.mkdir(parents=True, exist_ok=True)

    def run(self, tool, *args):
        command = [self.home / "bin" / tool, *args]
        done = subprocess.run(command, cwd=self.work, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
        if done.returncode != 0:
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stdout[-2000:]}")
        return done.stdout

    def java(self, *args):
        # javac takes other paths when its output is there already.
        shutil.rmtree(self.work / "classes", ignore_errors=True)
        return self.run("java", "-XX:+UnlockDiagnosticVMOptions", *args)

    def train(self, name, program, *training_flags):
        cache = self.work / f"{name}.aot"
        if not cache.exists():
            configuration = f"-XX:AOTConfiguration={name}.aotconf"
            self.java("-XX:AOTMode=record", configuration, *training_flags, *program)
            self.java("-XX:AOTMode=create", configuration, f"-XX:AOTCache={cache.name}", *program)
        return cache

    def jar(self, name, source):
        """Compiles the source of a class `name`, and returns the arguments that run it."""
        if not (self.work / f"{name}.jar").exists():
            (self.work / f"{name}.java").write_text(source, encoding="utf-8")
            self.run("javac", "-d", name, f"{name}.java")
            self.run("jar", "cfe", f"{name}.jar", name, "-C", name, ".")
        return ["-jar", f"{name}.jar"]

    def planted(self):
        return self.jar("Planted", (ROOT / "tests/fixtures/programs/Planted.java").read_text(encoding="utf-8"))

    def _http_sources(self):
        if not (self.work / "sources.txt").exists():
            with zipfile.ZipFile(self.sources) as archive:
                names = [name for name in archive.namelist() if name.startswith("java.net.http/") and name.endswith(".java")]
                archive.extractall(self.work / "src", names)
            (self.work / "sources.txt").write_text("\n".join(f"src/{name}" for name in names if "module-info" not in name))
        return ["--patch-module", "java.net.http=src/java.net.http", "@sources.txt"]

    def javac(self):
        return ["-m", "jdk.compiler/com.sun.tools.javac.Main", "-d", "classes", "-nowarn", *self._http_sources()]

    def javadoc(self):
        return ["-m", "jdk.javadoc/jdk.javadoc.internal.tool.Main", "-d", "api", "-quiet", "-private", "-Xdoclint:none",
                "--ignore-source-errors", "-tag", "apiNote", "-tag", "implNote", "-tag", "implSpec", *self._http_sources()]
