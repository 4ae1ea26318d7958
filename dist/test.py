#!/usr/bin/env python3
"""Tests what dist/build made, against the binary that cargo makes.

    JAVA_HOME=JDK_25 dist/test.py [Jar] [Maven] [Gradle] [Linux] [Windows]

Jar runs on AOTSCOPE_JAVA, by default the `java` on the path. Gradle needs `gradle`, and Linux needs `proot` and
`qemu-aarch64-static`. Windows needs `wine`, and AOTSCOPE_WINDOWS_JDK at a JDK 25 for Windows.
"""

import json
import os
import shutil
import subprocess
import tempfile
import tomllib
import unittest
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent.parent
DIST = ROOT / "target/dist"
VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]["version"]
REFERENCE = os.environ.get("AOTSCOPE", ROOT / "target/debug/aotscope")
# So that no sentence that a test looks for is wrapped.
os.environ["COLUMNS"] = "10000"
FIXTURE = ROOT / "tests/fixtures/jdk26/planted.aot.gz"
HELLO = 'public class Hello { public static void main(String[] args) { System.out.println("Hello " + args.length); } }'
GATE = 'format_version = 1\n[[launch]]\ncommand = "java -XX:AOTCache={0}/app.aot -jar {0}/app.jar"\n'

Word = str | Path
Done = subprocess.CompletedProcess[str]


def from_manual(language: str) -> str:
    """The example in that language."""
    return (ROOT / "docs/installing.md").read_text(encoding="utf-8").split(f"```{language}\n")[1].split("```")[0]


class Case(unittest.TestCase):
    """Has a folder outside the checkout, and a path without Rust."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="aotscope test ")))
        folders = [it for it in os.get_exec_path() if not shutil.which("cargo", path=it)]
        self.jdk = Path(os.environ["JAVA_HOME"]) / "bin"
        self.env = os.environ | {
            "PATH": os.pathsep.join([str(self.jdk), *folders]),
            "AOTSCOPE_CACHE_DIR": str(self.folder / "unpacked"),
            "LC_ALL": "C.UTF-8",
        }
        shutil.copy(FIXTURE, self.folder / "planted.gz")

    def start(self, *words: Word, stdin: str = "", **variables: str) -> Done:
        env = self.env | variables
        return subprocess.run(words, cwd=self.folder, env=env, input=stdin, capture_output=True, encoding="utf-8", check=False)

    def succeed(self, *words: Word) -> str:
        done = self.start(*words)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def assert_same_json(self, *program: Word) -> None:
        for command in ("select", "summary", "doctor"):
            words = [command, "planted.gz", "--format", "json"]
            self.assertEqual(json.loads(self.succeed(*program, *words)), json.loads(self.succeed(REFERENCE, *words)))

    def build_jar(self, path: str, source: str = HELLO) -> None:
        (self.folder / "Hello.java").write_text(source)
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        self.succeed(self.jdk / "javac", "Hello.java")
        self.succeed(self.jdk / "jar", "cfe", path, "Hello", "Hello.class")

    def assert_gates(self, check: Sequence[Word], doctor: Sequence[Word], bare: Sequence[Word], build: str, junit: str) -> None:
        """`check` also writes the report. `bare` is `doctor` without a launch. `build` is the folder of the build's results."""

        def failure(words: Sequence[Word]) -> str:
            done = self.start(*words)
            self.assertNotEqual(done.returncode, 0, done.stdout)
            return done.stdout + done.stderr

        def failed_cases() -> int:
            return len(ElementTree.parse(self.folder / build / junit).findall(".//failure"))

        gate, page = self.folder / "training.toml", self.folder / build / "reports/aotscope.html"
        gate.write_text(GATE.format(build))
        self.assertIn("There is no .aot file", failure(check))

        self.build_jar(f"{build}/app.jar")
        self.succeed("java", f"-XX:AOTCacheOutput={build}/app.aot", "-jar", f"{build}/app.jar")
        self.succeed(*check)
        self.assertEqual(failed_cases(), 0)
        self.assertIn("this launch will use the cache", self.succeed(*doctor))
        self.assertIn("there is no launch to judge", failure(bare))

        page.unlink()
        self.build_jar(f"{build}/app.jar", HELLO.replace("args.length", "args.length + Math.PI"))
        self.assertIn(f"{build}/app.jar", failure(check))
        self.assertEqual(failed_cases(), 1)
        self.assertIn("<html", page.read_text())
        self.assertIn(f"{build}/app.jar has changed", failure(doctor))

        gate.write_text("format_version = 1\nmax_sice = 1\n")
        self.assertIn("max_sice", failure(check))
        self.assertFalse((self.folder / build / junit).exists())

        shutil.copy(self.folder / build / "app.aot", self.folder / build / "other.aot")
        self.assertIn("There are several caches", failure(doctor))


class Jar(Case):
    java = os.environ.get("AOTSCOPE_JAVA") or shutil.which("java") or "java"
    jar = (java, "-jar", str(DIST / f"aotscope-{VERSION}.jar"))

    def unpacked(self) -> Path:
        (file,) = (self.folder / "unpacked").glob("*/*")
        return file

    def assert_refused(self, done: Done, way_out: str) -> None:
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn(way_out, done.stderr)

    def test_json(self) -> None:
        self.assert_same_json(*self.jar)

    def test_arguments_streams_and_exit_codes(self) -> None:
        snapshot = self.succeed(REFERENCE, "snapshot", "planted.gz")
        (self.folder / "gate.toml").write_text("format_version = 1\nmax_size = 1\n")
        for code, words in [
            (0, ["select", "-"]),
            (1, ["check", "planted.gz", "--expect", "gate.toml"]),
            (2, ["select", "@a b'\"$c.aot"]),
            (2, ["select", "planted.gz", "--only", ""]),
        ]:
            direct, through_jar = (self.start(*it, *words, stdin=snapshot) for it in ([str(REFERENCE)], self.jar))
            self.assertEqual((direct.returncode, through_jar.returncode), (code, code))
            self.assertEqual((through_jar.stdout, through_jar.stderr), (direct.stdout, direct.stderr))

    @unittest.skipUnless(Path("/proc").is_dir(), "needs Linux")
    def test_what_only_a_linux_shell_passes(self) -> None:
        self.succeed("bash", "-c", '"$@" info <(cat planted.gz)', "bash", *self.jar)
        shutil.copy(FIXTURE, self.folder / "café.gz")
        self.succeed(*self.jar, "info", "café.gz")
        self.assert_refused(self.start(*self.jar, "info", "café.gz", LC_ALL="C"), "LC_ALL=C.UTF-8")

    def test_unpacks_once_though_several_start_together(self) -> None:
        with ThreadPoolExecutor(6) as pool:
            printed = set(pool.map(lambda _: self.succeed(*self.jar, "--version"), range(6)))
        self.assertEqual(printed, {f"aotscope {VERSION}\n"})
        written = self.unpacked().stat().st_mtime_ns
        self.succeed(*self.jar, "--version")
        self.assertEqual(self.unpacked().stat().st_mtime_ns, written)

    def test_never_runs_a_changed_file(self) -> None:
        version = self.succeed(*self.jar, "--version")
        self.unpacked().write_bytes(b"#!/bin/sh\necho changed\nexit\n".ljust(self.unpacked().stat().st_size))
        self.assertEqual(self.succeed(*self.jar, "--version"), version)

    def test_names_the_way_out(self) -> None:
        self.assert_refused(self.start(self.java, "-Dos.arch=sparc", *self.jar[1:]), "cargo install")
        self.assert_refused(self.start(*self.jar, AOTSCOPE_CACHE_DIR=str(self.folder / "planted.gz")), "AOTSCOPE_CACHE_DIR")

    def test_a_folder_that_is_read_only_or_forbids_programs(self) -> None:
        private = ["unshare", "--map-root-user", "--mount"]
        if not shutil.which("unshare") or self.start(*private, "true").returncode != 0:
            self.skipTest("needs a mount namespace of its own")
        (self.folder / "unpacked").mkdir()
        for option, cause in [("ro", "cannot unpack"), ("noexec", "may not run")]:
            done = self.start(*private, "sh", "-c", f'mount -t tmpfs -o {option} tmpfs unpacked && "$@"', "sh", *self.jar)
            self.assert_refused(done, cause)
            self.assertIn("AOTSCOPE_CACHE_DIR", done.stderr)


class Maven(Case):
    def test_gate(self) -> None:
        (self.folder / "pom.xml").write_text(f"""<project>
          <modelVersion>4.0.0</modelVersion>
          <groupId>example</groupId><artifactId>app</artifactId><version>1</version><packaging>pom</packaging>
          <build><plugins>{from_manual("xml")}</plugins></build>
        </project>""")
        maven = ["mvn", "--batch-mode", "--offline"]
        doctor = [*maven, "aotscope:doctor", "-Daotscope.launch=java,-XX:AOTCache=target/app.aot,-jar,target/app.jar"]
        self.assert_gates([*maven, "verify"], doctor, doctor[:-1], "target", "surefire-reports/TEST-aotscope.xml")
        self.succeed(*doctor, "-Daotscope.skip")


class Gradle(Case):
    def test_gate(self) -> None:
        (self.folder / "gradle").mkdir()
        for name in ("aotscope.gradle", f"aotscope-{VERSION}.jar"):
            shutil.copy(DIST / name, self.folder / "gradle")
        (self.folder / "settings.gradle").write_text("rootProject.name = 'app'")
        (self.folder / "build.gradle").write_text("tasks.register('train')\n" + from_manual("groovy")
                                                  + "tasks.register('bare', aotscopeDoctor.class.superclass)\n")
        gradle = ["gradle", "--offline", "--configuration-cache"]
        self.addCleanup(self.start, "gradle", "--stop")
        check = [*gradle, "aotscopeCheck", "aotscopeReport"]
        junit = "test-results/aotscope/TEST-aotscope.xml"
        self.assert_gates(check, [*gradle, "aotscopeDoctor"], [*gradle, "bare"], "build", junit)


class Linux(Case):
    def test_x86_64_in_an_empty_root(self) -> None:
        shutil.copy(DIST / "aotscope-x86_64-unknown-linux-musl/aotscope", self.folder)
        self.assert_same_json("proot", "-r", ".", "-w", "/", "/aotscope")

    def test_aarch64_in_an_empty_root(self) -> None:
        shutil.copy(DIST / "aotscope-aarch64-unknown-linux-musl/aotscope", self.folder)
        shutil.copy(shutil.which("qemu-aarch64-static") or "qemu-aarch64-static", self.folder / "qemu")
        self.assert_same_json("proot", "-r", ".", "-w", "/", "/qemu", "/aotscope")


class Windows(Case):
    tool = (str(ROOT / "dist/wine"), str(DIST / "aotscope-x86_64-pc-windows-gnu/aotscope.exe"))

    def test_json(self) -> None:
        self.assert_same_json(*self.tool)

    def test_a_closed_pipe_is_silent(self) -> None:
        done = self.start("bash", "-c", 'set -o pipefail; "$@" snapshot planted.gz --all | head -c 1', "bash", *self.tool)
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "{", ""))

    def test_doctor_agrees_with_the_jdk(self) -> None:
        def on_windows(path: Path) -> str:
            return "Z:" + str(path).replace("/", "\\")

        wine, here = self.tool[0], on_windows(self.folder)
        folder_of_java = on_windows(Path(os.environ["AOTSCOPE_WINDOWS_JDK"]) / "bin")
        java = f"{folder_of_java}\\java.exe"
        self.env |= {"WINEPATH": folder_of_java}
        self.build_jar("app/app.jar")
        self.build_jar("app/lib/more.jar")
        trained = f"{here}\\app\\lib\\more.jar;{here}\\app\\app.jar"
        self.succeed(wine, java, "-XX:AOTCacheOutput=app.aot", "-cp", trained, "Hello")
        shutil.copytree(self.folder / "app", self.folder / "moved")
        shutil.copytree(self.folder / "app", self.folder / "touched", copy_function=shutil.copy)
        os.link(self.folder / "app/app.jar", self.folder / "linked.jar")

        cases: list[tuple[str, list[str], dict[str, str]]] = [
            (java, ["-cp", path], {})
            for path in [
                trained,
                trained.upper(),
                trained.replace("\\", "/"),
                trained.replace("Z:", ""),
                trained.replace(";", ":"),
                f"{trained};other.jar;",
                "app\\lib\\more.jar;app\\app.jar",
                "app\\app.jar;app\\lib\\more.jar",
                "app\\lib\\*;app\\app.jar",
                "app\\lib\\more.jar;linked.jar",
                "moved\\lib\\more.jar;moved\\app.jar",
                "moved\\lib\\more.jar;MOVED\\app.jar",
                "moved/lib/more.jar;moved/app.jar",
                "touched\\lib\\more.jar;touched\\app.jar",
            ]
        ]
        cases += [(program, ["-cp", trained], {}) for program in ["java", "java.exe", java.upper(), java.removesuffix(".exe")]]
        cases += [(java, [], {"ClassPath": trained}), (java, ["-cp", trained], {"java_tool_options": "-Xmx40g"})]
        cases += [(java, ["-cp", trained, f"-Xlog:gc:file={here}\\gc.log"], {})]
        outcomes = set()
        for program, options, variables in cases:
            with self.subTest(program=program, options=options, variables=variables):
                launch = ["-XX:AOTCache=APP.AOT", "-Xlog:class+load", *options, "Hello"]
                is_used = "Hello source: shared objects file" in self.start(wine, java, *launch, **variables).stdout
                doctor = self.start(*self.tool, "doctor", "app.aot", "--format", "json", "--", program, *launch, **variables)
                self.assertEqual(doctor.stderr, "")
                self.assertNotIn(json.dumps("\\\\?\\")[1:-1], doctor.stdout)
                self.assertEqual(json.loads(doctor.stdout)["outcome"] != "rejected", is_used, doctor.stdout)
                outcomes.add(is_used)
        self.assertEqual(outcomes, {True, False})
        self.succeed(*self.tool, "doctor", "app.aot", "--confirm", "--", java, "-XX:AOTCache=app.aot", "-cp", trained, "Hello")


if __name__ == "__main__":
    unittest.main()
