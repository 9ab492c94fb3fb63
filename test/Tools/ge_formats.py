"""Writes graphs as CANN's and TorchAir's dumpers do."""

import json
from dataclasses import dataclass, field


class Word(str):
    """An enum's name, which protobuf text leaves unquoted."""


@dataclass
class Desc:
    shape: list
    dtype: str = "FLOAT16"
    layout: str = "ND"
    origin: list = None
    origin_layout: str = None


@dataclass
class Node:
    name: str
    type: str
    inputs: list = field(default_factory=list)
    input_descs: list = field(default_factory=list)
    output_descs: list = field(default_factory=list)
    attrs: dict = field(default_factory=dict)
    data: bytes = None


def quote(value):
    data = value if isinstance(value, bytes) else value.encode()
    plain = (
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}"
        for byte in data
    )
    return '"' + "".join(plain) + '"'


def as_text(message, indent=""):
    lines = []
    for name, values in message.items():
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, dict):
                lines.append(
                    f"{indent}{name} {{\n{as_text(value, indent + '  ')}{indent}}}\n"
                )
            elif isinstance(value, (str, bytes)) and not isinstance(value, Word):
                lines.append(f"{indent}{name}: {quote(value)}\n")
            else:
                word = str(value).lower() if isinstance(value, bool) else value
                lines.append(f"{indent}{name}: {word}\n")
    return "".join(lines)


def attr_def(value):
    kinds = {bool: "b", int: "i", float: "f", str: "s"}
    if isinstance(value, list) and value and isinstance(value[0], list):
        return {"list_list_int": {"list_list_i": [{"list_i": row} for row in value]}}
    if isinstance(value, list):
        return {"list": {kinds[type(value[0])]: value} if value else {}}
    return {kinds[type(value)]: value}


def attr_map(attrs):
    return [{"key": key, "value": attr_def(value)} for key, value in attrs.items()]


def descriptor(desc):
    if desc is None:
        return {"layout": "FORMAT_RESERVED"}
    origin = {
        "origin_shape": desc.origin or desc.shape,
        "origin_format": desc.origin_layout or desc.layout,
    }
    return {
        "dtype": Word("DT_" + desc.dtype),
        "shape": {"dim": desc.shape},
        "layout": desc.layout,
        "attr": attr_map(origin),
        "device_type": "NPU",
    }


def op_def(node):
    attrs = attr_map(node.attrs)
    if node.data is not None:
        attrs.append(
            {
                "key": "value",
                "value": {
                    "t": {"desc": descriptor(node.output_descs[0]), "data": node.data}
                },
            }
        )
    return {
        "name": node.name,
        "type": node.type,
        "input": node.inputs,
        "attr": attrs,
        "input_desc": [descriptor(desc) for desc in node.input_descs],
        "output_desc": [descriptor(desc) for desc in node.output_descs],
    }


def model_def(nodes, attrs):
    return {
        "attr": attr_map(attrs),
        "graph": [{"name": "graph", "op": [op_def(node) for node in nodes]}],
    }


def ge_text(nodes, **attrs):
    return as_text(model_def(nodes, attrs))


def atc_json(nodes, **attrs):
    return json.dumps(model_def(nodes, attrs), indent=1, default=lambda data: None)


def torchair_text(nodes):
    return as_text({"name": "graph_1", "op": [op_def(node) for node in nodes]})


def torchair_pbtxt(nodes):
    def convert(op):
        texts = [(entry["key"], entry["value"]) for entry in op["attr"]]
        texts += [(f"[i]x{index}", desc) for index, desc in enumerate(op["input_desc"])]
        texts += [
            (f"[o]y{index}", desc) for index, desc in enumerate(op["output_desc"])
        ]
        edges = [
            "^" + edge[:-3] if edge.endswith(":-1") else edge for edge in op["input"]
        ]
        # Python's repr of bytes, which may choose either quotation mark.
        attrs = [
            {"key": key, "value": {"s": Word(repr(as_text(value).encode())[1:])}}
            for key, value in texts
        ]
        return {"name": op["name"], "op": op["type"], "input": edges, "attr": attrs}

    return as_text({"node": [convert(op_def(node)) for node in nodes]})


def onnx_attribute(name, value):
    if isinstance(value, list):
        field_name, kind = (
            ("strings", "STRINGS")
            if value and isinstance(value[0], str)
            else ("ints", "INTS")
        )
    elif isinstance(value, (str, bytes)):
        field_name, kind = "s", "STRING"
    else:
        field_name, kind = ("f", "FLOAT") if isinstance(value, float) else ("i", "INT")
        value = (value if kind == "FLOAT" else int(value)) or []
    return {"name": name, field_name: value, "type": Word(kind)}


def ge_onnx(nodes, json_from=20):
    def convert(node):
        attrs = {**node.attrs, **({"value_data": node.data} if node.data else {})}
        for side, descs in (("input", node.input_descs), ("output", node.output_descs)):
            attrs[f"{side}_desc_nums"] = len(descs)
            for index, desc in enumerate(descs):
                parts = (
                    {"layout": "RESERVED"}
                    if desc is None
                    else {
                        "dtype": "DT_" + desc.dtype,
                        "shape": desc.shape,
                        "layout": desc.layout,
                        "origin_shape": desc.origin or desc.shape,
                        "origin_layout": desc.origin_layout or desc.layout,
                    }
                )
                if len(descs) >= json_from:
                    attrs[f"{side}_desc_{index}"] = json.dumps(parts)
                else:
                    attrs.update(
                        {
                            f"{side}_desc_{part}:{index}": value
                            for part, value in parts.items()
                        }
                    )
        return {
            "input": node.inputs,
            "name": node.name,
            "op_type": "ge:" + node.type,
            "attribute": [onnx_attribute(*entry) for entry in sorted(attrs.items())],
        }

    return as_text(
        {
            "ir_version": 4,
            "producer_name": "GE",
            "graph": {"node": [convert(node) for node in nodes]},
        }
    )


def isolate(kind, inputs, outputs, **attrs):
    """The graph of one operator. An input is a Desc, or a Desc with its bytes."""
    nodes = []
    for index, entry in enumerate(inputs):
        desc, data = entry if isinstance(entry, tuple) else (entry, None)
        nodes.append(
            Node(
                f"in{index}",
                "Data" if data is None else "Const",
                output_descs=[desc],
                attrs={"index": index},
                data=data,
            )
        )
    edges, descs = (
        [f"{node.name}:0" for node in nodes],
        [node.output_descs[0] for node in nodes],
    )
    results = [f"{kind}:{port}" for port in range(len(outputs))]
    return [
        *nodes,
        Node(kind, kind, edges, descs, outputs, attrs),
        Node("Node_Output", "NetOutput", results, outputs),
    ]
