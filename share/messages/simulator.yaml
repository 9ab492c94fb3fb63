# The simulator of Ascend C, and `aoe-kernels check`.

# Where a fault is

line:
  en: "line {}"
  zh: "第 {} 行"
limit:
  en: "in {}, {} is {}, but must be between 0 and {}"
  zh: "在 {} 中，{} 为 {}，但必须介于 0 和 {} 之间"

# Pipes and events

read-after-write:
  en: "{} on pipe {} reads bytes of {} that {} writes on pipe {}, and does not wait for that write; it needs {}"
  zh: "{0}（流水 {1}）读取了 {2} 中由{3}（流水 {4}）写入的字节，但没有等待该写入完成；需要 {5}"
write-after-write:
  en: "{} on pipe {} writes bytes of {} that {} writes on pipe {}, and does not wait for that write; it needs {}"
  zh: "{0}（流水 {1}）写入了 {2} 中由{3}（流水 {4}）写入的字节，但没有等待该写入完成；需要 {5}"
write-after-read:
  en: "{} on pipe {} writes bytes of {} that {} reads on pipe {}, and does not wait for that read; it needs {}"
  zh: "{0}（流水 {1}）写入了 {2} 中由{3}（流水 {4}）读取的字节，但没有等待该读取完成；需要 {5}"
needs-event:
  en: "the event {}, from a queue or from SetFlag and WaitFlag"
  zh: "事件 {}（由队列或 SetFlag 与 WaitFlag 提供）"
cube-pipe:
  en: "the simulator has only the pipes S, V, MTE2 and MTE3"
  zh: "模拟器只有 S、V、MTE2 和 MTE3 四条流水"
set-twice:
  en: "event {} with id {} is set again, but nothing has waited since {} set it; this can hang the core"
  zh: "事件 {}（id {}）被再次设置，但自{}设置它以来还没有被等待；这可能使核挂起"
never-set:
  en: "this waits for event {} with id {}, which nothing has set; the core would hang"
  zh: "此处等待事件 {}（id {}），但它没有被设置过；核会挂起"
never-awaited:
  en: "event {} with id {} is set here, but nothing waits for it before the kernel ends"
  zh: "此处设置了事件 {}（id {}），但核函数结束前没有等待它"
no-event-id:
  en: "all eight ids of event {} are in use"
  zh: "事件 {} 的八个 id 都已被占用"
misses-meeting:
  en: "this block ends while others wait for it in SyncAll"
  zh: "本 block 已结束，但其他 block 仍在 SyncAll 中等待它"
meets-alone:
  en: "this block waits in SyncAll for a block that has already ended"
  zh: "本 block 在 SyncAll 中等待一个已经结束的 block"
meeting-too-large:
  en: "SyncAll needs all {} blocks to run at once, but the chip has {} vector cores"
  zh: "SyncAll 要求 {} 个 block 同时运行，但该芯片只有 {} 个向量核"
block-count:
  en: "a kernel needs between 1 and 65535 blocks, but has {}"
  zh: "核函数的 block 数必须介于 1 和 65535 之间，但实际为 {}"

# Buffers and queues

ub-full:
  en: "the buffers need {} bytes, but UB has {}"
  zh: "缓冲区共需要 {} 字节，但 UB 只有 {} 字节"
no-scratch:
  en: "the instruction at {} uses the top 8 KiB of UB, but the buffers take {} bytes, and not at most {}"
  zh: "{}的指令要使用 UB 顶部的 8 KiB，但缓冲区占用了 {} 字节，超过了 {} 字节"
no-stack:
  en: "{} needs free space in UB or a work buffer, and has neither"
  zh: "{} 需要 UB 中的空闲空间或一个临时缓冲区，但两者都没有"
too-many-buffers:
  en: "a TPipe can have at most {} buffers"
  zh: "一个 TPipe 最多只能有 {} 个缓冲区"
no-buffers:
  en: "a queue needs at least one buffer, but is given {}"
  zh: "队列至少需要一个缓冲区，但给出的是 {}"
no-buffer:
  en: "{} is given a tensor that has no buffer"
  zh: "传给 {} 的张量没有缓冲区"
queue-without-buffers:
  en: "{} is called on a queue that InitBuffer has not set up"
  zh: "在未经 InitBuffer 初始化的队列上调用了 {}"
foreign-tensor:
  en: "{} is given a tensor that is not from this queue"
  zh: "传给 {} 的张量不属于此队列"
tensor-freed:
  en: "{} is given a tensor that has been free since {}"
  zh: "传给 {} 的张量自{}起已被释放"
tensor-queued:
  en: "{} is given a tensor that has been in its queue since {}; DeQue must take it out first"
  zh: "传给 {} 的张量自{}起一直在队列中；必须先用 DeQue 取出"
no-free-buffer:
  en: "AllocTensor would wait forever, because the queue's {} buffers are all in use; FreeTensor has not been called for the one from {}"
  one: "AllocTensor would wait forever, because the queue's only buffer is in use; FreeTensor has not been called for it since {1}"
  zh: "AllocTensor 会永远等待，因为队列的 {} 个缓冲区都在使用中；来自{}的缓冲区尚未调用 FreeTensor"
queue-full:
  en: "EnQue is called on a queue that is full at its depth of {}"
  zh: "在已满的队列（深度为 {}）上调用了 EnQue"
queue-empty:
  en: "DeQue is called on an empty queue"
  zh: "在空队列上调用了 DeQue"
never-dequeued:
  en: "this tensor is still in its queue when the kernel ends"
  zh: "核函数结束时，此张量仍在队列中"
never-freed:
  en: "FreeTensor is never called for this tensor"
  zh: "此张量始终没有调用 FreeTensor"

# Accesses

misaligned:
  en: "an operand of {} starts at byte {} of UB, which is not a multiple of {}"
  zh: "{} 的操作数起始于 UB 的第 {} 字节，不是 {} 的倍数"
partial-block:
  en: "DataCopy moves whole blocks of 32 bytes, so it would drop the last of these {} bytes"
  zh: "DataCopy 以 32 字节的块为单位搬运，因此会丢弃这 {} 字节的末尾部分"
partial-element:
  en: "blockLen is {} bytes, which is not a multiple of the element's {}"
  zh: "blockLen 为 {} 字节，不是元素大小 {} 的倍数"
partial-repeat:
  en: "{} would skip the last of its {} elements, because their number is not a multiple of {}"
  zh: "{} 会跳过其 {} 个元素的末尾部分，因为元素个数不是 {} 的倍数"
unaligned-rows:
  en: "the rows of {} have {} bytes, which is not a multiple of 32"
  zh: "{} 的每行有 {} 字节，不是 32 的倍数"
reads-past-buffer:
  en: "{} reads bytes {} to {} of a buffer of {} bytes"
  zh: "{} 读取了第 {} 至 {} 字节，但缓冲区只有 {} 字节"
writes-past-buffer:
  en: "{} writes bytes {} to {} of a buffer of {} bytes"
  zh: "{} 写入了第 {} 至 {} 字节，但缓冲区只有 {} 字节"
reads-past-tensor:
  en: "{} reads bytes {} to {} of '{}', which has {} bytes"
  zh: "{0} 读取了 '{3}' 的第 {1} 至 {2} 字节，但它只有 {4} 字节"
writes-past-tensor:
  en: "{} writes bytes {} to {} of '{}', which has {} bytes"
  zh: "{0} 写入了 '{3}' 的第 {1} 至 {2} 字节，但它只有 {4} 字节"
pointer-past-tensor:
  en: "the kernel writes past the end of '{}' through a pointer"
  zh: "核函数通过指针写到了 '{}' 的末尾之外"
writes-input:
  en: "{} writes to '{}', which is only an input"
  zh: "{} 写入了 '{}'，但它只是输入"
no-address:
  en: "{} is given a GlobalTensor without an address"
  zh: "传给 {} 的 GlobalTensor 没有地址"
reads-own-result:
  en: "a later repeat of {} reads what an earlier one has written"
  zh: "{} 的后一次迭代读取了前一次迭代写入的数据"
in-place:
  en: "the source and the result of {} must not overlap in this way"
  zh: "{} 的源操作数和目的操作数不能以这种方式重叠"
same-bytes:
  en: "{} writes bytes {} to {} of '{}', which block {} also writes at {}"
  zh: "{0} 写入了 '{3}' 的第 {1} 至 {2} 字节，而 block {4} 也在{5}写入这些字节"
same-cache-line:
  en: "SetValue writes back the whole 64-byte line around byte {} of '{}', and block {} writes to that line at {}"
  zh: "SetValue 会写回 '{1}' 第 {0} 字节所在的整个 64 字节缓存行，而 block {2} 也在{3}写入该缓存行"
never-written:
  en: "{} reads a source that nothing has written"
  zh: "{} 读取了从未被写入的源操作数"
undefined-value:
  en: "{} reads memory that holds no defined value"
  zh: "{} 读取的内存中没有确定的值"
undefined-result:
  en: "{} reads a value that comes from the undefined memory that {} read"
  zh: "{} 读取的值来自{}读取的未定义内存"
undefined-output:
  en: "this reads memory that holds no defined value, and the result reaches byte {} of '{}' at {}"
  zh: "此处读取的内存中没有确定的值，其结果在{2}写到了 '{1}' 的第 {0} 字节"
unwritten:
  en: "nothing writes element {} of '{}', which has {} elements"
  zh: "'{1}' 共有 {2} 个元素，其中第 {0} 个元素从未被写入"

# Instructions

no-call:
  en: "the {} does not have this form of {}"
  zh: "{} 不支持这种形式的 {}"
no-type:
  en: "the {} has no {} for {}"
  zh: "{} 的 {} 不支持 {}"
no-cast:
  en: "the {} has no Cast from {} to {} with CAST_{}"
  zh: "{0} 不支持以 CAST_{3} 从 {1} 到 {2} 的 Cast"
mask-bits:
  en: "the mask of {} has bits beyond the {} elements of a repeat"
  zh: "{} 的掩码中有超出单次迭代 {} 个元素的比特位"
reduce-order:
  en: "on the {}, {} always writes both the value and its index"
  zh: "在 {} 上，{} 总是同时写出值和索引"
select-mode:
  en: "Select takes a scalar only in VSEL_TENSOR_SCALAR_MODE, and must have one there"
  zh: "Select 仅在 VSEL_TENSOR_SCALAR_MODE 下接受标量，且该模式下必须传入标量"
assertion:
  en: "the kernel's assertion failed: {}"
  zh: "核函数的断言失败：{}"
outside-kernel:
  en: "Ascend C is called outside a kernel"
  zh: "在核函数之外调用了 Ascend C 接口"

# The host code and the results

host-refuses:
  en: "the operator's {} is missing, or does not accept these tensors on the {}"
  zh: "算子的 {} 缺失，或不接受 {} 上的这些张量"
wrong-inferred-shape:
  en: "InferShape gives output {} the shape {}, but it should be {}"
  zh: "InferShape 推导出输出 {} 的形状为 {}，但应为 {}"
wrong-inferred-type:
  en: "InferDataType gives output {} another type than it has"
  zh: "InferDataType 推导出的输出 {} 的类型与实际不符"
too-many-for-host:
  en: "the simulator passes host code at most {} tensors, of at most {} axes"
  zh: "模拟器最多向 host 代码传入 {} 个张量，每个最多 {} 维"
wrong-elements:
  en: "{} of the {} elements of '{}' are wrong; the first is at {}, where it is {:.7g} and should be {:.7g}"
  one: "one of the {1} elements of '{2}' is wrong; it is at {3}, where it is {4:.7g} and should be {5:.7g}"
  zh: "'{2}' 的 {1} 个元素中有 {0} 个错误；第一个位于 {3}，其值为 {4:.7g}，应为 {5:.7g}"
crash:
  en: "the code crashed at or after this line: {}"
  zh: "代码在此行或其后崩溃：{}"
exit:
  en: "the code ended its process with status {}, at or after this line"
  zh: "代码在此行或其后以状态 {} 结束了进程"
timeout:
  en: "the code was still running at or after this line, after {:.3g} s of CPU time; --timeout allows more"
  zh: "运行 {:.3g} 秒 CPU 时间后，代码仍停留在此行或其后；可用 --timeout 放宽限制"
no-main:
  en: "the file launches kernels but has no main; give the kernel's arguments with --input and --output"
  zh: "该文件启动了核函数但没有 main；请用 --input 和 --output 给出核函数的参数"
main-failed:
  en: "main returned {}"
  zh: "main 返回了 {}"

# Notes

needs-auto-sync:
  en: "It relies on the compiler's automatic synchronisation, first at {}. --strict refuses that."
  zh: "它依赖编译器的自动同步，第一处位于 {}。--strict 会拒绝这种情况。"
unknown-arguments:
  en: "These arguments were not given, so they held zeros and had no known size: {}."
  zh: "以下参数未给出，因此内容为零且大小未知：{}。"
zero-tiling:
  en: "With tiling data of zeros, a kernel may do nothing, or divide by zero. Give the real data with --tiling or --host."
  zh: "tiling 数据全为零时，核函数可能什么也不做，或发生除零。请用 --tiling 或 --host 给出真实数据。"
nothing-compared:
  en: "No result was compared. Give the expected one with --output NAME=FILE."
  zh: "没有比较任何结果。请用 --output NAME=FILE 给出期望结果。"
ran-main:
  en: "The file's own main was run, so only it has judged the results."
  zh: "运行的是文件自带的 main，因此结果仅由它自行判断。"

# What keeps a check from being made

unknown-architecture:
  en: "the simulator knows the chips of the 910B, 910_93, 310P and 310B series, such as Ascend910B3, but not '{}'"
  zh: "模拟器支持 910B、910_93、310P 和 310B 系列的芯片（例如 Ascend910B3），但不支持 '{}'"
out-of-memory:
  en: "there is no memory for a tensor of {} bytes"
  zh: "内存不足，无法分配 {} 字节的张量"
no-compiler:
  en: "there is no C++ compiler '{}'; install g++ or Clang, or name one with --compiler"
  zh: "找不到 C++ 编译器 '{}'；请安装 g++ 或 Clang，或用 --compiler 指定"
no-folder:
  en: "cannot make a temporary folder: {}"
  zh: "无法创建临时目录：{}"
odd-path:
  en: "C++ cannot include '{}', because its path has a quote, a backslash or a line break"
  zh: "C++ 无法包含 '{}'，因为其路径中有引号、反斜杠或换行符"
source-too-large:
  en: "{} is larger than {} MiB, which is the limit for a kernel"
  zh: "{} 超过了核函数文件的上限 {} MiB"
no-entry:
  en: "{} defines no __global__ function"
  zh: "{} 没有定义 __global__ 函数"
which-entry:
  en: "choose one of the kernels of {} with --kernel: {}"
  zh: "请用 --kernel 选择 {} 中的一个核函数：{}"
no-manifest:
  en: "there is no kernels.json in {} or below it, and no op_kernel/*.cpp; to check a kernel of your own, name its file"
  zh: "{} 及其子目录中没有 kernels.json，也没有 op_kernel/*.cpp；要检查自己的核函数，请指定其文件"
not-listed:
  en: "{} was not checked, because no kernels.json lists it"
  zh: "{} 未被检查，因为没有任何 kernels.json 列出它"
bad-range:
  en: "each range of {} must be null, or its least and its largest value"
  zh: "{} 的每个 range 必须是 null，或由最小值和最大值组成"
not-one-graph:
  en: "{} must hold exactly one graph"
  zh: "{} 必须恰好包含一个图"
parameter-count:
  en: "the kernel in {} has {} parameters, but needs the {} tensors of its reference, then the workspace and the tiling data"
  zh: "{} 中的核函数有 {} 个参数，但应依次为其参考图的 {} 个张量、workspace 和 tiling 数据"
bad-element:
  en: "{}: a kernel cannot take {}"
  zh: "{}：核函数不能接受 {}"
case-size:
  en: "a case has {} shapes, but the reference has {} inputs"
  zh: "某个用例有 {} 个形状，但参考图有 {} 个输入"
bad-tensor:
  en: "a tensor is a file, or a type and a shape such as f16:8x128, or both as in bf16:8x128:x.bin"
  zh: "张量应为文件，或类型加形状（如 f16:8x128），或两者兼有（如 bf16:8x128:x.bin）"
no-parameter:
  en: "'{}' must be NAME=VALUE, with one of the kernel's parameters: {}"
  zh: "'{}' 必须是 NAME=VALUE 的形式，NAME 为核函数的参数之一：{}"
two-types:
  en: "{}: an argument that is both an input and an output must have one type and shape"
  zh: "{}：同时作为输入和输出的参数必须有相同的类型和形状"
needs-value:
  en: "{0}: the parameter '{1}' is no pointer, so it needs --value {1}=VALUE"
  zh: "{0}：参数 '{1}' 不是指针，因此需要 --value {1}=VALUE"
no-tiling-struct:
  en: "{} does not name the type of its tiling data; give it with --tiling-struct"
  zh: "{} 没有指明 tiling 数据的类型；请用 --tiling-struct 给出"
no-tiling-parameter:
  en: "--tiling is for the kernel's last parameter, but the one in {} is missing or already given"
  zh: "--tiling 用于核函数的最后一个参数，但 {} 中没有该参数，或该参数已经给出"

# aoe-kernels check

check.summary:
  en: "Runs kernels in the simulator, and checks their rules and results"
  zh: "在模拟器中运行核函数，并检查其规则和结果"
check.path:
  en: "<project folder or kernel file>"
  zh: "<工程目录或核函数文件>"
check.no-path:
  en: "name a project's folder or a kernel's file"
  zh: "请指定工程目录或核函数文件"
check.negative:
  en: "--timeout must be positive, and --tolerance must not be negative"
  zh: "--timeout 必须为正数，--tolerance 不能为负数"
check.host-decides:
  en: "the code of --host decides the tiling, so leave out --tiling, --tiling-key and --blocks"
  zh: "tiling 由 --host 的代码决定，因此请去掉 --tiling、--tiling-key 和 --blocks"
check.only-for-file:
  en: "{} is a folder, but a kernel's arguments can be given only for a file"
  zh: "{} 是目录，但只有检查单个文件时才能给出核函数的参数"
check.passed:
  en: "{} on the {}: passed"
  zh: "{}（{}）：通过"
check.failed:
  en: "{} on the {}: FAILED"
  zh: "{}（{}）：未通过"
check.time:
  en: "{} blocks, {:.2f} us predicted; busy cycles: S {:.0f}, V {:.0f}, MTE2 {:.0f}, MTE3 {:.0f}"
  one: "{} block, {:.2f} us predicted; busy cycles: S {:.0f}, V {:.0f}, MTE2 {:.0f}, MTE3 {:.0f}"
  zh: "{} 个 block，预测耗时 {:.2f} us；各流水忙碌周期数：S {:.0f}，V {:.0f}，MTE2 {:.0f}，MTE3 {:.0f}"
check.in-block:
  en: "a fault in block {}"
  zh: "block {} 中有错误"
check.stopped:
  en: "a fault"
  zh: "有错误"
check.total:
  en: "{1} of {0} kernels passed in the simulator. Nothing ran on a device or through CANN's compiler."
  zh: "{0} 个核函数中有 {1} 个在模拟器中通过。没有任何内容在设备上运行或经过 CANN 编译器编译。"
flag.soc_version:
  en: "The chip. The default is the project's, or Ascend910B3 for a file"
  zh: "芯片。默认为工程指定的芯片；对单个文件则为 Ascend910B3"
flag.json:
  en: "Also write the verdicts to this file, or only to standard output for -"
  zh: "同时将结论写入此文件；为 - 时仅写到标准输出"
flag.compiler:
  en: "The host's C++ compiler. The default is $CXX or c++"
  zh: "主机的 C++ 编译器。默认为 $CXX 或 c++"
flag.timeout:
  en: "The CPU time that one run may take. The default is 10, and 1 more for each MB of tensors"
  zh: "单次运行可用的 CPU 时间。默认为 10，张量每多 1 MB 再加 1"
flag.tolerance:
  en: "The error that an element may have, as a share of its size. The default depends on its type"
  zh: "每个元素允许的相对误差。默认值取决于其类型"
flag.strict:
  en: "Require every barrier, flag and FreeTensor to be written out. It is the default for a project"
  zh: "要求显式写出所有屏障、同步标志和 FreeTensor。检查工程时默认开启"
flag.define:
  en: "Define a macro"
  zh: "定义宏"
flag.folder:
  en: "Look for headers in this folder too"
  zh: "同时在此目录中查找头文件"
flag.include:
  en: "Include this header before the kernel"
  zh: "在核函数之前包含此头文件"
flag.kernel:
  en: "The function to run, with its template arguments"
  zh: "要运行的函数及其模板实参"
flag.input:
  en: "An input: a .npy or .pb file, a type and shape such as f16:8x128, or f16:8x128:FILE for raw bytes"
  zh: "输入：.npy 或 .pb 文件、类型加形状（如 f16:8x128），或表示原始字节的 f16:8x128:FILE"
flag.output:
  en: "An output, written like an input. A file holds the expected result"
  zh: "输出，写法与输入相同。文件中是期望结果"
flag.value:
  en: "The value of a parameter that is no tensor, in C++"
  zh: "非张量参数的值，用 C++ 写出"
flag.blocks:
  en: "The number of blocks. The default is 1"
  zh: "block 数。默认为 1"
flag.tiling:
  en: "The fields of the tiling data, or a file with its bytes"
  zh: "tiling 数据的各字段，或包含其字节的文件"
flag.tiling-struct:
  en: "The type of the tiling data, if the kernel does not name it"
  zh: "tiling 数据的类型（核函数未指明时使用）"
flag.tiling-key:
  en: "The key that TILING_KEY_IS tests. The default is 0"
  zh: "TILING_KEY_IS 所判断的 key。默认为 0"
flag.host:
  en: "The operator's host file, whose tiling function then gives the tiling data and the blocks"
  zh: "算子的 host 文件；tiling 数据和 block 数将由其 tiling 函数给出"
flag.save:
  en: "Write the outputs to this folder"
  zh: "将输出写入此目录"
