# Choosing and delivering generated kernels: lib/Kernels and `aoe-kernels generate`.

help.generate:
  en: "Generate fused Ascend C kernels for a model or a profile"
  zh: "为模型或性能数据生成融合的 Ascend C 核函数"
help.source:
  en: "<model, or profile folder>"
  zh: "<模型或性能数据目录>"
help.soc_version:
  en: "The chip, such as Ascend310P3"
  zh: "芯片型号，例如 Ascend310P3"
help.output:
  en: "The folder for the operator project and the model"
  zh: "存放算子工程和模型的目录"
help.input_shape:
  en: "The shapes of the inputs, as for ATC. A size of -1, or a range, stays dynamic"
  zh: "输入的形状，写法与 ATC 相同。-1 或范围表示该维保持动态"
help.dynamic_batch_size:
  en: "Gears for the first axis, as for ATC"
  zh: "第一维的档位，写法与 ATC 相同"
help.dynamic_image_size:
  en: "Gears for height and width, as for ATC"
  zh: "高和宽的档位，写法与 ATC 相同"
help.dynamic_dims:
  en: "Gears for each -1 in --input_shape, as for ATC"
  zh: "--input_shape 中每个 -1 的档位，写法与 ATC 相同"
help.precision_mode:
  en: "The precision mode that ATC will get. It decides the kernels' types (default: force_fp16)"
  zh: "ATC 将使用的精度模式，它决定核函数的数据类型（默认：force_fp16）"
help.cann_version:
  en: "The version of CANN that will compile the model (default: 9.0.0)"
  zh: "将用于编译模型的 CANN 版本（默认：9.0.0）"
help.soc_config:
  en: "An .ini file that describes the chip, from CANN or from 'aoe-bank calibrate'"
  zh: "描述芯片的 .ini 文件，来自 CANN 或 'aoe-bank calibrate'"
help.all:
  en: "Keep every kernel that compiles, whatever it gains"
  zh: "保留所有能生成的核函数，不论收益多少"

needs-flag:
  en: "generate needs --{}"
  zh: "generate 需要 --{}"
needs-ascend:
  en: "kernels can be generated only for an Ascend chip"
  zh: "只能为昇腾芯片生成核函数"
not-a-model:
  en: "kernels need one model that ATC has not compiled, or a profile folder"
  zh: "生成核函数需要一个尚未经 ATC 编译的模型，或一个性能数据目录"
needs-shapes:
  en: "the model accepts none of the usual sizes for its dynamic axes; give them with --input_shape"
  zh: "模型的动态维不接受任何常用大小；请用 --input_shape 给出"
no-price:
  en: "the model's time cannot be predicted"
  zh: "无法预测模型的耗时"
flag-for-models:
  en: "{} applies only to a model, because a profile has its own shapes and types"
  zh: "{} 仅适用于模型，因为性能数据自带形状和数据类型"
no-shapes:
  en: "{} has no shapes of kernels; profile with record_shapes=True and ProfilerLevel.Level1"
  zh: "{} 中没有算子的形状；请用 record_shapes=True 和 ProfilerLevel.Level1 采集"
foreign-file:
  en: "{} exists, and aoe-kernels did not write it; move it away, or choose another folder"
  zh: "{} 已存在，且不是 aoe-kernels 写入的；请移走该文件或另选目录"
would-replace-source:
  en: "{} is the source model, and would be replaced; choose another --output"
  zh: "{} 是源模型，会被覆盖；请另选 --output"
kept-edit:
  en: "A generated file had been edited. It is now {}"
  zh: "有一个生成的文件被修改过，现已另存为 {}"
old-cann:
  en: "CANN {} cannot build this project. It needs {} or later"
  zh: "CANN {} 无法编译此工程，需要 {} 或更高版本"
first-profile:
  en: "The folder has {} profiles, and only the first was read"
  zh: "该目录中有 {} 份性能数据，只读取了第一份"
pricing:
  en: "Pricing the kernels"
  zh: "正在估算核函数的耗时"

# Why a group has no kernel.
slower:
  en: "It is predicted to be {:.1f} us slower than what ATC builds"
  zh: "预计比 ATC 生成的算子慢 {:.1f} us"
small-gain:
  en: "It is predicted to save only {:.1f} of {:.1f} us, which is less than {:.0f}%"
  zh: "预计仅节省 {0:.1f} us（共 {1:.1f} us），不足 {2:.0f}%"
autofuse:
  en: "CANN's AutoFuse fuses it as well; try the autofuse plans of aoe"
  zh: "CANN 的 AutoFuse 也能融合它；请尝试 aoe 的 autofuse 方案"
built-in:
  en: "CANN's own {} does as well; aoe --fused_ops uses it where ATC does not"
  zh: "CANN 自带的 {} 效果相当；ATC 未使用它时，可用 aoe --fused_ops"
not-priced:
  en: "In a model of this size, only the {} largest groups are priced"
  zh: "对于这种规模的模型，只估算最大的 {} 个算子组"
no-rival-price:
  en: "We cannot predict the time of CANN's own {}; --all generates the kernel anyway"
  zh: "无法预测 CANN 自带的 {} 的耗时；使用 --all 仍可生成该核函数"
too-large:
  en: "A kernel has at most {} operators and {} tensors"
  zh: "一个核函数最多包含 {} 个算子和 {} 个张量"
new-size:
  en: "A dynamic size of a result is not the size of any input"
  zh: "某个结果的动态维大小不等于任何输入的维大小"
unknown-sizes:
  en: "Its sizes depend on the data, so its time is unknown"
  zh: "其大小取决于数据，因此耗时未知"
chain-shapes:
  en: "The recorded shapes do not fit the operators"
  zh: "记录的形状与算子不符"
chain-is-rare:
  en: "It would save less than {}% of the time of the profile's kernels"
  zh: "节省的时间不足性能数据中算子总耗时的 {}%"
chain-is-fast:
  en: "A kernel is predicted to take {:.1f} us, and the chain was measured at {:.1f} us"
  zh: "核函数预计耗时 {:.1f} us，而该算子链实测为 {:.1f} us"

# The summary and the report.
title:
  en: "Fused kernels for {}"
  zh: "{} 的融合核函数"
headline.none:
  en: "No kernel is predicted to beat CANN on the {}, so there is nothing to build."
  zh: "在 {} 上没有预计优于 CANN 的核函数，因此无需编译。"
headline.no-chains:
  en: "The profile has no chain of vector operators whose formula is known, so there is nothing to build."
  zh: "性能数据中没有公式已知的向量算子链，因此无需编译。"
headline.model:
  en: "{0} kernels for the {1}. Groups replaced: {2}. The model's predicted time goes from {3} to {4}."
  one: "{0} kernel for the {1}. Groups replaced: {2}. The model's predicted time goes from {3} to {4}."
  zh: "为 {1} 生成了 {0} 个核函数，替换了 {2} 个算子组。模型的预测耗时从 {3} 变为 {4}。"
headline.profile:
  en: "{0} kernels for the {1}. The {2} calls of their chains took {3} (measured), and would take {4} (predicted)."
  one: "{0} kernel for the {1}. The {2} calls of its chain took {3} (measured), and would take {4} (predicted)."
  zh: "为 {1} 生成了 {0} 个核函数。对应算子链的 {2} 次调用耗时 {3}（实测），融合后为 {4}（预测）。"
never-compiled:
  en: "CANN's compiler has never seen this source, and no device has run it. Every kernel's time is predicted."
  zh: "这些源码从未经过 CANN 编译器编译，也未在设备上运行过。所有核函数的耗时均为预测值。"
try-all:
  en: "A single operator, such as a Softmax or a loss, is already one kernel of CANN's. --all keeps every kernel that compiles, whatever it gains."
  zh: "单个算子（如 Softmax 或损失函数）在 CANN 中本来就是一个核函数。--all 会保留所有能编译的核函数，而不论收益如何。"
priced-at:
  en: "Dynamic axes stay dynamic. The times are for the shapes {}. With a range such as 1~64 in --input_shape, kernels are chosen for its end."
  zh: "动态维保持动态。耗时对应的形状为 {}。若在 --input_shape 中给出 1~64 这样的范围，则按其上限选择核函数。"
chains-are-guessed:
  en: "A profile does not record which result an operator reads, nor who else needs it. Compare each formula with your code."
  zh: "性能数据不记录算子读取的是哪个结果，也不记录还有谁需要它。请将每个公式与你的代码核对。"
no-stacks:
  en: "Unknown. Profile with with_stack=True to see it"
  zh: "未知。用 with_stack=True 采集即可看到"
table.kernels:
  en: "Kernels"
  zh: "核函数"
table.declined:
  en: "Groups that are left to CANN"
  zh: "留给 CANN 处理的算子组"
table.edits:
  en: "Lines to change, after 'import aoe_kernels'"
  zh: "需要修改的代码行（先 'import aoe_kernels'）"
rival.atc:
  en: "ATC"
  zh: "ATC"
rival.built-in:
  en: "Fused operator"
  zh: "内置融合算子"
rival.autofuse:
  en: "AutoFuse"
  zh: "AutoFuse"
rival.eager:
  en: "Eager (measured)"
  zh: "单算子模式（实测）"
column.name:
  en: "Kernel"
  zh: "核函数"
column.operators:
  en: "Operators"
  zh: "算子"
column.shape:
  en: "Shape"
  zh: "形状"
column.count:
  en: "Count"
  zh: "次数"
column.rival:
  en: "Compared with"
  zh: "对比对象"
column.rival_us:
  en: "Before"
  zh: "融合前"
column.time_us:
  en: "After"
  zh: "融合后"
column.bandwidth_share:
  en: "Of bandwidth"
  zh: "带宽占比"
column.reason:
  en: "Reason"
  zh: "原因"
column.line:
  en: "Line"
  zh: "代码行"
column.formula:
  en: "It computes"
  zh: "计算内容"
column.call:
  en: "Replace it by"
  zh: "替换为"
column.report:
  en: "Report"
  zh: "报告"
column.check:
  en: "Check in the simulator"
  zh: "在模拟器中检查"
column.build:
  en: "Build, where CANN is installed"
  zh: "在装有 CANN 的机器上编译"
column.compile:
  en: "Compile the model"
  zh: "编译模型"
column.run:
  en: "Run the edited program"
  zh: "运行修改后的程序"
