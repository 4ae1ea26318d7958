#!/usr/bin/env python3
"""Counts the launches of public_options.txt that `doctor` settles, and starts the JVM with each to check the answer."""

import re
from collections import Counter
from pathlib import Path

import jvm
from doctor_options import compare, is_contradicted
from options import each
from options_lab import Lab

AGENT = "public class Agent { public static void premain(String options) {} }"


def launches(agent: Path) -> list[list[str]]:
    """An agent that does nothing stands in for each real one. A debugger listens on this machine only, and does not wait."""
    text = re.sub(r"#.*", "", (Path(__file__).parent / "public_options.txt").read_text())
    text = re.sub(r"(?<=-javaagent:)[^=\s]+", str(agent), text).replace("suspend=y,address=*:5005", "suspend=n,address=0")
    return [line.replace("file=/tmp/", "file=").split() for line in text.splitlines() if line.strip()]


def main() -> None:
    lab = Lab(jvm.from_command_line(__doc__))
    work = lab.machine.work
    (work / "Agent.java").write_text(AGENT)
    (work / "agent.txt").write_text("Premain-Class: Agent\n")
    lab.machine.run("javac", "Agent.java")
    lab.machine.run("jar", "cfm", "agent.jar", "agent.txt", "Agent.class")

    drawn = launches(work / "agent.jar")
    results = each(lambda options: compare(lab, options, None), drawn)
    for options, (said, did) in zip(drawn, results, strict=True):
        if said == "unknown" or is_contradicted(said, did):
            print(f"doctor: {said}; JVM: {did}; {' '.join(options)}")
    for (said, did), count in sorted(Counter(results).items()):
        print(f"| {said} | {did} | {count} |")
    print(f"Settled: {sum(said != 'unknown' for said, _ in results)} of {len(results)}")
    raise SystemExit(any(is_contradicted(*result) for result in results))


if __name__ == "__main__":
    main()
