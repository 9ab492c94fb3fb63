# REQUIRES: torch
# RUN: %{fresh} && %{with-package} %s %{root}
"""Runs what aoe-migrate writes, on the CPU."""

import ast
import os
import subprocess
import sys
from pathlib import Path

from migration import analyze, convert, read_rows, run_tests, write_project

TRAINING = """
    import os, torch
    from torch.utils.data import DataLoader
    model = torch.nn.Linear(1, 1)
    seen = []
    loader = DataLoader(torch.arange(16.0), 2, shuffle=True)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.001)
    for epoch in range(2):
        for x in loader:
            seen += x.tolist()
            optimizer.zero_grad()
            model(x[:, None]).sum().backward()
            optimizer.step()
    torch.save(model.state_dict(), f"saved{os.environ['RANK']}")
    print((seen, model.weight.item(), list(model.state_dict())))
"""
# The stand-in refuses every backend but HCCL, and gives Gloo for that.
TORCH_NPU = """
    import os, types, torch
    npu = types.SimpleNamespace(set_device={0: 0, 1: 1}.pop)
    start = torch.distributed.init_process_group
    torch.distributed.init_process_group = lambda backend: start(
        {"hccl": "gloo"}[backend], f"file://{os.getcwd()}/store",
        rank=int(os.environ["RANK"]), world_size=2)
"""


def test_dynamic_shape():
    copy = analyze(Path(sys.argv[1], "examples/cuda_script"), "-m", "dynamic_shape")
    subprocess.run([sys.executable, "train.py"], cwd=copy, check=True)
    shapes = (copy / "observed_shapes.txt").read_text().splitlines()
    assert len(shapes) == 3 * 16 and len(set(shapes)) > 3
    names = [row[0] for row in read_rows(copy, "msft_dynamic_shape_analysis_report")]
    assert any("conv1d" in name for name in names)
    assert not any("linear" in name for name in names)


def test_script_that_runs_another_is_recorded_once():
    main = "import torch\nexec(open('b.py').read())\ntorch.nn.ReLU()(torch.ones(1))"
    project = write_project({"a.py": main, "b.py": "print(end='')"})
    copy = analyze(project, "-m", "dynamic_shape")
    text = subprocess.check_output(
        [sys.executable, "a.py"], cwd=copy, stderr=subprocess.STDOUT
    )
    assert text.count(b"msft_dynamic_shape_analysis_report") == 1, text


def test_distributed():
    copy = convert(write_project(TRAINING), "distributed", "-m", "a.py")
    stand_in = write_project({"torch_npu.py": TORCH_NPU}).absolute()
    variables = {**os.environ, "PYTHONPATH": str(stand_in), "GLOO_SOCKET_IFNAME": "lo"}
    ranks = [
        subprocess.Popen(
            [sys.executable, "a.py"],
            cwd=copy,
            env={**variables, "RANK": rank, "LOCAL_RANK": rank},
            stdout=subprocess.PIPE,
        )
        for rank in "01"
    ]
    try:
        lines = [rank.communicate(timeout=100)[0].splitlines()[-1] for rank in ranks]
    finally:
        for rank in ranks:
            rank.kill()
    first, second = (ast.literal_eval(line.decode()) for line in lines)
    assert sorted(first[0][:8] + second[0][:8]) == list(range(16))
    assert first[0][:8] != first[0][8:]
    assert first[1] == second[1] and first[2] == ["weight", "bias"]
    assert [path.name for path in copy.glob("saved*")] == ["saved0"]


run_tests(globals())
