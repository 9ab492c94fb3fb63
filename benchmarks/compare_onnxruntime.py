#!/usr/bin/env python3
"""Tune models for the host, and time them beside ONNX Runtime in one run.

Each MODEL is a folder with model.onnx, its weights and test_data_set_0. Run
this with a Python that has onnx and onnxruntime, on an otherwise idle machine.
It prints the table in docs/host.md.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import onnx
import onnxruntime
from onnx import numpy_helper

BIN = Path(__file__).resolve().parent.parent / "build" / "bin"
TOLERANCE = 1e-4


def read_inputs(model: Path) -> dict[str, Any]:
    files = sorted((model / "test_data_set_0").glob("input_*.pb"))
    tensors = [onnx.load_tensor(str(file)) for file in files]
    return {tensor.name: numpy_helper.to_array(tensor) for tensor in tensors}


def tune(model: Path, threads: int, budget: float, work: Path) -> None:
    shapes = ";".join(
        f"{name}:{','.join(map(str, array.shape))}"
        for name, array in read_inputs(model).items()
    )
    options = f"target=host threads={threads} budget={budget} bank=bank"
    command: list[str | Path] = [
        BIN / "aoe-opt",
        model / "model.onnx",
        "-o=tuned.mlir",
        f"--subgraph-tune={options} input-shape='{shapes}'",
    ]
    subprocess.run(command, cwd=work, check=True, stderr=subprocess.DEVNULL)


def time_ours(model: Path, threads: int, bank: str, options: Any) -> float:
    """The median in milliseconds. Fails if the outputs are wrong."""
    command: list[str | Path] = [
        BIN / "aoe-run",
        model / "model.onnx",
        f"--test-data={model / 'test_data_set_0'}",
        f"--tolerance={options.tolerance}",
        f"--threads={threads}",
        f"--bank={bank}",
        f"--bench-seconds={options.seconds}",
        "--bench",
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise SystemExit(result.stderr)
    return float(json.loads(result.stdout)["median_us"]) / 1e3


def time_onnxruntime(model: Path, threads: int, seconds: float) -> float:
    """The median in milliseconds, with all of its optimisations on."""
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = threads
    # A session's threads spin, so none may outlive this call.
    session = onnxruntime.InferenceSession(
        str(model / "model.onnx"), settings, providers=["CPUExecutionProvider"]
    )
    inputs = read_inputs(model)
    session.run(None, inputs)
    samples: list[float] = []
    while len(samples) < 5 or sum(samples) < seconds:
        start = time.perf_counter()
        session.run(None, inputs)
        samples.append(time.perf_counter() - start)
    return statistics.median(samples) * 1e3


def compare(model: Path, threads: int, options: Any) -> str:
    with tempfile.TemporaryDirectory() as work:
        tune(model, threads, options.budget, Path(work))
        # The three take turns, so that a busy neighbour slows them alike.
        rounds = [
            (
                time_onnxruntime(model, threads, options.seconds),
                time_ours(model, threads, "none", options),
                time_ours(model, threads, f"{work}/bank", options),
            )
            for _ in range(options.rounds)
        ]
    times = [statistics.median(column) for column in zip(*rounds, strict=True)]
    speeds = [peer / tuned for peer, _, tuned in rounds]
    return " | ".join(
        [
            model.name,
            str(threads),
            *(f"{milliseconds:.1f}" for milliseconds in times),
            f"{statistics.median(speeds):.2f} ({min(speeds):.2f}-{max(speeds):.2f})",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", metavar="MODEL", nargs="+", type=Path)
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--budget", type=float, default=60, help="seconds of tuning")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=2, help="of each round")
    parser.add_argument("--tolerance", type=float, default=TOLERANCE)
    options = parser.parse_args()
    print(f"Measured, against ONNX Runtime {onnxruntime.__version__}.\n")
    print("Model | Threads | ONNX Runtime ms | Default ms | Tuned ms | Speed ratio")
    print("---|---|---|---|---|---")
    for model in options.models:
        for threads in options.threads:
            print(compare(model.resolve(), threads, options), flush=True)


if __name__ == "__main__":
    main()
