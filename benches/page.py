#!/usr/bin/env python3
"""Times what a reader does in the report on a cache, against the time that the page takes to load. Needs chromedriver.

    page.py CACHE    speed.py leaves one with 50,000 methods, large.aot
"""

import json
import os
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

import jvm

RUNS = 7
TYPE = "const box = document.getElementById('search'); box.value = '{}'; box.dispatchEvent(new Event('input'))"
ACTIONS = {
    "Enter the search box": "document.getElementById('search').dispatchEvent(new Event('focus'))",
    "The first key in the search box": TYPE.format("m"),
    "A pasted line": TYPE.format("at Large$Generated7.method9(Large.java:3)"),
    "A search without hits": TYPE.format("no.such.Thing"),
    "Follow a count": "document.querySelector('.levels tr:nth-child(3) a').click()",
    "Sort by name": "document.querySelector('#titles [name=name]').click()",
    "Scroll to the end": "document.getElementById('scroller').scrollTop = 1e9",
    "Open a row": "document.querySelector('#rows .row').click()",
}
# Until the frame that shows the result has been drawn.
TIMED = """const began = performance.now(); {};
return new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now() - began))))"""


def post(url: str, body: dict[str, Any]) -> Any:  # noqa: ANN401
    request = urllib.request.Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        return json.load(response)["value"]


def measure(session: str, page: Path) -> None:
    times: dict[str, list[float]] = {name: [] for name in ["Load", *ACTIONS]}
    for _ in range(RUNS):
        for url in ("about:blank", page.as_uri()):
            post(f"{session}/url", {"url": url})
        times["Load"].append(post(f"{session}/execute/sync", {"script": "return performance.now()", "args": []}))
        for name, action in ACTIONS.items():
            times[name].append(post(f"{session}/execute/sync", {"script": TIMED.format(action), "args": []}))
    print(f"{page.stat().st_size / 1e6:.0f} MB\n\n| Action | ms | ÷ load |\n|---|--:|--:|")
    for name, taken in times.items():
        ratio = median(taken) / median(times["Load"])
        print(f"| {name} | {median(taken):.0f} ({min(taken):.0f} to {max(taken):.0f}) | {ratio:.2f} |")


@contextmanager
def browser() -> Iterator[str]:
    """The address of a session of Chromium."""
    with subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True) as driver:
        port = next(line for line in driver.stdout or [] if "successfully" in line).split()[-1].rstrip(".")
        # Chromium will not start as root with its sandbox on.
        flags = ["--headless", "--window-size=1400,1000", "--disable-background-networking", "--disable-component-update",
                 *(["--no-sandbox"] if os.getuid() == 0 else [])]
        base = f"http://127.0.0.1:{port}"
        session = post(f"{base}/session", {"capabilities": {"alwaysMatch": {"goog:chromeOptions": {"args": flags}}}})
        try:
            yield f"{base}/session/{session['sessionId']}"
        finally:
            post(f"{base}/shutdown", {})


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, browser() as session:
        page = Path(folder) / "report.html"
        subprocess.run([jvm.AOTSCOPE, "report", sys.argv[1], "-o", page], check=True)
        measure(session, page)


if __name__ == "__main__":
    main()
