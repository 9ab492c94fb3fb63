"""Finds code for which torch_npu has a version of its own."""

from __future__ import annotations

import ast
import re
from typing import Iterator, NamedTuple

from ..findings import Finding, Kind, Place, locate
from ..messages import say
from ..reading.index import Index
from ..reading.names import MASK, Names

FUNCTION, MODULE = "torch_npu.contrib.function.", "torch_npu.contrib.module."
CALLS = {"torch.matmul": FUNCTION + "matmul_transpose", "torch.roll": FUNCTION + "roll"}
# A name, the parameters that tell it from its namesakes, and what replaces it.
FUNCTIONS = [
    (
        "single_level_responsible_flags",
        "featmap_size gt_bboxes",
        FUNCTION + "npu_single_level_responsible_flags",
    ),
    ("encode", "bboxes gt_bboxes stride", FUNCTION + "npu_bbox_coder_encode_yolo"),
    ("decode", "pred_bboxes max_shape", FUNCTION + "npu_bbox_coder_decode_xywh2xyxy"),
    ("multiclass_nms", "multi_bboxes multi_scores", FUNCTION + "npu_multiclass_nms"),
    ("fast_nms", "multi_bboxes multi_coeffs", FUNCTION + "npu_batched_multiclass_nms"),
    ("channel_shuffle", "groups", MODULE + "ChannelShuffle"),
    ("apply_rotary_pos_emb", "cos sin", "torch_npu.npu_rotary_mul"),
]
CLASSES = [
    ("MultiheadAttention", "self_attention q_noise", MODULE + "MultiheadAttention"),
    ("FairseqDropout", "p module_name", MODULE + "NpuCachedDropout"),
    ("ModulatedDeformConv2dFunction", "offset mask", MODULE + "ModulatedDeformConv"),
    ("DropPath", "drop_prob", MODULE + "NpuDropPath"),
    ("Focus", "c1 c2", MODULE + "Focus"),
    ("PSROIPool", "group_size output_dim", MODULE + "PSROIPool"),
    ("ROIAlign", "output_size spatial_scale", MODULE + "ROIAlign"),
    (r"\w*RMSNorm", "eps", "torch_npu.npu_rms_norm"),
]


class Affinity(NamedTuple):
    place: Place
    category: str
    name: str
    replacement: str

    def as_finding(self) -> Finding:
        tip = say("tip-affinity", self.replacement)
        return Finding(Kind.AFFINITY, self.name, tip, self.place)


def find_masked_stores(names: Names) -> Iterator[Affinity]:
    for node, owner in names.owners.items():
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            # Python 3.8 has a node of its own around an index.
            indices = [node.slice, *ast.iter_child_nodes(node.slice)]
            index = indices[type(node.slice).__name__ == "Index"]
            if names.get(index) == MASK:
                yield Affinity(
                    locate(names.source, node, owner),
                    "special",
                    "input[condition] = value",
                    FUNCTION + "npu_fast_condition_index_put",
                )


def match_definition(index: Index, name: str) -> str:
    definition = index.definitions[name]
    parameters = set(definition.parameters)
    for method in "__init__", "forward":
        if member := index.definitions.get(f"{name}.{method}"):
            parameters.update(member.parameters)
    for pattern, needed, replacement in CLASSES if definition.is_class else FUNCTIONS:
        is_named = re.fullmatch(pattern, name.rpartition(".")[2])
        if is_named and parameters.issuperset(needed.split()):
            return replacement
    return ""


def find_calls(index: Index) -> Iterator[Affinity]:
    replacements = {name: match_definition(index, name) for name in index.definitions}
    for use in index.uses:
        name = index.follow(use.name) if use.is_called else ""
        name = re.sub(r"\.apply$", "", name)
        if name in CALLS:
            yield Affinity(use.place, "torch", name, CALLS[name])
        elif replacements.get(name):
            category = "class" if index.definitions[name].is_class else "function"
            word = name.rpartition(".")[2]
            yield Affinity(use.place, category, word, replacements[name])
