"""Runs dumps of single GE operators, and compares their outputs with NumPy's."""

import subprocess
import sys
from pathlib import Path

import ge_formats as ge
import numpy as np
from onnx import numpy_helper

TYPES = {"float32": "FLOAT", "int32": "INT32", "int64": "INT64", "bool": "BOOL"}
random = np.random.default_rng(1)


def real(*shape):
    return random.standard_normal(shape, dtype=np.float32)


def ints(values):
    return np.array(values, dtype=np.int32)


def windows(image, size, strides, pads):
    padded = np.pad(image, [(0, 0), (0, 0), pads[:2], pads[2:]])
    views = np.lib.stride_tricks.sliding_window_view(padded, size, axis=(2, 3))
    return views[:, :, :: strides[0], :: strides[1]]


def convolve(image, kernel, strides, pads):
    return np.einsum(
        "nchwij,ocij->nohw", windows(image, kernel.shape[2:], strides, pads), kernel
    )


def image_gradient(shape, kernel, response, strides, pads):
    units = np.eye(np.prod(shape), dtype=np.float32).reshape(-1, *shape[1:])
    return np.einsum(
        "pohw,ohw->p", convolve(units, kernel, strides, pads), response[0]
    ).reshape(shape)


def last(image):
    return image.transpose(0, 2, 3, 1)


x, y, row, image, kernel = (
    real(4, 6),
    real(4, 6),
    real(6),
    real(1, 3, 6, 8),
    real(5, 3, 3, 2),
)
dense, small, channel, depthwise = (
    real(7, 144),
    real(1, 5, 3, 8),
    real(3),
    real(1, 3, 3, 2),
)
centred = x - x.mean(1, keepdims=True)
uneven = {"strides": [1, 1, 2, 1], "pads": [0, 1, 1, 0]}
# A type, its inputs, its attributes, its outputs, and the layouts of its tensors.
CASES = [
    ("MatMulV2", [x, y, row], {"transpose_x1": True}, [x.T @ y + row]),
    ("BatchMatMul", [x[None], y[None]], {"adj_x2": True}, [(x @ y.T)[None]]),
    (
        "FullyConnection",
        [image, dense.reshape(7, 3, 6, 8)],
        {},
        [(image.reshape(1, -1) @ dense.T)[..., None, None]],
    ),
    (
        "Conv2D",
        [image, kernel],
        uneven,
        [convolve(image, kernel, (2, 1), (0, 1, 1, 0))],
        "NCHW",
    ),
    (
        "Conv2D",
        [last(image), kernel.transpose(2, 3, 1, 0)],
        {**uneven, "strides": [1, 2, 1, 1]},
        [last(convolve(image, kernel, (2, 1), (0, 1, 1, 0)))],
        "NHWC",
        "HWCN",
    ),
    (
        "DepthwiseConv2D",
        [image, depthwise],
        uneven,
        [
            np.einsum(
                "nchwij,cij->nchw",
                windows(image, (3, 2), (2, 1), (0, 1, 1, 0)),
                depthwise[0],
            )
        ],
        "NCHW",
    ),
    (
        "Conv2DBackpropInputD",
        [kernel, small],
        {**uneven, "pads": [1, 1, 1, 0]},
        [image_gradient(image.shape, kernel, small, (2, 1), (1, 1, 1, 0))],
        "NCHW",
    ),
    (
        "MaxPool",
        [last(image)],
        {"ksize": [1, 2, 4, 1], "strides": [1, 2, 4, 1], "padding": "VALID"},
        [last(windows(image, (2, 4), (2, 4), (0, 0, 0, 0)).max((4, 5)))],
        "NHWC",
    ),
    (
        "Pooling",
        [image],
        {"mode": 1, "window": [2, 2], "stride": [2, 2]},
        [windows(image, (2, 2), (2, 2), (0, 0, 0, 0)).mean((4, 5))],
        "NCHW",
    ),
    (
        "BiasAdd",
        [image, channel],
        {"data_format": "NCHW"},
        [image + channel[:, None, None]],
    ),
    (
        "LayerNorm",
        [x, row, row],
        {"begin_norm_axis": 1, "epsilon": 0.5},
        [centred / np.sqrt((centred**2).mean(1, keepdims=True) + 0.5) * row + row],
    ),
    ("SoftmaxV2", [x], {"axes": [0]}, [np.exp(x) / np.exp(x).sum(0)]),
    ("Eltwise", [x, y, x], {"mode": 2}, [np.maximum(x, y)]),
    ("Rsqrt", [x * x], {}, [1 / np.abs(x)]),
    ("Muls", [x], {"value": 0.25}, [x / 4]),
    ("LeakyRelu", [x], {"negative_slope": 0.5}, [np.where(x > 0, x, x / 2)]),
    ("MaskedFill", [x, y > 0, row], {}, [np.where(y > 0, row, x)]),
    ("ReduceMean", [x, ints([1])], {"keep_dims": True}, [x.mean(1, keepdims=True)]),
    ("ReduceMaxD", [x], {"axes": []}, [x.max()]),
    ("ArgMaxD", [x], {"dimension": 0}, [x.argmax(0).astype(np.int32)]),
    ("Pad", [x, ints([[1, 2], [3, 0]])], {}, [np.pad(x, [(1, 2), (3, 0)])]),
    ("PadD", [x], {"paddings": [[0, 1], [2, 0]]}, [np.pad(x, [(0, 1), (2, 0)])]),
    (
        "PadV3",
        [x, ints([1, 2, 3, 0])],
        {"paddings_contiguous": False, "mode": "reflect"},
        [np.pad(x, [(1, 3), (2, 0)], "reflect")],
    ),
    ("Slice", [x, ints([1, 2]), ints([-1, 3])], {}, [x[1:, 2:5]]),
    (
        "StridedSliceD",
        [x],
        {
            "begin": [-1, 0],
            "end": [0, 0],
            "strides": [1, -2],
            "shrink_axis_mask": 1,
            "begin_mask": 2,
            "end_mask": 2,
        },
        [x[-1, ::-2]],
    ),
    ("GatherV2", [x, ints([5, 0]), ints(1)], {}, [x[:, [5, 0]]]),
    ("Concat", [ints(1), x, y], {}, [np.concatenate([x, y], 1)]),
    ("ConcatV2", [x, y, ints(0)], {}, [np.concatenate([x, y])]),
    ("Pack", [x, y], {"axis": -1}, [np.stack([x, y], -1)]),
    ("SplitV", [x, ints([2, 4]), ints(1)], {}, [x[:, :2], x[:, 2:]]),
    ("Transpose", [image, ints([0, 2, 3, 1])], {}, [last(image)]),
    ("Tril", [x], {"diagonal": 1}, [np.tril(x, 1)]),
]

failures = []
for number, (kind, inputs, attrs, outputs, *layouts) in enumerate(CASES):
    folder = Path(f"{number}_{kind}")
    folder.mkdir()

    def describe(array, index, layouts=layouts):
        layout = (layouts[-1] if index == 1 else layouts[0]) if layouts else "ND"
        return ge.Desc(list(array.shape), TYPES[array.dtype.name], layout)

    # Integers steer the operator, so they are constants.
    entries = [
        (describe(array, index), array.tobytes() if array.dtype == np.int32 else None)
        for index, array in enumerate(inputs)
    ]
    nodes = ge.isolate(
        kind, entries, [describe(array, 0) for array in outputs], **attrs
    )
    (folder / "dump.txt").write_text(ge.ge_text(nodes))
    fed = [array for array in inputs if array.dtype != np.int32]
    for side, arrays in (("input", fed), ("output", outputs)):
        for index, array in enumerate(arrays):
            (folder / f"{side}_{index}.pb").write_bytes(
                numpy_helper.from_array(np.array(array)).SerializeToString()
            )
    run = subprocess.run(
        ["aoe-run", folder / "dump.txt", f"--test-data={folder}", "--bank=none"],
        capture_output=True,
        text=True,
    )
    if run.returncode != 0:
        failures.append(run.stderr)
sys.exit("".join(failures) or None)
