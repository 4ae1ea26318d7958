"""Reads C2's inlining decisions from -XX:+LogCompilation output."""

import html
import re
from dataclasses import dataclass, field

PRIMITIVES = dict(void="V", boolean="Z", byte="B", char="C", short="S", int="I", long="J", float="F", double="D")
ELEMENT = re.compile(r"<(/?\w+)")
ATTRIBUTE = re.compile(r"(\w+)='([^']*)'")


@dataclass
class Decision:
    caller: str
    bci: int
    callee: str
    count: int
    receiver_counts: list
    is_in_root: bool
    inlined: bool = False
    reason: str = ""


@dataclass
class Compile:
    id: int
    root: str
    decisions: list = field(default_factory=list)
    nodes: int = 0


def c2_compiles(path):
    compile = None
    for line in open(path, encoding="utf-8", errors="replace"):
        if line.startswith("<task "):
            task = dict(ATTRIBUTE.findall(line))
            holder, name, descriptor = html.unescape(task["method"]).split(" ")
            compile = Compile(int(task["compile_id"]), f"{holder}::{name}{descriptor}") if task.get("level", "4") == "4" else None
            names, frames, call = {}, [], None
        element = compile and ELEMENT.match(line)
        if not element:
            continue
        tag, it = element[1], dict(ATTRIBUTE.findall(line))
        if tag in ("klass", "type"):
            names[it["id"]] = html.unescape(it["name"])
        elif tag == "method":
            arguments = "".join(_descriptor(names[id]) for id in it.get("arguments", "").split())
            names[it["id"]] = f"{names[it['holder']]}::{html.unescape(it['name'])}({arguments}){_descriptor(names[it['return']])}"
        elif tag == "parse":
            frames.append([names[it["method"]], -1])
        elif tag == "/parse":
            frames.pop()
        elif tag == "bc" and frames:
            frames[-1][1] = int(it["bci"])
        elif tag == "call":
            receivers = [int(it[key]) for key in ("receiver_count", "receiver2_count") if key in it]
            caller, bci = frames[-1] if frames else ("", -1)
            call = (caller, bci, names[it["method"]], int(it["count"]), receivers, len(frames) == 1)
        elif tag in ("inline_success", "inline_fail") and call:
            compile.decisions.append(Decision(*call, tag == "inline_success", html.unescape(it["reason"])))
        elif tag == "parse_done" and len(frames) == 1 and not compile.nodes:
            compile.nodes = int(it["nodes"])
        elif tag == "/task":
            yield compile
            compile = None


def _descriptor(name):
    internal = name.replace(".", "/")
    return PRIMITIVES.get(name) or (internal if name.startswith("[") else f"L{internal};")
