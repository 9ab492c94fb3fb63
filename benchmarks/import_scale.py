"""Measures how import and analysis scale, on generated inputs.

usage: import_scale.py [--keep FOLDER]

Each input goes through all of `--subgraph-tune`. The peer is the same kind of
input at a tenth of the size, in the same run. Needs the `onnx` module.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import onnx

AOE_OPT = Path(__file__).resolve().parent.parent / "build/bin/aoe-opt"
LAYER = ["MatMul", "Add", "Relu", "Mul", "Softmax"]
WIDTH = 256
REPEATS = 3


def make_model(nodes: list[Any], weights: list[Any], width: int) -> Any:
    def describe(name: str) -> Any:
        return onnx.helper.make_tensor_value_info(
            name, onnx.TensorProto.FLOAT, [64, width]
        )

    graph = onnx.helper.make_graph(
        nodes, "chain", [describe("v0")], [describe(f"v{len(nodes)}")], weights
    )
    return onnx.helper.make_model(
        graph, opset_imports=[onnx.helper.make_opsetid("", 13)]
    )


def external_weight(name: str, width: int, offset: int) -> Any:
    weight = onnx.TensorProto(
        name=name, data_type=onnx.TensorProto.FLOAT, dims=[width, width]
    )
    weight.data_location = onnx.TensorProto.EXTERNAL
    weight.external_data.add(key="location", value="weights.bin")
    weight.external_data.add(key="offset", value=str(offset))
    return weight


def write_onnx_graph(path: Path, count: int) -> None:
    nodes = []
    for index in range(count):
        kind = LAYER[index % len(LAYER)]
        other = {"MatMul": ["w"], "Add": ["v0"], "Mul": [f"v{index - 1}"]}.get(kind, [])
        nodes.append(
            onnx.helper.make_node(
                kind, [f"v{index}", *other], [f"v{index + 1}"], f"n{index}"
            )
        )
    path.write_bytes(
        make_model(nodes, [external_weight("w", WIDTH, 0)], WIDTH).SerializeToString()
    )


def write_large_model(path: Path, megabytes: int) -> None:
    width = 4096
    size = 4 * width * width
    count = max(megabytes * 2**20 // size, 1)
    nodes = [
        onnx.helper.make_node("MatMul", [f"v{i}", f"w{i}"], [f"v{i + 1}"])
        for i in range(count)
    ]
    weights = [external_weight(f"w{i}", width, i * size) for i in range(count)]
    path.write_bytes(make_model(nodes, weights, width).SerializeToString())
    with (path.parent / "weights.bin").open("wb") as data:
        data.truncate(count * size)


def ge_desc(side: str, shape: list[int]) -> str:
    dims = "".join(f"        dim: {size}\n" for size in shape)
    origin = "".join(f"            i: {size}\n" for size in shape)
    return (
        f"    {side}_desc {{\n      dtype: DT_FLOAT16\n"
        f'      shape {{\n{dims}      }}\n      layout: "ND"\n'
        '      attr {\n        key: "origin_format"\n'
        '        value {\n          s: "ND"\n        }\n      }\n'
        '      attr {\n        key: "origin_shape"\n'
        f"        value {{\n          list {{\n{origin}"
        "            val_type: VT_LIST_INT\n          }\n        }\n      }\n"
        '      has_out_attr: true\n      device_type: "NPU"\n    }\n'
    )


def ge_op(name: str, kind: str, inputs: dict[str, list[int]], output: list[int]) -> str:
    edges = "".join(f'    input: "{source}:0"\n' for source in inputs)
    descs = "".join(ge_desc("input", shape) for shape in inputs.values())
    descs += ge_desc("output", output)
    return f'  op {{\n    name: "{name}"\n    type: "{kind}"\n{edges}{descs}  }}\n'


def write_ge_graph(path: Path, count: int) -> None:
    rows, square = [64, WIDTH], [WIDTH, WIDTH]
    with path.open("w") as text:
        text.write(
            "graph {\n"
            + ge_op("n0", "Data", {}, rows)
            + ge_op("w", "Const", {}, square)
        )
        for index in range(count):
            kind = LAYER[index % len(LAYER)]
            other = {
                "MatMul": {"w": square},
                "Add": {"n0": rows},
                "Mul": {f"n{index - 1}": rows},
            }
            text.write(
                ge_op(
                    f"n{index + 1}",
                    kind,
                    {f"n{index}": rows, **other.get(kind, {})},
                    rows,
                )
            )
        text.write("}\n")


def write_dump_folder(path: Path, count: int) -> None:
    path.mkdir()
    for index in range(count):
        kind = LAYER[index % len(LAYER)]
        rows = [16 * (1 + index // len(LAYER) % 40), WIDTH]
        inputs = {
            "x": rows,
            **{
                "MatMul": {"y": [WIDTH, WIDTH]},
                "Add": {"y": rows},
                "Mul": {"y": rows},
            }.get(kind, {}),
        }
        sources = "".join(
            ge_op(name, "Data", {}, shape) for name, shape in inputs.items()
        )
        body = sources + ge_op(f"{kind}{index}", kind, inputs, rows)
        (path / f"ge_proto_{index:05}_{kind}.txt").write_text(f"graph {{\n{body}}}\n")


def measure(path: Path) -> tuple[float, float]:
    """The least seconds and MiB of a few runs."""
    command = [
        str(AOE_OPT),
        str(path),
        "--subgraph-tune=bank=none report=none",
        "-o",
        os.devnull,
    ]
    runs = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        # GNU time, since a child's own peak would start at this process's.
        done = subprocess.run(
            ["time", "-f", "%M", *command], capture_output=True, text=True, check=True
        )
        runs.append((time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024))
    return min(runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--keep", type=Path, help="a new folder in which to leave the inputs"
    )
    kept = parser.parse_args().keep
    cases: list[tuple[str, Callable[[Path, int], None], int]] = [
        ("ONNX graph of {:,} nodes", write_onnx_graph, 100_000),
        ("GE text of {:,} nodes", write_ge_graph, 100_000),
        ("Folder of {:,} dumps", write_dump_folder, 20_000),
        ("ONNX model of {:,} MiB", write_large_model, 3072),
    ]
    print("Input | Seconds | MiB | Time over that of a tenth\n---|---|---|---")
    with tempfile.TemporaryDirectory() as scratch:
        for title, write, size in cases:
            results = []
            for count in (size // 10, size):
                path = (kept or Path(scratch)) / f"{write.__name__}_{count}" / "input"
                path.parent.mkdir(parents=True)
                write(path, count)
                results.append(measure(path))
            (tenth, _), (seconds, memory) = results
            print(
                f"{title.format(size)} | {seconds:.1f} | {memory:.0f} | "
                f"{seconds / tenth:.1f}×",
                flush=True,
            )


if __name__ == "__main__":
    main()
