# Plans, their options, and the deploy folder.

planning:
  en: "pricing the plans"
  zh: "正在估算各方案"
writing-folder:
  en: "writing the deploy folder"
  zh: "正在写入部署目录"
cannot-copy:
  en: "cannot copy '{}' to '{}': {}"
  zh: "无法把 '{}' 复制到 '{}'：{}"
foreign-folder:
  en: "'{}' exists and is not ours; move it, or choose another --output"
  zh: "'{}' 已存在，且不是本工具生成的；请移走它，或改用其他 --output"

# What each option does.

option.rewrites:
  en: "Compile the model with the rewrites that are predicted to pay."
  zh: "编译应用了预计有收益的改写的模型。"
option.sure-rewrites:
  en: "Compile the model with our rewrites, but without those whose gain we only assume."
  zh: "编译改写后的模型，但不含收益仅属假设的改写。"
option.uncertain-rewrites:
  en: "Also make the rewrites whose predicted gain is within the prediction's error."
  zh: "同时应用预测收益处于预测误差之内的改写。"
option.fused-ops:
  en: "Use CANN's fused operators. The model is then no longer standard ONNX."
  zh: "使用 CANN 的融合算子。此后模型不再是标准 ONNX。"
option.int8:
  en: "Compute in int8 the layers that are predicted to be faster so, within the accuracy budget."
  zh: "在精度预算内，把预计会更快的层改用 int8 计算。"
int8-summary:
  en: "{} of {} layers are in int8. On the host, that changes an output by {:.2g}% of its largest value, and the device may show {:.2g}%."
  zh: "{} 个层（共 {} 个）使用 int8。在主机上，输出的变化为其最大值的 {:.2g}%，设备上允许达到 {:.2g}%。"
needs-calibration:
  en: "It needs samples of real inputs. Give --calibration."
  zh: "它需要真实输入的样本。请指定 --calibration。"
no-int8-layer:
  en: "No layer is both faster and accurate enough in int8. aoe-quantize gives the reason for each layer."
  zh: "没有哪个层在 int8 下既更快又足够准确。aoe-quantize 会给出每个层的原因。"
int8-incomparable:
  en: "The int8 model's outputs have other sizes or overflow, so no device could check them. Use aoe-quantize with your own evaluator."
  zh: "int8 模型的输出大小不同或发生溢出，因此无法在设备上校验。请使用 aoe-quantize 并提供你自己的评估命令。"
option.keep-dtype:
  en: "Keep the nodes in fp32 that overflow or lose accuracy in fp16."
  zh: "让在 fp16 下溢出或损失精度的节点保持 fp32。"
option.mixed-precision:
  en: "Let CANN's own list decide which operators stay in fp32."
  zh: "由 CANN 内置的名单决定哪些算子保持 fp32。"
option.fp32-vectors:
  en: "Run only MatMul and Conv in fp16, and all other operators in fp32."
  zh: "仅 MatMul 和 Conv 使用 fp16，其余算子使用 fp32。"
option.fp32:
  en: "Run every operator in the model's own type."
  zh: "所有算子都使用模型原有的数据类型。"
option.aipp:
  en: "Pass the image as bytes, and let AIPP normalise it on the chip."
  zh: "以字节形式传入图像，由芯片上的 AIPP 完成归一化。"
option.small-channel:
  en: "Pad a Conv's few input channels to 4, and not to 16."
  zh: "把 Conv 较少的输入通道补齐到 4，而不是 16。"
option.fast-activations:
  en: "Use the faster, less exact forms of the model's GELU, Tanh and Sigmoid."
  zh: "对模型中的 GELU、Tanh 和 Sigmoid 使用更快但精度略低的实现。"
option.fast-operators:
  en: "Use the faster, less exact form of every operator that has one."
  zh: "对所有具备高性能实现的算子使用该实现，其精度略低。"
option.fusion-switches:
  en: "Turn off those of ATC's fusions that published recipes turn off for such graphs."
  zh: "关闭公开样例在同类图上关闭的 ATC 融合规则。"
option.kernels:
  en: "Build our generated Ascend C kernels, and compile a model that uses them. CANN's compiler has never seen their source."
  zh: "编译我们生成的 Ascend C 核函数，并编译使用它们的模型。这些源码从未经过 CANN 编译器编译。"
need.kernels:
  en: "Set ASCEND_CUSTOM_OPP_PATH as for ATC when you run the model."
  zh: "运行模型时，像 ATC 那样设置 ASCEND_CUSTOM_OPP_PATH。"
no-kernels:
  en: "No generated kernel is predicted to beat CANN. 'aoe-kernels generate' gives the reason for each group of operators."
  zh: "没有预计优于 CANN 的生成核函数。'aoe-kernels generate' 会给出每个算子组的原因。"
evidence.custom-operators:
  en: "From CANN 9.0.0 on, such a project adds operators to ATC. No device has timed our kernels."
  zh: "自 CANN 9.0.0 起，这种工程可为 ATC 添加算子。我们的核函数尚未在设备上计时。"
option.autofuse:
  en: "Let AutoFuse generate kernels for chains of elementwise operators."
  zh: "由 AutoFuse 为连续的逐元素算子生成融合 kernel。"
option.autofuse-reductions:
  en: "Let AutoFuse generate kernels for elementwise operators, reductions and Concat."
  zh: "由 AutoFuse 为逐元素算子、归约和 Concat 生成融合 kernel。"
option.bank:
  en: "Use the schedules in the bank."
  zh: "使用知识库中的调度。"
option.uncertain-tilings:
  en: "Also use the MatMul tilings whose predicted gain is within the prediction's error."
  zh: "同时使用预测收益处于预测误差之内的 MatMul tiling。"
option.cann-aoe:
  en: "Run CANN's own aoe on the slowest operators first."
  zh: "先对最耗时的算子运行 CANN 自带的 aoe。"
option.fp16-inputs:
  en: "Take the inputs in fp16, so that no Cast runs before the model."
  zh: "以 fp16 接收输入，省去模型之前的 Cast。"
option.fp16-outputs:
  en: "Return the outputs in fp16, so that no Cast runs after the model."
  zh: "以 fp16 返回输出，省去模型之后的 Cast。"
option.batch:
  en: "Compile the model for another batch size."
  zh: "按另一个 batch 大小编译模型。"
option.gears:
  en: "Compile the gears that run the observed shapes in the least time."
  zh: "编译使观测到的 shape 总耗时最少的档位。"
option.one-thread:
  en: "Run the model on one thread."
  zh: "用单线程运行模型。"

# What the caller must change.

need.aipp-given:
  en: "Pass '{}' as uint8 pixels in NHWC order, without normalising them."
  zh: "以 NHWC 排布的 uint8 像素传入 '{}'，不要做归一化。"
need.aipp-of-pixels:
  en: "Pass '{}' as uint8 pixels in NHWC order. We assume that you now pass values from 0 to 255; if not, give --aipp_mean and --aipp_scale."
  zh: "以 NHWC 排布的 uint8 像素传入 '{}'。我们假定你现在传入的取值为 0 到 255；否则请指定 --aipp_mean 和 --aipp_scale。"
need.aipp-of-fractions:
  en: "Pass '{}' as uint8 pixels in NHWC order. We assume that you now pass each pixel divided by 255; if not, give --aipp_mean and --aipp_scale."
  zh: "以 NHWC 排布的 uint8 像素传入 '{}'。我们假定你现在传入的是像素除以 255；否则请指定 --aipp_mean 和 --aipp_scale。"
need.aipp-unknown:
  en: "Pass '{}' as uint8 pixels in NHWC order, and give aoe your --aipp_mean and --aipp_scale. Until then, the AIPP file leaves the pixels as they are."
  zh: "以 NHWC 排布的 uint8 像素传入 '{}'，并向 aoe 指定 --aipp_mean 和 --aipp_scale。在此之前，AIPP 文件不会改变像素值。"
need.fp16-inputs:
  en: "Pass the {} fp32 inputs, such as '{}', as fp16."
  one: "Pass '{1}' as fp16."
  zh: "以 fp16 传入 {} 个 fp32 输入，例如 '{}'。"
need.fp16-outputs:
  en: "Read the outputs as fp16."
  zh: "按 fp16 读取输出。"
need.batch:
  en: "Pass {} samples in each call."
  one: "Pass one sample in each call."
  zh: "每次调用传入 {} 个样本。"
need.gears:
  en: "Pad each input to the smallest of {} gears that holds it, and select that gear before the call. The last gear is {}."
  one: "Pad each input to {1}."
  zh: "把每个输入补齐到能容纳它的最小档位（共 {} 档），并在调用前选择该档位。最后一档为 {}。"

# Why an option is in no plan.

chip-lacks-it:
  en: "{} does not have it."
  zh: "{} 不支持该选项。"
needs-newer-cann:
  en: "It needs CANN {}, but --cann_version is {}."
  zh: "它需要 CANN {}，而 --cann_version 为 {}。"
user-decided:
  en: "You have given --{}."
  zh: "你已指定 --{}。"
user-set-variable:
  en: "You have set {}."
  zh: "你已设置 {}。"
needs-job-1:
  en: "It needs --job_type=1."
  zh: "它需要 --job_type=1。"
needs-fixed-shapes:
  en: "It needs one fixed shape for each input, and sizes that do not depend on the data."
  zh: "它要求每个输入只有一个固定的 shape，且尺寸不依赖于数据。"
needs-shapes-or-gears:
  en: "It needs fixed shapes or gears."
  zh: "它需要固定的 shape 或档位。"
takes-hours:
  en: "It can take hours, so it is tried only with --allow=cann-aoe."
  zh: "它可能耗时数小时，因此仅在指定 --allow=cann-aoe 时尝试。"
nothing-for-cann-aoe:
  en: "No operator is left for CANN's aoe."
  zh: "没有需要交给 CANN 的 aoe 的算子。"
no-rewrites:
  en: "No rewrite is predicted to pay."
  zh: "没有预计有收益的改写。"
no-uncertain-rewrites:
  en: "No further rewrite is predicted to gain."
  zh: "没有其他预计有收益的改写。"
no-fused-ops:
  en: "None of CANN's fused operators fits this model on this chip and version."
  zh: "在该芯片和版本上，没有适合该模型的 CANN 融合算子。"
fp16-unchecked:
  en: "The model could not be run in emulated fp16."
  zh: "无法以模拟的 fp16 运行该模型。"
fp16-is-accurate:
  en: "The model is accurate enough without it."
  zh: "不使用它时模型的精度已经足够。"
no-list-helps:
  en: "No list of nodes makes the model accurate."
  zh: "没有任何节点列表能使模型的精度达标。"
no-fp32:
  en: "The model has no fp32 operator."
  zh: "模型中没有 fp32 算子。"
no-image:
  en: "No input is an fp32 image in NCHW order, with 1 or 3 channels and sides of at most 4096."
  zh: "没有输入是 NCHW 排布、通道数为 1 或 3、边长不超过 4096 的 fp32 图像。"
no-small-conv:
  en: "No Conv has 4 input channels or fewer."
  zh: "没有输入通道数不超过 4 的 Conv。"
no-activations:
  en: "The model has no GELU, Tanh or Sigmoid."
  zh: "模型中没有 GELU、Tanh 或 Sigmoid。"
no-switches:
  en: "The model has none of the patterns for which recipes turn a fusion off."
  zh: "模型中没有公开样例关闭融合时所针对的结构。"
no-records:
  en: "The bank has no record that ATC would read."
  zh: "知识库中没有 ATC 会读取的记录。"
no-tilings:
  en: "No further MatMul tiling is predicted to gain and can reach ATC."
  zh: "没有其他既预计有收益又能被 ATC 使用的 MatMul tiling。"
no-fp32-inputs:
  en: "No input is fp32."
  zh: "没有 fp32 输入。"
other-outputs:
  en: "Not every output is fp32."
  zh: "并非所有输出都是 fp32。"
batch-is-fixed:
  en: "The model does not accept another batch size, or would mix its samples."
  zh: "模型不接受其他 batch 大小，或会把各样本混在一起。"
no-observed-shapes:
  en: "It needs --observed_shapes."
  zh: "它需要 --observed_shapes。"
wrong-channels:
  en: "--{} has {} numbers, but the number of the image's channels is {}"
  zh: "--{} 有 {} 个数，但图像的通道数为 {}"
no-other-batch:
  en: "The batch sizes in --allow are the baseline's own, or the model does not accept them."
  zh: "--allow 中的 batch 大小与基线相同，或模型不接受。"

# Evidence.

evidence.edited-models:
  en: "Huawei's recipes edit the ONNX file of many models in such ways before they compile it."
  zh: "华为的样例在编译之前会对许多模型的 ONNX 文件做类似的修改。"
evidence.recipes-without-figures:
  en: "Huawei's recipes make the rewrites that this leaves out, but do not publish their gain."
  zh: "华为的样例使用了此处略去的改写，但没有公开其收益。"
evidence.fused-parsers:
  en: "ATC has ONNX parsers for these operators."
  zh: "ATC 带有这些算子的 ONNX 解析器。"
evidence.no-published-gain:
  en: "We found no published times of an ONNX model with and without them."
  zh: "我们没有找到 ONNX 模型使用它们前后的公开耗时。"
evidence.int8-gains:
  en: "On a 310P, int8 made BERT-base 1.30 times as fast at batch 1, and 1.05 times at batch 32."
  zh: "在 310P 上，int8 使 BERT-base 在 batch 1 时快 1.30 倍，在 batch 32 时快 1.05 倍。"
evidence.int8-prices:
  en: "Our int8 prices were checked against only 14 MatMuls on a 910B2, and against no convolution and no whole model."
  zh: "我们的 int8 耗时预测只与 910B2 上的 14 个 MatMul 做过比对，没有与任何卷积或整个模型比对过。"
evidence.keep-dtype:
  en: "ATC compiles the listed nodes in their own types, whatever the precision mode."
  zh: "无论精度模式如何，ATC 都按原有类型编译列出的节点。"
evidence.precision-order:
  en: "ATC's manual ranks this mode as more accurate than the default, and as no faster."
  zh: "ATC 手册认为该模式的精度高于默认模式，但速度不会更快。"
evidence.small-channel-manual:
  en: "ATC's manual recommends it for inference on all chips, but warns that it may gain nothing without AIPP."
  zh: "ATC 手册建议在所有芯片的推理场景下开启它，但提示不配合 AIPP 时可能没有收益。"
evidence.aipp-resnet:
  en: "With AIPP and small channel, ResNet-50 at batch 64 went from 2,630 to 2,929 images a second on a 310P3."
  zh: "在 310P3 上，使用 AIPP 和 small channel 后，batch 为 64 的 ResNet-50 从每秒 2630 张提升到 2929 张。"
evidence.aipp-manual:
  en: "Static AIPP takes uint8 images in NHWC order, and computes (pixel - mean - min) * scale in fp16."
  zh: "静态 AIPP 接收 NHWC 排布的 uint8 图像，并以 fp16 计算 (像素 - mean - min) * scale。"
evidence.fast-gelu:
  en: "Huawei's recipes for transformers set Gelu and Tanh to high_performance."
  zh: "华为的 Transformer 样例把 Gelu 和 Tanh 设为 high_performance。"
evidence.fast-sigmoid:
  en: "Huawei's recipe for YOLOX sets Sigmoid to high_performance."
  zh: "华为的 YOLOX 样例把 Sigmoid 设为 high_performance。"
evidence.fast-for-all:
  en: "ATC's manual suggests high_performance_for_all as the first thing to try for speed, and warns that accuracy may fall."
  zh: "ATC 手册建议追求性能时优先尝试 high_performance_for_all，并提示精度可能下降。"
evidence.switch-transposes:
  en: "Three of Huawei's recipes turn off a fusion of Reshape and Transpose. They give no times without that."
  zh: "华为有三个样例关闭了 Reshape 与 Transpose 的融合，但没有给出不关闭时的耗时。"
evidence.switch-convs:
  en: "One of Huawei's recipes turns off the fusion of Convs that share their input."
  zh: "华为有一个样例关闭了输入相同的 Conv 的融合。"
evidence.autofuse-manual:
  en: "With ATC, AutoFuse needs fixed shapes. It is off by default."
  zh: "配合 ATC 使用时，AutoFuse 需要固定的 shape。它默认关闭。"
evidence.autofuse-gains:
  en: "It cut the times of two TensorFlow recommenders by 32% and 17%. We found no figure for ONNX."
  zh: "它使两个 TensorFlow 推荐模型的耗时分别减少了 32% 和 17%。我们没有找到 ONNX 的数据。"
evidence.bank-reader:
  en: "MatMulV3 looks its tiling up in the user's bank before it computes its default."
  zh: "MatMulV3 先在用户的知识库中查找 tiling，找不到时才计算默认值。"
evidence.tilings:
  en: "Public measurements on a 910B3 show real gains that are too small for our model to claim."
  zh: "910B3 上的公开实测表明，有些真实收益小到我们的模型无法确认。"
evidence.cann-aoe:
  en: "CANN's aoe took ErfNet at batch 4 from 192 to 379 images a second on a 310P3."
  zh: "在 310P3 上，CANN 的 aoe 使 batch 为 4 的 ErfNet 从每秒 192 张提升到 379 张。"
evidence.fp16-inputs:
  en: "ATC declares these inputs as fp16. It refuses that for an input with AIPP."
  zh: "ATC 把这些输入声明为 fp16。使用 AIPP 的输入不能这样设置。"
evidence.fp16-outputs:
  en: "ATC declares every output as fp16."
  zh: "ATC 把所有输出声明为 fp16。"
evidence.batch:
  en: "In the published times of the 310P3, throughput often peaks at batch 8 or 16 and then falls."
  zh: "在 310P3 的公开耗时中，吞吐常在 batch 为 8 或 16 时达到峰值，随后下降。"
evidence.gears:
  en: "Eight length gears in the place of a fixed 256 took a BERT tagger from 338 to 498 samples a second on a 310P3."
  zh: "在 310P3 上，用八个长度档位代替固定的 256 后，BERT 标注模型从每秒 338 个样本提升到 498 个。"

# Why a plan misses the goal.

miss.refused:
  en: "ATC would refuse or misread it."
  zh: "ATC 会拒绝或误读该方案。"
miss.doubt:
  en: "ATC may refuse or misread its flags or its model. The report lists the faults."
  zh: "ATC 可能会拒绝或误读它的参数或模型。具体问题见报告。"
miss.aipp-values:
  en: "The graph does not show how you normalise the image. Give --aipp_mean and --aipp_scale."
  zh: "从图中看不出图像的归一化方式。请指定 --aipp_mean 和 --aipp_scale。"
miss.compile-failed:
  en: "It failed to compile."
  zh: "它编译失败。"
miss.run-failed:
  en: "It failed to run."
  zh: "它运行失败。"
miss.timeout:
  en: "It did not finish in time."
  zh: "它未能按时完成。"
miss.wrong:
  en: "Its outputs are wrong."
  zh: "它的输出有误。"
miss.unchecked:
  en: "Its outputs could not be checked."
  zh: "无法校验它的输出。"
miss.overflow:
  en: "Its outputs overflow, are not numbers, or have other sizes."
  zh: "它的输出溢出、不是数值或尺寸不同。"
miss.accuracy:
  en: "Its outputs are off by {:.3g}%, but the tolerance is {:.3g}%."
  zh: "它的输出偏差为 {:.3g}%，而容差为 {:.3g}%。"
miss.latency:
  en: "One call takes {:.4g} ms, but the limit is {:.4g} ms."
  zh: "单次调用耗时 {:.4g} ms，而上限为 {:.4g} ms。"
miss.memory:
  en: "It needs {:.4g} MiB, but the limit is {:.4g} MiB."
  zh: "它需要 {:.4g} MiB，而上限为 {:.4g} MiB。"

# What ATC would refuse in the flags.

atc.exclusive:
  en: "ATC refuses --{} together with --{}."
  zh: "ATC 不允许同时使用 --{} 和 --{}。"
atc.bad-value:
  en: "ATC refuses --{}={}."
  zh: "ATC 不接受 --{}={}。"
atc.absent-file:
  en: "--{} is '{}', which does not exist."
  zh: "--{} 为 '{}'，但该文件不存在。"
atc.no-such-input:
  en: "--{} names '{}', which is not an input."
  zh: "--{} 中的 '{}' 不是模型的输入。"
atc.open-shape:
  en: "The input '{}' has a dynamic size, so --input_shape must list it."
  zh: "输入 '{}' 含有动态尺寸，因此必须在 --input_shape 中列出。"
atc.gear-count:
  en: "--{} needs from {} to {} gears."
  zh: "--{} 需要 {} 到 {} 个档位。"
atc.gears-need-open-size:
  en: "--{} needs a -1 in --input_shape."
  zh: "--{} 要求 --input_shape 中含有 -1。"
atc.gear-length:
  en: "Each gear of --dynamic_dims needs one size for each -1 in --input_shape."
  zh: "--dynamic_dims 的每个档位都要为 --input_shape 中的每个 -1 给出一个尺寸。"
atc.needs-format:
  en: "--{} needs --input_format={}."
  zh: "--{} 需要 --input_format={}。"
atc.aipp-incomplete:
  en: "The AIPP file needs aipp_mode, and input_format if that is static."
  zh: "AIPP 文件需要 aipp_mode；若为 static，还需要 input_format。"
atc.aipp-range:
  en: "The AIPP file's {} must be from {} to {}."
  zh: "AIPP 文件中的 {} 必须在 {} 到 {} 之间。"
atc.aipp-and-fp16:
  en: "The input '{}' has AIPP, so it cannot be in --input_fp16_nodes."
  zh: "输入 '{}' 使用了 AIPP，因此不能出现在 --input_fp16_nodes 中。"
atc.aipp-shape:
  en: "Static AIPP needs four fixed sizes, or gears, for the input '{}'."
  zh: "静态 AIPP 要求输入 '{}' 具有四个固定的尺寸或使用档位。"
atc.not-on-chip:
  en: "ATC does not support {} on {}."
  zh: "ATC 不支持 {}（芯片为 {}）。"
atc.int8-and-precision:
  en: "ATC's manual rules out int8 layers together with --{} set to {}. The model would be neither fast nor accurate."
  zh: "ATC 手册不允许 int8 层与 --{} 取值 {} 同时使用。这样的模型既不快，也不准确。"
atc.autofuse:
  en: "AutoFuse needs CANN 8.3.RC1, fixed shapes, and no AIPP."
  zh: "AutoFuse 需要 CANN 8.3.RC1 和固定的 shape，且不能使用 AIPP。"

# Results from the device.

results.other-file:
  en: "this is not the aoe_results.json that a deploy folder's run.sh writes"
  zh: "这不是部署目录中的 run.sh 生成的 aoe_results.json"
results.other-format:
  en: "the results have format {}, which needs a newer aoe"
  zh: "结果的格式为 {}，需要更新版本的 aoe"
results.bad-number:
  en: "the plan '{}' lacks its time, or has a number that is out of range"
  zh: "方案 '{}' 缺少耗时，或含有超出范围的数值"
results.bad-status:
  en: "the plan '{}' has the status '{}', which is not one of {}"
  zh: "方案 '{}' 的状态为 '{}'，不属于 {}"
results.only-built:
  en: "these plans were only built, and nothing was measured"
  zh: "这些方案仅完成了编译，没有任何实测结果"
results.no-baseline:
  en: "the first plan is not the baseline"
  zh: "第一个方案不是基线"
results.other-chip:
  en: "'{}' was measured on {}, but this run is for {}"
  zh: "'{}' 是在 {} 上实测的，而本次运行针对 {}"
results.other-model:
  en: "'{}' is for another model or other ATC flags. Repeat the command that wrote its deploy folder, and add --device_results"
  zh: "'{}' 对应的是其他模型或其他 ATC 参数。请重复生成该部署目录时的命令，并加上 --device_results"
results.stale-plan:
  en: "The measured plan {} is left out, because one of its options has changed since."
  zh: "实测方案 {} 已被略去，因为它的某个选项此后发生了变化。"
