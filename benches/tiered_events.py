#!/usr/bin/env python3
"""Compares what `replay` says of the way to C2 with -XX:+PrintTieredEvents, in a production run of javac."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import jvm

EVENT = re.compile(r"\[(call|loop|compile) level=(\d) \[([^ \]]*?)\.([^.( ]+\(.*?)\] @.*?(?:deps=(\d+).*)?$")


@dataclass
class History:
    """What happened to one method."""

    compiles: list[int] = field(default_factory=list)
    # The interpreter raises a call event every 128 calls.
    interpreted_calls: int = 0
    # For each event at tier 2, whether it waited for a class.
    at_tier_2: list[bool] = field(default_factory=list)
    went_to_c2_at_first_event: bool = False


def histories(printed: str) -> dict[str, History]:
    methods: dict[str, History] = defaultdict(History)
    for line in printed.splitlines():
        found = EVENT.search(line)
        # An event of an inlined method names both.
        if not found or " [" in found[4]:
            continue
        kind, level, method = found[1], int(found[2]), methods[f"{found[3]}::{found[4]}"]
        if kind == "compile":
            method.went_to_c2_at_first_event |= level == 4 and len(method.at_tier_2) == 1
            method.compiles.append(level)
        elif level == 0 and kind == "call" and not method.compiles:
            method.interpreted_calls += 128
        elif level == 2:
            method.at_tier_2.append(int(found[5] or 0) > 0)
    return methods


def main() -> None:
    machine = jvm.from_command_line(__doc__)
    cache = machine.train("javac", machine.javac())
    log = machine.work / "events.txt"
    if not log.exists():
        log.write_text(machine.java(f"-XX:AOTCache={cache}", "-XX:AOTMode=on", "-XX:+PrintTieredEvents", *machine.javac()))
    methods = histories(log.read_text())
    claims = {it["method"]: it for it in jvm.aotscope("replay", cache)["methods"]}
    seen = [(claim, methods[name]) for name, claim in claims.items() if name in methods]

    in_c2 = Counter((claim["skips_tier_3"], 3 not in it.compiles[:it.compiles.index(4)])
                    for claim, it in seen if 4 in it.compiles)
    right, total = in_c2[True, True] + in_c2[False, False], in_c2.total()
    print(f"reached C2: the claim on tier 3 held for {right} of {total}; (claim, real): {dict(in_c2)}")
    blocked = [it for _, it in seen if it.at_tier_2 and it.at_tier_2[0]]
    print(f"waited for a class at their first tier 2 event: {len(blocked)}; sent to C2 at that event anyway: "
          f"{sum(it.went_to_c2_at_first_event for it in blocked)}; never sent: {sum(4 not in it.compiles for it in blocked)}")
    calls = [it.interpreted_calls for claim, it in seen if claim["first_level"] is None and it.interpreted_calls]
    print(f"left to the standard policy: {len(calls)}; "
          f"interpreted for over 1,000 calls: {sum(it > 1000 for it in calls)}, at most {max(calls)}")


if __name__ == "__main__":
    main()
