# The command line and the report of aoe-quantize, for ONNX models.

help:
  en: "Usage: aoe-quantize MODEL.onnx --calibration=DIR [OPTIONS]\n\nConverts layers to int8 within an accuracy budget. It writes NAME_deploy_model.onnx for ATC, and NAME_fake_quant_model.onnx, which computes the same with standard operators.\nFor a language model in a Hugging Face folder, see `aoe-quantize quant --help`.\n\nOptions:\n{}"
  zh: "用法：aoe-quantize 模型.onnx --calibration=目录 [参数]\n\n在精度预算之内把各层转换为 int8。输出供 ATC 使用的 NAME_deploy_model.onnx，以及用标准算子完成相同计算的 NAME_fake_quant_model.onnx。\n对于 Hugging Face 目录中的语言模型，请参见 `aoe-quantize quant --help`。\n\n参数：\n{}"
flag.model:
  en: "The model, if it is not the first argument"
  zh: "模型文件，也可以作为第一个参数给出"
flag.calibration:
  en: "Real inputs: .npy, .npz or .bin files, or test_data_set_N folders. 'A;B' gives a folder for each input"
  zh: "真实输入：.npy、.npz 或 .bin 文件，或 test_data_set_N 目录。'A;B' 表示每个输入各用一个目录"
flag.output:
  en: "The start of each written file's path. Default: the model's name"
  zh: "各输出文件路径的前缀。默认为模型的名称"
flag.soc_version:
  en: "The chip. Default: Ascend310P3"
  zh: "芯片型号。默认为 Ascend310P3"
flag.soc_config:
  en: "A chip's .ini file, or a file that 'aoe-bank calibrate' wrote"
  zh: "芯片的 .ini 文件，或 'aoe-bank calibrate' 生成的文件"
flag.cann_version:
  en: "The version of CANN that will compile the model"
  zh: "将用于编译模型的 CANN 版本"
flag.input_shape:
  en: "The shapes that you will deploy, and those of .bin files, such as x:1,3,48,320. Default: those of the data"
  zh: "部署时的 shape，也是 .bin 文件的 shape，例如 x:1,3,48,320。默认取校准数据的 shape"
flag.data_types:
  en: "The types in .bin files, such as 'float32;int64'. Default: those of the inputs"
  zh: ".bin 文件中的数据类型，例如 'float32;int64'。默认取各输入的类型"
flag.batch_num:
  en: "The number of batches to read. Default: all"
  zh: "要读取的 batch 数。默认全部读取"
flag.max_error:
  en: "The accuracy budget. Default: 0.01, which is a cosine similarity of 0.99"
  zh: "精度预算。默认为 0.01，即余弦相似度 0.99"
flag.metric:
  en: "What the budget limits: 1 minus the cosine similarity, or the share of changed answers. Default: cosine"
  zh: "预算所限制的指标：1 减去余弦相似度，或答案发生变化的比例。默认为 cosine"
flag.evaluator:
  en: "A command that prints a score for the ONNX file in its last argument. The budget then limits the loss of score"
  zh: "一条命令，为其最后一个参数所指的 ONNX 文件输出得分。此时预算限制的是得分的下降量"
flag.all_layers:
  en: "Quantise every layer that ATC takes, with no fallback, and calibrate on all the data"
  zh: "量化 ATC 支持的所有层，不做回退，并用全部数据校准"
flag.skip_layers:
  en: "The nodes to leave in float, separated by commas"
  zh: "保持浮点的节点，以逗号分隔"
flag.method:
  en: "How to find the range of an activation. Default: auto, which chooses for each layer"
  zh: "确定激活值范围的方法。默认为 auto，即逐层选择"
flag.percentile:
  en: "The share of the values that the percentile method keeps at each end. Default: 0.99999"
  zh: "percentile 方法在每一端保留的数值比例。默认为 0.99999"
flag.smoothing:
  en: "Move outlier channels into the weights (SmoothQuant). Default: where it helps, unless --method is given"
  zh: "把离群通道迁移到权重中（SmoothQuant）。默认在有收益处使用；给出 --method 时默认不使用"
flag.smoothing_strength:
  en: "SmoothQuant's strength, up to 1. Default: chosen for each layer"
  zh: "SmoothQuant 的迁移强度，最大为 1。默认逐层选择"
flag.bias_correction:
  en: "Cancel each layer's mean error in its bias. Default: on, unless --method is given"
  zh: "在偏置中抵消每一层的平均误差。默认开启；给出 --method 时默认关闭"
flag.config:
  en: "AMCT's configuration, which chooses the layers and their methods"
  zh: "AMCT 的配置文件，用于选择各层及其量化方法"
flag.record:
  en: "AMCT's record of scales, which are used without calibration"
  zh: "AMCT 的量化因子记录文件，直接使用其中的因子，不再校准"
flag.help:
  en: "Print this help"
  zh: "显示本帮助"
flag.version:
  en: "Print the version"
  zh: "显示版本"

needs-model:
  en: "name the model to quantise; --help lists the flags"
  zh: "请指定要量化的模型；--help 可列出全部参数"
extra-argument:
  en: "'{}' is one argument too many; only one model can be quantised"
  zh: "多余的参数 '{}'；一次只能量化一个模型"
not-boolean:
  en: "it must be true or false, but is '{}'"
  zh: "必须是 true 或 false，但给出的是 '{}'"
not-number:
  en: "it must be a number such as 0.01, but is '{}'"
  zh: "必须是数字（例如 0.01），但给出的是 '{}'"
not-count:
  en: "it must be a whole number of at least 1, but is '{}'"
  zh: "必须是不小于 1 的整数，但给出的是 '{}'"

would-overwrite-model:
  en: "writing '{}' would replace the model itself; choose another --output"
  zh: "写入 '{}' 会覆盖模型本身；请另选一个 --output"

# The report

title:
  en: "Int8 for {} on {}"
  zh: "{} 在 {} 上的 int8 量化"
headline:
  en: "{} of {} layers are in int8, with {:.1f}% of the multiply-adds."
  one: "{} of {} layers is in int8, with {:.1f}% of the multiply-adds."
  zh: "{1} 层中有 {0} 层已转换为 int8，占乘加运算的 {2:.1f}%。"
headline-none:
  en: "No layer is in int8, so both files hold the float model."
  zh: "没有任何一层转换为 int8，因此两个文件中都是浮点模型。"
times:
  en: "The predicted time for {} goes from {} to {}, which is {:.2f} times as fast."
  zh: "对于 {}，预测耗时从 {} 变为 {}，速度为原来的 {:.2f} 倍。"
accuracy.cosine:
  en: "The measured cosine similarity to the float model's outputs is {:.5f}."
  zh: "与浮点模型输出的余弦相似度实测为 {:.5f}。"
accuracy.top1:
  en: "The measured top-1 agreement with the float model is {:.4f}."
  zh: "与浮点模型的 top-1 一致率实测为 {:.4f}。"
accuracy.evaluator:
  en: "The evaluator measured a loss of score of {:.4g}."
  zh: "评估命令测得的得分下降量为 {:.4g}。"
held-out:
  en: "That is for {} samples which calibration did not see. It saw {}."
  one: "That is for {} sample which calibration did not see. It saw {}."
  zh: "该结果来自未参与校准的 {} 个样本。参与校准的样本有 {} 个。"
in-sample:
  en: "That is for some of the {} samples of calibration, so it may be too hopeful."
  one: "That is for the {} sample of calibration, so it may be too hopeful."
  zh: "该结果来自 {} 个校准样本中的一部分，因此可能偏乐观。"
left.over-budget:
  en: "{} layers went back to float to meet the accuracy budget."
  one: "{} layer went back to float to meet the accuracy budget."
  zh: "为满足精度预算，{} 层回退为浮点。"
left.slower:
  en: "{} layers stay in float, because int8 is predicted to save no time. --all_layers converts them too."
  one: "{} layer stays in float, because int8 is predicted to save no time. --all_layers converts it too."
  zh: "{} 层保持浮点，因为预测 int8 不能节省时间。--all_layers 可将其一并转换。"
left.unsupported:
  en: "{} layers cannot be in int8."
  one: "{} layer cannot be in int8."
  zh: "{} 层无法转换为 int8。"
left.skipped:
  en: "{} layers were left in float on request."
  one: "{} layer was left in float on request."
  zh: "按要求，{} 层保持浮点。"
no-fallback:
  en: "The error is {:.3g}, which is over the budget of {}. Without --all_layers, layers would go back to float."
  zh: "误差为 {:.3g}，超出了 {} 的预算。如果不使用 --all_layers，部分层会回退为浮点。"
not-validated:
  en: "The times are predicted. For int8, the cost model was checked on only a few MatMuls, and on no Conv and no whole model. Measure before you rely on the gain."
  zh: "耗时均为预测值。对于 int8，代价模型只在少量 MatMul 上验证过，未在 Conv 或整网上验证。请先实测再依赖该收益。"
guessed-shapes:
  en: "The model keeps its dynamic axes, but the atc command fixes them. Use --input_shape to give the shapes that you will deploy."
  zh: "模型保留了动态维，但 atc 命令将其固定。请用 --input_shape 给出实际部署时的形状。"
precision-modes:
  en: "Do not compile the deploy model with ATC's force_fp32, origin or high_precision modes."
  zh: "请勿使用 ATC 的 force_fp32、origin 或 high_precision 模式编译部署模型。"
table.by-error:
  en: "Layers with the largest error"
  zh: "误差最大的层"
table.by-saving:
  en: "Layers with the largest predicted saving"
  zh: "预测收益最大的层"
table.all:
  en: "All layers"
  zh: "全部层"
table.tradeoffs:
  en: "Choices of layers"
  zh: "各种层的选择方案"
error-note:
  en: "A layer's own error is the noise in its result, as a share of that result's standard deviation. It is estimated from the calibration data. The output error is measured with this layer alone in int8, and only if layers had to fall back. It is 1 minus the cosine similarity, before a last Softmax, Sigmoid or ArgMax."
  zh: "层自身误差是其结果中的噪声占该结果标准差的比例，由校准数据估计得到。输出误差是仅该层为 int8 时的实测值，只在需要回退时测量，取值为末尾 Softmax、Sigmoid 或 ArgMax 之前的 1 减余弦相似度。"
label.name:
  en: "Layer"
  zh: "层"
label.op:
  en: "Operator"
  zh: "算子"
label.error:
  en: "Own error"
  zh: "自身误差"
label.output_error:
  en: "Output error"
  zh: "输出误差"
label.saving_us:
  en: "Saving"
  zh: "收益"
label.method:
  en: "Range"
  zh: "范围方法"
label.smoothing:
  en: "Smoothing"
  zh: "平滑强度"
label.decision:
  en: "Type"
  zh: "类型"
label.int8_layers:
  en: "Int8 layers"
  zh: "int8 层数"
label.time_us:
  en: "Predicted time"
  zh: "预测耗时"
label.model_error:
  en: "Error"
  zh: "误差"
label.error_source:
  en: "Source"
  zh: "来源"
label.deploy_model:
  en: "Model for ATC"
  zh: "供 ATC 使用的模型"
label.fake_quant_model:
  en: "Model for accuracy tests"
  zh: "供精度测试使用的模型"
label.report:
  en: "Report"
  zh: "报告"
label.atc_command:
  en: "Compile it with"
  zh: "编译命令"
decision.int8:
  en: "int8"
  zh: "int8"
decision.unsupported:
  en: "float: {}"
  zh: "浮点：{}"
decision.skipped:
  en: "float: on request"
  zh: "浮点：按要求保留"
decision.slower:
  en: "float: no saving"
  zh: "浮点：没有收益"
decision.over_budget:
  en: "float: over budget"
  zh: "浮点：超出预算"
plot:
  en: "Accuracy against predicted time"
  zh: "精度与预测耗时"
plot-note:
  en: "Each point is one choice of int8 layers. Lower and further left is better. A line shows the budget, if there is one."
  zh: "每个点代表一种 int8 层的选择。越靠左下越好。如有预算，则以直线表示。"
plot-x:
  en: "Predicted time (us)"
  zh: "预测耗时（us）"
plot-y.cosine:
  en: "1 - cosine similarity"
  zh: "1 - 余弦相似度"
plot-y.top1:
  en: "Share of changed answers"
  zh: "答案变化的比例"
plot-y.evaluator:
  en: "Loss of score"
  zh: "得分下降量"
series.measured:
  en: "Measured error"
  zh: "实测误差"
series.estimated:
  en: "Estimated error"
  zh: "估计误差"
series.float:
  en: "Float model"
  zh: "浮点模型"
series.written:
  en: "Written model"
  zh: "输出的模型"
point:
  en: "{} int8 layers: error {:.2g}, {:.1f} us"
  one: "{} int8 layer: error {:.2g}, {:.1f} us"
  zh: "{} 层为 int8：误差 {:.2g}，{:.1f} us"
