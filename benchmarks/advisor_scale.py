"""Measures how the advisor scales, on generated traces of a training job.

usage: advisor_scale.py [--gigabytes N] [--peer PEER] [--trace KIND] [--keep FOLDER]

json.load needs about five times the file's size in memory. msprof-analyze must be
on the PATH, and lowers its own priority, so run nothing beside it.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

ADVISOR = Path(__file__).resolve().parent.parent / "build/bin/aoe-advisor"
LAYER = ["matmul", "mul", "softmax", "dropout", "matmul", "pow", "mean", "add"]
LAYER += ["rsqrt", "mul", "linear", "gelu", "linear", "add"]
LAYERS = 200
REPEATS = 3
KINDS = ["All events", "Operators and kernels", "Operators"]
PEERS = ["json.load", "msprof-analyze", "none"]
# Each step takes a second of its own, whose number replaces this.
SECOND = "999999"


def make_step(kind: str) -> tuple[bytes, int]:
    """The kinds without stacks hold the most events that a byte can."""
    events: list[dict[str, Any]] = []

    def add(phase: str, name: str, tid: int, us: float, **more: Any) -> None:
        start = f"1700{SECOND}{us:010.3f}"
        events.append(
            {"ph": phase, "name": name, "pid": 1, "tid": tid, "ts": start, **more}
        )

    for index, op in enumerate(LAYER * LAYERS):
        us = index * 350.0
        stack = ";\r\n".join(
            f"/opt/job/model.py({line}): forward" for line in range(index % 14, 20)
        )
        call = {"args": {"Call stack": stack}} if kind == "All events" else {}
        add("X", "aten::empty", 1, us + 2, dur=3.1, cat="cpu_op")
        add("X", f"aten::{op}", 1, us + 1, dur=60.5, cat="cpu_op", **call)
        task = {"args": {"Task Type": "AI_CORE", "Task Id": index, "Batch Id": 0}}
        if kind != "Operators":
            add("X", f"aclnn{op}_{op.title()}", 3, us + 100, dur=250.0, **task)
        if kind != "All events":
            continue
        flow = {"cat": "async_npu", "id": int(f"1{SECOND}{index:05}")}
        api = {"args": {"Thread Id": 2, "Mode": "ACL_OP", "level": "acl"}}
        add("X", f"model.py({index % 14}): f", 1, us, dur=70, cat="python_function")
        add("X", f"Dequeue@aclnn{op}", 2, us + 70, dur=20.5, cat="dequeue")
        add("X", f"AscendCL@aclnn{op}", 2, us + 71, dur=15.25, **api)
        add("X", "Node@launch", 2, us + 72, dur=9.75, **api)
        add("s", "torch_to_npu", 1, us + 1, **flow)
        add("f", "torch_to_npu", 3, us + 100, **flow)
    add("X", f"ProfilerStep#{SECOND}", 1, 0, dur=999_000, cat="cpu_op")
    return json.dumps(events)[1:-1].encode(), len(events)


def write_trace(folder: Path, size: float, kind: str) -> tuple[Path, int]:
    step, events = make_step(kind)
    steps = max(1, round(size / len(step)))
    path = folder / "job_ascend_pt/ASCEND_PROFILER_OUTPUT/trace_view.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        for number in range(steps):
            file.write(b", " if number else b"[")
            file.write(step.replace(SECOND.encode(), b"%d" % (100_000 + number)))
        file.write(b"]")
    return path, steps * events


def measure(command: list[str], folder: Path) -> tuple[float, float]:
    """Returns the seconds and the peak MiB."""
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def run_peer(peer: str, trace: Path, folder: Path) -> tuple[float, float]:
    if peer == "msprof-analyze":
        profile = str(trace.parent.parent.absolute())
        return measure([peer, "advisor", "all", "-d", profile], folder)
    load = "import json, os, sys; x = json.load(open(sys.argv[1])); os._exit(0)"
    return measure([sys.executable, "-c", load, str(trace)], folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gigabytes", type=float, default=2)
    parser.add_argument("--keep", type=Path, help="where to leave the last trace")
    parser.add_argument("--peer", choices=PEERS, default=PEERS[0])
    parser.add_argument("--trace", choices=KINDS, action="append")
    options = parser.parse_args()
    peer = options.peer
    print(f"Trace | Size | Events | Advisor | Against a tenth | {peer} | Speed-up")
    print("---|---|---|---|---|---|---")
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        for kind in options.trace or KINDS:
            times = []
            for size in (options.gigabytes * 1e8, options.gigabytes * 1e9):
                trace, events = write_trace(folder, size, kind)
                command = [str(ADVISOR), "analyze", "all", "-d", str(trace)]
                seconds, memory = min(measure(command, folder) for _ in range(REPEATS))
                times.append(seconds)
            row = f"{kind} | {trace.stat().st_size / 1e6:.0f} MB | {events / 1e6:.2f} M"
            row += f" | {seconds:.2f} s, {memory:.0f} MiB | {seconds / times[0]:.1f}x"
            if peer != "none":
                peer_seconds, peer_memory = run_peer(peer, trace, folder)
                row += f" | {peer_seconds:.1f} s, {peer_memory:.0f} MiB"
                row += f" | {peer_seconds / seconds:.1f}x"
            print(row, flush=True)


if __name__ == "__main__":
    main()
