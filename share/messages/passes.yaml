# The passes. The rewrite rules have a file of their own.

and:
  en: " and "
  zh: " 和 "
or:
  en: " or "
  zh: " 或 "
at-node:
  en: "node '{}': {}"
  zh: "节点 '{}'：{}"
empty-folder:
  en: "'{}' must be a folder or 'none', but is empty"
  zh: "'{}' 必须是目录或 'none'，但其值为空"
exclusive-options:
  en: "{} and {} exclude each other"
  zh: "{} 和 {} 不能同时使用"

# Input shapes and gears.
bad-shape-entry:
  en: "'{}' is not of the form name:size,size"
  zh: "'{}' 不符合“名称:大小,大小”的格式"
input-given-twice:
  en: "'{}' is given twice"
  zh: "输入 '{}' 被指定了两次"
bad-size:
  en: "the size '{}' in '{}' is not a positive number, -1, or a range such as 8~64"
  zh: "'{1}' 中的大小 '{0}' 必须是正整数、-1 或形如 8~64 的范围"
no-such-input:
  en: "input-shape: no graph has an input '{}'"
  zh: "input-shape：所有图中都没有输入 '{}'"
bad-gear-size:
  en: "the size '{}' in the gear '{}' is not a positive number"
  zh: "档位 '{1}' 中的大小 '{0}' 不是正整数"
gear-given-twice:
  en: "the gear '{}' is given twice"
  zh: "档位 '{}' 被指定了两次"
too-many-gears:
  en: "there are more than {} gears, which is ATC's limit"
  zh: "档位数超过了 ATC 的上限 {}"
no-gear:
  en: "'{}' contains no gear"
  zh: "'{}' 中没有任何档位"
gear-length:
  en: "the gear '{1}' has {0} sizes, but needs {2}: one for each -1 of {3}"
  one: "the gear '{1}' has {0} size, but needs {2}: one for each -1 of {3}"
  zh: "档位 '{1}' 有 {0} 个值，但需要 {2} 个：{3} 中的每个 -1 对应一个"
image-gear-length:
  en: "the gear '{1}' has {0} sizes, but needs 2: a height and a width"
  one: "the gear '{1}' has {0} size, but needs 2: a height and a width"
  zh: "档位 '{1}' 有 {0} 个值，但需要 2 个：高和宽"
batch-axis-only:
  en: "only the first axis of '{}' may be -1. Give the other sizes in input-shape, or use dynamic-dims"
  zh: "'{}' 只有第一个维度可以是 -1。请在 input-shape 中给出其余维度的大小，或改用 dynamic-dims"
image-axes-only:
  en: "'{}' must be NCHW or NHWC, with -1 only for its height and width"
  zh: "'{}' 必须是 NCHW 或 NHWC 格式，且只有高和宽为 -1"
ranges-with-gears:
  en: "input-shape: ranges and gears exclude each other. Write -1 for each size that the gears give"
  zh: "input-shape：范围和档位不能同时使用。由档位决定的维度请写 -1"
gears-need-axis:
  en: "gears need an axis to fill, but no input has a dynamic one. Write -1 for that axis in input-shape"
  zh: "档位需要动态维度，但所有输入都没有动态维度。请在 input-shape 中把该维度写成 -1"
gear-fails:
  en: "The gear {} is not tuned, and ATC would refuse it: {}. Leave it out, or change that node to accept it."
  zh: "档位 {} 未调优，ATC 也会拒绝它：{}。请去掉该档位，或修改该节点使其支持该档位。"
gears-fail:
  en: "The gears {} are not tuned, and ATC would refuse them: {}. Leave them out, or change that node to accept them."
  zh: "档位 {} 未调优，ATC 也会拒绝它们：{}。请去掉这些档位，或修改该节点使其支持这些档位。"
fixed-reshape:
  en: "The Reshape of {} to {} has a fixed batch size or length. With other sizes it fails, or it mixes the data of different samples. Export the model with dynamic axes, and take these sizes from the shape of the input."
  zh: "从 {} 到 {} 的 Reshape 写死了 batch 大小或序列长度。换用其他大小时，它会报错或混淆不同样本的数据。请以动态维度导出模型，并从输入的 shape 中获取这些大小。"
fails-with-fixed-reshape:
  en: "input-shape: {}. {}"
  zh: "input-shape：{}。{}"
unmasked-padding:
  en: "Padding '{}' up to a gear changes the results: {} combines the elements along that axis, and no mask excludes the padding. Add a mask input, or use only the exact sizes of the gears."
  zh: "把 '{}' 填充到档位大小会改变结果：{} 会沿该维度合并元素，且没有 mask 排除填充部分。请增加 mask 输入，或只使用与档位完全一致的大小。"

# Choosing gears.
bad-gear-count:
  en: "gears must be between 1 and {}, but is '{}'"
  zh: "gears 必须在 1 到 {} 之间，但其值为 '{}'"
gears-need-observed-shapes:
  en: "gears are chosen from observed-shapes, which is not given"
  zh: "档位要从 observed-shapes 中选择，但未指定该选项"
not-a-size:
  en: "'{}' is not a size"
  zh: "'{}' 不是有效的大小"
shape-does-not-fit:
  en: "the shape of '{}' does not fit input-shape"
  zh: "'{}' 的 shape 与 input-shape 不符"
no-open-input:
  en: "'{}' names no input with a dynamic axis"
  zh: "'{}' 中没有带动态维度的输入"
input-not-in-profile:
  en: "no operator in the profile has an operand with the shape of the input '{}'"
  zh: "性能数据中没有任何算子的输入与模型输入 '{}' 的 shape 相符"
no-observed-shape:
  en: "it lists no shape"
  zh: "其中没有任何 shape"
wrong-size-count:
  en: "line {}: '{}' does not give one size for each of {}. If an axis does not vary, give its size in input-shape"
  zh: "第 {} 行：'{}' 没有为 {} 各给出一个大小。不变的维度请在 input-shape 中指定"
skipped-numbers:
  en: "line {}: '{}' holds numbers but is not a shape, so it is skipped. If it is a comment, start it with #."
  zh: "第 {} 行：'{}' 含有数字，但不是 shape，已跳过。如果它是注释，请以 # 开头。"
column-ignored:
  en: "line {}: the column '{}' is ignored, because it is not one of {}, count."
  zh: "第 {} 行：列 '{}' 不是 {}、count 之一，已忽略。"
column-is-count:
  en: "line {}: the column '{}' is read as the number of calls. If that is right, name it 'count'."
  zh: "第 {} 行：列 '{}' 被当作调用次数。如果确实如此，请将它命名为 'count'。"
columns-by-position:
  en: "line {}: the column '{}' is unknown, so the sizes are read by their position. To be sure of the order, name the columns {} and count."
  zh: "第 {} 行：无法识别列 '{}'，因此按位置读取各个大小。为确保顺序正确，请将各列命名为 {} 和 count。"
read-as-sizes:
  en: "'{}' is read as {}. If its last number is a count, add the header '{},count'."
  zh: "'{}' 被读作 {}。如果最后一个数是调用次数，请添加表头 '{},count'。"
read-without-batch:
  en: "'{}' is read as {}, and {} stays {} as in the input shape. Add a header that names the columns if that is wrong."
  zh: "'{}' 被读作 {}，{} 保持输入 shape 中的 {}。如果不是这样，请添加表头写明各列的名称。"
columns-unclear:
  en: "line {}: cannot tell what the columns of '{}' mean. Name them {} and count"
  zh: "第 {} 行：无法确定 '{}' 中各列的含义。请将它们命名为 {} 和 count"
wrong-cell-count:
  en: "'{}' does not have the {} columns of the header"
  zh: "'{}' 的列数与表头的 {} 列不一致"
columns-disagree:
  en: "'{}' gives two sizes for {}"
  zh: "'{}' 为 {} 给出了两个不同的大小"
observed-shape:
  en: "the observed shape {}"
  zh: "观测到的 shape {}"
shapes-refused:
  en: "the model does not accept these shapes"
  zh: "模型不支持这些 shape"
gears-not-applied:
  en: "the chosen gears cannot be applied"
  zh: "无法应用所选的档位"
gears-approximate:
  en: "There are too many shapes to try every choice of gears, so a slightly better choice may exist."
  zh: "shape 太多，无法遍历所有档位组合，因此可能存在略优的选择。"
progress-gears:
  en: "choosing gears"
  zh: "正在选择档位"
progress-shapes:
  en: "shapes"
  zh: "个 shape"

# Dynamic shapes.
unranked:
  en: "unranked"
  zh: "维数未知"
sizes:
  en: "sizes"
  zh: "各维大小"
fix-input:
  en: "give sizes in {}"
  zh: "请在 {} 中填入具体大小"
fix-data:
  en: "the size depends on the data, so pad it to a fixed size in the model"
  zh: "该大小取决于数据，请在模型中将其填充到固定大小"
fix-opaque:
  en: "the operator is not modelled, so declare the shape of its output in the model"
  zh: "该算子尚未建模，请在模型中声明其输出的 shape"

# Rewriting.
test-data-not-folder:
  en: "the test data '{}' is not a folder"
  zh: "测试数据 '{}' 不是目录"
fails-on-test-data:
  en: "the model fails on '{}'"
  zh: "模型在 '{}' 上运行失败"
freeze-needs-one-shape:
  en: "freeze-shapes needs one shape in input-shape, and no gears"
  zh: "使用 freeze-shapes 时，input-shape 必须给出一组确定的 shape，且不能使用档位"
rewrite-undone:
  en: "the rule '{}' at node '{}': {}"
  zh: "节点 '{1}' 处的规则 '{0}'：{2}"
savings-assume-shapes:
  en: "The savings of the rewrites assume input-shape={}."
  zh: "改写的收益是按 input-shape={} 估算的。"
opset-raised:
  en: "The opset is raised from {} to {}."
  zh: "opset 已从 {} 升到 {}。"
may-need-weights:
  en: "{} This rewrite may need the weights, which are absent."
  zh: "{}该改写可能需要权重，但权重文件不存在。"
may-need-freezing:
  en: "{} This rewrite may need freeze-shapes=true."
  zh: "{}该改写可能需要 freeze-shapes=true。"

# Precision.
bad-precision-mode:
  en: "precision-mode must be force_fp16, allow_fp32_to_fp16, must_keep_origin_dtype or allow_mix_precision, but is '{}'"
  zh: "precision-mode 必须是 force_fp16、allow_fp32_to_fp16、must_keep_origin_dtype 或 allow_mix_precision，但其值为 '{}'"
outputs-off:
  en: "the outputs are off by {}"
  zh: "输出的误差为 {}"
outputs-wrong:
  en: "the outputs are wrong"
  zh: "输出是错误的"
fp16-on-your-inputs:
  en: "With fp16 emulated on your inputs, {}."
  zh: "在你提供的输入上模拟 fp16 时，{}。"
fp16-on-random-inputs:
  en: "With fp16 emulated on random inputs, {}."
  zh: "在随机输入上模拟 fp16 时，{}。"
fp16-with-kept-nodes:
  en: "{1} With {0} nodes kept in fp32, {2}."
  one: "{1} With {0} node kept in fp32, {2}."
  zh: "{1}将 {0} 个节点保持为 fp32 后，{2}。"
fp16-skipped:
  en: "The check for fp16 errors was skipped: {}."
  zh: "已跳过 fp16 误差检查：{}。"
fp16-not-restored:
  en: "{} Keeping a few nodes in fp32 is not enough, so try precision-mode=must_keep_origin_dtype."
  zh: "{}只把少数节点保持为 fp32 还不够，请尝试 precision-mode=must_keep_origin_dtype。"
fp16-in-model:
  en: "{} The model itself computes in fp16, so no flag of ATC helps. Export it with the nodes at risk in fp32."
  zh: "{}模型本身使用 fp16 计算，因此 ATC 的参数无法解决。请在导出模型时让有风险的节点使用 fp32。"
bad-fp16-tolerance:
  en: "fp16-tolerance must be above 0, but is {}"
  zh: "fp16-tolerance 必须大于 0，但其值为 {}"
fp16-near-zero:
  en: "{} An output is nearly zero, so only its absolute error counts."
  zh: "{}有输出接近于零，因此对它只计算绝对误差。"
fp16-underflow:
  en: "{} loses accuracy: its weights underflow in fp16, and its result is off by {}."
  zh: "{} 损失精度：其权重在 fp16 中下溢，结果的误差为 {}。"
fp16-grows:
  en: "{} loses accuracy: the rounding errors of the operators before it grow, and its result is off by {}."
  zh: "{} 损失精度：它之前的算子的舍入误差在此被放大，结果的误差为 {}。"
fp16-grows-wrong:
  en: "{} loses accuracy: the rounding errors of the operators before it grow, and its result is wrong."
  zh: "{} 损失精度：它之前的算子的舍入误差在此被放大，结果是错误的。"
fp16-overflow:
  en: "{} overflows: a value reaches {:.3g}, and the largest fp16 value is 65504."
  zh: "{} 发生溢出：有数值达到 {:.3g}，而 fp16 的最大值是 65504。"
fp16-result-off:
  en: "{} loses accuracy: even with exact operands, its result is off by {}."
  zh: "{} 损失精度：即使输入是精确的，其结果的误差也有 {}。"
fp16-result-wrong:
  en: "{} loses accuracy: even with exact operands, its result is wrong."
  zh: "{} 损失精度：即使输入是精确的，其结果也是错误的。"

# Tuning.
bad-budget:
  en: "budget must be a number of seconds, but is '{}'"
  zh: "budget 必须是秒数，但其值为 '{}'"
bad-compilers:
  en: "compilers must be between 0 and {}, but is '{}'"
  zh: "compilers 必须在 0 到 {} 之间，但其值为 '{}'"
servers-without-device:
  en: "servers measure on their devices, but device is 'none'"
  zh: "服务器需要在其设备上实测，但 device 为 'none'"
server-at:
  en: "the server at {}"
  zh: "服务器 {}"
hardware-lost:
  en: "{}; the others took over its work"
  zh: "{}；其工作已由其余设备接管"
dynamic-shape:
  en: "a shape is dynamic"
  zh: "存在动态 shape"
budget-ended:
  en: "the budget ended before its turn"
  zh: "尚未轮到该任务，调优时间已用完"
no-alternatives:
  en: "there is no other schedule that can be compared with the default"
  zh: "没有可与默认调度方案比较的其他方案"
not-searched:
  en: "no search was run"
  zh: "未进行搜索"
not-selected:
  en: "it has none of the names and types that were selected for tuning"
  zh: "它不含任何指定要调优的节点名称或算子类型"
other-shard:
  en: "it belongs to shard {}/{}"
  zh: "它属于分片 {}/{}"
unmatched-names:
  en: "No task contains a node called {}, so nothing was tuned for it. The whole name must match."
  zh: "没有任何调优任务包含名为 {} 的节点，因此未对其调优。名称必须完全匹配。"
unmatched-types:
  en: "No task contains an operator of type {}, so nothing was tuned for it. The whole name of the type must match."
  zh: "没有任何调优任务包含 {} 类型的算子，因此未对其调优。类型名必须完全匹配。"
bank-miss:
  en: "{} tasks were not found in the bank, because of their {}. For this one, {}."
  one: "its task was not found in the bank: {2}."
  zh: "有 {} 个调优任务因{}不同而未在知识库中找到。以此任务为例：{}。"
round-measured:
  en: "{1} '{2}': {3} {4}/{5}, {0} trials, {6} {7:.3f} us (measured)"
  one: "{1} '{2}': {3} {4}/{5}, {0} trial, {6} {7:.3f} us (measured)"
  zh: "{1} '{2}'：{3} {4}/{5}，已尝试 {0} 次，{6} {7:.3f} us（实测）"
round-predicted:
  en: "{1} '{2}': {3} {4}/{5}, {0} trials, {6} {7:.3f} us (predicted)"
  one: "{1} '{2}': {3} {4}/{5}, {0} trial, {6} {7:.3f} us (predicted)"
  zh: "{1} '{2}'：{3} {4}/{5}，已尝试 {0} 次，{6} {7:.3f} us（预测）"
progress-tuning:
  en: "tuning"
  zh: "正在调优"
progress-trials:
  en: "trials"
  zh: "次尝试"

# Writing the model and the report.
opset-has-obstacle:
  en: "ATC takes opsets {} to {}, and will refuse this model's opset {}. We cannot convert node '{}' ({}), so export the model again with opset_version={}"
  zh: "ATC 支持 opset {} 到 {}，会拒绝本模型的 opset {}。节点 '{}'（{}）无法转换，请用 opset_version={} 重新导出模型"
opset-too-old:
  en: "ATC takes opsets {} to {}, and will refuse this model's opset {}. We cannot convert an opset that is so old, so export the model again with opset_version={}"
  zh: "ATC 支持 opset {} 到 {}，会拒绝本模型的 opset {}。该 opset 过旧，无法转换，请用 opset_version={} 重新导出模型"
opset-is-misread:
  en: "ATC would refuse or misread some operators at this model's opset {}, so we export it at opset {}. Compile the exported file"
  zh: "在本模型的 opset {} 下，ATC 会拒绝或误读部分算子，因此将以 opset {} 导出。请编译导出的文件"
opset-changed:
  en: "ATC takes opsets {} to {}, and would refuse this model's opset {}, so we export it at opset {}. Compile the exported file"
  zh: "ATC 支持 opset {} 到 {}，会拒绝本模型的 opset {}，因此将以 opset {} 导出。请编译导出的文件"
would-overwrite-weights:
  en: "'{}' holds the weights of the model that is being tuned. Choose another folder with report="
  zh: "'{}' 保存着正在调优的模型的权重。请用 report= 指定其他目录"
export-failed:
  en: "the optimised model could not be written, so its rewrites and kept types cannot be used: {}"
  zh: "无法写出优化后的模型，因此其中的改写和保留精度的设置无法使用：{}"
only-report-written:
  en: "{}. The report is in {}"
  zh: "{}。报告位于 {}"
no-model-written:
  en: "no model is written: {}"
  zh: "未写出模型：{}"
tuned-for-other-target:
  en: "the graph was tuned for '{}', not for '{}'"
  zh: "该图是针对 '{}' 调优的，而不是 '{}'"
chip-mismatch:
  en: "The target is {}, but the source is from {}. A bank is valid only for the chip that it was tuned for."
  zh: "调优目标是 {}，但输入数据来自 {}。知识库只对调优时所用的芯片有效。"
unmodelled-chip:
  en: "{}, which we do not model"
  zh: "{}（尚未对该芯片建模）"
unknown-chip:
  en: "an unknown chip with {} or more cube cores at {} MHz"
  zh: "一款未知芯片（至少 {} 个 Cube 核，{} MHz）"
