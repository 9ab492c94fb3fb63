# REQUIRES: onnx
# RUN: %{fresh} && %{with-tools} %s
"""Every form of calibration data gives the same steps. A file that is wrong gets
an error that names it."""

import itertools
from pathlib import Path

import numpy as np
import onnx
from calibrations import calibrate, draw, save_batches
from int8_chains import build, quantize
from profiles import run_tests

X, Y = draw(3, 4, 8), draw(3, 4, 6, seed=2)
single = build(lambda g: g.MatMul(g.input("n", 8), g.normal(8, 8), name="fc"))
fixed = build(lambda g: g.MatMul(g.input(2, 8), g.normal(8, 8), name="fc"))
double = build(
    lambda g: g.input("n", 8) @ g.normal(8, 8) + g.input("n", 6) @ g.normal(6, 8)
)
places = (Path(f"data {number}") for number in itertools.count())


def write(**files):
    """A key is a path, with "__" for the slash and the last "_" for the dot."""
    place = next(places)
    place.mkdir()
    for key, value in files.items():
        path = place / ".".join(key.rsplit("_", 1)).replace("__", "/")
        path.parent.mkdir(exist_ok=True)
        with path.open("wb") as file:
            if isinstance(value, bytes):
                file.write(value)
            elif isinstance(value, dict):
                np.savez_compressed(file, **value)
            elif isinstance(value, tuple):
                np.savez(file, *value)
            elif path.suffix == ".pb":
                file.write(onnx.numpy_helper.from_array(value).SerializeToString())
            else:
                np.save(file, value)
    return place


def find_steps(folder, data, *flags):
    calibrate(folder, f"--calibration={data}", "--all_layers", "--method=ifmr", *flags)
    return (folder / "q_record.txt").read_text()


def refuse(folder, data, *phrases, flags=()):
    (folder / "q_deploy_model.onnx").unlink(missing_ok=True)
    text = quantize(folder, f"--calibration={data}", *flags, code=1)
    assert all(phrase in text for phrase in phrases), (phrases, text)
    assert not (folder / "q_deploy_model.onnx").exists()


def test_forms_for_one_input():
    expected = find_steps(single, write(a_npy=X[0], b_npy=X[1], c_npy=X[2]))
    whole = X.reshape(12, 8)
    hidden = write(a_NPY=np.asfortranarray(whole).astype(">f4"), notes_txt=b"x")
    (hidden / "._a.npy").write_bytes(b"\0")
    for data in (
        write(a_npy=whole) / "a.npy",
        hidden,
        write(a_npz={"images": whole}),
        write(a_npz={"labels": np.array(["cat"]), "input0": whole}),
        write(a_bin=whole[:5].tobytes(), b_bin=whole[5:].tobytes()),
        write(test_data_set_0__input_0_pb=whole, weights_bin=b"x"),
        write(input_0_pb=whole),
    ):
        assert find_steps(single, data) == expected, data
    assert find_steps(fixed, write(a_npy=whole)) == expected
    more = write(b2_npy=whole, b10_npy=9 * whole)
    assert find_steps(single, more, "--batch_num=1") == expected
    assert find_steps(single, more) != expected


def test_forms_for_two_inputs():
    expected = find_steps(double, write(a_npz={"input1": Y[0], "input0": X[0]}))
    raw = f"{write(a_bin=X[0].tobytes())};{write(a_bin=Y[0].tobytes())}"
    for data in (
        write(a_npz=(X[0], Y[0])),
        write(input0__a_npy=X[0], input1__a_npy=Y[0]),
        write(test_data_set_3__input_0_pb=X[0], test_data_set_3__input_1_pb=Y[0]),
        raw,
    ):
        assert find_steps(double, data) == expected, data
    flags = "--input_shape=input0:4,8;input1:4,6", "--data_types=float32;FLOAT32"
    assert find_steps(double, raw, *flags) == expected
    refuse(double, raw, "float32;float32", flags=["--data_types=float32;int64"])
    shapes = "--input_shape=input0:3,8;input1:3,6"
    refuse(double, raw, "a.bin", "128 bytes", "96 bytes", flags=[shapes])


def test_no_data():
    assert "Random inputs calibrate nothing" in quantize(single, code=1)
    refuse(single, write(readme_txt=b""), "Random inputs calibrate nothing")
    refuse(single, "absent", "'absent'", "No such file")


def test_placeholder_data():
    for data, is_warned in (np.zeros_like(X[0]), True), (X[0], False):
        printed = quantize(single, f"--calibration={write(a_npy=data)}")
        assert ("repeats one value" in printed) == is_warned


def test_wrong_files():
    good, poisoned, endless = X[0], X[1].copy(), X[1].copy()
    poisoned[3, 7], endless[3, 7] = np.nan, np.inf
    archive = (write(a_npz=(good,)) / "a.npz").read_bytes()
    flipped = archive.replace(good.tobytes(), X[1].tobytes())
    array = (write(a_npy=good) / "a.npy").read_bytes()
    for name, bad, cause in (
        ("bad_npy", Y[0], "[4,6], but the input 'input0' takes [-1,8]"),
        ("bad_npy", good[0], "the shape [8]"),
        ("bad_npy", good.astype(np.float64), "type float64, but"),
        ("bad_npy", poisoned, "NaN"),
        ("bad_npy", endless, "infinity"),
        ("bad_npy", good[:0], "empty"),
        ("bad_npy", b"1,2,3", "not one of NumPy's"),
        ("bad_npy", array[:-4], "bytes"),
        ("bad_npz", archive[:-30], "damaged"),
        ("bad_npz", flipped, "damaged"),
        ("bad_npz", b"", "'"),
        ("bad_npz", {"a": good, "b": good}, "no array for the input 'input0'"),
        ("bad_bin", good.tobytes()[:-4], "a multiple of 32 bytes"),
        ("bad_bin", poisoned.tobytes(), "NaN"),
    ):
        data = write(a_npy=good, z_npy=good, **{name: bad})
        refuse(single, data, f"{data}/{name.replace('_', '.')}", cause)
    refuse(fixed, write(a_npy=good[:3]), "a.npy", "takes [2,8]")
    refuse(single, write(test_data_set_0__input_0_pb=poisoned), "input_0.pb", "NaN")


def test_wrong_counts():
    refuse(double, write(a_npy=X[0]), "a.npy", "has 2 inputs")
    refuse(double, write(a_npz={"input0": X[0]}), "a.npz", "input 'input1'")
    refuse(double, write(a_npz=(X[0], Y[0], Y[0])), "a.npz", "arr_2")
    refuse(double, write(a_npz=(X[0], Y[0, :1])), "a.npz", "does not agree")
    refuse(double, write(input_0_pb=X[0]), "input_1.pb", "takes 2")
    refuse(single, write(input_0_pb=X[0], input_1_pb=X[0]), "input_1.pb", "takes 1")
    uneven = write(input0__a_npy=X[0], input0__b_npy=X[1], input1__a_npy=Y[0])
    refuse(double, uneven, "input0/b.npy' has no partner")
    refuse(double, "a;b;c", "names 3 folders")
    few = write(a_npy=X[0], b_npy=X[1])
    refuse(single, few, f"'{few}' holds 2 batches", flags=["--batch_num=3"])


def test_a_deploy_model_is_not_quantised_again():
    flags = f"--calibration={write(a_npy=X[0])}", "--all_layers"
    assert "the atc command fixes them" in quantize(single, *flags)
    assert "fixes them" not in quantize(single, *flags, "--input_shape=input0:4,8")
    deploy = "deploy.onnx"
    (single / "q_deploy_model.onnx").rename(single / deploy)
    assert "already has int8" in quantize(single, *flags, model=deploy, code=1)


def test_an_index_past_its_table_names_the_file():
    def make(g):
        ids = g.input("n", 2, data=np.zeros((1, 2), np.int64))
        return g.Gather(g.normal(5, 8), ids) @ g.normal(8, 8)

    flag = save_batches(Path("ids"), np.int64([[[0, 1]], [[2, 7]]]))
    assert "ids/1.npy" in quantize(build(make), flag, "--all_layers", code=1)


run_tests(globals())
