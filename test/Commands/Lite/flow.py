# REQUIRES: onnx
# RUN: %{fresh} && %{with-tools} %s

"""From the converter's configuration to a model that the benchmark accepts."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
from aoe_runs import save, says
from lite_runs import convolution, encoder, tune, with_lite

text, images = save("text", encoder), save("images", convolution)
FIXED = "[ascend_context]\ninput_shape=ids:[2,8];mask:[2,8]\n"


def deliver(model, config, *flags, **variables):
    run = tune(model, config, *flags, env=with_lite(**variables))
    says(run, "stand-in: timed", "stand-in: outputs match")
    return run, json.loads(Path(run.lite["mindir"]).read_text())


# The rewrites, the chip and the bank reach the converter, which does not tune again.
run, made = deliver(text, FIXED + 'aoe_mode="subgraph tuning"', "--output=my $model")
says(run, "Accuracy on random inputs: with precision_mode=enforce_fp16", "(predicted)")
assert run.lite["mindir"] == "my $model.mindir" and made["bank"] == "bank"
assert made["model"].endswith("optimized.onnx")
assert made["config"]["acl_init_options"] == {"ge.socVersion": "Ascend910B3"}
assert made["config"]["ascend_context"] == {"precision_mode": "enforce_fp16"}
assert Path(run.report_folder, "lite/input_0.bin").stat().st_size == 2 * 8 * 4

# The converter itself would refuse these gears in this section.
gears = "[ascend_context]\ninput_shape=ids:[-1,-1];mask:[-1,-1]\n"
gears += "dynamic_dims=[1~2,8],[4,16];[1~2,8],[4,16]\n"
variables = {"KEEP_ORIGIN_DTYPE": "1", "LITE_MODEL_IS_LARGE": "1"}
run, made = deliver(text, gears, "--test_data=text/data", **variables)
assert made["gears"] == [["1", "8"] * 2, ["2", "8"] * 2, ["4", "16"] * 2]
assert "--inputShape=ids:2,8;mask:2,8" in run.lite["benchmarks"][1]
assert run.lite["mindir"].endswith("_graph.mindir")
assert made["config"]["acl_build_options"]["input_shape"] == "ids:-1,-1;mask:-1,-1"
run = tune(text, FIXED.replace("8", "9"), "--test_data=text/data", code=1)
says(run, "would refuse the inputs")

# The benchmark's newer flag refuses a name with a colon.
config = "[ascend_context]\ninput_shape=image:0:[1,3,-1,-1]\ndynamic_dims=[8,8],[8,12]"
run, made = deliver(images, config)
assert made["gears"] == [["8", "8"], ["8", "12"]]
assert "--inputShapes=1,3,8,12" in run.lite["benchmarks"][0]

# Without the programs, the printed lines do the same.
config = "[ascend_context]\ninput_shape=image:0:[-1,3,8,8]\ndynamic_dims=[1~2],[4]"
run = tune(images, config)
lines = [line for line in run.text.splitlines() if "--modelFile" in line]
assert len(lines) == 3 and not run.lite["mindir"]
printed = subprocess.check_output(
    ["sh", "-ec", "\n".join(lines)], env=os.environ | with_lite(), text=True
)
assert "outputs match" in printed

# GE's own modes stay under its keys, and get no second mode.
for key, mode in ("mode_v2", "origin"), ("mode", "allow_mix_precision_fp16"):
    setting = {f"ge.exec.precision_{key}": mode}
    config = FIXED + f"[acl_build_options]\nge.exec.precision_{key}={mode}"
    run, made = deliver(text, config, "--output=new/folder/model.ms")
    assert made["config"]["acl_build_options"] == setting
    assert run.lite["mindir"] == "new/folder/model.mindir"

# The benchmark cannot take every type, nor the cosine of fp16.
run, made = deliver(text, FIXED + "output_type=fp16")
assert "cosine" not in " ".join(run.lite["benchmarks"][1])
labels = save("labels", lambda g: g.ArgMax(g.input(4, 8), axis=1))
deliver(labels, "")
for model, config, variables, cause in [
    (text, FIXED + "output_type=UINT8", {}, "gives other values"),
    (labels, "", {"KEEP_ORIGIN_DTYPE": "1"}, "cannot read the element type"),
]:
    run = tune(model, config, env=with_lite(**variables))
    says(run, "stand-in: timed", "gets no expected outputs", cause)


def ignoring_first(g):
    g.input(1, 4)
    return g.Relu(g.input("n", 8))


config = "[ascend_context]\ninput_shape=input0:[1,4];input1:[-1,8]\n"
run, made = deliver(save("unused", ignoring_first), config + "dynamic_dims=[1],[2]")
says(run, "the converted model lacks them: input0")


def overflowing(g):
    large = g.input(4, 32) * np.float32(1000)
    return g.Sqrt(g.reduce("Mean", large * large, 1))


# The converter cannot keep single nodes in fp32, so the mode changes.
hazard = save("hazard", overflowing)
run, made = deliver(hazard, "")
assert made["precision"] != "enforce_fp16" and "The next mode is tried" in run.text
run = tune(hazard, "[ascend_context]\nprecision_mode=enforce_fp16")
says(run, "If you have set precision_mode, remove it")
assert "enforce_fp16" in Path(run.lite["config"]).read_text()

# What the converter refuses is said before, and its failure is exit code 3.
unknown = save("unknown", lambda g: g.Unique(g.input(8)))
run = tune(unknown, "", env=with_lite(), code=3)
says(run, "it has no parser for the operator Unique", "refused: no parser")
shutil.copy(text, "text/model.bin")
run, made = deliver("text/model.bin", FIXED + "precision_mode=preferred_optimal")
assert made["precision"] == "preferred_optimal"
