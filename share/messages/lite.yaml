# aoe --lite_config, for MindSpore Lite.

too-large:
  en: "the file is larger than 1 MiB, so it is not a configuration of converter_lite"
  zh: "文件大于 1 MiB，不是 converter_lite 的配置文件"
bad-line:
  en: "line {} is neither [section] nor key=value with one '=': '{}'. Start a comment with #"
  zh: "第 {} 行既不是 [节名]，也不是只含一个 '=' 的 key=value：'{}'。注释请以 # 开头"
no-section:
  en: "line {} has the key '{}' outside any section, where converter_lite ignores it. Put [ascend_context] above it"
  zh: "第 {} 行的键 '{}' 不属于任何节，converter_lite 会忽略它。请在它上方加上 [ascend_context]"
bad-shape:
  en: "input_shape has '{}', which is not like name:[1,3,224,224]"
  zh: "input_shape 中的 '{}' 不符合 name:[1,3,224,224] 的形式"
bad-size:
  en: "dynamic_dims has '{}', which is neither a positive size nor a range such as 1~4"
  zh: "dynamic_dims 中的 '{}' 既不是正整数，也不是 1~4 这样的范围"
bad-gears:
  en: "dynamic_dims has '{}', but each gear must be in brackets, as in [1~4],[8], with one size for each -1 of the input, which has {}"
  zh: "dynamic_dims 中有 '{}'，但每个档位都必须放在方括号中，如 [1~4],[8]，并为输入的每个 -1 给出一个大小，该输入有 {} 个"
many-gears:
  en: "dynamic_dims gives more than {} gears, which is CANN's limit. Each size in a range is a gear"
  zh: "dynamic_dims 给出的档位超过了 CANN 的上限 {} 个。范围中的每个大小都是一个档位"
unequal-gears:
  en: "dynamic_dims must give all inputs the same number of gears, but gives {} and {}"
  zh: "dynamic_dims 必须为所有输入给出相同数量的档位，但分别给出了 {} 个和 {} 个"
gear-lists:
  en: "dynamic_dims needs one list for each input that has a -1 in input_shape. Lists: {}. Such inputs: {}"
  zh: "input_shape 中每个含 -1 的输入都需要 dynamic_dims 中的一个列表。列表数：{}。此类输入数：{}"
not-a-choice:
  en: "{} must be one of {}, but is '{}'"
  zh: "{} 必须是 {} 之一，但实际为 '{}'"
absent-file:
  en: "{} names '{}', which does not exist"
  zh: "{} 指定的 '{}' 不存在"
misspelled:
  en: "converter_lite does not know '{}'. Did you mean '{}'?"
  zh: "converter_lite 不认识 '{}'。是否应为 '{}'？"
vector-length:
  en: "input_shape_vector needs one shape for each input of the model. Shapes: {}. Inputs: {}"
  zh: "input_shape_vector 必须为模型的每个输入给出一个形状。形状数：{}。输入数：{}"
provider-ge:
  en: "with provider=ge, the model is compiled when it is loaded, and not by the converter. Remove that key, or tune the running program as docs/frameworks.md says"
  zh: "使用 provider=ge 时，模型在加载时才编译，而不是由转换工具编译。请删除该键，或按 docs/frameworks.md 的说明对运行中的程序调优"
unknown-key:
  en: "converter_lite refuses the key '{}' in [{}]"
  zh: "converter_lite 不接受键 '{}'（位于 [{}]）"
keys-passed-on:
  en: "the converter gets these keys unchanged, and our tuning and accuracy check ignore them: {}"
  zh: "以下键会原样交给转换工具，本工具的调优和精度检查不考虑它们：{}"
tuner-keys-dropped:
  en: "aoe_mode and the [aoe_...] sections apply to this run. The converter does not get them, so it will not tune again"
  zh: "aoe_mode 和 [aoe_...] 各节用于本次运行。它们不会交给转换工具，因此转换时不会再次调优"
atc-flag:
  en: "--{} is a flag of ATC, which does not run with --lite_config. Put GE's option in [acl_build_options] instead"
  zh: "--{} 是 ATC 的参数，而使用 --lite_config 时不会运行 ATC。请改为在 [acl_build_options] 中设置 GE 的选项"
not-for-host:
  en: "--lite_config needs an Ascend chip, and not the host"
  zh: "--lite_config 需要昇腾芯片，不能用于 host"
bad-folder:
  en: "--report is '{}', but MindSpore Lite's benchmark cannot read files whose path has a space or a comma"
  zh: "--report 为 '{}'，但 MindSpore Lite 的 benchmark 无法读取路径中含空格或逗号的文件"
would-overwrite:
  en: "'{}' is your configuration, and this run would replace it. Choose another --report"
  zh: "'{}' 是你的配置文件，本次运行会覆盖它。请另选 --report"
not-onnx:
  en: "--lite_config needs an ONNX model, and '{}' is not one"
  zh: "--lite_config 需要 ONNX 模型，而 '{}' 不是"
test-data-shapes:
  en: "the converted model would refuse the inputs in '{}', because their shapes are not those of input_shape or of a gear"
  zh: "转换后的模型会拒绝 '{}' 中的输入，因为其形状与 input_shape 及各档位都不符"

problem:
  en: "converter_lite would refuse or misread '{}': {}"
  zh: "converter_lite 会拒绝或误读 '{}'：{}"
other-model:
  en: "converter_lite would refuse or misread '{}': {}. It gets '{}' instead"
  zh: "converter_lite 会拒绝或误读 '{}'：{}。因此改为转换 '{}'"
problem.operator:
  en: "it has no parser for the operator {}"
  zh: "它没有算子 {} 的解析器"
problem.suffix:
  en: "the file's name must end in .onnx"
  zh: "文件名必须以 .onnx 结尾"
problem.first-opset:
  en: "it takes the first opset in the file for ONNX's own"
  zh: "它会把文件中的第一个 opset 当作 ONNX 的标准 opset"
problem.omitted-outputs:
  en: "it takes two omitted outputs for a repeated name"
  zh: "它会把两个省略的输出当作重名"

accuracy.error:
  en: "with precision_mode={}, emulated on this machine, the outputs are off by {:.2g}% of their magnitude, and the tolerance is {:.3g}%"
  zh: "在本机模拟 precision_mode={} 时，输出的误差为其幅值的 {:.2g}%，容差为 {:.3g}%"
accuracy.wrong:
  en: "with precision_mode={}, emulated on this machine, the outputs are wrong"
  zh: "在本机模拟 precision_mode={} 时，输出是错误的"
accuracy.on-random:
  en: "Accuracy on random inputs: {}. Give real inputs with --test_data."
  zh: "随机输入下的精度：{}。可用 --test_data 提供真实输入。"
accuracy.on-data:
  en: "Accuracy on your inputs: {}."
  zh: "你的输入下的精度：{}。"
accuracy.next-mode:
  en: "{}. The next mode is tried"
  zh: "{}。将尝试下一种模式"
accuracy.missed:
  en: "{}. If you have set precision_mode, remove it, so that an accurate mode is chosen"
  zh: "{}。如果你设置了 precision_mode，请删除它，以便自动选择精度达标的模式"
accuracy.unchecked:
  en: "the accuracy is not checked, and the benchmark gets no expected outputs: {}"
  zh: "未检查精度，也不会为 benchmark 生成预期输出：{}"
no-comparison:
  en: "the benchmark gets no expected outputs: {}"
  zh: "不会为 benchmark 生成预期输出：{}"
aipp:
  en: "with AIPP, the converted model takes other inputs than the ONNX model"
  zh: "使用 AIPP 时，转换后模型的输入与 ONNX 模型不同"
unused-inputs:
  en: "the model does not use these inputs, so the converted model lacks them: {}"
  zh: "模型没有使用以下输入，因此转换后的模型不含它们：{}"
bad-type:
  en: "it cannot read the element type of '{}'"
  zh: "它无法读取 '{}' 的元素类型"
output.converted:
  en: "with output_type={}, the converted model gives other values than the ONNX model"
  zh: "使用 output_type={} 时，转换后模型的输出值与 ONNX 模型不同"
output.space:
  en: "its file cannot hold the name of the output '{}', which has a space"
  zh: "输出 '{}' 的名称含有空格，无法写入其文件"
output.not-finite:
  en: "it cannot compare the output '{}', which is empty or not finite"
  zh: "输出 '{}' 为空或含非有限值，无法比较"

gain:
  en: "On {}, the model takes {:.1f} us before tuning and {:.1f} us after it ({}). The report is {}"
  zh: "在 {} 上，模型调优前耗时 {:.1f} us，调优后 {:.1f} us（{}）。报告见 {}"
no-shapes:
  en: "the model has dynamic sizes, so no operator was tuned and there is no time. Give input_shape, with dynamic_dims for gears. The report is {}"
  zh: "模型含有动态维度，因此没有对任何算子调优，也无法给出耗时。请设置 input_shape，需要分档时再加上 dynamic_dims。报告见 {}"
files.ours:
  en: "The converter gets our model {} and the configuration {}"
  zh: "交给转换工具的是本工具生成的模型 {} 和配置文件 {}"
files.source:
  en: "The converter gets your unchanged model {} and the configuration {}"
  zh: "交给转换工具的是未经修改的模型 {} 和配置文件 {}"
convert.line:
  en: "Convert it where MindSpore Lite is installed:\n  {}"
  zh: "请在装有 MindSpore Lite 的机器上转换：\n  {}"
benchmark.time:
  en: "Time it on the device:\n  {}"
  zh: "在设备上测量耗时：\n  {}"
benchmark.compare:
  en: "Compare its outputs with those of your ONNX model:\n  {}"
  zh: "将其输出与你的 ONNX 模型的输出比较：\n  {}"
running:
  en: "Running:\n  {}"
  zh: "正在运行：\n  {}"
no-mindir:
  en: "converter_lite has reported success, but has not written '{}'"
  zh: "converter_lite 报告成功，但没有生成 '{}'"
