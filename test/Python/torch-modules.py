# A module is exported, and its recorded shapes lead to gears.
# REQUIRES: onnx, torch
# RUN: %{fresh} && %{with-package} %s

import copy
import csv
import os
from pathlib import Path

import aoe
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

os.environ["TUNE_BANK_PATH"] = os.getcwd()
torch.manual_seed(0)


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(50, 256)
        self.layers = nn.ModuleList([nn.Linear(256, 1024), nn.Linear(1024, 256)])
        self.drop = nn.Dropout()

    def forward(self, ids, mask, scale=1.0):
        x = self.embed(ids)
        for layer in self.layers:
            x = layer(x) * layer.bias.exp()
        return {"tags": self.drop(x) * mask.unsqueeze(-1) * scale, "extra": None}


def make_inputs(length):
    return {"ids": torch.randint(50, (1, length)), "mask": torch.ones(1, length)}


def read_report(record):
    with record.report.open() as file:
        return {row["Function Name"]: row for row in csv.DictReader(file)}


model = Tagger()
model.embed.eval()
LENGTHS = [16] * 30 + [60, 64, 64, 200, 512]
with aoe.record_shapes(model) as seen:
    for length in LENGTHS:
        inputs = make_inputs(length)
        model(inputs["ids"], mask=inputs["mask"])["tags"].sum().backward()
assert "forward" not in vars(model)
assert seen.calls["ids:1,16;mask:1,16"] == 30
assert len(seen.shapes_file.read_text().split()) == len(LENGTHS)
rows = read_report(seen)
row = rows["torch.nn.functional.embedding"]
assert row["Input Shape Range"] == "[(1, 16)-(1, 512)], [(50, 256)-(50, 256)]"
assert row["Output Shape Range"] == "[(1, 16, 256)-(1, 512, 256)]"
line = Path(row["File Path"]).read_text().splitlines()[int(row["Line Number"]) - 1]
assert line.strip() == "x = self.embed(ids)"
# Each layer's bias has another size, but always the same one.
assert "torch.Tensor.exp" not in rows

for observed in seen, seen.shapes_file:
    result = aoe.tune(
        model,
        make_inputs(20) | {"scale": 2.0},
        soc_version="Ascend310P3",
        observed_shapes=observed,
    )
    assert "--input_shape=ids:1,512;mask:1,512" in result.plans[0].atc_flags
    assert "--dynamic_dims=16,16;" in " ".join(result.best.atc_flags)
    assert result.best.speedup > 1 and result.deploy_folder.name == "tagger_deploy"
# The export can be tuned again, with a short example and with further permissions.
exported = Path("aoe_workspace/tagger_tune/tagger.onnx")
result = aoe.tune(
    exported,
    make_inputs(20),
    soc_version="Ascend310P3",
    observed_shapes=seen,
    allow=["fp16-outputs"],
)
assert "--input_shape=ids:1,512;mask:1,512" in result.plans[0].atc_flags
assert {"gears", "fp16-outputs"} <= set(result.best.data.options)
assert model.training and model.drop.training and not model.embed.training

encoder = nn.TransformerEncoderLayer(64, 4, 128, batch_first=True)
with aoe.record_shapes(encoder) as seen:
    for length in 16, 128, 32:
        encoder(x := torch.randn(1, length, 64))
result = aoe.tune(encoder, x, soc_version="Ascend310P3", observed_shapes=seen)
assert "--dynamic_dims=16;32;128" in result.best.atc_flags
assert "padding-changes-results" in {warning.rule for warning in result.data.warnings}


class Scorer(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(64, 64)

    def forward(self, x, hint=None, labels=None):
        scores = self.layer(x).view(x.size(0), -1)
        return scores if labels is None else (scores - labels).sum()


def tune(module, inputs, **flags):
    return aoe.tune(module, inputs, soc_version="Ascend310P3", **flags)


# A training batch has more than the deployed model needs. Its shapes may never vary.
scorer, x = Scorer().bfloat16(), torch.ones(1, 8, 64, dtype=torch.bfloat16)
batch = {"x": x, "hint": torch.ones(1), "labels": torch.ones(1, 1)}
with aoe.record_shapes(scorer) as seen:
    scorer(**batch)
result = tune(scorer, batch, observed_shapes=seen)
assert "--input_shape=x:1,8,64" in result.plans[0].atc_flags
assert scorer.layer.weight.dtype == torch.bfloat16
assert aoe.quantize(scorer, [batch] * 2, all_layers=True).data.int8_layers == 1

# The export is dynamic wherever the flags need that.
x = x.double().numpy()
result = tune(scorer, x, input_shape={"x": (1, -1, 64)}, dynamic_dims=[[16], [32]])
assert len(result.best.data.gear_times_us) == 2
assert "baked-reshape" not in {warning.rule for warning in result.data.warnings}
assert tune(scorer, x, objective="throughput", allow="batch").best.data.batch > 1
assert not list(Path().glob("aoe_result_opat*"))

# Without a model, it finds the model. An error still leaves the report.
call = nn.Module.__call__
try:
    with aoe.record_shapes(folder="static") as seen:
        for _ in range(3):
            nn.MSELoss()(model(**make_inputs(8))["tags"], torch.ones(1, 8, 256))
        raise KeyError
except KeyError:
    assert seen.calls == {"ids:1,8;mask:1,8": 3} and not read_report(seen)
assert nn.Module.__call__ is call

net = nn.Sequential(nn.Conv2d(3, 16, 3), nn.ReLU(), nn.Conv2d(16, 16, 3))
batches = [torch.randn(size, 3, 16, 16) for size in (4, 4, 3)]
assert aoe.quantize(net, batches, all_layers=True).data.int8_layers == 2
try:
    aoe.tune(net, torch.ones(1, 5, 16, 16), soc_version="Ascend310P3")
except aoe.Error as error:
    assert "cannot export Sequential" in str(error)
else:
    raise AssertionError("there was no error")

# Inputs as users have them: a loader with labels, one batch, or NumPy's arrays.
images = torch.randn(6, 3, 16, 16)
loader = DataLoader(TensorDataset(images, torch.zeros(6)), batch_size=3)
for data in loader, images, {"input": images, "labels": torch.zeros(6)}:
    counts = aoe.quantize(net, data).data
    assert counts.calibration_samples + counts.held_out_samples == 6
result = aoe.tune(nn.DataParallel(net), images.numpy(), soc_version="Ascend310P3")
assert "--input_shape=input:6,3,16,16" in result.plans[0].atc_flags

for compiled in torch.jit.script(net), torch.jit.trace(net, images):
    assert tune(compiled, images).best.time_us > 0

wrong = copy.deepcopy(net)
wrong[2].weight.data[0] *= -1
assert aoe.compare(wrong, net, images).first_fault.endswith("2/Conv")
# The inputs follow each model's type. Older PyTorch has no fp16 Conv on a CPU.
assert aoe.compare(copy.deepcopy(net).double(), net, images).first_fault is None
