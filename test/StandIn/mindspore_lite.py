"""Stands in for `converter_lite` and `benchmark`, by the name that it is given.

It refuses what their source refuses (mindspore-ai/mindspore-lite, 2b28870), and
what GE refuses of their shapes. Its "MindIR" file names the ONNX model, which
the benchmark really runs.
"""

import itertools
import json
import math
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnx
from onnx import mapping, numpy_helper

CONVERTER_FLAGS = """fmk modelFile outputFile weightFile inputDataType outputDataType
configFile fp16 inputShape inputDataFormat outputDataFormat infer device saveType
optimize optimizeTransformer decryptKey decryptMode"""
BENCHMARK_FLAGS = """modelFile modelType inDataFile configFile device provider
loopCount warmUpLoopCount numThreads benchmarkDataFile benchmarkDataType inputShape
inputShapes accuracyThreshold cosineDistanceThreshold"""
OPTION_KEYS = """device_id input_format input_shape_vector input_shape output_type
precision_mode op_select_impl_mode fusion_switch_config_file_path dynamic_batch_size
buffer_optimize insert_op_config_file_path dynamic_image_size dynamic_dims aoe_mode
custom_opp_path"""
PRECISIONS = """enforce_fp16 enforce_fp32 preferred_fp32 enforce_origin
preferred_optimal force_fp16 force_fp32 allow_fp32_to_fp16 must_keep_origin_dtype
allow_mix_precision"""
BOTH_TYPES = ["float32", "float16", "int8", "uint8", "int32", "bool"]
# Of the standard operators up to opset 17, those without a parser.
NO_PARSER = re.compile(
    "Bernoulli|CastLike|Compress|.*Integer|DFT|DynamicQuantizeLinear|EyeLike|.*LpPool"
    "|Hardmax|IsInf|IsNaN|MaxRoiPool|MaxUnpool|Mean|Optional.*|QLinear.*|RNN|STFT"
    "|RandomUniform|Scan|Sequence.*|.*Sequence(?<!ReverseSequence)|ThresholdedRelu"
    "|Unique|.*Loss|.*Window|MelWeightMatrix|StringNormalizer"
)


def require(condition, cause):
    if not condition:
        sys.exit(f"refused: {cause}")


def read_flags(known):
    flags = dict(word.removeprefix("--").partition("=")[::2] for word in sys.argv[1:])
    require(flags.keys() <= set(known.split()), "unknown flag")
    return flags


def read_config(path):
    sections, name = {}, "DEFAULT"
    for raw in Path(path).read_bytes().decode("latin-1").split("\n"):
        line = raw.strip(" ").replace("\r", "").replace('"', "")
        if raw.startswith("#") or not line:
            continue
        if line.startswith("["):
            name = line[1:-1]
            continue
        parts = line.removesuffix("=").split("=")
        require(len(parts) == 2, "illegal line")
        sections.setdefault(name, {})[parts[0].strip(" ")] = parts[1].strip(" ")
    return sections


def read_shapes(text):
    pairs = [entry.rpartition(":")[::2] for entry in text.split(";") if entry]
    require(all(re.fullmatch(r"[-\d,~]+", sizes) for _, sizes in pairs), "bad shape")
    return {name: sizes.split(",") for name, sizes in pairs}


def read_context_shapes(context, options):
    """[ascend_context] has gears only for the batch or the image of a 4-D input."""
    text, dims = context.get("input_shape", ""), context.get("dynamic_dims", "")
    require(re.fullmatch(r"([^;]+:\[[-\d,]+\](;|$))*", text), "shape needs brackets")
    shapes = read_shapes(re.sub(r"[][]", "", text))
    dynamic = [sizes for sizes in shapes.values() if "-1" in sizes]
    require(bool(dynamic) == bool(dims), "dynamic_dims and -1 need each other")
    if text:
        options["input_shape"] = re.sub(r"[][]", "", text)
    if dims:
        lists = dims.split(";")
        require(len(lists) == len(shapes) and len(set(lists)) == 1, "gear lists")
        kinds = {(len(s), s[0] == "-1", s.count("-1")) for s in dynamic}
        require(kinds in ({(4, True, 1)}, {(4, False, 2)}), "only batch or image")
        gears = []
        for bracket in lists[0].strip("[]").split("],["):
            ends = [[*map(int, size.split("~"))] for size in bracket.split(",")]
            gears += itertools.product(*(range(e[0], e[-1] + 1) for e in ends))
        is_batch = len(gears[0]) == 1
        options["dynamic_batch_size" if is_batch else "dynamic_image_size"] = (
            "," if is_batch else ";"
        ).join(",".join(map(str, gear)) for gear in gears)


def list_gears(shapes, options, build):
    """Each gear's values for all the -1s. Empty without gears."""
    count = sum(sizes.count("-1") for sizes in shapes.values())
    if "dynamic_batch_size" in options:
        gears = [[size] * count for size in options["dynamic_batch_size"].split(",")]
    elif "dynamic_image_size" in options:
        images = options["dynamic_image_size"].split(";")
        gears = [image.split(",") * (count // 2) for image in images]
    elif "ge.dynamicDims" in build:
        require((build | options).get("input_format") == "ND", "gears need ND")
        gears = [gear.split(",") for gear in build["ge.dynamicDims"].split(";")]
    else:
        return []
    require(count and all(len(gear) == count for gear in gears), "gears do not fit")
    require(2 <= len(gears) <= 100, "number of gears")
    return gears


def check_model(path):
    require(path.endswith(".onnx"), "suffix")
    model = onnx.load(path)
    for node in model.graph.node:
        is_known = onnx.defs.has(node.op_type) or node.op_type == "Gelu"
        require(is_known and not NO_PARSER.fullmatch(node.op_type), "no parser")
    outputs = [name for node in model.graph.node for name in node.output]
    require(len(outputs) == len(set(outputs)), "output repeated")
    return model


def convert():
    flags = read_flags(CONVERTER_FLAGS)
    require(flags.get("fmk") == "ONNX", "fmk")
    require(flags.get("saveType", "MINDIR") == "MINDIR", "saveType")
    require("ascend_oriented" in flags.get("optimize", ""), "optimize")
    config = read_config(flags["configFile"]) if "configFile" in flags else {}
    options = config.get("acl_option_cfg_param", {})
    context, build = (
        config.get(n, {}) for n in ("ascend_context", "acl_build_options")
    )
    require(options.keys() <= set(OPTION_KEYS.split()), "unknown key")
    read_context_shapes(context, options)
    options |= {
        k: context[k] for k in ("input_format", "precision_mode") if k in context
    }
    precision = options.get("precision_mode", "enforce_fp16")
    require(precision in PRECISIONS.split(), "precision")
    is_set = "precision_mode" in options or "ge.exec.precision_mode" in build
    require(not is_set or "ge.exec.precision_mode_v2" not in build, "two precisions")
    graph = check_model(flags["modelFile"]).graph
    weights = {tensor.name for tensor in graph.initializer}
    used = {name for node in graph.node for name in node.input}
    used |= {output.name for output in graph.output}
    inputs = {x.name: x.type.tensor_type for x in graph.input if x.name not in weights}
    shapes = {
        name: [str(dim.dim_value or -1) for dim in tensor.shape.dim]
        for name, tensor in inputs.items()
    }
    shapes |= read_shapes(flags.get("inputShape", ""))
    require(shapes.keys() == inputs.keys(), "no such input")
    all_types = {name: tensor.elem_type for name, tensor in inputs.items()}
    shapes = {name: sizes for name, sizes in shapes.items() if name in used}
    given = read_shapes((build | options).get("input_shape", ""))
    require(given.keys() <= shapes.keys(), "no such input")
    shapes |= given
    recipe = {
        "model": os.path.abspath(flags["modelFile"]),
        "shapes": shapes,
        "gears": list_gears(shapes, options, build),
        "types": all_types,
        "output_type": (options | context).get("output_type"),
        "unused": {
            name: [dim.dim_value or 1 for dim in tensor.shape.dim]
            for name, tensor in inputs.items()
            if name not in used
        },
        "keeps_int64": os.environ.get("KEEP_ORIGIN_DTYPE") == "1",
        "precision": precision,
        "bank": os.environ.get("TUNE_BANK_PATH"),
        "config": config,
    }
    suffix = "_graph.mindir" if os.environ.get("LITE_MODEL_IS_LARGE") else ".mindir"
    stem = flags["outputFile"].removesuffix(".ms")
    require(Path(stem).parent.is_dir(), "no folder")
    Path(stem + suffix).write_text(json.dumps(recipe))


def resize(recipe, flags):
    declared = recipe["shapes"]
    if text := flags.get("inputShape"):
        require(re.fullmatch(r"([\w.]+:\d+(,\d+)*(;|$))+", text, re.A), "inputShape")
        require(read_shapes(text).keys() == declared.keys(), "inputShape names")
        shapes = [read_shapes(text)[name] for name in declared]
    elif text := flags.get("inputShapes"):
        shapes = [re.findall("[^,]+", sizes) for sizes in text.split(":")]
    else:
        shapes = list(declared.values())
    old, new = sum(declared.values(), []), sum(shapes, [])
    require(len(old) == len(new) and all(map(str.isdigit, new)), "dynamic shape")
    pairs = list(zip(old, new, strict=True))
    require(all(a == b for a, b in pairs if a.isdigit()), "fixed size")
    gear = [size for was, size in pairs if was == "-1"]
    require(not recipe["gears"] or gear in recipe["gears"], "no such gear")
    return [[*map(int, sizes)] for sizes in shapes]


def run_model(recipe, shapes, files):
    require(len(files) == len(shapes), "number of input files")
    narrow = {"float64": "float32"} | (
        {} if recipe["keeps_int64"] else {"int64": "int32"}
    )
    given = dict(zip(recipe["shapes"], zip(shapes, files, strict=True), strict=True))
    with tempfile.TemporaryDirectory() as folder:
        for index, (name, code) in enumerate(recipe["types"].items()):
            own = mapping.TENSOR_TYPE_TO_NP_TYPE[code]
            stored = np.dtype(narrow.get(own.name, own))
            if name in recipe["unused"]:
                array = np.zeros(recipe["unused"][name], own)
            else:
                require(stored.name in [*BOTH_TYPES, "int64"], "input type")
                shape, file = given[name]
                data = Path(file).read_bytes()
                size = math.prod(shape) * stored.itemsize
                require(len(data) == size, "input file size")
                array = np.frombuffer(data, stored).reshape(shape).astype(own)
            onnx.save_tensor(
                numpy_helper.from_array(array), f"{folder}/input_{index}.pb"
            )
        words = [f"--test-data={folder}", f"--output-dir={folder}", "--bank=none"]
        subprocess.run(["aoe-run", recipe["model"], *words], check=True)
        tensors = [onnx.load_tensor(str(f)) for f in Path(folder).glob("output_*")]
    arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in tensors}
    chosen = (recipe["output_type"] or "").lower().replace("fp", "float")
    return {
        name: array.astype(chosen or narrow.get(array.dtype.name, array.dtype))
        for name, array in arrays.items()
    }


def compare(outputs, flags):
    lines = Path(flags["benchmarkDataFile"]).read_text().splitlines()
    names, biases, cosines = [], [], []
    for header, values in zip(lines[::2], lines[1::2], strict=True):
        name, rank, *sizes = header.split()
        require(name in outputs, "output name")
        require(
            [*map(int, sizes[: int(rank)])] == [*outputs[name].shape], "output shape"
        )
        kind = outputs[name].dtype.name
        require(kind in [*BOTH_TYPES, "int16"], "output type")
        is_overrun = kind == "float16" and "cosineDistanceThreshold" in flags
        require(not is_overrun, "cosine of fp16")
        actual = outputs[name].ravel().astype(np.float16).astype(float)
        expected = np.array(values.split(), float)
        require(np.isfinite(actual).all(), "not finite")
        error, size = abs(actual - expected), abs(expected)
        is_zero = size < np.finfo(np.float32).eps
        differs = error > np.where(is_zero, 1e-5, 1e-8 + 1e-5 * size)
        shares = (error / np.where(is_zero, 1, size))[differs]
        names.append(name)
        biases.append(shares.mean() if differs.any() else 0)
        norms = np.linalg.norm(actual) * np.linalg.norm(size)
        cosines.append(actual @ expected / norms if norms else not differs.any())
    require(sorted(names) == sorted(outputs), "output name")
    require(100 * np.mean(biases) <= float(flags.get("accuracyThreshold", 0.5)), "bias")
    require(
        np.mean(cosines) >= float(flags.get("cosineDistanceThreshold", -1)), "cosine"
    )
    print("stand-in: outputs match")


def benchmark():
    flags = read_flags(BENCHMARK_FLAGS)
    require(flags.get("device") == "Ascend", "device")
    require(os.path.isfile(flags["modelFile"]), "no model")
    recipe = json.loads(Path(flags["modelFile"]).read_text())
    shapes = resize(recipe, flags)
    if "benchmarkDataFile" in flags:
        files = re.split(r"[\s,]+", flags["inDataFile"])
        compare(run_model(recipe, shapes, files), flags)
    else:
        print("stand-in: timed")


{"converter_lite": convert, "benchmark": benchmark}[Path(sys.argv[0]).name]()
