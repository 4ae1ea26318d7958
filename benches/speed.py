#!/usr/bin/env python3
"""Times every command against `cat`, on javac's cache and on one with 50,000 methods. Needs hyperfine and GNU time."""

import json
import os
import shlex
import subprocess
import time

import jvm

CLASSES, METHODS_PER_CLASS = 500, 100
COMMANDS = [
    "select {} --format json", "select {}", "select {} --rule expressions.toml --format json",
    "select {} --rule traps.toml --format json", "summary {}", "info {} --verify", "methods {} --format json",
    "disqualified {} --format json", "explain {} java.lang.String::hashCode", "inline-sizes {} --format json",
    "snapshot {}", "snapshot {} --all", "diff {} {} --new-rule highest-level --format json", "check {} --expect expect.toml",
    "findings {} --format json", "directives {}", "replay {} --format json", "report {} -o report.html", "layout {}", "doctor {}",
    "classes {} --format json", "size {} --by class --format json", "strings {}",
]


def large_program():
    """Each method branches and makes a virtual call. One class in eight is hot enough for C2."""
    def one_class(index):
        methods = "".join(f"static int method{n}(Op op, int x) {{ return x % {n + 2} == 0 ? op.apply(x + {index}) : x * {n} + (x >> 3); }}\n"
                          for n in range(METHODS_PER_CLASS))
        calls = "".join(f"x += method{n}(op, i);" for n in range(METHODS_PER_CLASS))
        return f"""static class Generated{index} {{ {methods}
            static int all(Op op, int i) {{ int x = 0; {calls} return x; }}
            static void run(Op[] ops) {{ for (int i = 0; i < {400 if index % 8 else 6000}; i++) sink += all(ops[i % 3], i); }} }}"""
    ops = "".join(f"static class Op{n} implements Op {{ public int apply(int x) {{ return x + {n}; }} }}" for n in range(3))
    return f"""public class Large {{ static int sink; interface Op {{ int apply(int x); }} {ops}
        {"".join(map(one_class, range(CLASSES)))}
        public static void main(String[] args) {{ Op[] ops = {{new Op0(), new Op1(), new Op2()}};
            {"".join(f"Generated{index}.run(ops);" for index in range(CLASSES))} }} }}"""


def command_line(command, cache):
    return f"{shlex.quote(jvm.AOTSCOPE)} {command.replace('{}', cache.name)}"


def peak_memory(command, cache):
    """In MB, with the pages of the mapped file: an upper bound on the memory beyond it."""
    timed = ["/usr/bin/time", "--format", "%M", *shlex.split(command_line(command, cache))]
    return int(subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True).stderr.split()[-1]) * 1024 / 1e6


machine = jvm.from_command_line(__doc__)
os.chdir(machine.work)
javac = machine.train("javac", machine.javac())
large = machine.train("large", machine.jar("Large", large_program()), "-Xbatch", "-XX:ReservedCodeCacheSize=1g")
counts = {cache: jvm.aotscope("info", cache)["trained_methods"] for cache in (javac, large)}
(machine.work / "expect.toml").write_text("max_disqualified = 99999\n[[no_finding]]\nkind = 'inlining-budget'\nmethods = 'java.lang.Object'\n"
                                          "[[not_blocked]]\nmethods = '*'\nby = 'java.lang.Shutdown'\n")
passes = [f"[[pass]]\nlevel = {level}\nhighest_top_level = {top}\n" for level, top in ((5, 4), (1, 1), (2, [2, 3]), (4, 4))]
keys = "where = '!trivial && (bytecode_size > 5 || loops > invocations)'\nrank = 'profiled_count / bytecode_size'\nbudget = '99%'\n"
(machine.work / "expressions.toml").write_text("".join(it + keys for it in passes))
(machine.work / "traps.toml").write_text("".join(it + "where = 'traps == 0'\n" for it in passes))

lines = ["cat javac.aot", "cat large.aot"] + [command_line(command, cache) for command in COMMANDS for cache in counts]
subprocess.run(["hyperfine", "-N", "--warmup", "3", "--runs", "30", "--style", "none", "--export-json", "times.json", *lines], check=True)
cat, cat_large, *times = [result["median"] for result in json.loads((machine.work / "times.json").read_text())["results"]]

start = time.perf_counter()
listing = [machine.home / "bin/java", "-XX:+UnlockDiagnosticVMOptions", "-XX:+AOTPrintTrainingInfo", "-XX:+PrintSharedArchiveAndExit"]
subprocess.run([*listing, f"-XX:AOTCache={javac}", *machine.javac()], stdout=subprocess.DEVNULL, check=True)
listing_time = time.perf_counter() - start

for cache, count in counts.items():
    print(f"{cache.name}: {cache.stat().st_size / 1e6:.0f} MB, {count} methods")
print(f"cat: {cat * 1000:.1f} ms and {cat_large * 1000:.1f} ms. The JVM's listing: {listing_time / cat:.0f} times that.\n")
print("| Command | javac, × `cat` | large, × `cat` | Per method, large ÷ javac | Peak on large, file included, MB |\n|---|--:|--:|--:|--:|")
for command, small_time, large_time in zip(COMMANDS, times[::2], times[1::2]):
    per_method = (large_time / counts[large]) / (small_time / counts[javac])
    print(f"| `{command.replace(' {}', '')}` | {small_time / cat:.1f} | {large_time / cat_large:.1f} | {per_method:.2f} | {peak_memory(command, large):.0f} |")
