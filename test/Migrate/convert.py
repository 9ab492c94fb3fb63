# RUN: %{fresh} && %{with-tools} %s
"""In a case, <<old|new>> is an edit. All else must stay, also in a second run."""

import re
import subprocess
import textwrap

from migration import convert, read_rows, read_scripts, run, run_tests, write_project

HEAD = "<<|import torch_npu\n>>import torch\n"


def check(cases, *flags, encoding="utf-8", newline="\n"):
    def spell(side):
        texts = (re.sub(r"(?s)<<(.*?)\|(.*?)>>", side, case) for case in cases)
        return {
            f"case{number}.py": text.replace("\n", newline).encode(encoding)
            for number, text in enumerate(texts)
        }

    copy = convert(write_project(spell(r"\1")), *flags)
    found = read_scripts(copy)
    for name, expected in spell(r"\2").items():
        assert found[name] == expected, found[name].decode(encoding)
        compile(expected, name, "exec")
    again = convert(copy, *flags)
    assert read_scripts(again) == found
    assert not read_rows(again / "transplant_result_file", "change_list")
    return copy / "transplant_result_file"


def with_torch(text, head=HEAD):
    """Each line is a case."""
    lines = textwrap.dedent(text).strip().splitlines()
    return [head + line.replace("\\n", "\n") + "\n" for line in lines]


def test_names():
    cases = """
        <<torch.cuda|torch_npu.npu>>.synchronize()
        import torch as T; <<T.cuda|torch_npu.npu>>.amp.autocast()
        from torch import cuda as c; <<c|torch_npu.npu>>.Event(); c.nvtx.range_pop()
        from <<torch.cuda|torch_npu.npu>>.amp import autocast as a; a()
        from torch.cuda import CUDAGraph; <<CUDAGraph|torch_npu.npu.NPUGraph>>()
        gpu = <<torch.cuda|torch_npu.npu>>; gpu.init(); gpu.<<CUDAGraph|NPUGraph>>()
        (<<torch|torch_npu>>  # cuda\\n  . <<cuda|npu>>.init())
        x.<<cuda|npu>>(non_blocking=True).float().<<is_cuda|is_npu>>
        torch.Tensor.<<cuda|npu>>(x)
        class A:\\n    def <<cuda|npu>>(self): return super().<<cuda|npu>>()
        torch.distributed.is_<<n|h>>ccl_available()
        <<torch|torch_npu>>.profiler.ProfilerActivity.<<CUDA|NPU>>
        args.cuda, args.is_cuda, torch.version.cuda, torch.backends.cuda.matmul
        import numba; numba.cuda.jit(); numba.cuda()
        def f(torch): return torch.cuda.init()
        import tvm; tvm.target.cuda()
        from <<torch.cuda|torch_npu.npu>> import *; empty_cache()
        move = m.<<cuda|npu>> if fast else None; m.cpu(); task.cuda
        class A:\\n    def <<cuda|npu>>(self, cuda): return cuda\\n    g = <<cuda|npu>>
    """
    profiler = """from torch.profiler import profile, record_function
<<|torch_npu.profiler.>>profile(record_function("cuda"))\n"""
    check([*with_torch(cases), HEAD + profiler])


def test_strings_of_devices():
    cases = """
        x.to("<<cuda|npu>>"), torch.device('<<cuda|npu>>', 1), f(device=r"<<cuda|npu>>")
        d = "<<cuda|npu>>" if fast else "cpu"
        where = "<<cuda|npu>>"; x.to(where); label = "cuda"; print(label)
        a = "<<cuda|npu>>:%d" % n, "<<cuda|npu>>:{}".format(n), f"<<cuda|npu>>:{n}"
        x.to("<<cuda|npu>>:" + str(n)), x.to("<<cuda|npu>>"  # cuda\\n ":0")
        where = "<<cuda|npu>>:" + str(n); label = "cuda:" + version
        x.device.type == "<<cuda|npu>>", "<<cuda|npu>>" in str(device)
        p.add_argument("--device", default="<<cuda|npu>>", help="cuda")
        os.getenv("DEVICE", "<<cuda|npu>>"), {"device": "<<cuda|npu>>", "name": "cuda"}
        def f(a, b="<<cuda|npu>>", c="cuda"): a.to(b)\\nf(1, "<<cuda|npu>>", "cuda")
        name, device = "cuda", "<<cuda|npu>>"; torch.cuda.nvtx.range_push("cuda")
        device: str = field(default="<<cuda|npu>>")
        from torch import device as D; D("<<cuda|npu>>")
        {"cpu": 1, "<<cuda|npu>>": 2}[x.device.type], {"cpu": state, "cuda": state}
        def pick_device(): return "<<cuda|npu>>"
        torch.load(p, map_location={"<<cuda|npu>>:1": "<<cuda|npu>>:0"})
        x.type("torch.<<cuda|npu>>.FloatTensor"), torch.autocast("<<cuda|npu>>")
        torch.distributed.init_process_group("<<nccl|hccl>>")
        {"cpu": "gloo", "<<cuda|npu>>": "<<nccl|hccl>>"}
        f("<<cuda|npu>>:{:d}".format(n), "<<cuda|npu>>:%(n)d" % d, "<<cuda|npu>>:0,1")
        torch.device(type="<<cuda|npu>>"), f(type="cuda"), "<<cuda|npu>>" in x.type()
        option("--run-on", default="<<cuda|npu>>", choices=["cpu", "<<cuda|npu>>"])
        p.add_argument("--on", choices=["cpu", "<<cuda|npu>>"]); a.on == "<<cuda|npu>>"
        f(backend="cpu:gloo,<<cuda:nccl|npu:hccl>>")
    """
    check(with_torch(cases))


def test_other_strings_stay():
    cases = """
        # torch.cuda.init(); x.cuda()
        def f():\\n    "cuda:0"
        print("cuda"), print("cuda:", x), print(f"cuda:{x}"), log.info("use cuda:0")
        os.path.join("/usr/local", "cuda"), "/usr/local/cuda", "barracuda", b"cuda"
        config["cuda"], config.get("cuda"), {"cuda": True}, hasattr(a, "cuda")
        p.add_argument("--cuda", dest="cuda"), name == "cuda", ["nccl", "cudnn"]
        import jax, xgboost; jax.devices("cuda"), xgboost.XGBRanker(device="cuda:0")
        device.type in ("cuda", "npu")
        backends = {"cuda": "nccl", "npu": "hccl"}
        a.on_cuda = device.type == "cuda"; a.on_npu = device.type == "npu"
        if torch.cuda.is_available(): x.cuda()\\nelif torch.npu.is_available(): x.npu()
    """
    results = check(with_torch(cases))
    assert '"cuda"' in [row[3] for row in read_rows(results, "migration_warnings")]


def test_f_strings():
    cases = """
        f"cuda {<<torch.cuda|torch_npu.npu>>.device_count():>{n}} torch.cuda"
        f"{x.<<cuda|npu>>()} {a.cuda} {x.<<cuda|npu>>()} {x.to('<<cuda|npu>>')}"
        f'''显卡\\n  {x.<<cuda|npu>>()} cuda\\n{y.<<is_cuda|is_npu>>}''' "cuda"
    """
    check(with_torch(cases))


def test_where_the_import_goes():
    new = "<<|import torch_npu\n>>"
    check(
        [
            f'#!/bin/python\n"""A."""\nfrom __future__ import annotations\n{HEAD}',
            f"import os\nos.environ['A'] = '1'\n{new}from torch import a\nimport torch",
            "try:\n\t<<|import torch_npu\n\t>>import torch\nexcept OSError:\n\tpass\n",
            "import os; <<|import torch_npu; >>import torch\n",
            "def f(): <<|import torch_npu; >>import torch\n" * 2,
            f"def f():\n    import torch\n{HEAD}",
            "import torch\nfrom torch import nn\nimport torch_npu\n",
            "def f(): global torch; <<|import torch_npu; >>import torch\n"
            "def g(): torch.<<cuda|npu>>.init()",
            f'"""A."""\nimport m\n{new}@m.d\ndef f(x): return x.<<cuda|npu>>()',
            "import numpy\n",
            "",
        ]
    )


def test_import_in_a_function_hides_nothing():
    guarded = "if found:\n    <<|import torch_npu\n    >>import torch\n"
    start = 'def f():\n    "A."\n<<|    global torch_npu\n>>'
    start += "    if <<torch.cuda|torch_npu.npu>>.is_available():\n        "
    check(
        [
            guarded + start + "<<|import torch_npu\n        >>from torch import nn\n",
            HEAD + start + "import torch_npu.contrib\n",
        ]
    )


def test_what_still_fails_is_named():
    cases = {
        "torch.load(p); torch.load(p, 'cpu'); torch.load(p, **k)": ["torch.load"],
        "torch.amp.GradScaler(enabled=a); torch.GradScaler(d)": [
            "torch.amp.GradScaler"
        ],
        "torch.compile(m); torch.compile(m, backend=b)": ["torch.compile"],
        "with torch.profiler.profile() as p: p.key_averages()": ["key_averages"],
        "p = torch.cuda.get_device_properties(0); p.major, p.name": [
            "torch.cuda.get_device_properties().major"
        ],
        "torch.cuda.nvtx.mark(a), torch.cuda.OutOfMemoryError": [
            "torch.cuda.nvtx.mark"
        ],
        "from numba import jit, cuda; from apex import a, b": ["numba.cuda", "apex"],
        "import lightning as L; L.Trainer()": ["lightning.Trainer"],
        "run(['nvidia-smi']); print('nvidia-smi')": ["nvidia-smi"],
        "run(f'{a} CUDA_VISIBLE_DEVICES={n} b')": ["CUDA_VISIBLE_DEVICES"],
        "run('a.py --device cuda:0'); raise E('try --device cuda')": ["'--device cuda"],
        "env['PYTORCH_CUDA_ALLOC_CONF'] = a": ["PYTORCH_CUDA_ALLOC_CONF"],
        "providers = ['CUDAExecutionProvider']": ["CUDAExecutionProvider"],
    }
    project = write_project("\n".join(["import torch", *cases]))
    for flags in (), ("--import-only",):
        results = convert(project, *flags) / "transplant_result_file"
        found = [row[3] for row in read_rows(results, "migration_warnings")]
        assert found == sum(cases.values(), []), found


def test_files_as_users_save_them():
    body = HEAD + 'if 1:\n\t名 = "显卡"; x.<<cuda|npu>>().to("<<cuda|npu>>")\n\x0c\n'
    check(["# -*- coding: gbk -*-\n" + body], encoding="gbk", newline="\r\n")
    check([body], encoding="utf-8-sig", newline="\r\n")
    check([body], newline="\r")


def test_own_is_cuda():
    own = "m.is_cuda = 1; m.is_cuda; torch.ones(1).<<is_cuda|is_npu>>"
    results = check(with_torch(own))
    assert [row[3] for row in read_rows(results, "migration_warnings")] == ["is_cuda"]


def test_import_only():
    head = "<<|from torch_npu.contrib import transfer_to_npu\n>>import torch\n"
    case = (
        'x.cuda().device.type == "cuda"; torch.jit.script(f); torch.cuda.DoubleTensor'
    )
    rows = read_rows(
        check(with_torch(case, head), "--import-only"), "migration_warnings"
    )
    expected = {'\'== "cuda"', "torch.jit.script", "torch.cuda.DoubleTensor"}
    assert {row[3] for row in rows} == expected, rows


def test_device_id():
    head = """<<|import torch_npu
from os import environ as _environ
torch_npu.npu.set_device(int(_environ.get("DEVICE_ID", "0")))
>>import torch\n"""
    cases = """
        x.to(<<"cuda:3"|"npu">>), x.to(<<f"cuda:{n}"|"npu">>), x.to("cpu"), x.to(half)
        x.<<cuda(args.gpu|npu("npu">>), torch.device(<<"cuda:" + str(n)|"npu">>)
        <<torch.cuda.set_device(2|torch_npu.npu.set_device(torch_npu.npu.current_device()>>)
    """
    check(with_torch(cases, head), "-s")


def test_diff_is_what_convert_does():
    files = {"a.py": b"import torch\r\nx.cuda()", "b c/d.py": b"import torch\n"}
    files["e.py"] = "# coding: gbk\nimport torch  # 显卡\n".encode("gbk")
    project = write_project(files)
    expected = read_scripts(convert(project))
    diff = subprocess.check_output(["aoe-migrate", "convert", "-i", project, "--diff"])
    assert read_scripts(project) == files
    subprocess.run(["patch", "--binary", "-p1"], input=diff, cwd=project, check=True)
    assert read_scripts(project) == expected != files


def test_distributed():
    script = """<<|import torch_npu
from os import environ as _environ
torch_npu.npu.set_device(int(_environ.get("LOCAL_RANK", "0")))
import aoe_distributed
>>import torch
def main():
    net = make()
    for p in net.parameters():
        p.requires_grad = False
    if fast:
        net.<<cuda(0|npu("npu">>)  # Last.
<<|    net = aoe_distributed.wrap(net)
>>    a = <<torch.utils.data.DataLoader|aoe_distributed.make_loader>>(d, shuffle=True)
    b = torch.utils.data.DataLoader(d, shuffle=False)
    train(net, a, b)
    <<torch|aoe_distributed>>.save(net.state_dict(), "a")
"""
    check([script], "distributed", "-m", "case0.py", "-t", "net")
    loader = "import torch\ntorch.utils.data.DataLoader(d, 1, True)\n"
    for text, cause in {
        "model = f(); model = train(model); g(model)": "no one place",
        "net = f()\nnet(x)": "no one place",
        "model = torch.nn.DataParallel(f())\nmodel(x)": "a.py:3 uses",
    }.items():
        flags = "-i", write_project(loader + text), "--diff", "distributed"
        assert cause in run("convert", *flags, "-m", "a.py", status=1)
    flags = "-i", write_project("model = f()\nmodel(x)"), "--diff", "distributed"
    assert "same data" in run("convert", *flags, "-m", "a.py", status=1)


def test_modelarts_is_refused():
    project = write_project("import torch")
    assert "OBS" in run("convert", "-i", project, "-o", "refused", "-m", status=1)


run_tests(globals())
