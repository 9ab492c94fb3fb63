"""Builds ONNX models from expressions, in the spellings of several exporters."""

import numpy as np
import onnx
from onnx import helper, numpy_helper


def code_of(dtype):
    return numpy_helper.from_array(np.zeros(1, dtype)).data_type


def ints(*values):
    return np.array(values, np.int64)


class Value:
    # NumPy must leave `array * value` to us.
    __array_ufunc__ = None

    def __init__(self, graph, name):
        self.graph, self.name = graph, name

    def __add__(self, other):
        return self.graph.commute("Add", self, other)

    def __mul__(self, other):
        return self.graph.commute("Mul", self, other)

    def __sub__(self, other):
        return self.graph.Sub(self, other)

    def __truediv__(self, other):
        return self.graph.Div(self, other)

    def __matmul__(self, other):
        return self.graph.MatMul(self, other)

    def t(self, *perm):
        return self.graph.Transpose(self, perm=perm)

    def to(self, dtype):
        return self.graph.Cast(self, to=code_of(dtype))

    def view(self, *sizes):
        return self.graph.Reshape(self, ints(*sizes))


class Graph:
    """`graph.Relu(x)` adds a node. Arrays and numbers become constants."""

    def __init__(self, opset=13, constant_nodes=False, swapped=False, seed=0):
        self.opset, self.constant_nodes, self.swapped = opset, constant_nodes, swapped
        self.random = np.random.default_rng(seed)
        self.nodes, self.inputs, self.initializers, self.feeds = [], [], [], {}

    def normal(self, *shape):
        scale = np.prod(shape[1:]) ** -0.5
        return (self.random.standard_normal(shape) * scale).astype(np.float32)

    def input(self, *shape, data=None):
        """A size that is a name is dynamic, and 3 in the test data."""
        sizes = [3 if isinstance(size, str) else size for size in shape]
        if data is None:
            data = self.random.standard_normal(sizes).astype(np.float32)
        name = f"input{len(self.feeds)}"
        self.feeds[name] = data
        self.declare(name, data.dtype, shape or data.shape)
        return Value(self, name)

    def declare(self, name, dtype, shape):
        self.inputs.append(helper.make_tensor_value_info(name, code_of(dtype), shape))
        return Value(self, name)

    def constant(self, array, overridable=False):
        if type(array) in (int, float):
            array = np.array(array, np.int64 if isinstance(array, int) else np.float32)
        array = np.asarray(array)
        if self.constant_nodes and not overridable:
            return self.Constant(value=numpy_helper.from_array(array))
        name = f"constant{len(self.initializers)}"
        self.initializers.append(numpy_helper.from_array(array, name))
        if overridable:
            self.declare(name, array.dtype, array.shape)
        return Value(self, name)

    def __getattr__(self, op):
        def add(*operands, outputs=1, name=None, **attributes):
            given = [x if isinstance(x, Value) else self.constant(x) for x in operands]
            name = name or f"{op}_{len(self.nodes)}"
            results = [f"{name}:{index}" for index in range(outputs)]
            names = [x.name for x in given]
            self.nodes.append(helper.make_node(op, names, results, name, **attributes))
            values = [Value(self, result) for result in results]
            return values[0] if outputs == 1 else values

        return add

    def commute(self, op, *operands):
        return getattr(self, op)(*(operands[::-1] if self.swapped else operands))

    def with_list(self, op, x, name, values, input_since, **attributes):
        if self.opset >= input_since:
            return getattr(self, op)(x, ints(*values), **attributes)
        return getattr(self, op)(x, **{name: values}, **attributes)

    def unsqueeze(self, x, *axes):
        return self.with_list("Unsqueeze", x, "axes", axes, 13)

    def squeeze(self, x, *axes):
        return self.with_list("Squeeze", x, "axes", axes, 13)

    def split(self, x, axis, *sizes):
        return self.with_list(
            "Split", x, "split", sizes, 13, axis=axis, outputs=len(sizes)
        )

    def reduce(self, kind, x, *axes):
        since = 13 if kind == "Sum" else 18
        return self.with_list("Reduce" + kind, x, "axes", axes, since)

    def slice(self, x, axis, start, end, step=1):
        return self.Slice(x, ints(start), ints(end), ints(axis), ints(step))

    def size(self, x, axis):
        return self.unsqueeze(self.Gather(self.Shape(x), axis), 0)

    def save(self, folder, outputs):
        """Writes model.onnx, and its inputs into `data`."""
        outputs = outputs if isinstance(outputs, (list, tuple)) else [outputs]
        declared = [onnx.ValueInfoProto(name=output.name) for output in outputs]
        graph = helper.make_graph(
            self.nodes, "test", self.inputs, declared, self.initializers
        )
        model = helper.make_model(
            graph, opset_imports=[helper.make_opsetid("", self.opset)], ir_version=8
        )
        (folder / "data").mkdir(parents=True, exist_ok=True)
        onnx.save(model, str(folder / "model.onnx"))
        for index, (name, array) in enumerate(self.feeds.items()):
            tensor = numpy_helper.from_array(array, name)
            onnx.save_tensor(tensor, str(folder / "data" / f"input_{index}.pb"))
