#!/usr/bin/env python3
"""Times aotscope.html on a cache of over 100 MB, against `aotscope report`. Needs chromedriver and dist/build-page."""

import subprocess
import time
from pathlib import Path
from statistics import median

import jvm
from page import browser, post

RUNS = 7
PAGE = jvm.ROOT / "target/dist/aotscope.html"
# This program compiles real sources, so that there are trained methods, and then loads the rest of the JDK.
SOURCE = """import java.nio.file.*;
public class Everything { public static void main(String[] args) throws Exception {
    com.sun.tools.javac.Main.compile(args);
    for (Path file : Files.walk(FileSystems.getFileSystem(java.net.URI.create("jrt:/")).getPath("/modules")).toList()) {
        if (!file.toString().endsWith(".class")) continue;
        String name = file.subpath(2, file.getNameCount()).toString().replace(".class", "").replace('/', '.');
        try { Class.forName(name, false, ClassLoader.getSystemClassLoader()); } catch (Throwable unloadable) {}
    } } }"""
# From the pick until the report has loaded, and the longest time in which the page could not answer.
WATCH = """window.timed = new Promise(done => {
    let began, last, pause = 0;
    addEventListener('change', () => began = last = performance.now(), true);
    setInterval(() => {
        if (!began) return;
        const now = performance.now();
        [pause, last] = [Math.max(pause, now - last), now];
        if (work.hidden) done([now - began, pause, error.textContent]);
    }, 5);
})"""


def in_page(session: str, cache: Path) -> tuple[float, float]:
    """In milliseconds. The page is new each time, so this includes the start of its worker."""
    for url in ("about:blank", PAGE.as_uri()):
        post(f"{session}/url", {"url": url})
    post(f"{session}/execute/sync", {"script": WATCH, "args": []})
    (picker,) = post(f"{session}/element", {"using": "css selector", "value": "#pick-cache"}).values()
    post(f"{session}/element/{picker}/value", {"text": str(cache)})
    taken, pause, error = post(f"{session}/execute/sync", {"script": "return timed", "args": []})
    assert not error, error
    return taken, pause


def by_command(cache: Path) -> float:
    began = time.perf_counter()
    subprocess.run([jvm.AOTSCOPE, "report", cache, "-o", cache.with_suffix(".html")], check=True)
    return 1000 * (time.perf_counter() - began)


def main() -> None:
    machine = jvm.from_command_line(__doc__)
    cache = machine.train("everything", [*machine.jar("Everything", SOURCE), *machine.javac()[2:]])
    commands = [by_command(cache) for _ in range(RUNS)]
    with browser() as session:
        pages, pauses = zip(*(in_page(session, cache) for _ in range(RUNS)), strict=True)
    print(f"{cache.stat().st_size / 1e6:.0f} MB, and the page has {PAGE.stat().st_size / 1e6:.1f} MB")
    print(f"command {median(commands):.0f} ms, page {median(pages):.0f} ms: {median(pages) / median(commands):.1f} times")
    print(f"the longest pause of the page: {median(pauses):.0f} ms ({min(pauses):.0f} to {max(pauses):.0f})")


if __name__ == "__main__":
    main()
