#!/usr/bin/env python3
"""Times a 500 MB log, a 100 MB flight recording and a rule with 1,000 exclusions. Run speed.py first, with the same folder."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import jvm

LOG_BYTES, RECORDING_BYTES = 500_000_000, 100_000_000
EXCLUSIONS = {
    "exact names": "Large$Generated{half}::method{parity}",
    "wildcards": "*Generated{half}::method{parity}*",
    "that match nothing": "com.example.p{half}.*::m{parity}*",
}


def medians(*commands: str, runs: int = 10) -> list[float]:
    timed = ["hyperfine", "-N", "--warmup", "1", "--runs", str(runs), "--style", "none", "--export-json", "times.json"]
    subprocess.run([*timed, *commands], check=True, stderr=subprocess.DEVNULL)
    return [result["median"] for result in json.loads(Path("times.json").read_text())["results"]]


def peak_megabytes(command: str) -> float:
    measured = subprocess.run(["/usr/bin/time", "--format", "%M", *shlex.split(command)], capture_output=True, check=True)
    return int(measured.stderr.split()[-1]) * 1024 / 1e6


def time_recording(machine: jvm.Jvm, tool: str) -> None:
    """The long recording repeats the chunk of a real one, so it has more samples and no more methods."""
    machine.java("-XX:StartFlightRecording:settings=profile,filename=short.jfr", *machine.javac())
    chunk = Path("short.jfr").read_bytes()
    with Path("long.jfr").open("wb") as long:
        # Each copy gets a start time of its own, since a chunk that is there twice is read once.
        for number in range(RECORDING_BYTES // len(chunk) + 1):
            long.write(chunk[:32] + number.to_bytes(8, "big") + chunk[40:])
    commands = [f"{tool} coverage javac.aot --jfr {name}.jfr" for name in ("short", "long")]
    jfr = shlex.quote(str(machine.home / "bin/jfr"))
    cat, read, view = medians("cat long.jfr", commands[1], f"{jfr} view hot-methods long.jfr")
    short_peak, long_peak = map(peak_megabytes, commands)
    print(f"100 MB recording: {read / cat:.0f} x cat, {view / read:.1f} times as fast as jfr view, "
          f"{long_peak:.0f} MB at the peak; {short_peak:.0f} MB for one chunk of {len(chunk) / 1e6:.1f} MB")
    Path("long.jfr").unlink()


def write_log(path: Path, events: list[bytes]) -> None:
    """Spreads a real log's lines among a service's own, all as a container runtime wraps them."""
    noise = b'{"log":"12:00:00.000 INFO [exec-7] c.e.Orders : Request 4711 served in 3 ms\\n","stream":"stdout"}\n'
    filler = noise * (LOG_BYTES // len(events) // len(noise))
    with path.open("wb") as log:
        for event in events:
            log.write(b'{"log":"' + event + b'\\n","stream":"stdout"}\n' + filler)


def main() -> None:
    machine = jvm.from_command_line(__doc__)
    os.chdir(machine.work)
    tool = shlex.quote(jvm.AOTSCOPE)

    fixtures = jvm.ROOT / "tests/fixtures/jdk25"
    write_log(Path("big.log"), (fixtures / "production.log").read_bytes().splitlines())
    replay = f"{tool} replay {shlex.quote(str(fixtures / 'planted.aot.gz'))} --log big.log"
    cat, streamed = medians("cat big.log", replay)
    print(f"500 MB log: {streamed / cat:.1f} x cat, {peak_megabytes(replay):.0f} MB at the peak")
    Path("big.log").unlink()
    time_recording(machine, tool)

    rule = subprocess.run([jvm.AOTSCOPE, "rules", "top-level"], capture_output=True, text=True, check=True).stdout
    for kind, pattern in EXCLUSIONS.items():
        exclude = [pattern.format(half=n // 2, parity=n % 2) for n in range(1000)]
        Path("many.toml").write_text(rule.replace("exclude = []", f"exclude = {json.dumps(exclude)}"))
        plain, excluding = medians(f"{tool} select large.aot", f"{tool} select large.aot --rule many.toml")
        print(f"1,000 exclusions, {kind}: {excluding / plain:.1f} x select")


if __name__ == "__main__":
    main()
