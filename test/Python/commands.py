# The package drives the commands, without PyTorch.
# REQUIRES: onnx
# RUN: %{fresh} && %{with-package} %s

import html
import os
from pathlib import Path

import aoe
import numpy as np
from aoe_runs import save
from checkpoints import make_decoder, write_folder
from plan_models import classifier
from tensor_dumps import Dumper

random = np.random.default_rng(0)
path = save("classifier", classifier)
IMAGE = np.zeros((1, 3, 64, 64), np.float32)
os.environ["TUNE_BANK_PATH"] = os.getcwd()


def refuses(function, *arguments, **flags):
    try:
        function(*arguments, **flags)
    except aoe.Error as error:
        return error
    raise AssertionError("there was no error")


result = aoe.tune(
    path,
    IMAGE,
    soc_version="Ascend310P3",
    output="net",
    allow=["batch"],
    objective="throughput",
)
baseline = result.plans[0]
assert (baseline.name, baseline.speedup, baseline.source) == (
    "baseline",
    1,
    "predicted",
)
assert "--input_shape=input0:1,3,64,64" in baseline.atc_flags
assert result.best.speedup > 1 and result.best.model.exists()
assert result.deploy_folder == Path("net_deploy").absolute() and result.om is None
assert (result.deploy_folder / "run.sh").exists()
assert "Best plan" in repr(result) and result.data.target == "Ascend310P3"
assert html.escape(result.report.read_text()) in result._repr_html_()

shapes = {"input0": IMAGE.shape}
result = aoe.tune(path, soc_version="Ascend310P3", input_shape=shapes)
assert "--input_shape=input0:1,3,64,64" in result.plans[0].atc_flags

error = refuses(aoe.tune, path, soc_version="Ascend999")
assert "Ascend999" in str(error) and error.returncode == 1
assert refuses(aoe.tune, path, soc_version="Ascend310P3", budgt=1).returncode == 2
assert "错误" in str(refuses(aoe.tune, "no.onnx", soc_version="host", language="zh"))
assert "input0" in str(refuses(aoe.tune, path, (IMAGE, IMAGE), soc_version="host"))

batches = (random.normal(size=IMAGE.shape).astype(np.float32) for _ in range(4))
small = aoe.quantize(path, batches, output="small", all_layers=True)
assert small.model == Path("small_deploy_model.onnx").absolute()
assert small.fake_quant_model.exists() and small.data.calibration_samples == 4
assert "int8" in {layer.decision for layer in small.layers}
assert "same inputs" in str(refuses(aoe.quantize, path, [IMAGE, IMAGE[0]]))
assert "no batch" in str(refuses(aoe.quantize, path, batches))
write_folder("llama", make_decoder())
assert (aoe.quantize("llama").model / "quant_model_description.json").exists()

Path("profile").mkdir()
rows = [f"Cast,Cast,AI_CPU,{1000 * number},900" for number in range(20)]
header = "Name,Type,Accelerator Core,Start Time(us),Duration(us)"
Path("profile/kernel_details.csv").write_text("\n".join([header, *rows]))
advice = aoe.advise("profile")
assert advice.data.kernel_count == 20 and "AI CPU" in advice.findings[0].title
assert "nowhere" in str(refuses(aoe.advise, "nowhere"))
assert len(list(Path("advice").iterdir())) == 1

for name, sign in ("npu", 1), ("gpu", -1):
    with Dumper(name) as dump:
        dump.call("Torch.neg", [IMAGE + 1], sign * (IMAGE + 1))
assert aoe.compare("npu", "gpu").first_fault == "Torch.neg.0.forward"
assert aoe.compare("gpu", "gpu").first_fault is None
error = refuses(aoe.compare, "npu", "gpu", fail_on_fault=True)
assert error.returncode == 3 and "Torch.neg.0.forward" in str(error)

os.environ["AOE_HOME"] = "elsewhere"
assert "elsewhere/bin" in str(refuses(aoe.advise, "profile"))
