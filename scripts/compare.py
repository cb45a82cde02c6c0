"""Runs muster-bench against each kind of server for scripts/bench, which describes the options."""

import argparse
import contextlib
import json
import os
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

BIN = Path(__file__).resolve().parent.parent / "build" / "bin"
SERVERS = {
    "muster": [BIN / "muster-server", "--headless", "--quiet", "--port", "0"],
    "nats": ["nats-server", "--addr", "127.0.0.1", "--port", "-1"],
    "relay": [BIN / "muster-bare-relay"],
}
LISTENING = re.compile(r"(?:listening on tcp://|client connections on )(127\.0\.0\.1:\d+)\s")
FAULTS = ["lost", "repeated", "reordered"]
CORES = sorted(os.sched_getaffinity(0))


@dataclass
class Run:
    column: str
    target: str
    arguments: str
    server_options: str = ""


@dataclass
class Comparison:
    """The first run's figures are divided by those of each other run."""

    name: str
    title: str
    runs: list[Run]
    figures: list[str]


def against_peers(workload: str, figures: list[str], muster_options: str = "") -> Comparison:
    runs = [Run(target, target, workload, muster_options if target == "muster" else "") for target in SERVERS]
    return Comparison(workload, workload, runs, figures)


def alone(name: str, arguments: str, figures: list[str]) -> Comparison:
    return Comparison(name, name, [Run("muster", "muster", arguments)], figures)


def growth(title: str, figure: str, sizes: dict[str, str]) -> Comparison:
    runs = [Run(size, "muster", arguments) for size, arguments in sizes.items()]
    return Comparison("growth", f"growth: {title}", runs, [figure])


COMPARISONS = [
    against_peers(
        "flood",
        ["deliveriesPerServerCpuSecond", "deliveriesPerSecond", "serverCores", "benchCores", *FAULTS],
        "--max-rate 0 --max-bandwidth 0",
    ),
    against_peers("paced", ["serverCores", "latencyMedianMs", "latencyP99Ms", "benchCores", *FAULTS]),
    against_peers("idle", ["serverMemoryPerSessionKiB", "serverCores"]),
    against_peers("admit", ["admitSeconds", "serverCpuPerSessionUs"]),
    against_peers("roundtrip", ["roundTripAmongFewUs", "roundTripAmongAllUs", "roundTripRatio"]),
    alone(
        "roster",
        "roster",
        [phase + figure for phase in ("join", "storm") for figure in ("Seconds", "AgreeSeconds", "SentMiB")],
    ),
    alone("resume", "resume", ["resumeSeconds", "deliveries", "latencyMedianMs", "latencyMaxMs", *FAULTS]),
    growth(
        "a join, by sessions",
        "serverCpuPerSessionUs",
        {"10,000": "admit", "1,000": "admit --sessions 1000"},
    ),
    growth(
        "ticks and heartbeats, by idle sessions",
        "serverCpuPerSessionSecondUs",
        {"10,000": "idle", "1,000": "idle --sessions 1000"},
    ),
    growth(
        "a message, by rooms, at 8,000 a second",
        "deliveriesPerServerCpuSecond",
        {"1,000": "paced --sessions 8000 --rate 1", "100": "paced --sessions 800 --rate 10"},
    ),
    alone(
        "soak",
        "churn --duration 10m",
        ["sessionsChurned", "serverMemoryFirstMiB", "serverMemoryHalfwayMiB", "serverMemoryMiB", *FAULTS],
    ),
]


def pinned(core: int, command: list) -> list[str]:
    return ["taskset", "--cpu-list", str(core), *map(str, command)]


@contextlib.contextmanager
def serving(run: Run) -> Iterator[tuple[int, str]]:
    """A fresh server's process id and address."""
    command = pinned(CORES[0], SERVERS[run.target] + run.server_options.split())
    with tempfile.NamedTemporaryFile() as log, subprocess.Popen(command, stdout=log, stderr=log) as server:
        try:
            deadline = time.monotonic() + 10
            while not (listening := LISTENING.search(output := Path(log.name).read_text())):
                if server.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"The {run.target} server did not start:\n{output}")
                time.sleep(0.02)
            yield server.pid, listening[1]
        finally:
            server.terminate()


def measure(run: Run) -> dict:
    with serving(run) as (pid, address):
        command = [BIN / "muster-bench", *run.arguments.split(), address, "--json", "--target", run.target]
        result = subprocess.run(
            pinned(CORES[-1], [*command, "--server-pid", pid]), stdout=subprocess.PIPE, check=False
        )
    if result.returncode != 0:
        sys.exit(f"{result.stdout.decode()}`{run.arguments}` failed against the {run.target} server.")
    return json.loads(result.stdout)


def show(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def print_table(comparison: Comparison, reports: list[list[dict]]) -> None:
    columns = [run.column for run in comparison.runs]
    rows = [[comparison.title, *columns, *(f"{columns[0]}/{other}" for other in columns[1:])]]
    for figure in comparison.figures:
        medians = [statistics.median(report[figure] for report in runs) for runs in reports]
        ratios = [show(medians[0] / other) if other else "" for other in medians[1:]]
        rows.append([f"  {figure}", *map(show, medians), *ratios])
    for label, *cells in rows:
        print((f"{label:<48}" + "".join(f"{cell:>14}" for cell in cells)).rstrip())
    print(flush=True)


def compare(comparison: Comparison, rounds: int, record) -> None:
    reports = [[] for _ in comparison.runs]
    for _ in range(1 if comparison.name == "soak" else rounds):
        for run, collected in zip(comparison.runs, reports):
            collected.append(measure(run))
            print(json.dumps(collected[-1]), file=record, flush=True)
    print_table(comparison, reports)


def main() -> None:
    names = list(dict.fromkeys(comparison.name for comparison in COMPARISONS))
    parser = argparse.ArgumentParser(prog="scripts/bench", allow_abbrev=False)
    parser.add_argument("comparison", nargs="*", default=[name for name in names if name != "soak"])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--no-build", action="store_true")
    parser.add_argument("--json", type=argparse.FileType("w"), default=os.devnull)
    options = parser.parse_intermixed_args()
    if unknown := set(options.comparison) - set(names):
        parser.error(f"there is no comparison {', '.join(sorted(unknown))}: choose from {', '.join(names)}")
    if options.rounds < 1:
        parser.error("--rounds must be 1 or more")
    if len(CORES) < 2:
        sys.exit("The server and the load need a core each, and there is only one.")

    os.environ["PATH"] += ":/usr/sbin"  # Debian's nats-server is there, off an ordinary user's path.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit("Interrupted."))
    for comparison in COMPARISONS:
        if comparison.name in options.comparison:
            compare(comparison, options.rounds, options.json)


if __name__ == "__main__":
    main()
