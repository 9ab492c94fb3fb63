"""Writes the inputs of use-programs into the working folder.

The model has each kind of kernel that the host compiles, with sizes that leave
remainders. Its expected outputs come from PyTorch.
"""

import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import onnx.numpy_helper
import torch
from aoe.exporting import export
from torch import nn


def write_model() -> None:
    torch.manual_seed(0)
    model = nn.Sequential(
        nn.Conv2d(3, 19, 5, stride=2, padding=2),
        nn.ReLU(),
        nn.Conv2d(19, 32, 3, padding=1),
        nn.MaxPool2d(3, stride=2),
        nn.Conv2d(32, 32, 3, padding=1, groups=32),
        nn.SiLU(),
        nn.Conv2d(32, 21, 1),
        nn.AvgPool2d(2, stride=1),
        nn.Flatten(2),
        nn.LayerNorm(36),
        nn.Linear(36, 67),
        nn.GELU(),
        nn.Linear(67, 10),
        nn.Softmax(-1),
    ).eval()
    image = torch.randn(1, 3, 32, 32)
    export(model, image, Path("model.onnx"), {})
    Path("expected").mkdir()
    for name, tensor in ("input", image), ("output", model(image).detach()):
        proto = onnx.numpy_helper.from_array(tensor.numpy())
        onnx.save_tensor(proto, f"expected/{name}_0.pb")
    Path("calibration").mkdir()
    for number in range(4):
        np.save(f"calibration/{number}.npy", torch.randn_like(image).numpy())


def write_profile_and_dumps() -> None:
    sys.path.append(str(Path(__file__).parents[2] / "test/Tools"))
    import_module("viewed_job").write_job()
    values = np.linspace(-1, 1, 64, dtype=np.float32)
    for name, result in ("golden", np.abs(values)), ("target", values):
        with import_module("tensor_dumps").Dumper(name) as dumper:
            dumper.call("Torch.abs", [values], result)


if __name__ == "__main__":
    write_model()
    write_profile_and_dumps()
