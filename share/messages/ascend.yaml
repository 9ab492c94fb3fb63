# The Ascend targets and their chips.

whole-chip:
  en: "{} cube cores at {:.0f} MHz"
  one: "{} cube core at {:.0f} MHz"
  zh: "{} 个 Cube 核，主频 {:.0f} MHz"
limited-chip:
  en: "{} of {} cube cores at {:.0f} MHz"
  zh: "使用 {} 个 Cube 核（共 {} 个），主频 {:.0f} MHz"
basis-calibrated:
  en: "Predicted times come from a cost model that is fitted to public measurements. They were not measured on your device."
  zh: "预测耗时来自根据公开实测数据拟合的代价模型，并非在你的设备上实测。"
basis-of-similar-chips:
  en: "Predicted times come from a cost model that is fitted to public measurements of similar chips ({}). They were not measured on your device."
  zh: "预测耗时来自根据相近芯片（{}）的公开实测数据拟合的代价模型，并非在你的设备上实测。"
basis-uncalibrated:
  en: "Predicted times come from a cost model that is uncalibrated for this chip, and uses the constants of its nearest relatives ({}). They were not measured on your device."
  zh: "预测耗时来自未针对该芯片校准的代价模型，其常数取自最相近的芯片（{}），并非在你的设备上实测。"
basis-of-models:
  en: "Predicted times come from a cost model that is fitted to the times of whole models on the {}. Its gains from tilings are uncalibrated, and use the constants of related chips ({}). Nothing was measured on your device."
  zh: "预测耗时来自根据 {} 上整网耗时拟合的代价模型。其中 tiling 的收益未经校准，常数取自相近的芯片（{}）。所有耗时均非在你的设备上实测。"
ambiguous-name:
  en: "The name 'Ascend910B' is ambiguous. {}"
  zh: "名称 'Ascend910B' 有歧义。{}"
variants-of-910b:
  en: "Today's 910B chips are Ascend910B1, Ascend910B2, Ascend910B3 and Ascend910B4, and Ascend910B is the 30-core chip of the first generation. To find yours, run 'npu-smi info' and put 'Ascend' before its Name, or call torch_npu.npu.get_device_name()."
  zh: "目前的 910B 芯片为 Ascend910B1、Ascend910B2、Ascend910B3 和 Ascend910B4，而 Ascend910B 是第一代的 30 核芯片。请运行 'npu-smi info' 并在 Name 前加上 'Ascend'，或调用 torch_npu.npu.get_device_name() 查询芯片型号。"
unknown-chip:
  en: "unknown chip '{}'; choose from {}, or describe it with soc-config"
  zh: "未知芯片 '{}'；请从 {} 中选择，或用 soc-config 描述该芯片"
bad-core-limit:
  en: "the {} has {} AI cores, so it cannot be limited to {}"
  zh: "{} 有 {} 个 AI Core，无法限制为 {} 个"

# Chip files.

file-for-other-chip:
  en: "'{}' describes {}, not {}"
  zh: "'{}' 描述的是 {}，而不是 {}"
ini-bad-line:
  en: "line {} is neither a [section] nor a key=value in one"
  zh: "第 {} 行既不是 [section]，也不是某一节中的 key=value"
ini-unknown-constant:
  en: "line {}: there is no constant '{}'"
  zh: "第 {} 行：不存在常量 '{}'"
ini-bad-constant:
  en: "line {}: '{}' must be a number from 1e-6 to 1e6, but is '{}'"
  zh: "第 {} 行：'{}' 必须是 1e-6 到 1e6 之间的数，实际为 '{}'"
ini-missing-key:
  en: "'{}' is not a built-in chip, so [{}] must give '{}'"
  zh: "'{}' 不是内置芯片，因此 [{}] 必须给出 '{}'"
ini-bad-number:
  en: "line {}: '{}' must be a whole number from {} to {}, but is '{}'"
  zh: "第 {} 行：'{}' 必须是 {} 到 {} 之间的整数，实际为 '{}'"
ini-no-chip:
  en: "it names no chip: [version] has no 'SoC_version'"
  zh: "文件未指明芯片：[version] 中没有 'SoC_version'"
ini-bad-name:
  en: "line {}: '{}' is not a chip's name"
  zh: "第 {} 行：'{}' 不是合法的芯片名称"

# Why a task cannot be tuned.

runs-on-ai-cpu:
  en: "it runs on the AI CPU"
  zh: "该算子在 AI CPU 上运行"
no-shapes:
  en: "the source gives no shapes for it"
  zh: "输入文件未给出该算子的 shape"
closed-tiling:
  en: "CANN chooses the tiling of this kernel by itself"
  zh: "该 kernel 的 tiling 由 CANN 自行决定"
unknown-lengths:
  en: "the shapes do not show how long its sequences are"
  zh: "无法从 shape 得知其序列长度"
not-modelled:
  en: "the operator is not modelled"
  zh: "该算子尚未建模"
dynamic-shape:
  en: "a shape is dynamic"
  zh: "存在动态 shape"
unsupported-type:
  en: "the AI cores do not compute with {}"
  zh: "AI Core 不支持 {} 的计算"
empty-tensor:
  en: "a tensor is empty"
  zh: "存在空张量"
wide-integers:
  en: "the cube can multiply integers only if they have 8 bits"
  zh: "Cube 单元只支持 8 位整数的乘法"
no-work:
  en: "it has no shapes, or does no work"
  zh: "该算子没有 shape，或不做任何计算"

# What limits the time of a kernel.

limit-memory:
  en: "HBM bandwidth"
  zh: "HBM 带宽"
limit-partial-sums:
  en: "adding up the partial sums of split K"
  zh: "累加切 K 的部分和"
limit-conversion:
  en: "converting unaligned operands from ND to NZ"
  zh: "非对齐输入从 ND 转换为 NZ"
limit-idle-cores:
  en: "idle cores"
  zh: "存在空闲核"
limit-small-blocks:
  en: "issuing many small blocks"
  zh: "下发大量小块"
limit-launch:
  en: "launch overhead"
  zh: "启动开销"
limit-loads:
  en: "loads from L2 (MTE2)"
  zh: "从 L2 加载（MTE2）"
limit-moves-to-l0:
  en: "moves from L1 to L0 (MTE1)"
  zh: "从 L1 搬运到 L0（MTE1）"
limit-vector-moves:
  en: "moves to and from L2 (MTE2, MTE3)"
  zh: "与 L2 之间的搬运（MTE2、MTE3）"
limit-stores:
  en: "storing the output (fixpipe)"
  zh: "写出结果（fixpipe）"
limit-cube:
  en: "the cube's arithmetic"
  zh: "Cube 计算"
limit-barriers:
  en: "waiting between steps"
  zh: "时间步之间的同步等待"
limit-vector-arithmetic:
  en: "vector arithmetic"
  zh: "Vector 计算"

# Whether a tiling reaches CANN.

no-record:
  en: "we can write CANN's bank only for {}"
  zh: "目前只能为 {} 写入 CANN 知识库"
no-record-for-operands:
  en: "we can write CANN's bank for a MatMul only if its tensors are in ND format and have one floating-point type"
  zh: "只有张量均为 ND 格式且为同一种浮点类型的 MatMul 才能写入 CANN 知识库"
measured-to-take-effect:
  en: "a measurement showed that the record takes effect"
  zh: "实测表明该记录已生效"
shape-ignores-bank:
  en: "CANN ignores the bank for this shape: a deliberately slow tiling did not change the time"
  zh: "CANN 对该 shape 不读取知识库：故意设置的慢速 tiling 没有改变耗时"
profiled-kernel-ignores-bank:
  en: "the profile shows {}, which ignores the bank"
  zh: "性能数据显示运行的是 {}，它不读取知识库"
profiled-kernel-reads-bank:
  en: "the profile shows {}, which reads the bank"
  zh: "性能数据显示运行的是 {}，它会读取知识库"
key-is-guessed:
  en: "the shapes do not show which operands are transposed, so the record's key is a guess"
  zh: "无法从 shape 判断哪些输入经过转置，因此记录的键是推测的"
limited-file-unchecked:
  en: "no device has shown that CANN reads a bank file for a limited number of cores"
  zh: "尚未在设备上验证 CANN 是否读取限制核数后的知识库文件"
reported-to-take-effect:
  en: "records for such shapes are reported to take effect through aclnnMatmul on an {} with CANN {} ({})"
  zh: "据公开报告，此类 shape 的记录在 {}、CANN {} 上通过 aclnnMatmul 生效（{}）"
graph-kernel-reads-bank:
  en: "the graph has {} here, which reads the bank"
  zh: "图中此处为 {}，它会读取知识库"
compiler-step-unconfirmed:
  en: "the record takes effect only if ATC turns {} into {}. The rule for that is not public, and it does not apply to dynamic shapes (CANN {}: {})"
  zh: "只有 ATC 把 {} 转换为 {}，该记录才会生效。转换规则未公开，且不适用于动态 shape（CANN {}：{}）"
measured-without-compiler:
  en: "the gain was measured through aclnnMatmul, but {}"
  zh: "该收益是通过 aclnnMatmul 实测的，但{}"
chip-reads-no-bank:
  en: "MatMulV3 reads no bank on {}"
  zh: "在 {} 上，MatMulV3 不读取知识库"
size-beyond-record:
  en: "a size of this MatMul is {}, but a record holds sizes only up to {}"
  zh: "该 MatMul 有一个维度为 {}，而记录最大只能容纳 {}"
may-run-matmul-v2:
  en: "CANN may run MatMulV2 here, which ignores the bank"
  zh: "CANN 在此处可能运行不读取知识库的 MatMulV2"
unchecked-chip:
  en: "no tiling has been checked on a device for this chip family; use export-unchecked to export it anyway"
  zh: "该芯片系列的 tiling 尚未在设备上验证；如仍要导出，请使用 export-unchecked"
unchecked-operands:
  en: "no tiling has been checked on a device for these formats and types; use export-unchecked to export it anyway"
  zh: "这些格式和类型的 tiling 尚未在设备上验证；如仍要导出，请使用 export-unchecked"
unchecked-variant:
  en: "no tiling has been checked on a device for this kernel; use export-unchecked to export it anyway"
  zh: "该 kernel 的 tiling 尚未在设备上验证；如仍要导出，请使用 export-unchecked"
bank-is-off:
  en: "the bank is turned off"
  zh: "知识库已关闭"
vendor-has-record:
  en: "the vendor's bank has a record for it, which a prediction must not hide"
  zh: "厂商知识库中已有该记录，不能被预测结果覆盖"
key-is-taken:
  en: "CANN's bank file already has another record for this key"
  zh: "CANN 知识库文件中已有该键的另一条记录"
record-unsafe:
  en: "the record would be unsafe, because it breaks {}"
  zh: "该记录不安全，因为它违反了{}"
unsafe-to-export:
  en: "the tiling of '{}' is not safe to export"
  zh: "'{}' 的 tiling 不安全，不能导出"

# CANN's bank files.

cannot-remove:
  en: "cannot remove '{}': {}"
  zh: "无法删除 '{}'：{}"
ledger-damaged:
  en: "'{}' is damaged at line {}, so we cannot tell which records are ours"
  zh: "'{}' 的第 {} 行已损坏，无法判断哪些记录由本工具写入"
file-without-records:
  en: "'{}' has no line that is a JSON record, so it is left as it is"
  zh: "'{}' 中没有任何一行是 JSON 记录，因此未作修改"
record-too-deep:
  en: "it has more than {} brackets"
  zh: "括号超过 {} 个"
record-not-json:
  en: "it is not a JSON record"
  zh: "该行不是 JSON 记录"
record-without-id:
  en: "it is not a record: 'op' or 'id' is missing"
  zh: "该行不是记录：缺少 'op' 或 'id'"
record-without-body:
  en: "'info_dict' or 'knowledge' is missing"
  zh: "缺少 'info_dict' 或 'knowledge'"
record-bad-key:
  en: "'{}' in 'info_dict' is missing or out of range"
  zh: "'info_dict' 中的 '{}' 缺失或超出范围"
record-bad-tiling:
  en: "'{}' in 'knowledge' is missing or is not an integer"
  zh: "'knowledge' 中的 '{}' 缺失或不是整数"

# The rules of the safety checker.

broken-rule:
  en: "rule {}: {}"
  zh: "规则 {}：{}"
broken-for-key:
  en: "{} (at M {}, N {}, K {}, which shares its key)"
  zh: "{}（出现在共用该键的 M {}、N {}、K {} 上）"
rule.cores:
  en: "usedCoreNum must be from 1 to the number of cube cores"
  zh: "usedCoreNum 必须在 1 到 Cube 核数之间"
rule.range:
  en: "a field is outside the range that the kernel accepts"
  zh: "有字段超出了 kernel 接受的范围"
rule.alignment:
  en: "the base block must consist of whole fractals"
  zh: "基本块必须由完整的分形组成"
rule.l0a:
  en: "A's base blocks must fit in L0A"
  zh: "A 的基本块必须能放入 L0A"
rule.l0b:
  en: "B's base blocks must fit in L0B"
  zh: "B 的基本块必须能放入 L0B"
rule.l0c:
  en: "the sums must fit in L0C"
  zh: "累加结果必须能放入 L0C"
rule.l1:
  en: "the blocks of both operands and the bias must fit in L1"
  zh: "两个输入的块和 bias 必须能放入 L1"
rule.bias-table:
  en: "with a bias, baseN must be at most 256, because CANN cuts it to 256 without changing the other fields"
  zh: "带 bias 时 baseN 不能超过 256，因为 CANN 会将其截为 256 而不调整其他字段"
rule.l1-depth:
  en: "the depth of each operand in L1 must be a whole number of steps"
  zh: "每个输入在 L1 中的深度必须是 step 的整数倍"
rule.l1-steps:
  en: "one of stepKa and stepKb must divide the other, because one loop reloads both operands"
  zh: "stepKa 与 stepKb 必须成倍数关系，因为两个输入在同一个循环中加载"
rule.kernel:
  en: "tilingEnable must select a kernel whose source is public"
  zh: "tilingEnable 必须选择源码公开的 kernel"
rule.base-only:
  en: "this chip has only the base kernel"
  zh: "该芯片只有基础 kernel"
rule.one-block:
  en: "singleCoreM and singleCoreN must not exceed baseM and baseN, because the kernel writes only one base block of each unit of work"
  zh: "singleCoreM 和 singleCoreN 不能超过 baseM 和 baseN，因为 kernel 对每个工作单元只写出一个基本块"
rule.one-step:
  en: "stepM and stepN must be 1, because a unit of work has only one block"
  zh: "stepM 和 stepN 必须为 1，因为每个工作单元只有一个块"
rule.whole-k:
  en: "singleCoreK must equal K, because the kernel sums exactly that many elements"
  zh: "singleCoreK 必须等于 K，因为 kernel 恰好累加这么多个元素"
rule.unit-alignment:
  en: "a unit of work cannot start inside a 32-byte block of a row"
  zh: "工作单元不能从一行的 32 字节块中间开始"
rule.l2-cover:
  en: "every L2 group must have at least one unit of work"
  zh: "每个 L2 分组必须至少有一个工作单元"
rule.k-slice:
  en: "a slice of K must be exactly one step of both operands"
  zh: "K 的每个切片必须恰好是两个输入的一个 step"
rule.preload:
  en: "B needs a second buffer in L1, because the kernel loads its next step early"
  zh: "B 在 L1 中需要第二个缓冲区，因为 kernel 会预加载下一个 step"
rule.three-by-three:
  en: "the kernel is compiled for 3x3 blocks of 128x128x256 bytes"
  zh: "该 kernel 按 3x3 个 128x128x256 字节的块编译"
rule.two-sums:
  en: "at least two cores must be used, because the reduction always reads two partial sums"
  zh: "至少要使用两个核，因为归约总会读取两份部分和"
rule.idle-core:
  en: "every core must have a slice of K, because the reduction adds the partial sum of every core"
  zh: "每个核都必须分到 K 的切片，因为归约会累加所有核的部分和"
rule.sum-shape:
  en: "the partial sums must span the output exactly, or in parts of whole blocks"
  zh: "部分和必须恰好覆盖输出，或按整块划分"
rule.atomic-operands:
  en: "the kernel takes only fp32 in ND format, with B transposed and no bias"
  zh: "该 kernel 只支持 ND 格式的 fp32，且 B 转置、不带 bias"
rule.one-round:
  en: "each core must compute exactly one unit of work"
  zh: "每个核必须恰好计算一个工作单元"
rule.resident-operands:
  en: "the kernel takes only fp32 in ND format, with B transposed and K in whole cache lines"
  zh: "该 kernel 只支持 ND 格式的 fp32，且 B 转置、K 按缓存行对齐"
rule.resident-a:
  en: "A is loaded only once, so it must be one step in one buffer, with one L2 group"
  zh: "A 只加载一次，因此必须是单个缓冲区中的一个 step，且只有一个 L2 分组"
rule.resident-b:
  en: "B is loaded only once, so it must be one step in one buffer"
  zh: "B 只加载一次，因此必须是单个缓冲区中的一个 step"
rule.staged-output:
  en: "a unit of work must be one block of whole, short rows, because the vector cores copy it out"
  zh: "工作单元必须是由完整短行组成的一个块，因为结果由 Vector 核搬出"
rule.progress:
  en: "the block is so small that a core needs too many steps, and such tilings have failed to finish on a device"
  zh: "块太小，单核需要的步数过多，此类 tiling 曾在设备上无法运行完成"
rule.slowdown:
  en: "the tiling would run tens of times longer than this MatMul needs, and such tilings have failed to finish on a device"
  zh: "该 tiling 的耗时将是此 MatMul 所需的数十倍，此类 tiling 曾在设备上无法运行完成"
vector-range:
  en: "rule range: blockDim or ubBuffers is out of range"
  zh: "规则 range：blockDim 或 ubBuffers 超出范围"
vector-alignment:
  en: "rule alignment: a tile must hold whole blocks and rows"
  zh: "规则 alignment：每个 tile 必须包含完整的块和行"
vector-ub:
  en: "rule ub: the tiles must fit in the unified buffer"
  zh: "规则 ub：所有 tile 必须能放入 UB"

# Devices and servers.

bad-device-timeout:
  en: "device-timeout must be a number of seconds, but is '{}'"
  zh: "device-timeout 必须是秒数，实际为 '{}'"
device-with-core-limit:
  en: "a trial on the device would run on all of its cores, so times for a limited number of cores are predicted"
  zh: "设备上的试验会使用全部核，因此限制核数后的耗时为预测值"
falls-back-to-predictions:
  en: "{}; so times are predicted"
  zh: "{}；因此耗时为预测值"
device-is-other-chip:
  en: "device {} is an {}, but the target is {}"
  zh: "设备 {} 是 {}，但目标是 {}"
device-unusable:
  en: "device {} cannot be used: {}"
  zh: "无法使用设备 {}：{}"
device-locked:
  en: "another tuner is using it, and holds the lock '{}'"
  zh: "另一个调优进程正在使用该设备，并持有锁文件 '{}'"
server-for-other-target:
  en: "it measures for {}, but the target is {}"
  zh: "该服务器测量的是 {}，但目标是 {}"
server-with-core-limit:
  en: "a trial runs on all cores, so servers cannot be used with a limit on them"
  zh: "限制核数时不能使用服务器，因为试验会使用全部核"
server-with-other-config:
  en: "the server has another description of the {}; give both sides the same soc-config"
  zh: "服务器对 {} 的描述与本地不同；请在两端使用相同的 soc-config"
key-not-measurable:
  en: "the key is not that of a task that an {} can measure"
  zh: "该键对应的调优任务无法在 {} 上实测"
task-too-large:
  en: "its tensors take {:.0f} MiB, and the limit is {:.0f} MiB"
  zh: "其张量占用 {:.0f} MiB，超过上限 {:.0f} MiB"
request-overdue:
  en: "the time for this request is up"
  zh: "该请求已超时"
no-scratch-bank:
  en: "cannot create a temporary bank: {}"
  zh: "无法创建临时知识库：{}"
no-slow-tiling:
  en: "no legal tiling is slow enough to show whether CANN reads the bank"
  zh: "没有足够慢的合法 tiling，无法判断 CANN 是否读取知识库"
drifting:
  en: "the default's time kept drifting; is another job using the device?"
  zh: "默认 tiling 的耗时持续波动；是否有其他作业在使用该设备？"
worker-bad-answer:
  en: "the device's worker gave the unexpected answer '{}'"
  zh: "设备工作进程返回了意外的应答 '{}'"
worker-no-times:
  en: "the device's worker gave no times"
  zh: "设备工作进程未返回耗时"
bad-request:
  en: "the device's worker does not understand the request"
  zh: "设备工作进程无法理解该请求"
bad-clock:
  en: "the device's clock gave {} ms"
  zh: "设备时钟给出的耗时为 {} ms"
wrong-output:
  en: "its output is wrong at row {}, column {}"
  zh: "输出的第 {} 行第 {} 列有误"
acl-not-loaded:
  en: "{}. Source CANN's set_env.sh first"
  zh: "{}。请先 source CANN 的 set_env.sh"
acl-no-function:
  en: "this CANN has no {}; are its operator kernels installed?"
  zh: "当前 CANN 中没有 {}；是否已安装算子 kernel 包？"
acl-failed:
  en: "{} failed with {}{}"
  zh: "{} 失败，错误码 {}{}"
acl-no-result:
  en: "{} failed"
  zh: "{} 失败"

# The cost model's constants. Chip files have these as comments.

constant.clock_ratio:
  en: "The real clock rate divided by the rated one"
  zh: "实际主频与额定主频之比"
constant.memory_efficiency:
  en: "The real rate of HBM divided by ddr_rate"
  zh: "HBM 实际带宽与 ddr_rate 之比"
constant.l2_read_efficiency:
  en: "A cube core's real rate from L2 divided by l2_read_rate"
  zh: "Cube 核读取 L2 的实际带宽与 l2_read_rate 之比"
constant.vector_core_start_us:
  en: "The time that each vector core adds to a launch"
  zh: "每个 Vector 核增加的启动耗时"
constant.vector_l2_hits:
  en: "The share of a small vector kernel's data that is in L2"
  zh: "小型 Vector kernel 的数据命中 L2 的比例"
constant.l2_usable_share:
  en: "The working set, as a share of L2, at which half of all reuse misses"
  zh: "半数复用未命中时，工作集与 L2 容量之比"
constant.l2_weight_share:
  en: "The same for a weight, between two runs of a model"
  zh: "同上，针对模型两次运行之间的权重"
constant.l2_activation_share:
  en: "The same for an activation, between two kernels"
  zh: "同上，针对两个 kernel 之间的激活值"
constant.first_read_exposure:
  en: "The share of an operand's first read from HBM that the cube waits for"
  zh: "首次从 HBM 读取输入时 Cube 需要等待的比例"
constant.miss_exposure:
  en: "The share of other HBM traffic that the cores wait for"
  zh: "其他 HBM 访问中核需要等待的比例"
constant.strided_miss_slowdown:
  en: "The slowdown of HBM when K is contiguous in neither operand"
  zh: "两个输入的 K 轴均不连续时 HBM 的减速倍数"
constant.pipe_overlap:
  en: "The order of the norm that adds up a cube core's parallel pipes"
  zh: "合并 Cube 核各并行流水耗时所用范数的阶数"
constant.cube_launch_us:
  en: "The time to launch a MatMul"
  zh: "MatMul 的启动耗时"
constant.cube_core_start_us:
  en: "The time that each cube core adds to a launch"
  zh: "每个 Cube 核增加的启动耗时"
constant.mixed_launch_us:
  en: "The time that a stage on the vector cores adds to a launch"
  zh: "Vector 核上的阶段增加的启动耗时"
constant.barrier_us:
  en: "The time in which all cores wait for each other inside a kernel"
  zh: "kernel 内部所有核同步一次的耗时"
constant.cube_slowdown:
  en: "The cycles for one 16x16x16 multiplication"
  zh: "一次 16x16x16 乘法的周期数"
constant.fp32_slowdown:
  en: "The cube's time for fp32 divided by its time for 16 bits"
  zh: "Cube 计算 fp32 与 16 位类型的耗时之比"
constant.int8_slowdown:
  en: "The cube's real time for int8 divided by its time at twice the 16-bit rate"
  zh: "Cube 计算 int8 的实际耗时与按两倍 16 位算力计算的耗时之比"
constant.conv_slowdown:
  en: "The cube's time for a convolution divided by that for an equal MatMul"
  zh: "卷积与等价 MatMul 的 Cube 耗时之比"
constant.conv_fp32_slowdown:
  en: "fp32_slowdown for convolutions, which round to HF32"
  zh: "卷积的 fp32_slowdown，卷积会舍入为 HF32"
constant.conv_load_slowdown:
  en: "The load time of a convolution divided by that of an equal MatMul"
  zh: "卷积与等价 MatMul 的加载耗时之比"
constant.conv_launch_us:
  en: "The time to launch a convolution"
  zh: "卷积的启动耗时"
constant.cube_step_cycles:
  en: "The cycles to start the cube on one base block"
  zh: "Cube 开始计算一个基本块的周期数"
constant.l0_move_cycles:
  en: "The cycles to start one move from L1 to L0 (MTE1)"
  zh: "启动一次 L1 到 L0 搬运（MTE1）的周期数"
constant.l0_slowdown:
  en: "The real time of MTE1 divided by its time at the rated speed"
  zh: "MTE1 实际耗时与额定速率下耗时之比"
constant.l0_single_exposure:
  en: "The share of a move to a single L0 buffer that the cube waits for"
  zh: "L0 为单缓冲时 Cube 需要等待搬运的比例"
constant.l0_single_stall_cycles:
  en: "The cycles to synchronise each such move"
  zh: "每次此类搬运的同步周期数"
constant.scalar_step_cycles:
  en: "The cycles to issue one step along K"
  zh: "下发 K 方向一步计算的周期数"
constant.scalar_block_cycles:
  en: "The cycles to set up one block of the output"
  zh: "准备一个输出块的周期数"
constant.scalar_call_cycles:
  en: "The cycles to set up one unit of work"
  zh: "准备一个工作单元的周期数"
constant.scalar_load_cycles:
  en: "The cycles to issue one load into L1"
  zh: "下发一次 L1 加载的周期数"
constant.load_latency_cycles:
  en: "The wait for the first bytes of a load into L1 (MTE2)"
  zh: "L1 加载（MTE2）的首字节延迟"
constant.load_issue_cycles:
  en: "The gap between two loads"
  zh: "两次加载之间的间隔"
constant.load_piece_cycles:
  en: "The extra cycles for each piece of an ND row that is less than half a cache line"
  zh: "ND 行中每个不足半条缓存行的片段增加的周期数"
constant.half_line_cycles:
  en: "The extra cycles for a piece of half a cache line"
  zh: "半条缓存行的片段增加的周期数"
constant.split_line_cycles:
  en: "The extra cycles for a row that lies across two cache lines"
  zh: "跨两条缓存行的行增加的周期数"
constant.blocked_row_cycles:
  en: "The extra cycles to load each column of fractals"
  zh: "加载每列分形增加的周期数"
constant.channel_conflict:
  en: "The share by which a load is slower if its rows are 32 KiB apart"
  zh: "行间距为 32 KiB 时加载变慢的比例"
constant.channel_crowding:
  en: "The share that is added to that if the load has only 32 rows"
  zh: "一次只加载 32 行时再增加的比例"
constant.l1_single_exposure:
  en: "The share of a load into a single L1 buffer that the cube waits for"
  zh: "L1 为单缓冲时 Cube 需要等待加载的比例"
constant.uneven_step_exposure:
  en: "The share of the loads that the cube waits for if stepKa and stepKb differ"
  zh: "stepKa 与 stepKb 不同时 Cube 需要等待加载的比例"
constant.store_cycles:
  en: "The cycles to start one store from L0C (fixpipe)"
  zh: "启动一次 L0C 写出（fixpipe）的周期数"
constant.store_slowdown:
  en: "The real time of a store divided by its time at l2_write_rate"
  zh: "写出的实际耗时与 l2_write_rate 下耗时之比"
constant.store_row_cycles:
  en: "The extra cycles for each row of a store"
  zh: "写出每一行增加的周期数"
constant.partial_store_bytes_per_cycle:
  en: "The rate at which parts of cache lines are stored"
  zh: "写出不完整缓存行的速率"
constant.adding_store_slowdown:
  en: "The time of an atomic addition to part of a cache line divided by that of a store"
  zh: "对不完整缓存行做原子累加与普通写出的耗时之比"
constant.store_exposure:
  en: "The share of a store from a single L0C buffer that the cube waits for"
  zh: "L0C 为单缓冲时 Cube 需要等待写出的比例"
constant.flagged_store_exposure:
  en: "The same in the base kernel, which frees L0C in parts"
  zh: "同上，针对分段释放 L0C 的基础 kernel"
constant.conversion_bytes_per_cycle:
  en: "The rate at which a vector core converts from ND to NZ"
  zh: "Vector 核将 ND 转换为 NZ 的速率"
constant.reduction_bytes_per_cycle:
  en: "The rate at which a vector core adds the partial sums of split K"
  zh: "Vector 核累加切 K 部分和的速率"
constant.partial_sum_cycles:
  en: "The extra cycles for each core's partial sum"
  zh: "每个核的部分和增加的周期数"
constant.vector_launch_us:
  en: "The time to launch a vector kernel"
  zh: "Vector kernel 的启动耗时"
constant.vector_l2_efficiency:
  en: "The vector cores' real rate to and from L2 divided by l2_read_rate"
  zh: "Vector 核读写 L2 的实际带宽与 l2_read_rate 之比"
constant.vector_l2_share:
  en: "The data, as a share of L2, at which half of vector_l2_hits are lost"
  zh: "vector_l2_hits 减半时，数据量与 L2 容量之比"
constant.vector_overlap:
  en: "The order of the norm that adds up arithmetic and data movement"
  zh: "合并计算与搬运耗时所用范数的阶数"
constant.tile_move_cycles:
  en: "The wait for each tile's load or store (MTE2, MTE3)"
  zh: "每个 tile 加载或写出（MTE2、MTE3）的等待周期数"
constant.row_cycles:
  en: "The cycles to reduce one row, however short"
  zh: "归约一行的周期数，与行长无关"
constant.broadcast_row_cycles:
  en: "The cycles to broadcast along one row"
  zh: "沿一行广播的周期数"
constant.product_error:
  en: "For 90% of MatMuls, the measured time is within this share of the prediction"
  zh: "90% 的 MatMul 实测耗时与预测值的偏差不超过该比例"
constant.conv_error:
  en: "The same for convolutions"
  zh: "同上，针对卷积"
constant.vector_error:
  en: "The same for vector kernels"
  zh: "同上，针对 Vector kernel"
constant.model_call_us:
  en: "The time to start one call of a model and to wait for its end"
  zh: "启动一次模型推理并等待其结束的耗时"
constant.model_family_slowdown:
  en: "The time of a kernel in a model divided by its time alone, where its family prices it"
  zh: "由所属 kernel 族定价的 kernel 在整网中的耗时与单独运行耗时之比"
constant.model_launch_us:
  en: "The time that each kernel of a model takes beyond its work"
  zh: "整网中每个 kernel 除计算和搬运之外的耗时"
constant.model_memory_efficiency:
  en: "The real rate of device memory divided by ddr_rate"
  zh: "设备内存的实际带宽与 ddr_rate 之比"
constant.model_l2_share:
  en: "The data between two uses of a tensor, as a share of L2, at which half of it misses"
  zh: "张量两次使用之间的数据量占 L2 的比例达到该值时，一半数据不命中"
constant.model_cube_slowdown:
  en: "The cycles that one 16x16x16 multiplication counts for among the parallel pipes"
  zh: "一次 16x16x16 矩阵乘在并行流水中计入的周期数"
constant.model_window_cycles:
  en: "The cycles to cut one fractal out of a convolution's input"
  zh: "从卷积输入中取出一个分形的周期数"
constant.model_drain_cycles:
  en: "The cycles to move one result out of L0C"
  zh: "从 L0C 搬出一个结果的周期数"
constant.model_vector_slowdown:
  en: "The real time of vector arithmetic divided by its published cost"
  zh: "向量运算的实际耗时与公开的指令开销之比"
constant.model_pool_cycles:
  en: "The cycles for each element in a pool's window"
  zh: "池化窗口中每个元素的周期数"
constant.model_shuffle_cycles:
  en: "The cycles for each element of a TransData, or of a transpose of the last axis"
  zh: "TransData 或末轴转置中每个元素的周期数"
constant.model_run_cycles:
  en: "The cycles to start copying one run of neighbouring elements"
  zh: "开始拷贝一段连续元素的周期数"
constant.model_reduced_row_cycles:
  en: "The cycles to reduce one row, however short"
  zh: "归约一行的固定周期数"
constant.model_pixel_cycles:
  en: "The cycles for each pixel that passes through AIPP"
  zh: "AIPP 处理每个像素的周期数"
constant.model_error:
  en: "For 90% of models, the measured time is within this share of the prediction"
  zh: "90% 的模型，其实测耗时与预测值的偏差不超过该比例"
constant.gain_error:
  en: "The share of the default's time that a tiling must save to be claimed"
  zh: "tiling 至少节省默认耗时的该比例才算有收益"
work-passes:
  en: "Vector instructions for {}"
  zh: "{}所需的 Vector 指令数"
work-start:
  en: "The time to set up {}"
  zh: "{}的准备耗时"
work.simple:
  en: "addition, comparison, casts and copies"
  zh: "加法、比较、类型转换和拷贝"
work.wide:
  en: "64-bit arithmetic"
  zh: "64 位运算"
work.exponential:
  en: "exponentials, logarithms, roots and division"
  zh: "指数、对数、开方和除法"
work.sigmoid:
  en: "sigmoid and tanh"
  zh: "sigmoid 和 tanh 运算"
work.erf:
  en: "erf, GELU, sine and cosine"
  zh: "erf、GELU、正弦和余弦"
work.mish:
  en: "Mish and softplus"
  zh: "Mish 和 softplus 运算"
work.gate:
  en: "gated activations and rotary embedding"
  zh: "门控激活和旋转位置编码"
work.reduction:
  en: "reductions"
  zh: "归约"
work.softmax:
  en: "softmax"
  zh: "softmax 运算"
work.normalization:
  en: "normalisations"
  zh: "归一化"
work.quantization:
  en: "quantisation by each row's range"
  zh: "按行动态量化"
work.transpose:
  en: "transposes"
  zh: "转置"
work.blocking:
  en: "changes of format"
  zh: "格式转换"
work.gather:
  en: "gathers and slices"
  zh: "gather 和切片"
work.pool:
  en: "pooling"
  zh: "池化"
work.optimizer:
  en: "optimiser steps"
  zh: "优化器更新"
work.attention:
  en: "the scores of fused attention"
  zh: "融合 attention 的分数计算"
