# RUN: %{fresh} && %{with-tools} %s %{root}

import csv
import functools
import http.server
import json
import os
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

from profiles import Profile, analyze, find, folders, near, report, run, run_tests

ROOT = Path(sys.argv[1])


def make_job(slowdown=1):
    profile = Profile().call("aten::mul", 0, 5).call("aten::mm", 6, 5)
    profile.kernel("Mul", 50, gap=20, core="AI_CPU", types="DOUBLE", launched=1)
    profile.kernel("Mul", 5, gap=10)
    shapes = {"shapes": "64,4096;4096,48", "out": "64,48", "blocks": 24}
    profile.kernel("MatMulV3", 100 * slowdown, core="AI_CORE", launched=7, **shapes)
    return profile.collective("allReduce", 40, 30)


JOB = make_job().write().resolve()


def run_shell(script, folder, shell="bash"):
    Path(folder).mkdir(exist_ok=True)
    environment = os.environ | {
        "P": str(JOB),
        "XDG_CONFIG_HOME": str(Path(folder).resolve() / "config"),
    }
    return subprocess.check_output(
        [shell, "-ec" if shell == "bash" else "-c", script],
        cwd=folder,
        env=environment,
        text=True,
    )


def test_ma_advisor_command_lines():
    graph, profiling, timeline = (
        rf"ma_advisor_{part}_\d+\.html" for part in ("graph", "profiling", "timeline")
    )
    for line, written in {
        "analyze -h": None,
        'analyze all --data-dir="$P"': r"ma_advisor_\d+\.html",
        'analyze all -d "$P" -cv 7.0.0 -tv 2.1.0 -D': r"ma_advisor_\d+\.html",
        'analyze graph --data-dir="$P" --cann_version=6.3.RC2': graph,
        'analyze profiling --data-dir="$P" --ntework_type=infer': profiling,
        'analyze profiling -d "$P" -t train': profiling,
        'analyze timeline --data-dir="$P" --debug': timeline,
        "query timeline --data-dir=\"$P\" --op_name='Mul' --task_type='AI_CPU'": (
            r"ma_advisor\.xlsx"
        ),
        "query timeline -H": None,
        "env": None,
        "auto-completion Bash": None,
    }.items():
        folder = next(folders)
        assert run_shell(f"ma-advisor {line}", folder)
        names = [path.name for path in folder.rglob("*")]
        assert any(re.fullmatch(written, n) for n in names) if written else not names


def test_the_manual_s_commands():
    text = (ROOT / "docs/advisor.md").read_text()
    folder = next(folders)
    for name, slowdown in (("before", 2), ("after", 1)):
        for rank in range(2):
            make_job(slowdown).write(folder / name / f"rank{rank}_ascend_pt")
    blocks = re.findall(r"```sh\n(.*?)```", text, re.DOTALL)
    assert len(blocks) >= 3
    run_shell("\n".join(blocks), folder)
    assert (folder / "aoe_workspace/bank/aoe_bank.sqlite").exists()
    assert all(flag in text for flag in re.findall(r"--[\w-]+", run("--help")))


def test_usage():
    for line, cause in {
        "": "a command is needed: analyze, query",
        "analyze": "all, graph, profiling, timeline",
        "analyse all": "no command 'analyse'",
        "analyze all": "needs --data-dir",
        "analyze all -d": "-d needs a value",
        "analyze all -d --tune": "-d needs a value",
        "analyze all -d . -cv seven": "'seven' is not a version",
        "analyze all -d . -t serve": "none of train|infer",
        "analyze all -d . --bank b": "--bank needs --tune",
        "analyze graph -d . --tune": "has no flag --tune",
        "env --ranks 0": "not a count",
        "env --fast": "no flag '--fast'",
        "env --sysrot x": "did you mean --sysroot?",
        "update -l fr": "must be en, zh or cn",
        "compare a": "needs two profiles",
        "auto-completion csh": "none of bash|zsh|fish",
    }.items():
        assert cause in run(*line.split(), status=2), line
    assert "Stack dump" not in run("analyze", "all", "-d", "absent", status=1)
    assert re.search(r"#?\d+ +", run("analyze", "all", "-d", "absent", "-D", status=1))


def test_completion():
    def offer(*words):
        script = f"""eval "$(ma-advisor auto-completion)"
            COMP_WORDS=(ma-advisor {" ".join(words)}); COMP_CWORD={len(words)}
            _aoe_advisor_complete; echo "${{COMPREPLY[@]}}" """
        return run_shell(script, ".").split()

    assert offer("an") == ["analyze"] and offer("analyze", "t") == ["timeline"]
    assert offer("query", "timeline", "--op") == ["--op_name"]
    assert offer("analyze", "all", "-t", "''") == ["train", "infer"]
    assert offer("update", "--lang") == ["--language"]
    assert offer("update", "--language", "=", "z") == ["zh"]
    if shutil.which("fish"):
        script = "eval (ma-advisor auto-completion fish); complete -C 'ma-advisor clu'"
        assert run_shell(script, ".", "fish").split() == ["cluster"]
    if shutil.which("zsh"):
        script = 'eval "$(ma-advisor auto-completion zsh)"; echo $_comps[ma-advisor]'
        assert run_shell(script, ".", "zsh").split() == ["_aoe_advisor_complete"]


def test_each_analysis_runs_its_own_rules():
    def list_rules(kind):
        return {advice.rule for advice in report("analyze", kind, "-d", JOB).advice}

    kernels, timeline = list_rules("profiling"), list_rules("timeline")
    assert "ai-cpu" in kernels and not kernels & timeline
    assert list_rules("all") == kernels | timeline and not list_rules("graph")


def test_reports_are_never_overwritten():
    folder = next(folders)
    for _ in range(3):
        run("analyze", "all", "-d", JOB, "-o", folder)
    assert len(list(folder.glob("*.html"))) == 3


def test_chinese():
    english, chinese = analyze(JOB), analyze(JOB, "--language", "zh")
    for left, right in zip(english.advice, chinese.advice, strict=True):
        assert (left.rule, left.saving_us) == (right.rule, right.saving_us)
        for text in (right.title, right.finding, right.basis, right.action):
            assert re.search("[\u4e00-\u9fff]", text), text


def test_query():
    def query(*flags):
        return report("query", "timeline", "-d", JOB, *flags).calls

    (call,) = query("--op_name", "Mul", "--task_type", "AI_CPU")
    assert (call.duration_us, call.stack) == (50, "/job/model.py(42): forward")
    assert [c.duration_us for c in query("--op_name=mul", "--task_type=AI_CORE")] == [5]
    assert len(query("--op_name=Mul")) == 2 and not query("--op_name=Mu")


def test_graph():
    def node(name, kind, *inputs):
        desc = 'dtype: DT_FLOAT16 shape { dim: 64 dim: 64 } layout: "ND"'
        ports = "".join(f'input: "{i}:0" input_desc {{ {desc} }} ' for i in inputs)
        return (
            f'op {{ name: "{name}" type: "{kind}" {ports} output_desc {{ {desc} }} }}'
        )

    def find_fusions(last):
        nodes = [node("x", "Data"), node("gate", "Sigmoid", "x"), node("y", *last)]
        nodes.append('op { name: "out" type: "NetOutput" input: "y:0" }')
        job = make_job().write()
        (job / "ge_proto_00071_Build.txt").write_text(f"graph {{ {' '.join(nodes)} }}")
        result = analyze(job)
        assert find(result, "ai-cpu") and "DUMP_GE_GRAPH" not in result.text
        return result

    advice = find(find_fusions(["Mul", "x", "gate"]), "graph-fusion", "silu")
    assert advice.evidence[0].operators == "gate, y"
    assert not find(find_fusions(["Mul", "gate", "gate"]), "graph-fusion", "silu")
    job = make_job().write()
    (job / "ge_proto_00071_Build.txt").write_text("graph { op {")
    assert "cannot be analysed" in analyze(job).text
    run("analyze", "graph", "-d", job, status=1)


def test_tune():
    result = report("analyze", "profiling", "-d", JOB, "--tune", "--target=910B3")
    tasks = {row.type: row for row in find(result, "tuned").evidence}
    assert (tasks["MatMul"].measured_us, tasks["MatMul"].source) == (100, "predicted")
    bank = result.folder / "aoe_workspace/bank"
    assert "MatMul" in subprocess.check_output(["aoe-bank", "list", bank], text=True)
    trace = JOB / "ASCEND_PROFILER_OUTPUT/trace_view.json"
    assert "--tune needs" in report("analyze", "all", trace, "--tune", status=1).text


def get_changes(rows):
    return {row.name: (row.base_us, row.new_us) for row in rows}


def test_compare_npus():
    def write(profile, kilobytes):
        profile.files["operator_memory.csv"] = (
            f"Name,Size(KB),Allocation Total Allocated(MB)\naten::mm,{kilobytes},3\n"
        )
        return profile.write()

    result = report("compare", write(make_job(), 1), write(make_job(3), 5))
    assert [row.change_us for row in result.breakdown] == [200, 0, 0]
    assert result.operator_types[0].name == "MatMulV3"
    assert get_changes(result.torch_operators)["aten::mm"] == (100, 300)
    assert result.memory[0].new_bytes == 3 << 20
    assert result.memory_by_operator[0].change_bytes == 4096


def test_compare_gpu():
    def event(name, category, at, us=0, **more):
        fields = {"ph": "X", "name": name, "cat": category, "ts": at, "dur": us}
        return fields | {"tid": 1} | more

    events = []
    for step, at in enumerate((1000, 1100)):
        memory = {"Device Type": 1, "Bytes": 512, "Total Allocated": 2048}
        events += [
            event(f"ProfilerStep#{step}", "user_annotation", at, 100),
            event(f"ProfilerStep#{step}", "gpu_user_annotation", at + 20, 70),
            event("aten::mm", "cpu_op", at + 1, 9),
            event("[memory]", "cpu_instant_event", at + 2, ph="i", args=memory),
            event("ac2g", "ac2g", at + 5, ph="s", id=step),
            event("ac2g", "ac2g", at + 20, ph="f", id=step),
            event("void cutlass::Kernel<sgemm_128>(Params)", "kernel", at + 20, 60),
            event("ncclKernel_AllReduce(x)", "kernel", at + 70, 20),
        ]
    Path("gpu.json").write_text(json.dumps({"schemaVersion": 1, "traceEvents": events}))
    result = report("compare", "gpu.json", JOB)
    parts = [(row.base_us, row.new_us) for row in result.breakdown]
    assert parts == [(60, 155), (10, 40), (30, 30)], parts
    assert get_changes(result.kinds)["matmul"] == (60, 100)
    assert get_changes(result.torch_operators)["aten::mm"] == (60, 100)
    assert "profile_memory=True" in result.text
    result = report("compare", "gpu.json", "gpu.json")
    assert result.memory_by_operator[0].base_bytes == 512


def analyze_cluster(extra_us, slow_rate):
    """Ranks 0 and 2 form one group, and 1 and 3 another, each counted from 0."""
    folder = next(folders)
    for rank in range(4):
        extra = extra_us * (rank == 2)
        profile = Profile().kernel("Add", 600 + extra)
        profile.collective("allReduce", 400 - extra, 100)
        own, rate = rank // 2, slow_rate if rank == 3 else 20
        link = {"Transport Type": "HCCS", "Transit Size(MB)": 40}
        links = {f"{own}-{1 - own}": link | {"Transit Time(ms)": 40 / rate}}
        entries = {f"allreduce-total@{rank % 2}": links}
        entries[f"allreduce-top1@{rank % 2}"] = links
        profile.files["communication_matrix.json"] = {"step1": {"collective": entries}}
        profile.files["profiler_info.json"] = {"rank_id": str(rank)}
        profile.write(folder / f"host_{9 - rank}_ascend_pt")
    return report("cluster", "-d", folder)


def test_cluster():
    result = analyze_cluster(60, 15)
    (slow,) = result.slow_ranks
    assert (slow.rank, slow.change_us) == (2, 60) and "computes for 60" in slow.cause
    near(result.ranks[2].waited_for_us, 60)
    (link,) = result.slow_links
    assert (getattr(link, "from"), link.to, link.bytes) == (3, 1, 40e6)
    (path,) = result.folder.glob("*matrix.csv")
    assert list(csv.reader(path.read_text("utf-8-sig").splitlines())) == [
        ["from", "0", "1", "2", "3"],
        ["0", "", "", "20", ""],
        ["1", "", "", "", "20"],
        ["2", "20", "", "", ""],
        ["3", "", "15", "", ""],
    ]
    assert next(result.folder.glob("*.html")).read_text().count('heat" style') == 4
    result = analyze_cluster(45, 17)
    assert not result.slow_ranks and not result.slow_links


def test_env():
    for name, text in {
        "sys/devices/system/cpu/online": "0-8",
        "sys/devices/system/node/node0/cpulist": "0-1,4-5",
        "sys/devices/system/node/node1/cpulist": "2-3,6-8",
        "usr/local/Ascend/ascend-toolkit/latest/aarch64-linux/"
        "ascend_toolkit_install.info": "package_name=x\nversion=7.0.RC1\n",
        "dev/davinci0": "",
        "dev/davinci1": "",
        "dev/davinci_manager": "",
    }.items():
        Path("machine", name).parent.mkdir(parents=True, exist_ok=True)
        Path("machine", name).write_text(text)
    variables = {"PATH": os.environ["PATH"], "ASCEND_LAUNCH_BLOCKING": "1"}
    result = report("env", "--sysroot", "machine", env=variables)
    binding = [(row.cpus, row.numa_nodes, row.workers) for row in result.ranks]
    assert binding == [("0-1,4-5", "0", 4), ("2-3,6-7", "1", 4)]
    assert (
        "taskset -c 2-3,6-7 python train.py --device npu:1 --workers 4" in result.text
    )
    checks = {row.check: row for row in result.checks}
    assert checks["CANN"].found == "7.0.RC1" and checks["Driver"].status == "missing"
    assert checks["ASCEND_HOME_PATH"].fix == "source /usr/local/Ascend/cann/set_env.sh"
    Path("machine/usr/local/Ascend/ascend-toolkit/set_env.sh").touch()
    older = report("env", "--sysroot", "machine", env=variables)
    assert "ascend-toolkit/set_env.sh" in older.text
    assert checks["ASCEND_LAUNCH_BLOCKING"].fix == "export ASCEND_LAUNCH_BLOCKING=0"
    assert report("env", "--ranks=1").ranks[0].workers == len(os.sched_getaffinity(0))


def test_update():
    rules = json.loads(run("update", "--print"))
    installed = Path("config/aoe/advisor-rules.json")
    assert "--from FILE_OR_URL" in run("update", status=1)
    api = {"api": "my.fused", "since": "1.0", "sequences": ["mul mm"], "call": "()"}
    newer = rules | {"revision": rules["revision"] + 1, "affinity_apis": [api]}
    Path("rules.json").write_text(json.dumps(newer))
    assert not find(analyze(JOB), "affinity-api")
    run("update", "--from", "rules.json")
    assert find(analyze(JOB), "affinity-api", "my.fused")
    for change, cause in [
        ({"format_version": 2}, "format_version is 2"),
        ({"revision": 0}, "older than the built-in"),
        ({"thresholds": {}}, "is missing"),
        (
            {"thresholds": rules["thresholds"] | {"bound_ratio": 8}},
            "'bound_ratio' must",
        ),
        ({"affinity_apis": [api | {"since": "x"}]}, "affinity_apis[0].since"),
        ({"affinity_apis": [api | {"sequences": ["a?"]}]}, "not all optional"),
    ]:
        Path("bad.json").write_text(json.dumps(newer | change))
        assert cause in run("update", "--from", "bad.json", status=1), cause
        assert json.loads(installed.read_text()) == newer
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=".")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        os.environ["no_proxy"] = "127.0.0.1"
        assert "404" in run("update", "--from", f"{url}/absent.json", status=1)
        run("update", "--from", f"{url}/rules.json", "--remember")
        Path("rules.json").write_text(json.dumps(newer | {"revision": 99}))
        assert "Revision 99" in run("update")
    assert analyze(JOB).rules_revision == 99
    installed.write_text("{")
    assert "built-in rules are used" in analyze(JOB).text


run_tests(globals())
