#!/usr/bin/env python3
"""Times `select` on a stand-in for a cache of JEP 544, with and without its compiled methods. Needs 28-ea+18 and hyperfine."""

import os
import shlex
import subprocess

import jvm
from inputs import medians

# So many rounds of both tools give some 10,000 entries.
TOOLS_AGAIN_AND_AGAIN = """public class Rounds { public static void main(String[] args) {
    for (int round = 0; round < 4; round++) for (String tool : new String[] {"javac", "javadoc"})
        java.util.spi.ToolProvider.findFirst(tool).get().run(System.out, System.err, "@" + tool + ".txt"); } }"""


def main() -> None:
    machine = jvm.from_command_line(__doc__)
    os.chdir(machine.work)
    for tool, (_, _, *options, _) in (("javac", machine.javac()), ("javadoc", machine.javadoc())):
        (machine.work / f"{tool}.txt").write_text("\n".join([*options, (machine.work / "sources.txt").read_text()]))
    real = machine.train("rounds", machine.jar("Rounds", TOOLS_AGAIN_AND_AGAIN))
    example = ["cargo", "run", "--quiet", "--manifest-path", str(jvm.ROOT / "Cargo.toml"), "--example", "stand-in"]
    subprocess.run([*example, real, "with.aot"], check=True)
    subprocess.run([*example, real, "without.aot", "--without-methods"], check=True)
    entries = sum(level["stored"] for level in jvm.aotscope("select", "with.aot")["stored"])

    # A stand-in's layout is inferred, which takes longer than all the rest. So it is timed with a layout file too.
    subprocess.run([jvm.AOTSCOPE, "layout", "with.aot", "-o", "layout.toml"], check=True)
    select = f"{shlex.quote(jvm.AOTSCOPE)} select --format json"
    for title, option in (("inferred", ""), ("by a layout file", "--layout layout.toml")):
        with_code, without = medians(f"{select} with.aot {option}", f"{select} without.aot {option}", runs=40)
        print(f"{title}: {entries:,} entries make it {with_code / without:.2f} times as long")


if __name__ == "__main__":
    main()
