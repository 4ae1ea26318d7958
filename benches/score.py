#!/usr/bin/env python3
"""Counts the compiles of javac that the old and the new rule leave, as they were counted on premain. Needs JDK 26 or later."""

import applications
import jvm

EAGER = ["-XX:+UnlockExperimentalVMOptions", "-XX:+AOTCompileEagerly"]


def main() -> None:
    machine = jvm.from_command_line(__doc__)
    cache, log = machine.train("javac", machine.javac()), machine.work / "javac-eager.log"
    if not log.exists():
        machine.java(f"-XX:AOTCache={cache}", applications.LOG_OPTION.format(log), *EAGER, *machine.javac())
    old, new = (jvm.aotscope("select", cache, "--rule", rule, "--log", log)["production"]
                for rule in ("highest-level", "top-level"))
    for tier in (0, 1):
        print(f"Tier {tier + 1}: {new[tier]['requested']:,} requested; "
              f"left: {old[tier]['left']:,} old, {new[tier]['left']:,} new")


if __name__ == "__main__":
    main()
