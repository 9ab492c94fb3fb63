# REQUIRES: onnx, unsanitized
# RUN: %{fresh} && %{with-tools} %s

import resource
import subprocess
from pathlib import Path

import onnx
from aoe_runs import aoe, save, says, with_cann
from atc_models import check, model, node
from onnx import AttributeProto, helper


def field(number, contents, more=0):
    """A length-delimited field, whose last `more` bytes are still to come."""
    head, size = bytearray([number << 3 | 2]), len(contents) + more
    while size > 127:
        head.append(size & 127 | 128)
        size >>= 7
    return bytes([*head, size]) + contents


def check_with_little_memory(made):
    """The cap counts what is allocated, and not a mapped file."""
    cap = 512 << 20, 512 << 20
    return check(made, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, cap))


def test_every_node_is_named():
    nodes = [node("Transpose", "x", "t", name="first\x1b"), node("Transpose", "t")]
    run = check(model(*nodes))
    assert "Nodes (2): first" in run.text and ", y\n" in run.text, run
    assert "\x1b" not in run.text and "1 problem was found" in run.text, run
    assert "没有 perm 的 Transpose" in check(model(*nodes), "--language=zh").text


def test_subgraphs_and_functions_are_read():
    def branch(*nodes):
        return model(*nodes, inputs=[]).graph

    then, otherwise = branch(node("Transpose")), branch(node("Relu"))
    choice = node("If", then_branch=then, else_branch=otherwise)
    assert check(model(choice)).rules == ["transpose-perm"]

    passed_on = node("Transpose", "x", "t")
    passed_on.attribute.append(AttributeProto(name="perm", ref_attr_name="order"))
    body = [passed_on, node("Again", "t", "u"), node("LRN", "u", size=2)]
    again = helper.make_function("", "Again", "x", "y", body, [])
    run = check(model(node("Again"), functions=[again]))
    assert run.rules == ["function-call", "lrn-even-size"], run


def test_bad_files_are_refused():
    whole = model(node("Relu")).SerializeToString()
    nested = b""
    for _ in range(2000):
        nested = field(1, field(5, field(6, nested)))
    with open("huge.onnx", "wb") as huge:
        huge.truncate(2 << 30)
    for made, phrase in [
        (b"", "not an ONNX model"),
        (b"some text", "not an ONNX model"),
        (whole[:-1], "not an ONNX model"),
        (field(7, nested), "nested more than 32 deep"),
        (field(7, field(1, b"") * 2_000_000), "more than 128 MiB"),
        ("huge.onnx", "2 GiB or larger"),
        ("absent.onnx", "absent.onnx"),
    ]:
        run = check_with_little_memory(made)
        assert run.code == 1 and phrase in run.errors and not run.text, run
    Path("huge.onnx").unlink()
    assert "banana" in check(whole, "--cann-version=banana").errors


def test_weights_are_not_read():
    size = 1900 << 20
    weight = field(7, field(5, field(9, b"", size), size), size)
    with open("large.onnx", "wb") as large:
        large.write(model(node("Transpose")).SerializeToString() + weight)
        large.truncate(large.tell() + size)
    assert check_with_little_memory("large.onnx").rules == ["transpose-perm"]
    Path("large.onnx").unlink()


def test_every_export_is_checked():
    def build(g):
        x = g.grid_sampler(g.input(1, 4, 8, 8), name="warp")
        return g.LRN(x, size=4, name="norm")

    source = save("unrepairable", build)
    phrases = [
        "node 'warp': ATC will refuse the custom operator grid_sampler",
        "node 'norm': ATC rounds an even size of LRN",
    ]
    for command in [
        ["aoe-translate", "--export-onnx", source, "-o", "exported.onnx"],
        ["aoe-translate", "--export-onnx", source],
        ["aoe-opt", source, "-o", "/dev/null", "--ascend-export-model=report=report"],
    ]:
        errors = subprocess.run(command, capture_output=True, check=True).stderr
        assert [errors.decode().count(text) for text in phrases] == [1, 1], errors
    for job in 1, 2:
        run = aoe("-j", job, "-m", source)
        says(run, *phrases)
        assert run.model == str(source), run.model


def test_a_repaired_export_replaces_the_source():
    source = save("unused-import", lambda g: g.Relu(g.input(4, 16)))
    made = onnx.load(source)
    made.opset_import.append(helper.make_opsetid("com.example", 1))
    onnx.save(made, source)
    assert check(source).rules == ["several-imports"]
    assert check(aoe("-j", 2, "-m", source).model).code == 0
    run = aoe("-j", 2, "-m", source, "--cann_version=9.2.0")
    assert run.model == str(source), run.model


def test_the_stand_in_for_atc_refuses():
    def compile_model(op, *flags):
        onnx.save(model(node(op)), "given.onnx")
        command = ["atc", "--model=given.onnx", "--framework=5", *flags]
        return subprocess.run(command, env=with_cann(), capture_output=True, text=True)

    assert compile_model("Relu", "--log=error").returncode == 0
    for done, phrase in [
        (compile_model("Transpose"), "transpose-perm"),
        (compile_model("Relu", "--job_type=1"), "no flag --job_type"),
    ]:
        assert done.returncode != 0 and phrase in done.stderr, done


for name, test in list(globals().items()):
    if name.startswith("test_"):
        test()
