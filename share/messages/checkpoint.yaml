# `aoe-quantize quant`: language models in int8.

help:
  en: "Usage: aoe-quantize quant --model_path=FOLDER --save_path=FOLDER [FLAGS]\n\nWrites a Hugging Face language model as W8A8_DYNAMIC, for vllm-ascend. It needs no data and no device.\n\nFlags:\n{}"
  zh: "用法：aoe-quantize quant --model_path=目录 --save_path=目录 [参数]\n\n把 Hugging Face 语言模型写成 vllm-ascend 使用的 W8A8_DYNAMIC 格式。不需要校准数据，也不需要设备。\n\n参数：\n{}"
flag.model_path:
  en: "The model's folder, with config.json and .safetensors files"
  zh: "模型目录，其中有 config.json 和 .safetensors 文件"
flag.save_path:
  en: "The folder to write. It must be new, empty, or an earlier result"
  zh: "输出目录。必须是新目录、空目录或之前的输出目录"
flag.quant_type:
  en: "Both values give W8A8_DYNAMIC"
  zh: "两个取值都生成 W8A8_DYNAMIC"
flag.disable_names:
  en: "Layers to keep in float, separated by commas, such as '*.0.mlp.*'"
  zh: "保持浮点的层，用逗号分隔，例如 '*.0.mlp.*'"
flag.max_error:
  en: "A layer with a larger row error stays in float. Default: {0}"
  zh: "行误差大于此值的层保持浮点。默认为 {0}"
flag.all_layers:
  en: "Quantise layers with outliers too"
  zh: "含离群值的层也量化"
flag.part_file_size:
  en: "The size of each file of weights, or 0 for one file. Default: {1}"
  zh: "每个权重文件的大小，0 表示只写一个文件。默认为 {1}"
flag.soc_version:
  en: "The chip. It changes only the warnings"
  zh: "芯片型号。只影响警告信息"
flag.config_path:
  en: "Refused, because msModelSlim's recipes need to run the model"
  zh: "不支持，因为 msModelSlim 的量化配方需要运行模型"
flag.language:
  en: "The language of messages and reports: en for English, zh or cn for Chinese"
  zh: "提示信息和报告的语言：en 为英文，zh 或 cn 为中文"
flag.help:
  en: "Print this text"
  zh: "显示本帮助"
ignored-flag:
  en: "Accepted as in msModelSlim, and not needed"
  zh: "为兼容 msModelSlim 而接受，不需要提供"

needs-flag:
  en: "--{} is missing; `aoe-quantize quant --help` lists the flags"
  zh: "缺少 --{}；`aoe-quantize quant --help` 可列出全部参数"
two-models:
  en: "one model is needed, but both '{}' and '{}' are given"
  zh: "只需要一个模型，但同时给出了 '{}' 和 '{}'"
not-an-amount:
  en: "--{} must be a number of 0 or more, but is '{}'"
  zh: "--{} 必须是不小于 0 的数，但给出的是 '{}'"
no-recipes:
  en: "--config_path is not supported, because msModelSlim's recipes need to run the model; give the layers that it excludes to --disable_names"
  zh: "不支持 --config_path，因为 msModelSlim 的量化配方需要运行模型；请把配方中排除的层传给 --disable_names"
other-type:
  en: "--quant_type must be w8a8_dynamic or w8a8, but is '{}'; msModelSlim writes the other types"
  zh: "--quant_type 必须是 w8a8_dynamic 或 w8a8，但给出的是 '{}'；其他类型请使用 msModelSlim"
dynamic-instead:
  en: "The result is W8A8_DYNAMIC, which scales activations at run time. Static W8A8 needs calibration with msModelSlim."
  zh: "输出为 W8A8_DYNAMIC，激活值在运行时量化。静态 W8A8 需要用 msModelSlim 校准。"
on-310:
  en: "The 310P has no bf16, so serve with --dtype float16. vllm-ascend's source notes an accuracy problem with this type on the 310P."
  zh: "310P 不支持 bf16，部署时请加 --dtype float16。vllm-ascend 的源码注明该类型在 310P 上存在精度问题。"

no-config:
  en: "'{}' has no config.json, so it is not a Hugging Face model"
  zh: "'{}' 中没有 config.json，因此它不是 Hugging Face 模型"
not-an-object:
  en: "'{}' must hold a JSON object"
  zh: "'{}' 的内容必须是 JSON 对象"
already-quantised:
  en: "'{}' is already quantised; give the model in bf16, fp16 or fp32"
  zh: "'{}' 已经量化过；请提供 bf16、fp16 或 fp32 的模型"
no-weight-map:
  en: "'{}' has no weight_map"
  zh: "'{}' 中没有 weight_map"
bad-place:
  en: "'{}' must name a .safetensors file in the same folder for '{}'"
  zh: "'{}' 必须为 '{}' 指定同一目录下的 .safetensors 文件"
missing-tensor:
  en: "'{}' says that the tensor '{}' is in '{}', but it is not there"
  zh: "'{}' 指明张量 '{}' 在 '{}' 中，但该文件中没有它"
tensor-twice:
  en: "the tensor '{}' is in both '{}' and '{}'"
  zh: "张量 '{}' 同时出现在 '{}' 和 '{}' 中"
no-weights:
  en: "'{}' has no weights in .safetensors files; transformers' save_pretrained writes them from .bin files"
  zh: "'{}' 中没有 .safetensors 格式的权重；可用 transformers 的 save_pretrained 从 .bin 文件转换"
pattern-unused:
  en: "--disable_names: no layer's whole name matches '{}'; use * for any text"
  zh: "--disable_names：没有任何层的完整名称匹配 '{}'；可用 * 代表任意文本"
no-layers:
  en: "'{}' has no layer that can be quantised; known layers have names such as q_proj and down_proj"
  zh: "'{}' 中没有可以量化的层；可识别的层名如 q_proj 和 down_proj"
all-outliers:
  en: "no layer of '{}' can be quantised with a row error of at most {}; raise --max_error"
  zh: "'{}' 中没有任何层量化后的行误差不超过 {}；请调大 --max_error"
too-large:
  en: "{}: the tensor '{}' has more than {} rows or columns, which is the limit"
  zh: "{}: 张量 '{}' 的行数或列数超过了 {} 的上限"
file-changed:
  en: "'{}' became shorter while it was read"
  zh: "'{}' 在读取过程中变短了"
not-finite:
  en: "{}: the tensor '{}' has NaN or infinity in row {}"
  zh: "{}: 张量 '{}' 的第 {} 行含有 NaN 或无穷大"
foreign-output:
  en: "'{}' has files that aoe-quantize did not write; give a new or empty folder"
  zh: "'{}' 中有不是 aoe-quantize 写入的文件；请指定新目录或空目录"

converting:
  en: "Converting the weights"
  zh: "正在转换权重"
title:
  en: "{} in int8"
  zh: "{} 的 int8 量化"
headline:
  en: "{} of {} weight matrices are in int8. The weights went from {} to {}."
  zh: "{} 个权重矩阵（共 {} 个）已量化为 int8。权重从 {} 变为 {}。"
not-served:
  en: "The format follows vllm-ascend's source. No checkpoint from this tool has been served, so test the answers before you rely on them."
  zh: "格式依据 vllm-ascend 的源码。本工具生成的权重尚未实际部署过，请先验证模型的回答再使用。"
layers:
  en: "Layers by error"
  zh: "各层误差排名"
layers-note:
  en: "These are errors of the weights. The error of the activations is not measured."
  zh: "这些是权重的误差。激活值的误差未测量。"
float-layers:
  en: "Kept in float"
  zh: "保持浮点的层"
label.name:
  en: "Layer"
  zh: "层"
label.type:
  en: "Type"
  zh: "类型"
label.row_error:
  en: "Row error"
  zh: "行误差"
label.error:
  en: "Relative error"
  zh: "相对误差"
label.reason:
  en: "Reason"
  zh: "原因"
label.count:
  en: "Layers"
  zh: "层数"
label.bytes:
  en: "Size"
  zh: "大小"
label.report:
  en: "Report"
  zh: "报告"
label.serve:
  en: "Serve it"
  zh: "部署命令"
reason.head:
  en: "It is the head or an embedding"
  zh: "它是输出头或嵌入层"
reason.router:
  en: "It chooses experts"
  zh: "它用于选择专家"
reason.tower:
  en: "It is outside the language model"
  zh: "它不属于语言模型部分"
reason.draft:
  en: "It predicts further tokens"
  zh: "它属于多 token 预测层"
reason.read-as-float:
  en: "Attention reads its weights in float"
  zh: "注意力计算以浮点方式读取它的权重"
reason.stacked-experts:
  en: "All experts are in one tensor"
  zh: "所有专家存放在同一个张量中"
reason.unknown-kind:
  en: "It is not a known linear layer"
  zh: "它不是已知的线性层"
reason.name-clash:
  en: "The loader would confuse its name with another"
  zh: "加载器会把它的名称与另一层混淆"
reason.disabled:
  en: "--disable_names has it"
  zh: "--disable_names 中有它"
reason.outlier:
  en: "Outliers make its error too large"
  zh: "离群值使它的误差过大"
reason.partner:
  en: "It is fused with a layer in float"
  zh: "它与一个浮点层融合"
