"""usage: check_predictions.py DATA

Holds `aoe-bank predict` against the public measurements.
"""

import csv
import io
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median

MEASURED = {"cores", "outcome", "checked", "responds"}


def predict(name):
    rows = list(csv.DictReader(Path(sys.argv[1], name).read_text().splitlines()))
    blind = io.StringIO()
    table = csv.DictWriter(blind, rows[0])
    table.writeheader()
    hidden = {key: "" for key in rows[0] if key in MEASURED or key.endswith("_us")}
    table.writerows(row | hidden for row in rows)
    text = subprocess.check_output(
        ["aoe-bank", "predict", "-"], input=blind.getvalue(), text=True
    )
    answers = csv.DictReader(text.splitlines())
    return [answer | row for row, answer in zip(rows, answers, strict=True)]


def times(rows, column="time_us"):
    return [float(row[column]) for row in rows]


def errors(rows):
    pairs = zip(times(rows, "predicted_us"), times(rows), strict=True)
    return sorted(abs(predicted / measured - 1) for predicted, measured in pairs)


def check(name, value, least=float("-inf"), most=float("inf")):
    print(f"{name}: {value:.3f}")
    assert least <= value <= most, name


tilings = [row for row in predict("tiling-times.csv") if row["responds"] == "yes"]
working = [row for row in tilings if row["outcome"] == "ok"]
legal = [row for row in tilings if row["legal"] == "1"]
check("failed but legal", sum(row["outcome"] != "ok" for row in legal), most=0)
check("working and legal", len(legal) / len(working), least=0.8)
check("tilings' median error", median(errors(legal)), most=0.15)
for row in legal:
    assert row["gain"] == "0" or float(row["time_us"]) <= 1.03 * float(
        row["default_us"]
    )

shapes = defaultdict(list)
for row in legal:
    shapes[row["m"], row["n"], row["k"]].append(row)
good = sum(
    float(min(rows, key=lambda row: float(row["predicted_us"]))["time_us"])
    <= 1.1 * min(times(rows))
    for rows in shapes.values()
)
check("good first choices", good / len(shapes), least=0.8)

kernels = predict("kernel-times.csv")
sources = defaultdict(list)
for row in kernels:
    sources[row["source"]].append(row)
sweep = errors(sources["gemm-sweep"])
check("gemm-sweep's median error", median(sweep), most=0.07)
check("gemm-sweep's 90th percentile", sweep[len(sweep) * 9 // 10], most=0.2)
vector = [
    row
    for row in kernels
    if "matmul" not in row["op"].lower() and "Conv" not in row["op"]
]
check("vector operators' median error", median(errors(vector)), most=0.2)
for name in ("qwen3", "gpt-2023", "alexnet-2024", "alexnet-2025"):
    predicted, measured = (
        sum(float(row[column]) * int(row["samples"]) for row in sources[name])
        for column in ("predicted_us", "time_us")
    )
    check(f"{name}'s sum", predicted / measured, least=0.9, most=1.1)

for row in predict("default-tilings.csv"):
    ours = dict(field.split("=") for field in row["default_tiling"].split())
    for field, value in ours.items():
        if field.startswith(("base", "step", "depth", "single", "tilingEnable")):
            assert row[field] == value, (field, row)
