# RUN: %{fresh} && %{with-tools} %s %{root}
"""Folders, links, bad files and the command line."""

import json
import os
import re
import sys
from pathlib import Path

from migration import analyze, convert, read_scripts, run, run_tests, write_project

ROOT = Path(sys.argv[1])
SCRIPT = b"import torch\n"
CONVERTED = b"import torch_npu\n" + SCRIPT


def test_bad_files_are_named_and_copied():
    bad = {
        "old.py": b"import torch\nprint 'x'\n",
        "gbk.py": "\n\n# 显卡\n".encode("gbk"),
        "coding.py": b"# coding: no-such\n",
        "null.py": b"x = 1\0\n",
        "deep.py": b"x = " + b"(" * 5000 + b")" * 5000,
        "long.py": b"x = 1" + b" + 1" * 9000,
        "large.py": b"#" * (11 << 20),
    }
    project = write_project({**bad, "z.py": SCRIPT})
    text = run("convert", "-i", project, "-o", "out")
    assert all(f"warning: {name}" in text for name in bad), text
    assert "old.py:2:" in text and "gbk.py:3:" in text
    assert read_scripts(Path(f"out/{project}_msft")) == {**bad, "z.py": CONVERTED}
    assert "old.py:2" in run("analyze", "-i", project / "old.py", "-o", "out", status=1)


def test_nothing_is_run():
    trap = f"open({os.path.abspath('ran')!r}, 'w')\nimport torch\n"
    names = "a.py", "torch/__init__.py", "ast.py", "setup.py"
    project = write_project(dict.fromkeys(names, trap))
    for mode in "torch_apis", "third_party", "affinity_apis", "dynamic_shape":
        analyze(project, "-m", mode, "-env", project)
    convert(project)
    assert not Path("ran").exists()


def test_output_inside_input():
    project = write_project({"a.py": SCRIPT})
    for output in project, project / "out", project:
        run("convert", "-i", project, "-o", output)
        assert read_scripts(output / f"{project}_msft") == {"a.py": CONVERTED}
    assert (project / "a.py").read_bytes() == SCRIPT
    inner = write_project({"x_msft/x/a.py": SCRIPT})
    assert "inside" in run("convert", "-i", inner / "x_msft/x", "-o", inner, status=1)


def test_links_and_modes():
    outside = write_project({"b.py": SCRIPT}).absolute()
    project = write_project({"a.py": SCRIPT, "run.sh": "CUDA_VISIBLE_DEVICES=0 a.py"})
    (project / "run.sh").chmod(0o755)
    links = {"same.py": project.absolute() / "a.py", "b.py": outside / "b.py"}
    for name, real in {**links, "data": outside, "loop": ".", "gone": "no"}.items():
        (project / name).symlink_to(real)
    os.mkfifo(project / "pipe.py")
    text = run("convert", "-i", project, "-o", "out")
    assert "data is a link" in text and "run.sh:1" in text
    copy = convert(project)
    assert (copy / "same.py").read_bytes() == (copy / "b.py").read_bytes() == CONVERTED
    assert (copy / "data").resolve() == outside and os.access(copy / "run.sh", os.X_OK)
    # The link in the copy must not lead a later run to write outside.
    (project / "data").unlink()
    (project / "data").mkdir()
    (project / "data/b.py").write_bytes(SCRIPT)
    convert(project, "--overwrite")
    assert (outside / "b.py").read_bytes() == SCRIPT


def test_edited_copy_is_kept():
    project = write_project({"a.py": SCRIPT})
    script = convert(project) / "a.py"
    script.write_text("mine")
    os.utime(script, (0, script.stat().st_mtime + 1))
    assert "--overwrite" in run("convert", "-i", project, "-o", "out", status=1)
    assert script.read_text() == "mine"
    assert (convert(project, "--overwrite") / "a.py").read_bytes() == CONVERTED


def test_command_line():
    assert "absent does not exist" in run(
        "analyze", "-i", "absent", "-o", "o", status=1
    )
    assert "--output" in run("analyze", "-i", "absent", status=2)
    assert "analyze or convert" in run(status=2)
    assert "must be en, zh or cn" in run("convert", "--language=fr", status=2)
    assert "用法" in run("analyze", "--help", "-l", "CN")
    assert "用法" in run("-h", AOE_LANGUAGE="zh")
    assert "Usage" in run("-h", "-l=en", AOE_LANGUAGE="zh")
    version = re.search(
        r'version = "(.*)"', (ROOT / "python/pyproject.toml").read_text()
    )
    assert run("--version").split()[-1] == version[1]


def test_catalogue():
    package = ROOT / "python/aoe/migrate"
    catalogue = json.loads((package / "data/messages.json").read_text())
    code = "".join(path.read_text() for path in package.rglob("*.py"))
    used = re.findall(
        r'(?:say|Refusal)\(\s*"([\w-]+)"|"((?:tip|instead)-[\w-]+)"', code
    )
    assert {"".join(match) for match in used} <= set(catalogue)
    for key, entry in catalogue.items():
        assert re.search(f"['\"]{key}['\"]", code) or key.startswith("help--"), key
        assert len({text.count("{") for text in entry.values()}) == 1, key
        assert entry["zh"] != entry["en"], key


run_tests(globals())
