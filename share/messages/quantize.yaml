# The pass ascend-quantize.

needs-one-model:
  en: "only a single ONNX or MLIR model can be quantised, and not a dump or a profile"
  zh: "只能量化单个 ONNX 或 MLIR 模型，不能量化 dump 图或性能数据"
already-int8:
  en: "this model already has int8 layers. Give a deploy model to ATC as it is, or quantise the float model again"
  zh: "该模型已含有 int8 层。部署模型可直接交给 ATC；否则请重新量化浮点模型"
too-few-batches:
  en: "'{1}' holds {0} batches, but batch_num asks for {2}. Add data, or lower --batch_num"
  one: "'{1}' holds {0} batch, but batch_num asks for {2}. Add data, or lower --batch_num"
  zh: "'{1}' 中只有 {0} 个批次，而 batch_num 要求 {2} 个。请补充数据，或减小 --batch_num"
needs-data:
  en: "there is no calibration data. Give a folder of real inputs with --calibration. Random inputs calibrate nothing, because each layer's range depends on what the model really sees"
  zh: "没有校准数据。请用 --calibration 指定存放真实输入的目录。随机输入无法用于校准，因为每一层的数值范围取决于模型实际看到的数据"

cannot-run:
  en: "the model cannot be calibrated, because it cannot run on this machine"
  zh: "模型无法在本机运行，因此无法校准"

# Options

bad-choice:
  en: "{} must be one of {}, but is '{}'"
  zh: "{} 必须是 {} 之一，但给出的是 '{}'"
negative:
  en: "{} must not be negative, but is {}"
  zh: "{} 不能为负数，但给出的是 {}"
out-of-range:
  en: "{} must be between {} and {}, but is {}"
  zh: "{} 必须介于 {} 和 {} 之间，但给出的是 {}"
no-such-layer:
  en: "the model has no Conv, ConvTranspose, Gemm or MatMul with the name '{}'"
  zh: "模型中没有名为 '{}' 的 Conv、ConvTranspose、Gemm 或 MatMul"
error-not-similarity:
  en: "max_error is an error, and not a similarity. {} accepts a similarity as low as {:.3g}. For a similarity of 0.99, give 0.01."
  zh: "max_error 是误差而不是相似度。{} 意味着相似度低至 {:.3g} 也可接受。如需 0.99 的相似度，请指定 0.01。"
data-unused:
  en: "The scales come from the model or the record, so the calibration data was not used."
  zh: "量化因子来自模型或记录文件，因此没有使用校准数据。"
fields-ignored:
  en: "These fields of '{}' have no effect: {}."
  zh: "'{}' 中的以下字段不起作用：{}。"
bad-balance:
  en: "the tensor_balance_factor of '{}' must be {} positive numbers, one for each input channel"
  zh: "'{}' 的 tensor_balance_factor 必须是 {} 个正数，每个输入通道一个"
rounded-again:
  en: "The weights of {} layers, such as '{}', were not symmetric. ATC needs that, so they were rounded again."
  one: "The weights of {} layer, '{}', were not symmetric. ATC needs that, so they were rounded again."
  zh: "有 {} 层的权重不是对称量化的（例如 '{}'）。ATC 要求对称，因此已重新取整。"

# Calibration data

no-inputs:
  en: "the model has no input, so there is nothing to calibrate"
  zh: "模型没有输入，因此无需校准"
cannot-list:
  en: "cannot read the calibration folder '{}': {}"
  zh: "无法读取校准目录 '{}'：{}"
no-data-files:
  en: "'{}' holds no calibration data. It needs .npy, .npz or .bin files, or test_data_set_N folders, of real inputs. Random inputs calibrate nothing"
  zh: "'{}' 中没有校准数据。其中需要有存放真实输入的 .npy、.npz 或 .bin 文件，或 test_data_set_N 目录。随机输入无法用于校准"
wrong-folder-count:
  en: "'{}' names {} folders, but the number of the model's inputs is {}. Give one folder, or one for each input"
  zh: "'{}' 给出了 {} 个目录，但模型的输入个数为 {}。请给出一个目录，或为每个输入各给出一个目录"
unequal-folders:
  en: "each input needs the same number of files, but '{}' has {} and '{}' has {}. '{}' has no partner"
  zh: "每个输入的文件数必须相同，但 '{}' 有 {} 个，'{}' 有 {} 个。'{}' 没有对应的文件"
wrong-pb-count:
  en: "there are {} input files in '{}', but the model takes {}; see '{}'"
  one: "there is {} input file in '{}', but the model takes {}; see '{}'"
  zh: "共有 {} 个输入文件位于 '{}'，但模型需要 {} 个；请检查 '{}'"
one-array-for-several:
  en: "'{}' holds one array, but the model has {} inputs: {}. Save each batch as a .npz file with these names, or give one folder for each input"
  zh: "'{}' 只含一个数组，但模型有 {} 个输入：{}。请用这些名称把每个 batch 保存为 .npz 文件，或为每个输入各给出一个目录"
array-missing:
  en: "it has no array for the input '{}'. Its arrays are: {}"
  zh: "其中没有输入 '{}' 的数组。它包含的数组为：{}"
wrong-data-types:
  en: "the data types are given as '{}', but the model's inputs are '{}'"
  zh: "给出的数据类型为 '{}'，但模型输入的类型为 '{}'"
raw-needs-shape:
  en: "a raw file does not say its shape, and the input '{}' has several dynamic axes. Give its sizes with --input_shape"
  zh: "原始数据文件不含 shape，而输入 '{}' 有多个动态轴。请用 --input_shape 给出各维大小"
raw-size:
  en: "it has {} bytes, but the input '{}' is {} of shape {}, which takes {} bytes"
  zh: "文件有 {} 字节，但输入 '{}' 的类型为 {}、shape 为 {}，应为 {} 字节"
raw-size-multiple:
  en: "it has {} bytes, but the input '{}' is {} of shape {}, which takes a multiple of {} bytes"
  zh: "文件有 {} 字节，但输入 '{}' 的类型为 {}、shape 为 {}，应为 {} 字节的整数倍"
wrong-type:
  en: "it has the type {0}, but the input '{1}' takes {2}. Save it as {2}"
  zh: "其类型为 {0}，但输入 '{1}' 需要 {2}。请保存为 {2}"
wrong-shape:
  en: "it has the shape {}, but the input '{}' takes {}"
  zh: "其 shape 为 {}，但输入 '{}' 需要 {}"
shapes-disagree:
  en: "the input '{}' has the shape {}, which does not agree with '{}' of shape {} in '{}'"
  zh: "输入 '{}' 的 shape 为 {}，与 '{}'（shape 为 {}，位于 '{}'）不一致"
cannot-divide:
  en: "'{}': the model takes {} samples at a time, and the inputs cannot be divided so, because their first sizes differ"
  zh: "'{}'：模型每次接受 {} 个样本，但各输入的第一维大小不同，无法据此拆分"
no-elements:
  en: "its array for the input '{}' is empty"
  zh: "其中输入 '{}' 的数组为空"
has-nan:
  en: "its values for the input '{}' include NaN"
  zh: "其中输入 '{}' 的数值含有 NaN"
has-infinity:
  en: "its values for the input '{}' include an infinity"
  zh: "其中输入 '{}' 的数值含有无穷大"
not-finite:
  en: "with this data, the input of the layer '{}' has an infinity or NaN"
  zh: "使用这份数据时，层 '{}' 的输入含有无穷大或 NaN"
layer-unreached:
  en: "the input of the layer '{}' was empty for all the calibration data. Add data that reaches it, or leave it in float with --skip_layers"
  zh: "对于全部校准数据，层 '{}' 的输入均为空。请补充能到达该层的数据，或用 --skip_layers 使其保持浮点"

# The budget

uniform-data:
  en: "Each tensor in '{}' repeats one value, so the ranges and the measured error will not fit real inputs."
  zh: "'{}' 中的每个张量都只有一个重复的值，因此量化范围和测得的误差不适用于真实输入。"
nothing-held-out:
  en: "There is only one batch, and it cannot be divided. The budget was therefore checked on the calibration data itself. Give more data."
  zh: "只有一个无法拆分的 batch，因此精度预算是在校准数据本身上检查的。请提供更多数据。"
few-answers:
  en: "The number of held-out answers is only {}. That is too few to show a share of {} changed answers. Give more data."
  zh: "留出的答案只有 {} 个，不足以判断 {} 的答案变化比例。请提供更多数据。"
no-classes:
  en: "top-1 agreement needs an output with labels, or with scores of two or more classes"
  zh: "top-1 一致率要求模型的某个输出为标签，或为至少两个类别的得分"
evaluator-failed:
  en: "the evaluator '{}' failed with the status {}"
  zh: "评估命令 '{}' 执行失败，状态为 {}"
no-score:
  en: "the output of the evaluator '{}' must end with its score, but it ends with '{}'"
  zh: "评估命令 '{}' 的输出必须以得分结尾，但实际以 '{}' 结尾"

# Progress

phase.reading:
  en: "checking the data"
  zh: "正在检查数据"
phase.pricing:
  en: "predicting each layer's saving"
  zh: "正在预测每一层的收益"
phase.calibrating:
  en: "calibrating"
  zh: "正在校准"
phase.smoothing:
  en: "smoothing"
  zh: "正在平滑"
phase.rounding:
  en: "rounding the weights"
  zh: "正在对权重取整"
phase.reference:
  en: "running the float model"
  zh: "正在运行浮点模型"
phase.checking:
  en: "measuring the error with {} int8 layers"
  one: "measuring the error with {} int8 layer"
  zh: "正在测量 {} 层为 int8 时的误差"
phase.ranking:
  en: "measuring each layer's error"
  zh: "正在测量每一层的误差"
