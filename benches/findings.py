#!/usr/bin/env python3
"""Counts the findings that the training run's own compilation log confirms, and the log's cases that are missed."""

from collections import defaultdict

import applications
import jvm
from compilation_log import c2_compiles

BUDGET_REASONS = ("NodeCountInliningCutoff", "size > DesiredMethodLimit")
MIN_SITE_COUNT = 1000
STRAY_SHARE = 0.1


def foreign_memory_program(name, accesses, sizes):
    """A method for each kind of access and each size, which ends with a small hot call."""
    helpers, methods, calls = [], [], []
    for kind, access in enumerate(accesses):
        helpers.append(f"static int access{kind}(MemorySegment s, int x) {{ {access} }}")
        for size in sizes:
            body = f"x += access{kind}(s, x); " * size
            methods.append(f"static int m{kind}_{size}(MemorySegment s, int x) {{ {body} return tail(x); }}")
            calls.append(f"for (int i = 0; i < 8000; i++) sink += m{kind}_{size}(s, i);")
    runs = [f"static void run{index}(MemorySegment s) {{ {call} }}" for index, call in enumerate(calls)]
    return f"""import java.lang.foreign.*; import java.lang.invoke.*; import static java.lang.foreign.ValueLayout.*;
        public class {name} {{
            static int sink;
            static final VarHandle Y = MemoryLayout.structLayout(JAVA_INT.withName("x"), JAVA_INT.withName("y"))
                .varHandle(MemoryLayout.PathElement.groupElement("y"));
            static int tail(int x) {{ return x * x + (x >> 4) + 17; }}
            {" ".join(helpers + methods + runs)}
            public static void main(String[] args) {{
                try (Arena arena = Arena.ofConfined()) {{
                    MemorySegment s = arena.allocate(256, 8);
                    {" ".join(f"run{index}(s);" for index in range(len(runs)))}
                }}
            }}
        }}"""


# The cost of an access was fitted to the first program, so only the second is a fair test.
FITTED = foreign_memory_program("Fitted", [
    "s.set(JAVA_INT, 0, x); return s.get(JAVA_INT, 8) + x;",
    "return s.get(JAVA_INT, 4) + x * 3;",
    "Y.set(s, 0L, x); return (int) Y.get(s, 8L) + 1;",
], [2, 5, 10, 20, 40, 80])
HELD_OUT = foreign_memory_program("HeldOut", [
    "s.set(JAVA_FLOAT, 40, x); return (int) s.get(JAVA_FLOAT, 44) + s.getAtIndex(JAVA_INT, x & 7);",
    "return (int) s.getAtIndex(JAVA_LONG, x & 3) + x * 7;",
    "s.set(JAVA_BYTE, x & 31, (byte) x); return s.get(JAVA_SHORT_UNALIGNED, 1) + x;",
    "Y.set(s, 24L, x); s.set(JAVA_CHAR, 6, (char) x); s.set(JAVA_LONG, 8, x); return s.get(JAVA_INT, 0);",
], [2, 4, 7, 11, 15, 21, 28, 38, 55, 75])


class Log:
    """The cases of each kind that the log shows, and whether it confirms a finding."""

    def __init__(self, path):
        self.inlined_into, self.too_big = defaultdict(set), set()
        self.unknown_count, self.virtual = defaultdict(set), set()
        self.cases, last_compiles = defaultdict(set), {}
        for compile in sorted(c2_compiles(path), key=lambda compile: compile.id):
            last_compiles[compile.root] = compile
            for decision in compile.decisions:
                self._note(compile.root, decision)
        self.cases["order-dependent-inlining"] = {callee for callee in self.too_big if self.inlined_into[callee] - {callee}}
        self.cases["inlining-budget"] = {
            root for root, compile in last_compiles.items() if any(it.reason in BUDGET_REASONS for it in compile.decisions)}

    def _note(self, root, it):
        if it.inlined:
            self.inlined_into[it.callee].add(root)
        elif it.reason == "already compiled into a big method":
            self.too_big.add(it.callee)
        elif it.count == -1 and it.reason in ("low call site frequency", "too big") and not it.is_in_root:
            self.unknown_count[it.caller].add(it.bci)
            if it.reason == "low call site frequency":
                self.cases["immature-profile"].add(it.caller)
        elif it.reason == "virtual call":
            self.virtual.add((it.caller, it.bci))
            if len(it.receiver_counts) == 2 and it.count >= MIN_SITE_COUNT:
                is_stray = it.count - sum(it.receiver_counts) <= STRAY_SHARE * it.count
                self.cases["polluted-bimorphic" if is_stray else "megamorphic"].add((it.caller, it.bci))

    def confirms(self, finding):
        kind, method, evidence = finding["kind"], finding["method"], finding["evidence"]
        if kind == "order-dependent-inlining":
            return method in self.too_big and all(early["caller"] in self.inlined_into[method] for early in evidence["callers"])
        if kind == "immature-profile":
            return any(call["bci"] in self.unknown_count[method] for call in evidence["calls_lost"])
        if kind == "inlining-budget":
            return method in self.cases[kind]
        return (method, finding["site"]["bci"]) in self.virtual


def measure(machine, name, program, *flags):
    cache = machine.train(name, program, "-XX:+LogCompilation", f"-XX:LogFile={name}.xml", *flags)
    log, result = Log(machine.work / f"{name}.xml"), jvm.aotscope("findings", cache)
    # A site can move between the two kinds of virtual call after C2 has compiled it.
    virtual_kinds = ("polluted-bimorphic", "megamorphic")
    sites = {(it["method"], it["site"]["bci"]) for it in result["findings"] if it["kind"] in virtual_kinds}
    for kind in result["counts"]:
        reported = [it for it in result["findings"] if it["kind"] == kind]
        confirmed = sum(map(log.confirms, reported))
        missed = log.cases[kind] - (sites if kind in virtual_kinds else {it["method"] for it in reported})
        share = f" ({100 * confirmed // len(reported)}%)" if reported else ""
        print(f"| `{kind}` | {name} | {len(reported)} | {confirmed}{share} | {len(missed)} of {len(log.cases[kind])} |")


if __name__ == "__main__":
    machine = jvm.from_command_line(__doc__)
    print("| Kind | Workload | Reported | Confirmed | Log's cases missed |\n|---|---|--:|--:|--:|")
    measure(machine, "javac", machine.javac())
    measure(machine, "javadoc", machine.javadoc())
    applications.train_with_compilation_log(machine, "spring-boot")
    measure(machine, "spring-boot", [])
    measure(machine, "fitted", machine.jar("Fitted", FITTED), "-Xbatch")
    measure(machine, "held-out", machine.jar("HeldOut", HELD_OUT), "-Xbatch")
