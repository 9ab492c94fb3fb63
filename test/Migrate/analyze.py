# RUN: %{fresh} && %{with-tools} %s
"""The modes of `aoe-migrate analyze`."""

from pathlib import Path

from migration import analyze, read_rows, run, run_tests, write_project


def list_found(folder, stem="unsupported_api"):
    return [(row[1], row[3]) for row in read_rows(folder, stem) if row[0] != "NA"]


def test_aliases_and_scopes():
    script = """
        import torch as T, statistics
        from torch import heaviside as h
        from torch.nn import *
        from common import F, Pool
        h(1); T.poisson(
            1)
        g = T.std_mean
        g(x)
        MaxPool1d(2); T.nn.modules.pooling.MaxPool3d(2)
        F.pdist(x); Pool(2)
        class Net(T.nn.RNN): pass
        @T.compiler.disable
        def f(h, x: T.Tensor, y):
            h(1); [g(1) for g in y]; statistics.mode(y); isinstance(y, T.nn.RNN)
            x.abs().to_sparse()
            y.to_dense()
        T.optim.Adam(p).step(); T.no_such(x); T.npu.set_compile_mode()
        T.tanh(x); T.distributions.Beta(1, 1)
    """
    common = "import torch.nn.functional as F, torch\nPool = torch.nn.AvgPool3d"
    folder = analyze(write_project({"a.py": script, "common.py": common}))
    assert [f"{line} {name[6:]}" for line, name in list_found(folder)] == [
        *("5 heaviside", "5 poisson", "8 std_mean", "9 nn.MaxPool1d", "9 nn.MaxPool3d"),
        *("10 nn.functional.pdist", "10 nn.AvgPool3d", "11 nn.RNN"),
        *("12 compiler.disable", "15 Tensor.to_sparse", "16 Tensor.to_dense"),
    ], list_found(folder)
    rows = read_rows(folder, "unsupported_api")
    assert rows[1][1:3] == ["5", "6"]
    assert [row[1] for row in rows if row[4].startswith("Possible")] == ["16"]
    assert list_found(folder, "unknown_api") == [("17", "torch.no_such")]


def test_chips_and_versions():
    project = write_project("import torch\ntorch.ones(1).addbmm(a, b)")
    for chip, count in {"Ascend910B3": 0, "910_9391": 0, "ascend950DT": 1}.items():
        rows = list_found(analyze(project, f"--soc_version={chip}"))
        assert rows.count(("2", "torch.Tensor.addbmm")) == count
    flags = "analyze", "-i", project, "-o", "out"
    assert "no table for Ascend310P3" in run(*flags, "--soc_version=Ascend310P3")
    assert "table for 2.8 is used" in run(*flags, "-v", "2.9.0")
    assert "'A100'" in run(*flags, "--soc_version=A100", status=1)
    assert "'1.11.0'" in run(*flags, "-v", "1.11.0", status=1)


def test_advice_on_arguments():
    script = """
        from torch.utils.data import DataLoader
        DataLoader(d, pin_memory=True, num_workers=n); DataLoader(d, **options)
        DataLoader(d, pin_memory=True, num_workers=0)
        x.to(device, non_blocking=True); x.to(dtype)
        x.to(device)
        import torch; torch.nn.ReLU().to(device)
    """
    rows = list_found(analyze(write_project(script)), "api_performance_advice")
    assert rows == [("3", "torch.utils.data.DataLoader"), ("5", "to")]


LIBRARY = {
    "lib/__init__.py": "from .ops import *\nfrom .net import Net",
    "lib/ops.py": """
        import torch
        from . import _C
        def step(x): return torch.heaviside(x, x)
        def ping(x): return pong(x)
        def pong(x): return ping(step(x))
        def boxes(x): return _C.nms(x)
        def move(x): return x.cuda()
        def odd(x): return torch.no_such(x)
        def fine(x): return torch.tanh(x)
    """,
    "lib/net.py": """
        from . import ops
        class Base:
            def helper(self, x): return ops.step(x)
        class Net(Base):
            def forward(self, x): return self.helper(x)
            def reset(self): return ops.fine(1)
    """,
    "csrc/bind.cpp": """
        PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
          // m.def("old", &old);
          m.def(
              "nms", &nms, "See https://example.org");
        }
        TORCH_LIBRARY(lib, m) { m.def(TORCH_SELECTIVE_SCHEMA("lib::pool(Tensor x)")); }
    """,
}


def test_extensions():
    user = "import torch\ntorch.ops.lib.pool(x)\ntorch.ops.aten.nms(x)"
    folder = analyze(write_project({**LIBRARY, "a.py": user}))
    assert [row[1] for row in read_rows(folder, "cuda_op_list")] == ["nms", "lib.pool"]
    names = [name for _, name in list_found(folder)]
    assert names == ["torch.ops.lib.pool", "torch.heaviside", "lib._C.nms"]


def test_third_party_names_an_applied_function():
    source = """
        import torch
        class Step(torch.autograd.Function):
            def forward(ctx, x): return torch.heaviside(x, x)
        step = Step.apply
    """
    files = {"lib/__init__.py": "from .ops import step", "lib/ops.py": source}
    folder = analyze(write_project(files), "-m", "third_party")
    [(_, names)] = read_rows(folder, "framework_unsupported_op")
    assert {"lib.step", "lib.ops.step"} <= set(names.split())


def test_third_party():
    library = write_project(LIBRARY)
    folder = analyze(library, "-m", "third_party")

    def read(stem):
        return {api: set(names.split()) for api, names in read_rows(folder, stem)}

    functions = {f"lib.{m}{f}" for m in ("", "ops.") for f in ("step", "ping", "pong")}
    classes = {f"lib.{m}Net{f}" for m in ("", "net.") for f in ("", ".forward")}
    reached = {*functions, *classes, "lib.net.Base.helper"}
    assert read("framework_unsupported_op") == {"torch.heaviside": reached}
    assert read("cuda_op") == {"nms": {"lib.boxes", "lib.ops.boxes"}}
    assert read("unknown_op") == {"torch.no_such": {"lib.odd", "lib.ops.odd"}}
    assert list(read("migration_needed_op")) == ["torch.Tensor.cuda"]

    table = folder / "full_unsupported_results.csv"
    saved = Path("saved.csv")
    saved.write_text("Title\n\n" + table.read_text().replace(",", ";"), "utf-8-sig")
    user = write_project("import lib as L\nL.fine(1)\nL.Net()\nL.ops.ping(1)")
    for path in table, saved:
        found = list_found(analyze(user, "-api", path))
        assert found == [("3", "lib.Net"), ("4", "lib.ops.ping")]
    flags = "analyze", "-i", user, "-o", "out", "-api", folder / "cuda_op.csv"
    assert "cuda_op.csv has no column" in run(*flags, status=1)


def test_search_path():
    other = write_project({"compat/__init__.py": "from torch import poisson as noise"})
    project = write_project("import compat\ncompat.noise(1)")
    assert not list_found(analyze(project))
    assert list_found(analyze(project, "-env", other)) == [("2", "torch.poisson")]


def test_affinity():
    script = """
        import torch
        from layers import DropPath, Focus, channel_shuffle
        torch.roll(x, 1); DropPath(0.1); Focus(); channel_shuffle(x, 2)
        mask = x > 0
        x[mask] = v; table[key] = v
    """
    layers = """
        class DropPath:
            def __init__(self, drop_prob): pass
        class Focus: pass
        def channel_shuffle(x, groups): pass
    """
    project = write_project({"a.py": script, "layers.py": layers})
    rows = read_rows(analyze(project, "-m", "affinity_apis"), "affinity_api_call")
    assert [(row[3], row[5].split(".")[-1]) for row in rows] == [
        ("torch", "roll"),
        ("class", "NpuDropPath"),
        ("function", "ChannelShuffle"),
        ("special", "npu_fast_condition_index_put"),
    ]


def test_page_is_ranked_and_text_stays_text():
    script = """
        import torch
        torch.matmul(a, b); torch.no_such()
        torch.poisson("<script>alert(1)</script>")
        torch.heaviside(a); torch.heaviside(b)
    """
    folder = analyze(write_project({"=<img src=x>.py": script}))
    page = (folder / "migration_report.html").read_text()
    assert "<script" not in page and "<img" not in page and "&lt;script" in page
    names = "heaviside", "poisson", "no_such", "matmul"
    places = [page.index(f"<code>torch.{name}</code>") for name in names]
    assert places == sorted(places)
    assert page.count("torch.heaviside(a)") == 1
    assert read_rows(folder, "unknown_api")[0][0] == "'=<img src=x>.py"


run_tests(globals())
