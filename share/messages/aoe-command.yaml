# The aoe command.

note:
  en: "aoe: note: {}"
  zh: "aoe: 提示：{}"
warning:
  en: "aoe: warning: {}"
  zh: "aoe: 警告：{}"
and-more:
  en: "'{}' and {} more"
  zh: "'{}' 及另外 {} 个"

# --help

help.usage:
  en: "Usage: aoe --job_type=1|2 --model=FILE [FLAG...]\n\nTunes a model for an Ascend chip. It takes the command line of CANN's aoe."
  zh: "用法：aoe --job_type=1|2 --model=FILE [参数...]\n\n针对昇腾芯片对模型调优，命令行与 CANN 的 aoe 兼容。"
help.ours:
  en: "Flags:"
  zh: "参数："
help.ours-and-atc:
  en: "ATC's flags that also steer our tuning:"
  zh: "同时影响调优的 ATC 参数："
help.atc-kernels:
  en: "ATC's flags that may change kernels, but that our tuning ignores:"
  zh: "可能改变 kernel、但调优时不予考虑的 ATC 参数："
help.atc-other:
  en: "ATC's other flags:"
  zh: "其他 ATC 参数："
help.cann-aoe:
  en: "Flags that only CANN's aoe acts on, with --run_cann_aoe:"
  zh: "仅对 CANN 的 aoe 生效的参数（配合 --run_cann_aoe）："
help.exit-codes:
  en: "Exit codes: 0 done, 1 failed, 2 bad usage, 3 a program of CANN or MindSpore Lite failed."
  zh: "退出码：0 成功，1 失败，2 用法错误，3 CANN 或 MindSpore Lite 的程序运行失败。"

flag.job_type:
  en: "1 rewrites the graph and tunes it; 2 tunes its operators"
  zh: "1 为改写图并调优；2 为算子调优"
flag.model:
  en: "An ONNX model, a dump, a profile's table or MLIR"
  zh: "ONNX 模型、dump 图、性能数据表或 MLIR 文件"
flag.model_path:
  en: "A folder of dumps. Default: TUNE_DUMP_PATH"
  zh: "dump 图所在的目录。默认取 TUNE_DUMP_PATH"
flag.singleop:
  en: "An operator list"
  zh: "单算子描述文件（算子列表）"
flag.start:
  en: "A folder to tune as offline Auto Tune does"
  zh: "按离线 Auto Tune 的方式调优该目录"
flag.framework:
  en: "Caffe (0), AIR (1), TensorFlow (3) or ONNX (5)"
  zh: "Caffe (0)、AIR (1)、TensorFlow (3) 或 ONNX (5)"
flag.weight:
  en: "The weights of a Caffe model"
  zh: "Caffe 模型的权重文件"
flag.output:
  en: "Compile the best plan as NAME.om; without ATC, write NAME_deploy/"
  zh: "把最佳方案编译为 NAME.om；没有 ATC 时生成 NAME_deploy/"
flag.tune_ops_file:
  en: "JSON that lists the operators to tune"
  zh: "列出待调优算子的 JSON 文件"
flag.auto_tune_mode:
  en: "The search strategy"
  zh: "搜索策略"
flag.tune_optimization_level:
  en: "O1 searches for longer"
  zh: "O1 的搜索时间更长"
flag.Fdeeper_opat:
  en: "The same as --tune_optimization_level=O1"
  zh: "等同于 --tune_optimization_level=O1"
flag.reload:
  en: "Resume an interrupted run"
  zh: "继续上次中断的调优"
flag.device:
  en: "The devices to measure on, or none. Default: ASCEND_DEVICE_ID"
  zh: "用于实测的设备，或 none。默认取 ASCEND_DEVICE_ID"
flag.ip:
  en: "The aoe-servers to measure on, separated by commas"
  zh: "用于实测的 aoe-server，多个时以逗号分隔"
flag.port:
  en: "The servers' port. Default: 8000"
  zh: "服务端的端口。默认为 8000"
flag.server_ca:
  en: "The servers' certificate, which turns TLS on"
  zh: "服务端的证书，指定后启用 TLS"
flag.token_file:
  en: "The servers' token. Default: AOE_SERVER_TOKEN"
  zh: "服务端的令牌。默认取 AOE_SERVER_TOKEN"
flag.progress_bar:
  en: "Whether to show progress on standard error"
  zh: "是否在标准错误上显示进度"
flag.soc_version:
  en: "The chip, or host. Default: the device's chip, or Ascend910B2"
  zh: "芯片型号，或 host。默认为设备的芯片，否则为 Ascend910B2"
flag.soc_config:
  en: "A chip's .ini file, or a calibration"
  zh: "芯片的 .ini 文件，或校准结果文件"
flag.cann_version:
  en: "The version of CANN that will compile the model"
  zh: "用于编译模型的 CANN 版本"
flag.threads:
  en: "The number of threads for --soc_version=host"
  zh: "--soc_version=host 时的线程数"
flag.budget:
  en: "How long to search. Default: 60, or 3600 on a device"
  zh: "搜索时长。默认为 60，在设备上实测时为 3600"
flag.seed:
  en: "The random seed of the search"
  zh: "搜索的随机种子"
flag.shard:
  en: "Tune only part I of N of the tasks, counted from 0"
  zh: "把调优任务分成 N 份，只调优第 I 份（从 0 开始）"
flag.rules:
  en: "The rewrite rules to use"
  zh: "要使用的改写规则"
flag.skip_rules:
  en: "The rewrite rules to leave out"
  zh: "要跳过的改写规则"
flag.fused_ops:
  en: "Also export CANN's fused operators"
  zh: "导出时也使用 CANN 的融合算子"
flag.test_data:
  en: "A folder of input_N.pb files to verify rewrites on"
  zh: "存放 input_N.pb 的目录，用于校验改写"
flag.calibration:
  en: "A folder of real inputs. With it, int8 is an option of the plans"
  zh: "存放真实输入的目录。指定后，int8 成为方案的一个选项"
flag.max_error:
  en: "The accuracy budget of int8, as 1 minus the cosine similarity of the outputs"
  zh: "int8 的精度预算，即 1 减去输出的余弦相似度"
no-calibration-folder:
  en: "--calibration names '{}', which does not exist"
  zh: "--calibration 指定的 '{}' 不存在"
flag.objective:
  en: "What the best plan has: the least latency (default), or the most throughput"
  zh: "最佳方案的目标：时延最低（默认）或吞吐最高"
flag.latency_limit_ms:
  en: "The longest that one call of a plan may take"
  zh: "方案单次调用的最长耗时"
flag.memory_limit_mb:
  en: "The most device memory that a plan may use"
  zh: "方案最多可占用的设备内存"
flag.tolerance:
  en: "The largest error of an output, as a share of its largest value. Default: 0.02"
  zh: "输出的最大误差，按其最大值的比例计。默认 0.02"
flag.allow:
  en: "What a plan may ask of you: aipp, fp16-inputs, fp16-outputs, batch, gears, cann-aoe or all"
  zh: "允许方案使用的改动：aipp、fp16-inputs、fp16-outputs、batch、gears、cann-aoe 或 all"
flag.aipp_mean:
  en: "For AIPP. The model's input is (pixel - mean) * scale, with pixels from 0 to 255"
  zh: "用于 AIPP。模型的输入为 (像素 - mean) * scale，像素取值 0 到 255"
flag.aipp_scale:
  en: "For AIPP: one number, or one for each channel, such as 1/255"
  zh: "用于 AIPP：一个数，或每个通道一个数，例如 1/255"
flag.observed_shapes:
  en: "A list of shapes, or a profile, to choose gears from"
  zh: "用于选择档位的 shape 列表或性能数据"
flag.gears:
  en: "The most gears to choose. Default: 4"
  zh: "最多选择的档位数。默认 4"
flag.max_compilations:
  en: "The most plans to compile and measure. 0 measures none. Default: 12"
  zh: "最多编译并实测的方案数。0 表示不实测。默认 12"
flag.search_minutes:
  en: "The time after which no further plan is compiled"
  zh: "超过该时间后不再编译新的方案"
flag.device_results:
  en: "The aoe_results.json that a deploy folder's run.sh has written"
  zh: "部署目录中的 run.sh 生成的 aoe_results.json"
flag.export_unchecked:
  en: "Also give CANN predicted tilings that no device has checked"
  zh: "把未经设备验证的预测 tiling 也写入 CANN 知识库"
flag.share:
  en: "Let other users use the bank, whose files otherwise have mode 640"
  zh: "允许其他用户使用知识库；否则其文件权限为 640"
flag.atc:
  en: "The atc to run, or none. Default: the one on the PATH"
  zh: "要运行的 atc，或 none。默认在 PATH 中查找"
flag.lite_config:
  en: "Tune for MindSpore Lite, with this configuration of converter_lite"
  zh: "按 converter_lite 的此配置文件，为 MindSpore Lite 调优"
flag.run_cann_aoe:
  en: "Run CANN's aoe on the slowest operators that we cannot bank"
  zh: "对无法写入知识库的高耗时算子运行 CANN 的 aoe"
flag.report:
  en: "The folder for the report and the optimised model"
  zh: "存放报告和优化后模型的目录"
flag.result:
  en: "Write what the run has made, as JSON"
  zh: "以 JSON 格式记录本次运行的结果"
flag.depfile:
  en: "Write the files that --result depends on, for Make or Ninja"
  zh: "写出 --result 依赖的文件，供 Make 或 Ninja 使用"
flag.language:
  en: "The language of messages and reports; zh and cn are Chinese"
  zh: "提示信息和报告的语言；zh 和 cn 均为中文"
flag.help:
  en: "Print this help"
  zh: "输出本帮助"
flag.version:
  en: "Print the version"
  zh: "输出版本号"
flag.input_shape:
  en: "The inputs' shapes, such as \"ids:1,128;mask:1,128\""
  zh: "输入的 shape，例如 \"ids:1,128;mask:1,128\""
flag.dynamic_batch_size:
  en: "Batch sizes, such as 1,4,8"
  zh: "batch 档位，例如 1,4,8"
flag.dynamic_image_size:
  en: "Heights and widths, such as \"416,416;832,832\""
  zh: "分辨率档位，例如 \"416,416;832,832\""
flag.dynamic_dims:
  en: "A size for each -1, such as \"1,32;8,128\""
  zh: "每个 -1 在各档位的取值，例如 \"1,32;8,128\""
flag.input_shape_range:
  en: "Shapes with ranges, such as \"ids:[1,32~512]\""
  zh: "带范围的 shape，例如 \"ids:[1,32~512]\""
flag.input_format:
  en: "The inputs' layout. Default with --dynamic_dims: ND"
  zh: "输入的数据格式。使用 --dynamic_dims 时默认为 ND"
flag.precision_mode:
  en: "The precision mode. Default: force_fp16"
  zh: "精度模式。默认为 force_fp16"
flag.precision_mode_v2:
  en: "The newer form of --precision_mode; give only one of them"
  zh: "--precision_mode 的新写法，两者只能指定一个"
flag.aicore_num:
  en: "The most cube cores that a tiling may use"
  zh: "一个 tiling 最多可使用的 Cube 核数"
flag.keep_dtype:
  en: "Nodes that keep their types, and are never rewritten"
  zh: "保持原有数据类型且不被改写的节点"
flag.out_nodes:
  en: "Output nodes or tensors, which are never rewritten"
  zh: "输出节点或张量，它们不会被改写"
flag.output_type:
  en: "Output types. The nodes that it names are never rewritten"
  zh: "输出的数据类型。其中指定的节点不会被改写"
flag.insert_op_conf:
  en: "ATC's AIPP file. The predicted time follows it"
  zh: "ATC 的 AIPP 配置文件，预测耗时会随之变化"
flag.enable_small_channel:
  en: "1 pads the input of a first convolution to 4 channels in place of 16"
  zh: "设为 1 时，首层卷积的输入补齐到 4 个通道而不是 16 个"
flag.op_precision_mode:
  en: "ATC's file of operator modes. A high-performance Gelu is priced as such"
  zh: "ATC 的算子精度模式文件，高性能模式的 Gelu 按该模式预测耗时"
flag.op_select_implmode:
  en: "The mode of operators, if there is no such file"
  zh: "未给出该文件时算子的实现模式"
flag.optypelist_for_implmode:
  en: "The operator types that take that mode"
  zh: "采用该模式的算子类型"
flag.input_fp16_nodes:
  en: "The inputs that the caller passes as fp16, separated by semicolons"
  zh: "调用方以 fp16 传入的输入，用分号分隔"
flag.op_bank_path:
  en: "The bank's folder, unless TUNE_BANK_PATH is set"
  zh: "知识库目录；设置了 TUNE_BANK_PATH 时以后者为准"
flag.log:
  en: "debug and info print each round of a search"
  zh: "debug 和 info 会输出每一轮搜索的信息"
flag.Fop_format:
  en: "We search no layouts, because CANN chooses them"
  zh: "数据格式由 CANN 决定，本工具不搜索数据格式"
flag.Fnonhomo_split:
  en: "We search no uneven splits, because we write no subgraph bank"
  zh: "本工具不生成子图知识库，因此不搜索非均匀切分"

# Bad usage.

stray-word:
  en: "'{}' follows no flag. Give a model as --model=FILE, and quote a value that has spaces"
  zh: "'{}' 不属于任何参数。请用 --model=FILE 指定模型，并给含空格的值加上引号"
conversion-flag:
  en: "{} makes ATC convert a file, which needs no tuning. Give the flag to atc"
  zh: "{} 用于 ATC 的文件转换，无需调优。请直接把该参数交给 atc"
bad-switch:
  en: "--{} takes only true or false, but was given '{}'"
  zh: "--{} 只接受 true 或 false，但给出的是 '{}'"
not-a-choice:
  en: "--{} must be one of {}, but is '{}'"
  zh: "--{} 必须是 {} 之一，但给出的是 '{}'"
not-a-number:
  en: "{} must be a number from {} to {}, but is '{}'"
  zh: "{} 必须是 {} 到 {} 之间的整数，但给出的是 '{}'"
not-positive:
  en: "--{} must be a number above 0, but is '{}'"
  zh: "--{} 必须是大于 0 的数，实际为 '{}'"
not-channels:
  en: "--{} must be one number, or three that are separated by commas, but is '{}'"
  zh: "--{} 必须是一个数，或用逗号分隔的三个数，实际为 '{}'"
not-a-truth:
  en: "{} must be True or False, but is '{}'"
  zh: "{} 必须是 True 或 False，但给出的是 '{}'"
bad-strategy:
  en: "--auto_tune_mode must be GA, RL or RL,GA, but is '{}'"
  zh: "--auto_tune_mode 必须是 GA、RL 或 RL,GA，但给出的是 '{}'"
exclusive-flags:
  en: "--{} and --{} exclude each other"
  zh: "--{} 和 --{} 不能同时使用"
no-source:
  en: "give --model, --model_path, --singleop or --start, or set TUNE_DUMP_PATH. 'aoe --help' lists the flags"
  zh: "请指定 --model、--model_path、--singleop 或 --start，或设置 TUNE_DUMP_PATH。运行 'aoe --help' 可查看全部参数"
source-is-stdin:
  en: "--{} must name a file, because ATC reads it too"
  zh: "--{} 必须指定一个文件，因为 ATC 也要读取它"
no-job-type:
  en: "--job_type is required: 1 rewrites the graph and tunes it, and 2 tunes its operators"
  zh: "必须指定 --job_type：1 为改写图并调优，2 为算子调优"
gradient-job:
  en: "--job_type=4 tunes how gradients are split, which only CANN's aoe can do"
  zh: "--job_type=4 是梯度切分调优，只有 CANN 的 aoe 支持"
report-is-none:
  en: "--report must be a folder, because the optimised model is written there"
  zh: "--report 必须是目录，因为优化后的模型要写到那里"
shard-excludes:
  en: "--shard fills only a part of the bank, so it excludes --{}. First merge the banks, and then run again without --shard"
  zh: "--shard 只生成知识库的一部分，因此不能与 --{} 同时使用。请先合并各知识库，再去掉 --shard 重新运行"

# Flags that do less than the user may expect.

repeated-flag:
  en: "--{} is given twice, so '{}' replaces '{}'"
  zh: "--{} 出现了两次，'{}' 将覆盖 '{}'"
atc-kernel-flag:
  en: "--{} is for ATC alone, and tuning ignores it. If it changes a kernel, that kernel may not be found in the bank"
  zh: "--{} 只对 ATC 生效，调优时不予考虑。如果它改变了某个 kernel，该 kernel 可能无法命中知识库"
atc-other-flag:
  en: "--{} is for ATC alone, and has no effect on tuning"
  zh: "--{} 只对 ATC 生效，不影响调优"
cann-aoe-flag:
  en: "--{} has no effect on our tuning. {}. With --run_cann_aoe, CANN's aoe gets the flag"
  zh: "--{} 不影响本工具的调优。{}。指定 --run_cann_aoe 后，该参数会传给 CANN 的 aoe"
nearest-precision:
  en: "ATC gets --{}={}, but we tune as for {}. If the two modes give an operator different types, ATC will not find its record in the bank"
  zh: "ATC 会收到 --{}={}，但调优按 {} 进行。如果某个算子在这两种模式下的数据类型不同，ATC 将无法命中它的知识库记录"
weight-ignored:
  en: "--weight is ignored, because only Caffe models need it"
  zh: "已忽略 --weight，只有 Caffe 模型需要它"
threads-ignored:
  en: "--threads is ignored without --soc_version=host"
  zh: "未指定 --soc_version=host，已忽略 --threads"
device-ignored:
  en: "--device is ignored with --soc_version=host"
  zh: "指定了 --soc_version=host，已忽略 --device"
vector-cores-ignored:
  en: "our tilings follow only the number of cube cores in --aicore_num, and not that of vector cores"
  zh: "本工具的 tiling 只受 --aicore_num 中 Cube 核数的限制，不受 Vector 核数的限制"
source-is-onnx:
  en: "--framework={} is ignored, because '{}' is ONNX"
  zh: "已忽略 --framework={}，因为 '{}' 是 ONNX 模型"
source-is-not-onnx:
  en: "--framework={} is ignored, because '{}' is not ONNX"
  zh: "已忽略 --framework={}，因为 '{}' 不是 ONNX 模型"
reload-resumes:
  en: "--reload: tasks that are in the bank are not searched again"
  zh: "--reload：知识库中已有的调优任务不再重新搜索"
reload-repeats:
  en: "--reload: finished tasks are searched again, because of REPEAT_TUNE or ENABLE_TUNE_BANK"
  zh: "--reload：由于 REPEAT_TUNE 或 ENABLE_TUNE_BANK 的设置，已完成的调优任务会重新搜索"

# Files and folders.

absent-file:
  en: "--{} is '{}', which does not exist"
  zh: "--{} 指定的 '{}' 不存在"
needs-dump:
  en: "'{}': we cannot read {} files, but we can read CANN's dump of one. Run these commands, and then compile as before:\n  {}\n  aoe --job_type=2 --model_path=dump --soc_version={}"
  zh: "'{}'：本工具无法直接读取 {} 文件，但可以读取 CANN 为它生成的 dump 图。请运行以下命令，然后照常编译：\n  {}\n  aoe --job_type=2 --model_path=dump --soc_version={}"
tune-ops.no-object:
  en: "the file must hold an object with tune_ops_name or tune_ops_type"
  zh: "文件内容必须是包含 tune_ops_name 或 tune_ops_type 的对象"
tune-ops.unknown-key:
  en: "--tune_ops_file: '{}' is ignored"
  zh: "--tune_ops_file：已忽略 '{}'"
tune-ops.no-list:
  en: "{} must be a list of strings"
  zh: "{} 必须是字符串列表"
tune-ops.empty:
  en: "the file names no operator in tune_ops_name or tune_ops_type"
  zh: "文件的 tune_ops_name 和 tune_ops_type 中都没有算子"
default-bank:
  en: "the default bank folder"
  zh: "默认知识库目录"
no-home:
  en: "there is no home folder for the default bank, so set TUNE_BANK_PATH"
  zh: "找不到用于存放默认知识库的主目录，请设置 TUNE_BANK_PATH"
no-default-bank:
  en: "{}; set TUNE_BANK_PATH"
  zh: "{}；请设置 TUNE_BANK_PATH"
bank-overridden:
  en: "TUNE_BANK_PATH overrides --op_bank_path, as it does in ATC"
  zh: "与 ATC 一致，TUNE_BANK_PATH 优先于 --op_bank_path"
bank-is-no-folder:
  en: "{} is '{}', which is not a folder; create it first"
  zh: "{} 为 '{}'，但它不是目录；请先创建该目录"
bank-is-read-only:
  en: "{} is '{}', which is not writable"
  zh: "{} 为 '{}'，但它不可写"
rewrites-again:
  en: "job 1 has already run on this model in '{}', so this job makes its rewrites too"
  zh: "该模型已在 '{}' 中运行过 --job_type=1，因此本次也会进行同样的改写"
only-rewritten-accepts:
  en: "the source model refuses shapes that the rewritten model accepts, so compile '{}' and not the source"
  zh: "原始模型不支持部分给定的 shape，而改写后的模型支持，因此请编译 '{}'，不要编译原始模型"
keep-dtype-merged:
  en: "ATC gets '{}' as --keep_dtype. It holds your nodes, and the nodes that fp16 would make inaccurate"
  zh: "传给 ATC 的 --keep_dtype 改为 '{}'，其中除了你指定的节点，还加入了在 fp16 下会损失精度的节点"

# The chip and the machine.

chip-from-device:
  en: "the chip is {}, according to device {}"
  zh: "根据设备 {1} 的信息，芯片型号为 {0}"
chip-from-cann:
  en: "{} is not built in, so its description is read from '{}'"
  zh: "{} 不是内置芯片，将从 '{}' 读取其规格"
chip-from-source:
  en: "there is no --soc_version and no device, so we assume {}, which the source indicates. A bank is valid only for its own chip"
  zh: "未指定 --soc_version，也没有设备，因此根据输入文件假定芯片为 {}。知识库只对其对应的芯片有效"
chip-assumed:
  en: "there is no --soc_version and no device, so we assume {}. A bank is valid only for its own chip"
  zh: "未指定 --soc_version，也没有设备，因此假定芯片为 {}。知识库只对其对应的芯片有效"
device-failed:
  en: "{}; so times are predicted"
  zh: "{}；因此耗时为预测值"
no-ascendcl:
  en: "device {} was asked for, but this machine has no AscendCL, so times are predicted"
  zh: "指定了设备 {}，但本机没有 AscendCL，因此耗时为预测值"
other-chip:
  en: "device {} is an {}, but --soc_version is {}, so times are predicted"
  zh: "设备 {} 是 {}，但 --soc_version 是 {}，因此耗时为预测值"
several-cards:
  en: "{} is {}. Tune a multi-card job on one card, because all ranks have the same operators, and HCCL may time out during tuning"
  zh: "{} 为 {}。多卡任务请在单卡上调优：各 rank 的算子相同，而且调优期间 HCCL 可能超时"
pinned:
  en: "the tuner is pinned to {} of {} cores, which slows compilation; do not pin it"
  zh: "调优进程被绑定在 {1} 个核中的 {0} 个上，这会拖慢编译；请不要绑核"
many-compilers:
  en: "this machine has {} cores, and TE_PARALLEL_COMPILER is {}. Keep the number of tuners x TE_PARALLEL_COMPILER x 2 below the number of cores"
  one: "this machine has {} core, and TE_PARALLEL_COMPILER is {}. Keep the number of tuners x TE_PARALLEL_COMPILER x 2 below the number of cores"
  zh: "本机有 {} 个核，而 TE_PARALLEL_COMPILER 为 {}。请保证 调优进程数 x TE_PARALLEL_COMPILER x 2 小于核数"
other-tuner:
  en: "another offline tuner is running. Run only one on each host, or they compete for its cores and devices"
  zh: "已有另一个离线调优进程在运行。每台主机请只运行一个，否则它们会争用 CPU 和设备"

# What ATC would refuse.

absent-node:
  en: "--{} names {}, which the model does not have. ATC will refuse that, unless ATC creates the name itself. Check the names in the model"
  zh: "--{} 指定了 {}，但模型中没有这样的名称。除非该名称由 ATC 自己生成，否则 ATC 会报错。请核对模型中的名称"
absent-node-ignored:
  en: "--{} names {}, which the model does not have. ATC will only warn, and the entry will have no effect. Check the names in the model"
  zh: "--{} 指定了 {}，但模型中没有这样的名称。ATC 只会告警，该配置不会生效。请核对模型中的名称"
absent-node-unused:
  en: "--{} names {}, which the model does not have. Check the names in the model"
  zh: "--{} 指定了 {}，但模型中没有这样的名称。请核对模型中的名称"
absent-weights:
  en: "the weights in '{}' are missing. Tuning does not need them, but ATC will refuse the model. Put them there, and run again"
  zh: "缺少权重文件 '{}'。调优不需要它，但 ATC 会拒绝该模型。请放好权重后重新运行"
single-gear:
  en: "ATC will refuse a single gear. Add another gear, or put the sizes in --input_shape"
  zh: "ATC 不接受只有一个档位。请再加一个档位，或把尺寸直接写进 --input_shape"
gear-flag-added:
  en: "ATC needs --{}={} for these gears, so that flag is added"
  zh: "使用这些档位时 ATC 需要 --{}={}，已自动添加"
input-shape-completed:
  en: "ATC refuses a dynamic input that it is not told of, so it gets --input_shape={}"
  zh: "ATC 会拒绝未指定 shape 的动态输入，因此向它传入 --input_shape={}"
gears-need-nd:
  en: "ATC will refuse --dynamic_dims with --input_format={}; make it ND"
  zh: "ATC 不接受 --dynamic_dims 与 --input_format={} 同时使用；请改为 ND"
data-dependent-size:
  en: "node '{}': ATC will refuse gears beside a size that depends on the data. Give ranges in --input_shape instead, such as 1~8"
  zh: "节点 '{}'：模型中有取决于数据的尺寸时，ATC 不接受分档。请改为在 --input_shape 中给出范围，例如 1~8"
path.space:
  en: "'{}' in {} has a space"
  zh: "{1} 中的 '{0}' 含有空格"
path.character:
  en: "'{}' in {} has a '{}'"
  zh: "{1} 中的 '{0}' 含有字符 '{2}'"
path.refused:
  en: "{}, but ATC allows only English letters, digits, Chinese characters and _-. in that path. Rename it"
  zh: "{}，而 ATC 只允许该路径中出现英文字母、数字、汉字和 _-. 。请重命名"
path.refused-when-resolved:
  en: "{}, but ATC allows only English letters, digits, Chinese characters and _-. in that path. It checks the real path, '{}', so a symbolic link does not help. Rename it, or copy the files elsewhere"
  zh: "{}，而 ATC 只允许该路径中出现英文字母、数字、汉字和 _-. 。ATC 检查的是真实路径 '{}'，因此软链接无效。请重命名，或把文件复制到别处"
path.refused-for-bank:
  en: "{}, but ATC's manual allows only English letters, digits and _-. in the path of a bank. Rename it"
  zh: "{}，而 ATC 手册只允许知识库路径中出现英文字母、数字和 _-. 。请重命名"

# What tuning has gained.

times.measured:
  en: "measured"
  zh: "实测"
times.predicted:
  en: "predicted"
  zh: "预测"
run-on-host:
  en: "This bank is for a CPU, so ATC is not needed. Run the model with:\n  {}"
  zh: "该知识库用于 CPU，不需要 ATC。请用以下命令运行模型：\n  {}"
what-we-bank:
  en: "We write CANN's operator bank only for MatMul, and we do not write its subgraph bank."
  zh: "本工具只为 MatMul 写入 CANN 的算子知识库，不生成子图知识库。"
only-bank.air:
  en: "The source is an AIR file, so only the bank reaches your model. MindSpore Lite's converter and ATC go on with their own graph, and get none of our rewrites. To get those too, run aoe on the ONNX model, with --job_type=1 for ATC or with --lite_config for MindSpore Lite."
  zh: "输入是 AIR 文件，因此只有知识库会对你的模型生效。MindSpore Lite 的转换工具和 ATC 会继续使用自己的图，不会得到本工具的任何改写。如需同时获得改写，请对 ONNX 模型运行 aoe：用于 ATC 时加 --job_type=1，用于 MindSpore Lite 时加 --lite_config。"
only-bank.om:
  en: "The .om file is not changed, so only the bank reaches your model. Compile the original model again to use the bank."
  zh: ".om 文件不会被修改，因此只有知识库会对你的模型生效。请重新编译原始模型以使用知识库。"
unchanged.atc:
  en: "An unchanged atc line"
  zh: "原有的 atc 命令"
unchanged.atc-or-training:
  en: "An unchanged atc line or training run"
  zh: "原有的 atc 命令或训练任务"
unchanged.fails:
  en: "{} fails or computes wrong results, because ATC does not read the source model correctly."
  zh: "{}会失败或算出错误结果，因为 ATC 不能正确读取原始模型。"
unrepaired:
  en: "ATC may refuse this model or compute wrong results, and we could not repair it. The warnings above name the nodes."
  zh: "ATC 可能会拒绝该模型或算出错误结果，我们无法自动修复。相关节点见上方的警告。"
unchanged.no-gain:
  en: "{} gains nothing from the bank."
  zh: "{}无法从知识库获得收益。"
unchanged.gain:
  en: "{} gains {:.1f} us ({}) if it sees TUNE_BANK_PATH={}."
  zh: "设置 TUNE_BANK_PATH={3} 后，{0}可节省 {1:.1f} us（{2}）。"
unconfirmed-gain:
  en: "The bank has MatMul records that save {:.1f} us ({}) if CANN uses them. We cannot confirm that it does, so this saving is not counted. To find out, profile the model with and without TUNE_BANK_PATH={}, and run 'aoe-bank verify'."
  zh: "知识库中的 MatMul 记录若被 CANN 采用，可节省 {:.1f} us（{}）。本工具无法确认这一点，因此未计入该收益。如需确认，请在设置和不设置 TUNE_BANK_PATH={} 时分别采集性能数据，再运行 'aoe-bank verify'。"
chip-reads-no-bank:
  en: "ATC takes no bank on {}, so only rewrites can make this model faster."
  zh: "在 {} 上 ATC 不支持知识库，因此只有改写能加速该模型。"
bank-flag-dropped:
  en: "--{} is not passed to ATC, which does not support it on {}"
  zh: "--{} 不会传给 ATC，因为 ATC 在 {} 上不支持该参数"
rewrite-gain:
  en: "The rewrites save {:.1f} us ({}), but only if you compile {}."
  zh: "改写可节省 {:.1f} us（{}），但前提是编译 {}。"
job-1-would-rewrite:
  en: "--job_type=1 would also rewrite the graph."
  zh: "--job_type=1 还会改写图。"
job-1-would-gain:
  en: "--job_type=1 would also rewrite the graph. The suggested rewrites would save {:.1f} us (predicted)."
  zh: "--job_type=1 还会改写图。建议的改写可节省 {:.1f} us（预测）。"
bank-disabled:
  en: "ENABLE_TUNE_BANK is off, so CANN will not read the bank either"
  zh: "ENABLE_TUNE_BANK 已关闭，因此 CANN 也不会读取知识库"

# Running CANN's programs.

no-atc:
  en: "--atc is '{}', which is not a program"
  zh: "--atc 指定的 '{}' 不是可执行程序"
no-cann-aoe:
  en: "--run_cann_aoe: CANN's aoe is neither in ASCEND_HOME_PATH nor on the PATH; source CANN's set_env.sh"
  zh: "--run_cann_aoe：在 ASCEND_HOME_PATH 和 PATH 中都找不到 CANN 的 aoe；请先 source CANN 的 set_env.sh"
cann-aoe.nothing-left:
  en: "CANN's aoe is not run, because no operator with a known time is left for it."
  zh: "没有需要交给 CANN 的 aoe 且耗时已知的算子，因此不运行它。"
cann-aoe.running:
  en: "\nRunning CANN's aoe on the {} slowest tasks that we cannot bank ({:.0f}% of the time):\n  {}"
  one: "\nRunning CANN's aoe on the slowest task that we cannot bank ({1:.0f}% of the time):\n  {2}"
  zh: "\n正在用 CANN 的 aoe 调优无法写入知识库的 {} 个最耗时的任务（占总耗时的 {:.0f}%）：\n  {}"
cann-aoe.would-run:
  en: "On a device, --run_cann_aoe would run CANN's aoe on the {} slowest tasks that we cannot bank ({:.0f}% of the time):\n  {}"
  one: "On a device, --run_cann_aoe would run CANN's aoe on the slowest task that we cannot bank ({1:.0f}% of the time):\n  {2}"
  zh: "在有设备的机器上，--run_cann_aoe 会用 CANN 的 aoe 调优无法写入知识库的 {} 个最耗时的任务（占总耗时的 {:.0f}%）：\n  {}"
atc.running:
  en: "\nRunning ATC:\n  {}"
  zh: "\n正在运行 ATC：\n  {}"
atc.line:
  en: "\nCompile with:\n  {}"
  zh: "\n请用以下命令编译：\n  {}"
atc.run-again:
  en: "the bank and the report are complete, so you only need to run the atc line again"
  zh: "知识库和报告都已生成，只需重新运行 atc 命令"
atc.other-name:
  en: "ATC succeeded, but '{}' does not exist. For a model with shape ranges, ATC adds the platform to the file's name"
  zh: "ATC 运行成功，但 '{}' 不存在。模型带有 shape 范围时，ATC 会在文件名中加上平台名"
no-om.host:
  en: "no .om was made and CANN was not run, since --soc_version is host"
  zh: "--soc_version 为 host，因此未生成 .om，也未运行 CANN"
no-om.no-model:
  en: "no .om was made, since '{}' is not a whole ONNX model. Compile the model that it came from"
  zh: "'{}' 不是完整的 ONNX 模型，因此未生成 .om。请编译它对应的原始模型"
no-om.no-model-for-flags:
  en: "no .om was made, since '{}' is not a whole ONNX model. Compile the model that it came from, with {}"
  zh: "'{}' 不是完整的 ONNX 模型，因此未生成 .om。请编译它对应的原始模型，并带上 {}"
no-om.no-output:
  en: "No .om was made, since there is no --output."
  zh: "未指定 --output，因此未生成 .om。"
no-om.no-atc:
  en: "No .om was made, since atc is not on the PATH."
  zh: "PATH 中没有 atc，因此未生成 .om。"
copy-folder:
  en: "Copy {} to the machine with the device, and run its run.sh."
  zh: "请把 {} 复制到装有设备的机器上，并运行其中的 run.sh。"
no-om.atc-is-none:
  en: "No .om was made, since --atc is none."
  zh: "--atc 为 none，因此未生成 .om。"

# Plans.

small-mean:
  en: "--aipp_mean is below 1, but it is subtracted from pixels of 0 to 255. For a mean m and a deviation s of values from 0 to 1, give 255*m as the mean and 1/(255*s) as the scale"
  zh: "--aipp_mean 小于 1，但它是从 0 到 255 的像素中减去的。若均值 m 和标准差 s 针对 0 到 1 的取值，请以 255*m 作为 mean，以 1/(255*s) 作为 scale"
wrong-aipp-mean:
  en: "each number of --aipp_mean must be from 0 to 255, but it is '{}'"
  zh: "--aipp_mean 的每个数都必须在 0 到 255 之间，实际为 '{}'"
wrong-aipp-scale:
  en: "--aipp_scale multiplies the pixels, so the size of each number must be from 0.000062 to 65504, but it is '{}'"
  zh: "--aipp_scale 用于与像素相乘，每个数的绝对值必须在 0.000062 到 65504 之间，实际为 '{}'"
baseline-is-export:
  en: "ATC cannot use the source as it is, so the plan 'baseline' compiles our export of it, '{}'"
  zh: "ATC 无法直接使用原始模型，因此方案 'baseline' 编译的是我们导出的 '{}'"
flag-fault:
  en: "the atc line may fail because of your flags. {}"
  zh: "你给出的参数可能导致 atc 命令失败。{}"
plans-failed:
  en: "these plans failed to compile or to run, and the report has their logs: {}"
  zh: "以下方案编译或运行失败，日志见报告：{}"
option-lost:
  en: "the chosen plan does not use {}. {}"
  zh: "选用的方案没有使用 {}。{}"
loss.not-allowed:
  en: "It needs --allow={}."
  zh: "它需要 --allow={}。"
loss.larger-batch:
  en: "A larger batch helps only with --objective=throughput."
  zh: "更大的 batch 只在 --objective=throughput 时才有用。"
loss.unmeasured:
  en: "Its gain does not count until it has been measured."
  zh: "它的收益在实测之前不予计入。"
loss.call-time:
  en: "The plan {} takes {:.1f} us, against {:.1f} us ({})."
  zh: "方案 {} 耗时 {:.1f} us，而选用的方案为 {:.1f} us（{}）。"
loss.sample-time:
  en: "The plan {} takes {:.1f} us for each sample, against {:.1f} us ({})."
  zh: "方案 {} 每个样本耗时 {:.1f} us，而选用的方案为 {:.1f} us（{}）。"
option-absent:
  en: "no plan has the option {}. {}"
  zh: "没有方案使用选项 {}。{}"
goal-missed:
  en: "no plan meets the goal, and {} comes closest. {}"
  zh: "没有方案满足目标，最接近的是 {}。{}"
results-need-model:
  en: "--device_results needs a whole model, but '{}' is none"
  zh: "--device_results 需要完整的模型，但 '{}' 不是"
results-from-folder:
  en: "the measured plans are from '{}'"
  zh: "实测的方案来自 '{}'"
results-from-bank:
  en: "the measured plans are from the bank. With REPEAT_TUNE=True, they are predicted again"
  zh: "实测的方案来自知识库。设置 REPEAT_TUNE=True 后会重新预测"
banked-results-ignored:
  en: "{}; so the plans are predicted"
  zh: "{}；因此方案的耗时为预测值"
search.running:
  en: "\nCompiling and measuring the plans in {}. If this is interrupted, the same command resumes it."
  zh: "\n正在 {} 中编译并实测各方案。如果中断，再次运行同一命令即可继续。"
search.measuring:
  en: "measuring the plans"
  zh: "正在实测各方案"
search.not-run:
  en: "'{}' exited with {} and measured nothing, so the plans are only predicted"
  zh: "'{}' 已退出，退出码为 {}，且没有实测结果，因此方案的耗时仅为预测值"
search.nothing-built:
  en: "no plan could be compiled and run. '{}' has the logs"
  zh: "没有任何方案能够编译并运行。日志见 '{}'"
search.not-runnable:
  en: "the host cannot run the whole model, so the plans are only predicted: {}"
  zh: "主机无法运行整个模型，因此方案的耗时仅为预测值：{}"
search.nothing-ran:
  en: "no plan could be run on this machine: {}. '{}' has the logs"
  zh: "没有任何方案能在本机运行：{}。日志见 '{}'"
search.goal-missed:
  en: "no .om was made, since no measured plan meets the goal"
  zh: "没有实测方案满足目标，因此未生成 .om"
search.built:
  en: "\n{} is the best plan. To build it again:\n  {}"
  zh: "\n{} 即最佳方案。重新编译的命令为：\n  {}"
