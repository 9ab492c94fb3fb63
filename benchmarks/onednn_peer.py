"""Times one MatMul or Conv in oneDNN, in the layouts that it prefers."""

import ctypes
import math
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from ctypes import byref, c_size_t, c_void_p
from typing import Any

import numpy
from host_shapes import Shape

# The values of oneDNN 3's enumerations.
CPU, IN_ORDER, F32, ANY_LAYOUT, INFERENCE, ANY_ALGORITHM = 1, 1, 3, 1, 96, 3
ARGUMENT_BY_QUERY = {129: 1, 131: 33, 133: 17}
ALLOCATE = c_void_p(-1)

dnnl = ctypes.CDLL(f"{sys.prefix}/lib/libdnnl.so")
dnnl.dnnl_primitive_desc_query_md.restype = c_void_p
dnnl.dnnl_memory_desc_get_size.restype = c_size_t


class Argument(ctypes.Structure):
    _fields_ = (("role", ctypes.c_int), ("memory", c_void_p))


def create(name: str, *arguments: Any) -> c_void_p:
    handle = c_void_p()
    if status := getattr(dnnl, f"dnnl_{name}")(byref(handle), *arguments):
        raise SystemExit(f"dnnl_{name} failed with status {status}")
    return handle


def dims(values: Sequence[int]) -> Any:
    return (ctypes.c_int64 * 12)(*values)


def describe_any(sizes: Sequence[int]) -> c_void_p:
    name = "memory_desc_create_with_tag"
    return create(name, len(sizes), dims(sizes), F32, ANY_LAYOUT)


def describe_plain(stored: Sequence[int], is_transposed: bool = False) -> c_void_p:
    sizes = list(stored)
    strides = [math.prod(sizes[axis + 1 :]) for axis in range(len(sizes))]
    if is_transposed:
        sizes[-2:], strides[-2:] = sizes[:-3:-1], strides[:-3:-1]
    name = "memory_desc_create_with_strides"
    return create(name, len(sizes), dims(sizes), F32, dims(strides))


def plan_matmul(engine: c_void_p, shape: Shape) -> c_void_p:
    right = (
        describe_any((shape.left[-1], shape.result[-1]))
        if shape.is_fixed
        else describe_plain(shape.right, bool(shape.get("transpose_b")))
    )
    left, result = describe_plain(shape.left), describe_plain(shape.result)
    name = "matmul_primitive_desc_create"
    return create(name, engine, left, right, None, result, None)


def plan_conv(engine: c_void_p, shape: Shape) -> c_void_p:
    (groups,) = shape.get("groups", 1)
    outputs, *rest = shape.right
    weights = (groups, outputs // groups, *rest) if groups > 1 else shape.right
    pads = shape.get("pads", 0, 0, 0, 0)
    return create(
        "convolution_forward_primitive_desc_create",
        *(engine, INFERENCE, ANY_ALGORITHM),
        *(describe_any(shape.left), describe_any(weights), None),
        describe_any(shape.result),
        dims(shape.get("strides", 1, 1)),
        dims([dilation - 1 for dilation in shape.get("dilations", 1, 1)]),
        *(dims(pads[:2]), dims(pads[2:]), None),
    )


def time_calls(call: Callable[[], Any], seconds: float) -> float:
    samples: list[float] = []
    end = time.perf_counter() + seconds
    while len(samples) < 7 or time.perf_counter() < end:
        start = time.perf_counter()
        call()
        samples.append(time.perf_counter() - start)
    return statistics.median(samples) * 1e6


class Primitive:
    def __init__(self, shape: Shape, threads: int) -> None:
        dnnl.omp_set_num_threads(threads)
        engine = create("engine_create", CPU, c_size_t(0))
        plan = (plan_conv if shape.op == "Conv" else plan_matmul)(engine, shape)
        self.stream = create("stream_create", engine, IN_ORDER)
        self.primitive = create("primitive_create", plan)
        self.arguments = (Argument * 3)()
        for index, (query, role) in enumerate(ARGUMENT_BY_QUERY.items()):
            layout = c_void_p(dnnl.dnnl_primitive_desc_query_md(plan, query, 0))
            memory, address = (
                create("memory_create", layout, engine, ALLOCATE),
                c_void_p(),
            )
            dnnl.dnnl_memory_get_data_handle(memory, byref(address))
            size = dnnl.dnnl_memory_desc_get_size(layout)
            values = numpy.random.default_rng(1).random(size // 4, numpy.float32)
            ctypes.memmove(address, values.ctypes.data, values.nbytes)
            self.arguments[index] = Argument(role, memory)

    def time(self, seconds: float) -> float:
        """The median in microseconds, less that of a call that oneDNN refuses."""
        execute, rest = dnnl.dnnl_primitive_execute, (self.stream, 3, self.arguments)
        if status := execute(self.primitive, *rest):
            raise SystemExit(f"oneDNN failed with status {status}")
        overhead = time_calls(lambda: execute(None, *rest), 0.001)
        return time_calls(lambda: execute(self.primitive, *rest), seconds) - overhead
