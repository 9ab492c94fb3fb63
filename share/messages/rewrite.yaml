# The rewrite engine, and the changes that it only suggests. The words of each
# rule are in rules.yaml.

# Errors.

bad-cann-version:
  en: "cann-version must be like 7.0.RC1 or 8.0.0, but is '{}'"
  zh: "cann-version 的格式应类似 7.0.RC1 或 8.0.0，但给出的是 '{}'"
unknown-rule:
  en: "{}: there is no rule '{}'; choose from all, none, {}"
  zh: "{}：没有名为 '{}' 的规则；可选值为 all, none, {}"
broken-graph:
  en: "the rule '{}' left the graph invalid"
  zh: "规则 '{}' 改写后的图不合法"
not-repeatable:
  en: "two runs of the same model give different outputs"
  zh: "同一个模型两次运行的输出不同"
contradictory-shapes:
  en: "the graph's shapes contradict each other"
  zh: "图中的 shape 相互矛盾"

# A rewrite that was applied. The field is the rule's own sentence.

needs-fused-ops:
  en: "{} This needs fused-ops=true."
  zh: "{}这需要设置 fused-ops=true。"
cann-does-it-too:
  en: "{} CANN does this too, so no saving is counted."
  zh: "{}CANN 也会做同样的优化，因此不计入收益。"
no-published-gain:
  en: "{} No measured gain has been published for this change, so no saving is counted."
  zh: "{}这项改写没有公开的实测收益，因此不计入收益。"

# The last box in the drawing of a large rewrite.

more-operators:
  en: "{} more"
  zh: "另有 {} 个"

# Why a rewrite was not applied.

other-user:
  en: "the result of '{}' has another user"
  zh: "'{}' 的输出还被其他算子使用"
fusion-saves-too-little:
  en: "the fusion would save too little time on this target"
  zh: "在该目标平台上融合的收益太小"
result-would-differ:
  en: "the result would differ: {}"
  zh: "改写后结果会不同：{}"
copies-shared-weight:
  en: "other operators use the same weight, so the model would have to store it twice"
  zh: "其他算子也使用该权重，模型将不得不存储两份"
atc-would-refuse:
  en: "ATC would refuse the new {} (see '{}' in docs/atc.md)"
  zh: "ATC 会拒绝新生成的 {}（见 docs/atc.md 中的 '{}'）"
atc-would-misread:
  en: "ATC would compute something else for the new {} (see '{}' in docs/atc.md)"
  zh: "ATC 对新生成的 {} 会算出不同的结果（见 docs/atc.md 中的 '{}'）"
cannot-verify:
  en: "the rewrite cannot be verified: {}"
  zh: "无法验证这项改写：{}"
unknown-rank:
  en: "the rank of an operand is unknown"
  zh: "有一个输入的维数未知"
tensors-too-large:
  en: "its tensors are too large"
  zh: "它的张量太大"

# Why a rewrite was undone.

undone-region:
  en: "The rewrite changed the result of its operators, so it was undone: {}."
  zh: "这项改写改变了相关算子的结果，已撤销：{}。"
undone-model:
  en: "The rewrite changed an output of the model, so it was undone: {}."
  zh: "这项改写改变了模型的输出，已撤销：{}。"
undone-everywhere:
  en: "The rule changed an output of the model again, so it was undone at every node: {}."
  zh: "该规则再次改变了模型的输出，已在所有节点上撤销：{}。"

# How the rewrites were verified.

verified-on-random-inputs:
  en: "Each rewrite was verified separately. Then the whole model was verified on the host, with random inputs."
  zh: "每项改写都已单独验证。随后在主机上用随机输入验证了整个模型。"
verified-on-random-inputs-two-sizes:
  en: "Each rewrite was verified separately. Then the whole model was verified on the host, with random inputs of two sizes."
  zh: "每项改写都已单独验证。随后在主机上用两种大小的随机输入验证了整个模型。"
verified-on-your-inputs:
  en: "Each rewrite was verified separately. Then the whole model was verified on the host, with your inputs."
  zh: "每项改写都已单独验证。随后在主机上用你提供的输入验证了整个模型。"
verified-on-your-inputs-two-sizes:
  en: "Each rewrite was verified separately. Then the whole model was verified on the host, with your inputs and with random inputs of another size."
  zh: "每项改写都已单独验证。随后在主机上用你提供的输入和另一种大小的随机输入验证了整个模型。"
verified-separately:
  en: "Each rewrite was verified separately, with random values. The whole model was not run: {}."
  zh: "每项改写都已用随机数据单独验证。没有运行整个模型：{}。"

# Why the whole model cannot run.

weights-absent:
  en: "its weights are absent"
  zh: "缺少权重"
no-accepted-sizes:
  en: "no input sizes were found that it accepts"
  zh: "没有找到模型能接受的输入大小"
verifying-model:
  en: "verifying the whole model"
  zh: "正在验证整个模型"
at-reduced-sizes:
  en: "{} To save time, the input sizes were reduced to {}."
  zh: "{}为节省时间，输入尺寸已缩小为 {}。"
model-too-large:
  en: "the model is too large"
  zh: "模型太大"
fails-on-random-inputs:
  en: "it fails on random inputs: {}"
  zh: "模型在随机输入上运行失败：{}"

# Operators that stay on the AI CPU.

argmin-needs-newer-cann:
  en: "ArgMin runs on the AI CPU before CANN 7.0.RC1. Upgrade CANN."
  zh: "在 CANN 7.0.RC1 之前，ArgMin 运行在 AI CPU 上。请升级 CANN。"
int64-on-ai-cpu:
  en: "This int64 arithmetic stays on the much slower AI CPU, because nothing in the model proves that its values fit in 32 bits. If they do, write: x = x.to(torch.int32)"
  zh: "无法从模型证明这些 int64 运算的值在 32 位范围内，因此它们仍运行在慢得多的 AI CPU 上。如果确实在范围内，请改写为：x = x.to(torch.int32)"
fp64-on-ai-cpu:
  en: "The AI Core has no fp64, so these operators stay on the much slower AI CPU. In fp32 their results would change. If that is acceptable, write: x = x.float()"
  zh: "AI Core 不支持 fp64，因此这些算子仍运行在慢得多的 AI CPU 上。改用 fp32 会改变结果。如果可以接受，请改写为：x = x.float()"
stays-on-ai-cpu:
  en: "{} stays on the much slower AI CPU: {}. No rule can replace it without changing the result."
  zh: "{} 仍运行在慢得多的 AI CPU 上：{}。没有规则能在不改变结果的前提下替换它。"

# Changes that may alter the results, or that need the user.

fast-gelu:
  en: "An approximation of GELU with Sigmoid is faster. Its error is at most 0.02. If the model tolerates that, write: y = torch_npu.fast_gelu(x)"
  zh: "用 Sigmoid 近似 GELU 更快，误差不超过 0.02。如果模型可以容忍，请改写为：y = torch_npu.fast_gelu(x)"
resize-to-nearest:
  en: "Resizing by the nearest pixel is faster, but changes the result. If the model tolerates that, write: y = F.interpolate(x, size, mode=\"nearest\")"
  zh: "最近邻插值更快，但会改变结果。如果模型可以容忍，请改写为：y = F.interpolate(x, size, mode=\"nearest\")"
topk-int32-indices:
  en: "TopK's indices are always int64 in ONNX, so the operators that use them may run on the AI CPU. Convert them right after the TopK: indices = indices.to(torch.int32)"
  zh: "ONNX 中 TopK 的索引总是 int64，使用它们的算子可能因此运行在 AI CPU 上。请在 TopK 之后立即转换：indices = indices.to(torch.int32)"
merge-tokens:
  en: "Attention over this many tokens is faster if similar tokens are merged, but that changes the result. In a diffusion model, write: tomesd.apply_patch(model, ratio=0.5)"
  zh: "token 数量很多时，合并相似的 token 可以加快注意力计算，但会改变结果。在扩散模型中可以使用：tomesd.apply_patch(model, ratio=0.5)"
clamp-mask-constants:
  en: "fp16 cannot hold a constant below -65504. Clamping the constant may change the result, and later sums may still overflow. To clamp it, write: mask = mask.clamp(min=torch.finfo(torch.float16).min)"
  zh: "fp16 无法表示小于 -65504 的常量。截断该常量可能改变结果，后续的加法仍可能溢出。如需截断，请改写为：mask = mask.clamp(min=torch.finfo(torch.float16).min)"
raise-batch-norm-scales:
  en: "Some scales of this BatchNorm are so small that they lose precision in fp16. Raising them changes the result. To raise them, write: bn.weight.data[bn.weight.abs() < 0.01] = 0.01"
  zh: "该 BatchNorm 的部分缩放系数太小，在 fp16 下会损失精度。调大它们会改变结果。如需调大，请使用：bn.weight.data[bn.weight.abs() < 0.01] = 0.01"
pad-throughout-model:
  en: "An axis of size {} is not a multiple of {}, so an operand is converted before each MatMul. Pad it to {} throughout the model. Mask or remove the padding before any Softmax or reduction."
  zh: "有一个轴的大小为 {}，不是 {} 的倍数，因此每次 MatMul 之前都要转换输入。请在整个模型中把它填充到 {}，并在 Softmax 或归约之前屏蔽或去掉填充部分。"

# What blocks a fusion that CANN would make. The report sorts them by key.

concat-dynamic-shapes:
  en: "CANN lets Convs write directly into a Concat only at fixed shapes"
  zh: "只有在静态 shape 下，CANN 才会让 Conv 直接写入 Concat 的输出"
concat-unaligned:
  en: "the number of channels is not a multiple of {}"
  zh: "通道数不是 {} 的倍数"
epilogue-dynamic-shapes:
  en: "CANN fuses a MatMul with elementwise operators only at fixed shapes"
  zh: "只有在静态 shape 下，CANN 才会融合 MatMul 与逐元素算子"
epilogue-operator-between:
  en: "a {} stands between the Conv or MatMul and the elementwise operators after it"
  zh: "Conv 或 MatMul 与其后的逐元素算子之间隔着一个 {}"
epilogue-other-user:
  en: "the result of the Conv or MatMul has another user"
  zh: "Conv 或 MatMul 的输出还被其他算子使用"
