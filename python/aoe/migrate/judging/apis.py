"""Judges each use of PyTorch: its support, and what to know about it."""

from __future__ import annotations

import re
from typing import Collection, Iterator

from ..findings import WHOLE_PROJECT, Finding, Kind, Use
from ..messages import say
from ..reading.index import Index
from ..support import Support

DDP = "torch.nn.parallel.DistributedDataParallel"
OPTIMIZER = re.compile(r"torch\.optim\.(SGD|Adam|AdamW|Adadelta|RMSprop)")
# The tables refuse `step` for three optimisers that they support.
OPTIMIZER_STEP = re.compile(r"torch\.optim\.\w+\.step")
TIPS = {
    "torch.matmul": (Kind.PRECISION, "tip-varies"),
    "torch.Tensor.matmul": (Kind.PRECISION, "tip-varies"),
    "torch.nn.Embedding": (Kind.PRECISION, "tip-varies"),
    "torch.nn.functional.embedding": (Kind.PRECISION, "tip-varies"),
    "torch.baddbmm": (Kind.PRECISION, "tip-baddbmm"),
    "torch.autograd.set_detect_anomaly": (Kind.PERFORMANCE, "tip-debugging"),
    "torch.autograd.detect_anomaly": (Kind.PERFORMANCE, "tip-debugging"),
    "torch.autograd.gradcheck": (Kind.PERFORMANCE, "tip-debugging"),
}
LIMIT_TIPS = {"cpu": "tip-cpu", "inference": "tip-inference"}
PROJECT_TIPS = {
    "torch_npu.npu.set_compile_mode": "tip-compile-mode",
    "TASK_QUEUE_ENABLE": "tip-task-queue",
    "HCCL_OP_BASE_FFTS_MODE_ENABLE": "tip-ffts",
}
REPLACEMENTS = [
    (r"torch\.nn\.(DataParallel|parallel\.data_parallel)", "instead-ddp"),
    (r".*Pool1d|.*_pool1d", "instead-2d"),
    (r"torch\.(std|var)_mean", "instead-two-calls"),
    (r"torch\.nn\.utils\.clip_grad_norm", "instead-clip"),
    (r"torch\.nn\.utils\.rnn\.(pack|pad_packed|unpack)\w+", "instead-padding"),
    (r"torch\.backends\.cuda\..*sdp.*", "instead-attention"),
    (r".*(nvtx|nvprof|emit_itt|\.itt\.).*", "instead-profiler"),
    (r"torch\.utils\.cpp_extension\.load", "tip-extension"),
    (r".*(sparse|to_dense).*", "instead-dense"),
    (r"torch\.(export|onnx|jit|utils\.mobile_optimizer)\..*", "instead-on-host"),
    (r"torch\.(ao|quantize).*", "instead-quantize"),
    (r"torch\.(Tensor\.|nn\.functional\.|fft\.|linalg\.)?[a-z_0-9]+", "instead-cpu"),
    (r"torch\.nn\.\w+", "instead-cpu"),
]
# A call of one of these on an unknown object says nothing about tensors.
COMMON_METHODS = {*dir(str), *dir(list), *dir(dict), *dir(set), *dir(int)}


class Judge:
    def __init__(
        self,
        support: Support,
        index: Index,
        operators: Collection[str],
        library_apis: Collection[str],
    ) -> None:
        self.support, self.index = support, index
        self.operators, self.library_apis = operators, library_apis

    def check_project(self) -> Iterator[Finding]:
        for name, key in PROJECT_TIPS.items():
            yield Finding(Kind.PERFORMANCE, name, say(key), WHOLE_PROJECT)
        findings = [finding for use in self.index.uses for finding in self.check(use)]
        yield from findings
        uses = self.index.uses
        has_ddp = any(self.support.name_api(use.name) == DDP for use in uses)
        if has_ddp and not any(use.attribute == "no_sync" for use in uses):
            yield Finding(
                Kind.PERFORMANCE, "no_sync", say("tip-no-sync"), WHOLE_PROJECT
            )

    def check(self, use: Use) -> Iterator[Finding]:
        name = self.index.follow(use.name)
        api = self.support.name_api(name)
        found = list(self._check_support(use, name, api))
        if use.is_called:
            found += self._advise(use, api)
        return (Finding(*finding, use.place) for finding in found)

    def _explain(self, api: str) -> str:
        keys = (key for pattern, key in REPLACEMENTS if re.fullmatch(pattern, api))
        verdict = say("tip-unsupported", self.support.chip, self.support.version)
        return say("two-sentences", verdict, say(next(keys, "instead-other")))

    def _check_support(
        self, use: Use, name: str, api: str
    ) -> Iterator[tuple[Kind, str, str]]:
        marks = self.support.marks
        if not use.is_called:
            if marks.get(api) == "n" and "()" not in name:
                tip = say("tip-passed-on", self._explain(api))
                yield Kind.POSSIBLE, api, tip
        elif self._is_operator(name):
            yield Kind.UNSUPPORTED, name, say("tip-extension")
        elif library_api := self._find_library_api(use.name, name):
            yield Kind.UNSUPPORTED, library_api, say("tip-library")
        elif marks.get(api) == "n" and not OPTIMIZER_STEP.fullmatch(api):
            yield Kind.UNSUPPORTED, api, self._explain(api)
        elif api and marks.get(api, "-") == "-" and "()" not in name:
            if not name.startswith("torch.npu."):
                yield Kind.UNKNOWN, api, say("tip-unknown", self.support.chip)
        elif not api and self._may_be_tensor_method(use, name):
            method = f"torch.Tensor.{use.attribute}"
            if marks.get(method) == "n":
                yield Kind.POSSIBLE, method, say("tip-possible", self._explain(method))

    def _may_be_tensor_method(self, use: Use, name: str) -> bool:
        if use.attribute in COMMON_METHODS or name in self.index.definitions:
            return False
        root = name.partition(".")[0]
        is_ours = root == "torch" or root == use.place.owner.partition(".")[0]
        return not name or "()" in name and is_ours

    def _is_operator(self, name: str) -> bool:
        """A function of a compiled module, or of `torch.ops`, with a binding's name."""
        if not self.operators or name in self.index.definitions:
            return False
        parts = name.split(".")
        if parts[0] == "torch":
            is_loaded = "cpp_extension" in parts
            if not is_loaded and (parts[1:2] != ["ops"] or "aten" in parts):
                return False
        elif "()" in name or parts[0] in ("math", "numpy", "os", "re", "json"):
            return False
        endings = (".".join(parts[-count:]) for count in (1, 2))
        return len(parts) > 1 and any(end in self.operators for end in endings)

    def _find_library_api(self, *names: str) -> str:
        plain = (name.replace("().", ".") for name in names)
        return next((name for name in plain if name in self.library_apis), "")

    def _advise(self, use: Use, api: str) -> Iterator[tuple[Kind, str, str]]:
        def lacks(index: int, keyword: str, *poor: str) -> bool:
            value = use.arguments.get(keyword, use.arguments.get(index))
            return value in poor or value is None and "**" not in use.arguments

        if api in TIPS:
            yield TIPS[api][0], api, say(TIPS[api][1])
        if self.support.marks.get(api) == "y":
            for limit in self.support.limits[api]:
                yield Kind.WARNING, api, say(LIMIT_TIPS[limit])
        if optimizer := OPTIMIZER.fullmatch(api):
            yield Kind.PERFORMANCE, api, say("tip-optimizer", optimizer[1])
        if api == "torch.utils.data.DataLoader":
            if lacks(7, "pin_memory", "False"):
                yield Kind.PERFORMANCE, api, say("tip-pin-memory")
            if lacks(5, "num_workers", "0"):
                yield Kind.PERFORMANCE, api, say("tip-workers")
        if api == DDP and lacks(7, "bucket_cap_mb"):
            yield Kind.PERFORMANCE, api, say("tip-bucket")
        target = use.arguments.get(0, use.arguments.get("device", ""))
        is_copy = use.attribute == "to" and re.search("device|cuda|npu", target)
        owner = self.index.follow(use.name).partition("()")[0]
        definition = self.index.definitions.get(owner)
        is_model = owner.startswith("torch.nn.") or definition and definition.is_class
        if is_copy and not is_model and lacks(2, "non_blocking", "False"):
            yield Kind.PERFORMANCE, "to", say("tip-non-blocking")
