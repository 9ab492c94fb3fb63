# The project's files, and what happens to the user's own.
# REQUIRES: onnx, unsanitized
# RUN: %{fresh} && %{with-tools} %s

import shutil
from pathlib import Path

import numpy as np
import onnx
from aoe_runs import save
from cann_stand_in import Cann
from kernel_models import generate, layer_norm, rotary_layers, run_command

HOSTILE = 'a */ #error "x"\n#error y <script>$(touch planted) \\'


def tangled(g):
    """It has a kernel with two results, a row times weights, and a mean loss."""
    x = g.Add(g.input("batch", 5, 37), g.normal(37), name=HOSTILE)
    y = layer_norm(g, x, 37) @ g.normal(37, 37)
    row = g.Sigmoid(g.input(1, 37) @ g.normal(37, 9))
    labels = g.input(data=np.array([3, -100, 0, 20]))
    loss = g.SoftmaxCrossEntropyLoss(g.input(4, 21), labels, ignore_index=-100)
    return [g.Relu(y + x), row, loss]


def compute(model, folder):
    run_command("aoe-run", model, "--test-data=tangled/data", f"--output-dir={folder}")
    files = sorted(Path(folder).glob("output_*.pb"))
    return [onnx.numpy_helper.to_array(onnx.load_tensor(str(file))) for file in files]


model = save("tangled", tangled)
made = generate(model, "--all", output="my $(project)")
out = Path("my $(project)")
outputs = {kernel.operators[0]: len(kernel.outputs) for kernel in made.kernels}
assert outputs["MatMul"] == outputs["SoftmaxCrossEntropyLoss"] == 1
assert any(len(kernel.outputs) == 2 for kernel in made.kernels)
assert any(HOSTILE in kernel.nodes[0] for kernel in made.kernels)
assert "<script>$" not in (out / "report.html").read_text()
run_command("aoe-kernels", "check", out)

# The model calls each operator, and its functions compute what the source does.
nodes = onnx.load(str(out / "model.onnx")).graph.node
assert {n.op_type for n in nodes if n.domain == "aoe"} == {k.name for k in made.kernels}
results = zip(
    compute(model, "before"), compute(out / "model.onnx", "after"), strict=True
)
assert all(np.allclose(before, after, atol=1e-5) for before, after in results)

# The ATC checker knows an operator only from its plugin.
run_command("aoe-translate", "--check-atc", out / "model.onnx")
shutil.copy(out / "model.onnx", "alone.onnx")
text = run_command("aoe-translate", "--check-atc", "alone.onnx", code=1)
assert all(kernel.name in text for kernel in made.kernels)

# ATC takes the model only after the build, and only for that chip.
cann = Cann()
variables = cann.environment | {"ASCEND_CUSTOM_OPP_PATH": "installed/vendors/aoe"}
generate(model, "--all", output="plain")
atc = ["atc", "--model=plain/model.onnx", "--framework=5", "--output=made"]
atc += ["--input_shape=input0:3,5,37"]
text = run_command(*atc, "--soc_version=Ascend310P3", env=variables, code=1)
assert "no parser is registered" in text
assert "set_env.sh" in run_command(out / "build.sh", env={"PATH": "/usr/bin"}, code=1)
run_command(out / "build.sh", "installed", env=variables)
run_command(*atc, "--soc_version=Ascend310P3", env=variables)
text = run_command(*atc, "--soc_version=Ascend910B3", env=variables, code=1)
assert "no kernel for this chip" in text
assert not list(Path().rglob("planted"))

# Another run removes its old files, and keeps the user's.
edited, stale = (out / kernel.source for kernel in made.kernels[:2])
edited.write_text("mine")
(out / "notes.txt").write_text("mine too")
again = generate(save("rotary", rotary_layers), output=out)
assert "had been edited" in again.text and not stale.exists() and not edited.exists()
assert Path(f"{edited}.edited").read_text() == "mine" and (out / "notes.txt").exists()

Path("taken").mkdir()
Path("taken/CMakeLists.txt").write_text("mine")
assert "did not write it" in generate(model, "--all", output="taken", code=1).text
assert [file.name for file in Path("taken").iterdir()] == ["CMakeLists.txt"]
before = (out / "model.onnx").read_bytes()
assert "source model" in generate(out / "model.onnx", output=out, code=1).text
assert (out / "model.onnx").read_bytes() == before

for source, flags, chip, cause in (
    ("absent.onnx", [], "Ascend310P3", "absent.onnx"),
    (model, [], "Ascend999", "Ascend999"),
    (model, [], "host", "only for an Ascend chip"),
    (model, [], "Ascend910A", "Ascend910A"),
    (model, ["--input_shape=other:1"], "Ascend310P3", "other"),
    (model, ["--precision_mode=fast"], "Ascend310P3", "fast"),
):
    assert cause in generate(source, *flags, chip=chip, output="bad", code=1).text
assert not Path("bad").exists()
