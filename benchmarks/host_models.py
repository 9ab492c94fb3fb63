"""Whole models beside ONNX Runtime: speed, time to start, and memory."""

import json
import os
import statistics
import subprocess
import sys
import time
from argparse import Namespace
from pathlib import Path
from typing import Any

import onnx
import onnxruntime
from onnx import numpy_helper

BIN = Path(__file__).resolve().parent.parent / "build" / "bin"
ROUND_SECONDS = 0.3
# ONNX Runtime's own optimisations move this model's outputs by 9e-5.
TOLERANCES = {"efficientnet_b0": 1e-3}


def read_inputs(model: Path) -> dict[str, Any]:
    files = sorted((model / "test_data_set_0").glob("input_*.pb"))
    tensors = [onnx.load_tensor(str(file)) for file in files]
    return {tensor.name: numpy_helper.to_array(tensor) for tensor in tensors}


def format_shapes(model: Path) -> str:
    return ";".join(
        f"{name}:{','.join(map(str, array.shape))}"
        for name, array in read_inputs(model).items()
    )


def tune(model: Path, options: str, work: Path) -> Any:
    """Returns result.json."""
    # The model that is timed is the source, so its tasks are the ones to tune.
    options += f" rules=none report=. input-shape='{format_shapes(model)}'"
    flag = f"--subgraph-tune=target=host {options}"
    command: list[str | Path] = [BIN / "aoe-opt", model / "model.onnx", flag]
    subprocess.run(command, cwd=work, check=True, capture_output=True)
    return json.loads((work / "result.json").read_text())


def run(command: list[str | Path], **variables: str) -> Any:
    """The JSON that the command prints, with its peak memory."""
    # A child's own figure would start from this process's size.
    result = subprocess.run(
        ["/usr/bin/time", "--format=%M", *command],
        env=os.environ | variables,
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode != 0:
        raise SystemExit(result.stderr)
    return json.loads(result.stdout) | {"mib": int(result.stderr.split()[-1]) / 1024}


def run_ours(model: Path, threads: int, bank: Path | str, **variables: str) -> Any:
    """Fails if the outputs are wrong."""
    command: list[str | Path] = [
        BIN / "aoe-run",
        model / "model.onnx",
        "--test-data=test_data_set_0",
        f"--tolerance={TOLERANCES.get(model.name, 1e-4)}",
        f"--threads={threads}",
        f"--bank={bank}",
        f"--bench-seconds={ROUND_SECONDS}",
        "--bench",
    ]
    return run(command, **variables)


def open_session(model: Path, threads: int) -> Any:
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = threads
    return onnxruntime.InferenceSession(str(model / "model.onnx"), settings)


def time_session(session: Any, inputs: dict[str, Any]) -> float:
    """The median in microseconds, as aoe-run takes it."""
    session.run(None, inputs)
    samples: list[float] = []
    while len(samples) < 5 or sum(samples) < ROUND_SECONDS:
        start = time.perf_counter()
        session.run(None, inputs)
        samples.append(time.perf_counter() - start)
    return statistics.median(samples) * 1e6


def compare(model: Path, threads: int, options: Namespace, work: Path) -> float:
    """Prints the model's row, and returns its speed over ONNX Runtime's."""
    bank = work / f"{model.name}-{threads}"
    tune(model, f"threads={threads} budget={options.budget} bank={bank.name}", work)
    cold = run_ours(model, threads, bank, AOE_CACHE_DIR="none")
    peer_mib = run([sys.executable, __file__, model, str(threads)])["mib"]
    session, inputs = open_session(model, threads), read_inputs(model)
    # The three take turns, so that a busy neighbour slows them alike. The peer's
    # threads have stopped spinning by the time that aoe-run has started.
    rounds = [
        (
            time_session(session, inputs),
            run_ours(model, threads, bank),
            run_ours(model, threads, "none")["median_us"],
        )
        for _ in range(options.rounds)
    ]
    median = statistics.median
    speeds = [peer / tuned["median_us"] for peer, tuned, _ in rounds]
    cells = [
        model.name,
        str(threads),
        f"{median(peer for peer, _, _ in rounds) / 1e3:.1f}",
        f"{median(tuned['median_us'] for _, tuned, _ in rounds) / 1e3:.1f}",
        f"{median(speeds):.2f} ({min(speeds):.2f}-{max(speeds):.2f})",
        f"{median(tuned['median_us'] / plain for _, tuned, plain in rounds):.2f}",
        f"{cold['compile_s']:.1f}",
        f"{median(tuned['compile_s'] for _, tuned, _ in rounds):.2f}",
        f"{cold['mib']:.0f} / {peer_mib:.0f}",
    ]
    print(" | ".join(cells), flush=True)
    return float(median(speeds))


def compare_models(options: Namespace, work: Path) -> None:
    print(
        f"Model | Threads | ONNX Runtime {onnxruntime.__version__} ms | Tuned ms"
        " | Speed ratio | Untuned speed | Cold s | Warm s | MiB, ours / theirs\n"
        "---|---|---|---|---|---|---|---|---"
    )
    for threads in options.threads:
        speeds = [compare(model, threads, options, work) for model in options.models]
        mean = statistics.geometric_mean(speeds)
        print(f"Geometric mean | {threads} | | | **{mean:.2f}** | | | |")


if __name__ == "__main__":
    # The peer alone in a process, for its peak memory.
    folder = Path(sys.argv[1])
    open_session(folder, int(sys.argv[2])).run(None, read_inputs(folder))
    print("{}")
