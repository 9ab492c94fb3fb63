# `aoe-accuracy` on CANN's operator dumps, on ATB's dumps and on two models.

damaged-header:
  en: "its header is damaged or cut off"
  zh: "文件头已损坏或被截断"
cut-tensor:
  en: "the file ends before the tensor does"
  zh: "文件在张量结束之前就已结束"
unknown-type:
  en: "tensors of this element type cannot be read"
  zh: "无法读取此数据类型的张量"
too-many-axes:
  en: "a tensor has more than {} axes"
  zh: "张量的维度超过 {} 个"
grouped-layout:
  en: "the layout {} with {} groups cannot be undone"
  zh: "无法还原格式 {}（分组数为 {}）"
summarizing:
  en: "Reading the tensors"
  zh: "正在读取张量"
unread-statistics:
  en: "{} tensors could not be read. The first: {}"
  one: "{0} tensor could not be read: {1}"
  zh: "有 {} 个张量无法读取。第一个：{}"
at-line:
  en: "line {}: {}"
  zh: "第 {} 行：{}"
bad-rows:
  en: "{} rows of '{}' were left out. The first is {}"
  one: "{} row of '{}' was left out. It is {}"
  zh: "已跳过 {} 行（文件 '{}'）。第一处为{}"
atb.no-header:
  en: "it lacks one of the columns Op Name, Op Id, Input/Output and Index"
  zh: "缺少 Op Name、Op Id、Input/Output 或 Index 列"
atb.bad-operation:
  en: "the id '{}' and the name '{}' do not give a tensor of an operation"
  zh: "无法根据编号 '{}' 和名称 '{}' 确定算子的张量"
atb.bad-shape:
  en: "'{}' is not a shape"
  zh: "'{}' 不是有效的 shape"
atb.lost-alias:
  en: "its elements are in '{}', which was not dumped"
  zh: "其数据位于 '{}'，但该文件未被采集"
saturates:
  en: "Its {} holds 65504, which is the limit of float16. The largest magnitude of its inputs is {:.4g}."
  zh: "其 {} 含有 65504，即 float16 的上限。输入的最大绝对值为 {:.4g}。"
compare-for-list:
  en: "Run `aoe-accuracy compare` with these dumps and the ONNX model. It writes the nodes that need fp32 for ATC's --keep_dtype."
  zh: "请用这些 dump 和 ONNX 模型运行 `aoe-accuracy compare`，它会为 ATC 的 --keep_dtype 写出需要保持 fp32 的节点。"

not-an-om:
  en: "it is neither an .om file nor the JSON that `atc --mode=1` makes of one"
  zh: "它既不是 .om 文件，也不是 `atc --mode=1` 生成的 JSON"
not-a-model:
  en: "'{}' does not hold exactly one model"
  zh: "'{}' 中的模型不止一个或没有模型"
cannot-run-om:
  en: "'{}' runs only on a device; give its operator dumps to -tp, the file to --om, and the ONNX model to -gp"
  zh: "'{}' 只能在设备上运行；请用 -tp 指定其算子 dump，用 --om 指定该文件，用 -gp 指定 ONNX 模型"
needless-om:
  en: "--om needs operator dumps in -tp, and an ONNX model in -gp"
  zh: "使用 --om 时，-tp 必须是算子 dump，-gp 必须是 ONNX 模型"
swapped-paths:
  en: "a model in -tp needs a model in -gp; to check a dump, give it to -tp and the model to -gp"
  zh: "-tp 为模型时 -gp 也必须是模型；要检查 dump，请用 -tp 指定 dump，用 -gp 指定模型"
not-operator-dumps:
  en: "'{}' holds no operator dumps of CANN, and only those can be compared with a model; `aoe-accuracy check` needs no golden run"
  zh: "'{}' 中没有 CANN 的算子 dump，只有算子 dump 才能与模型比较；`aoe-accuracy check` 不需要标杆数据"
needs-shape:
  en: "the input '{}' has no shape; give --input_shape or --input_data"
  zh: "输入 '{}' 没有 shape；请提供 --input_shape 或 --input_data"
lone-input:
  en: "'{}' has the input '{}', but '{}' does not"
  zh: "'{}' 有输入 '{}'，但 '{}' 没有"
other-input:
  en: "'{}' needs its input '{}' as {}, but it is {} for the golden model; give --input_shape"
  zh: "'{}' 要求输入 '{}' 为 {}，但标杆模型的输入为 {}；请提供 --input_shape"
nothing-paired:
  en: "no tensor of '{}' has a partner in '{}'"
  zh: "'{}' 中没有任何张量能与 '{}' 配对"
nothing-mapped:
  en: "no dumped output in '{}' belongs to a node of '{}'; check the model, give --om, and dump with the dump_mode all"
  zh: "'{}' 中没有任何输出对应 '{}' 的节点；请检查模型、提供 --om，并将 dump_mode 设为 all"
nothing-compared:
  en: "no tensor could be compared; the first is that of '{}': {}"
  zh: "没有任何张量可以比较；第一个属于 '{}'：{}"
needs-inputs:
  en: "'{}' lacks the model's inputs; give --input_data, or dump with the dump_mode all and give --input_shape if it is dynamic"
  zh: "'{}' 中缺少模型输入；请提供 --input_data，或将 dump_mode 设为 all，并在 shape 为动态时提供 --input_shape"

tracing:
  en: "Running the model"
  zh: "正在运行模型"
simulating:
  en: "Simulating the model in fp16"
  zh: "正在以 fp16 模拟模型"
first-run:
  en: "The dumps are of several runs. Only the first in '{}' was compared; --step and --rank choose another folder."
  zh: "这些 dump 来自多次运行，只比较了 '{}' 中的第一次；可用 --step 和 --rank 选择其他目录。"
no-input:
  en: "The dumps lack the model's input '{}', so each operator was judged only on its own dumped inputs. Give --input_data to see the whole errors too."
  zh: "dump 中缺少模型输入 '{}'，因此只根据各算子自身的输入进行判断。提供 --input_data 后还可得到总误差。"
no-om:
  en: "Without --om, operators were matched with nodes by their names alone."
  zh: "未提供 --om，因此仅按名称将算子对应到节点。"
other-om:
  en: "{} dumped operators are not in '{}'. Is it the file that ran?"
  one: "{} dumped operator is not in '{}'. Is it the file that ran?"
  zh: "有 {} 个已采集的算子不在 '{}' 中。请确认它是实际运行的文件。"
part-of-node:
  en: "It is only a part of its node, and is judged with the last part."
  zh: "它只是其节点的一部分，将与最后一部分一起判断。"
no-node:
  en: "It belongs to no node of the model."
  zh: "它不对应模型中的任何节点。"
other-type:
  en: "The tensor is {}, where {} was expected."
  zh: "张量为 {}，但应为 {}。"
rescaled:
  en: "Smoothing may have rescaled its channels, so it is judged with the next layer."
  zh: "其各通道可能经过平滑缩放，因此将与下一层一起判断。"
no-fault:
  en: "No operator is at fault."
  zh: "未发现有问题的算子。"
only-inherited:
  en: "No compared operator is at fault, but {} is off by {}. The inputs differ, or an operator that was not dumped is wrong, or small errors add up."
  zh: "已比较的算子均无问题，但 {} 的偏差为 {}。可能是输入不同、未采集的算子有误，或小误差不断累积。"
outputs-off:
  en: "The model's outputs are off by {:.3g}%."
  zh: "模型输出的偏差为 {:.3g}%。"
outputs-not-finite:
  en: "The model's outputs hold NaN or infinity that the golden ones lack."
  zh: "模型输出含有标杆中没有的 NaN 或无穷大。"
counts:
  en: "Tensors compared: {}. Not compared: {}."
  zh: "已比较 {} 个张量，未比较 {} 个。"
seeded:
  en: "The inputs were random: {}. Real ones, in --input_data, give a surer answer."
  zh: "输入为随机数据：{}。用 --input_data 提供真实输入可得到更可靠的结论。"
worst-batch:
  en: "Of {} batches, this report is of the worst, from {}."
  one: "The inputs were from {1}."
  zh: "共 {} 批输入，本报告针对最差的一批，来自 {}。"
list-helps:
  en: "With these {} nodes in fp32, the outputs are predicted to be off by {:.2g}% of their largest value."
  one: "With this node in fp32, the outputs are predicted to be off by {1:.2g}% of their largest value."
  zh: "这 {} 个节点保持 fp32 后，预测输出偏差为其最大值的 {:.2g}%。"
list-falls-short:
  en: "Even with these {} nodes in fp32, the outputs are predicted to be off by {:.2g}% of their largest value. Try --precision_mode=must_keep_origin_dtype."
  one: "Even with this node in fp32, the outputs are predicted to be off by {1:.2g}% of their largest value. Try --precision_mode=must_keep_origin_dtype."
  zh: "即使这 {} 个节点保持 fp32，预测输出偏差仍为其最大值的 {:.2g}%。请尝试 --precision_mode=must_keep_origin_dtype。"
own-errors:
  en: "The error that each operator makes"
  zh: "各算子自身产生的误差"
not-compared:
  en: "Tensors that were not compared"
  zh: "未比较的张量"
label.name:
  en: "Operator"
  zh: "算子"
label.node:
  en: "Last node"
  zh: "最后一个节点"
label.own_error:
  en: "Own error"
  zh: "自身误差"
label.inherited_error:
  en: "Error of its inputs"
  zh: "输入误差"
label.whole_error:
  en: "Whole error"
  zh: "总误差"
label.problem:
  en: "Reason"
  zh: "原因"
label.atc_flag:
  en: "Add to your ATC command"
  zh: "请添加到 ATC 命令中"
label.table:
  en: "msaccucmp's table"
  zh: "msaccucmp 比对表"

evidence.own:
  en: "On its own inputs, its result is off by {:.3g}%. Rounding explains at most {:.3g}%."
  zh: "以其自身输入计算，结果偏差为 {:.3g}%，而舍入最多只能解释 {:.3g}%。"
evidence.too-large:
  en: "On its own inputs, it must compute a magnitude of {:.4g}. The limit of float16 is 65504."
  zh: "以其自身输入计算，数值绝对值达到 {:.4g}，而 float16 的上限为 65504。"
evidence.too-small:
  en: "Its results should be about {:.3g}. Below 6.1e-05, float16 loses digits."
  zh: "其结果应约为 {:.3g}，而 float16 在 6.1e-05 以下会损失精度。"
evidence.not-finite:
  en: "On its own inputs, {} elements differ by being NaN or infinite."
  one: "On its own inputs, {} element differs by being NaN or infinite."
  zh: "以其自身输入计算，有 {} 个元素因 NaN 或无穷大而不一致。"
evidence.scale:
  en: "On its own inputs, its result is {:.4g} times the right one."
  zh: "以其自身输入计算，结果是正确值的 {:.4g} 倍。"
evidence.growth:
  en: "Its inputs are off by only {:.3g}%, but its result is off by {:.3g}%."
  zh: "其输入偏差仅为 {:.3g}%，但结果偏差达到 {:.3g}%。"
evidence.largest:
  en: "The outputs are off by {:.3g}%. This layer makes the largest error, which is {:.3g}%."
  zh: "输出偏差为 {:.3g}%。该层产生的误差最大，为 {:.3g}%。"
cause.overflow:
  en: "A result or a step on the way overflows in float16."
  zh: "结果或中间值在 float16 下溢出。"
cause.underflow:
  en: "Its results are too small for float16."
  zh: "其结果对 float16 而言过小。"
cause.not-finite:
  en: "A sum or a square within it overflows, or a divisor such as an epsilon has become zero."
  zh: "其内部的求和或平方溢出，或者 epsilon 等除数变成了零。"
cause.precision:
  en: "It keeps a sum or another step in float16, or its weights are too small for that type."
  zh: "其求和或其他中间步骤使用了 float16，或其权重对该类型而言过小。"
cause.growth:
  en: "It computes rightly, but magnifies the rounding of its inputs, as a difference of close numbers does."
  zh: "其计算正确，但放大了输入的舍入误差，例如两个相近的数相减。"
cause.int8:
  en: "Int8 is too coarse for this layer, or its range does not fit these inputs."
  zh: "int8 对该层而言精度不足，或其量化范围不适合这些输入。"
cause.scale:
  en: "A factor is missing or wrong."
  zh: "某个系数缺失或有误。"
cause.layout:
  en: "It gives the right numbers in a wrong order, so an axis or a layout is wrong."
  zh: "数值正确但顺序错误，说明某个轴或数据格式有误。"
cause.shape:
  en: "The two do not compute the same output."
  zh: "两者计算的不是同一个输出。"
cause.wrong-result:
  en: "It computes something else. Its weights or attributes differ, or its kernel or a fusion is wrong."
  zh: "其计算内容不同：权重或属性不一致，或者 kernel 或融合有误。"
fix.compiled.keep:
  en: "Run ATC again with --keep_dtype and the list below, so that these nodes stay in fp32."
  zh: "请加上 --keep_dtype 和下面的列表重新运行 ATC，使这些节点保持 fp32。"
fix.compiled.wrong:
  en: "Check that the .om file was made from this model. Then run ATC again with --buffer_optimize=off_optimize, or with the list below, which selects other kernels. If the fault stays, send its dump to Huawei."
  zh: "请确认 .om 文件由该模型生成。然后加上 --buffer_optimize=off_optimize 或下面的列表（会选用其他 kernel）重新运行 ATC。若问题仍然存在，请将其 dump 提交给华为。"
fix.compiled.int8:
  en: "Quantise again with this layer in aoe-quantize's --skip_layers, or calibrate on inputs like these."
  zh: "请将该层加入 aoe-quantize 的 --skip_layers 后重新量化，或用类似的输入重新校准。"
fix.compiled.shape:
  en: "Check that the .om file was made from this model, and that the inputs have the shapes of the dumped run."
  zh: "请确认 .om 文件由该模型生成，且输入的 shape 与采集时一致。"
fix.model.keep:
  en: "Convert the model again, and leave the nodes of the list below in fp32. Or give ATC the fp32 model with that list."
  zh: "请重新转换模型，并让下面列表中的节点保持 fp32；或者将 fp32 模型和该列表交给 ATC。"
fix.model.wrong:
  en: "Compare the weights and the attributes of these nodes in the two files."
  zh: "请比较两个文件中这些节点的权重和属性。"
fix.model.int8:
  en: "Quantise again with this layer in aoe-quantize's --skip_layers, or calibrate on inputs like these."
  zh: "请将该层加入 aoe-quantize 的 --skip_layers 后重新量化，或用类似的输入重新校准。"
fix.model.shape:
  en: "Check that the outputs of the two files have the same names and order."
  zh: "请确认两个文件的输出名称和顺序一致。"
