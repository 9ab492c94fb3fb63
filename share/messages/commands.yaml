# What all commands share.

error:
  en: "{}: error: {}"
  zh: "{}: 错误：{}"
bad-usage:
  en: "the command line is wrong; '{} --help' lists the flags"
  zh: "命令行有误（原因见上方的英文提示）；运行 '{} --help' 可查看全部参数"
needs-value:
  en: "{} needs a value"
  zh: "{} 需要一个值"
takes-no-value:
  en: "{} takes no value"
  zh: "{} 不接受值"
unknown-flag:
  en: "there is no flag '{}'; --help lists the flags"
  zh: "没有参数 '{}'；--help 可列出全部参数"
misspelled-flag:
  en: "there is no flag '{}'; did you mean --{}?"
  zh: "没有参数 '{}'；你是否想输入 --{}？"
needs-flag:
  en: "--{} needs --{}"
  zh: "--{} 必须与 --{} 一起使用"
bad-language:
  en: "--language must be en, zh or cn, but is '{}'"
  zh: "--language 必须是 en、zh 或 cn，但给出的是 '{}'"
not-seconds:
  en: "{} must be a number of seconds, but is '{}'"
  zh: "{} 必须是秒数，但给出的是 '{}'"

options:
  en: "{} options"
  zh: "{} 的参数"
language:
  en: "The language of messages and reports: en for English, zh or cn for Chinese"
  zh: "提示信息和报告的语言：en 为英文，zh 或 cn 为中文"
short-for:
  en: "Short for --{}"
  zh: "--{} 的简写"
input-file:
  en: "<input file>"
  zh: "<输入文件>"
output-file:
  en: "The output file. Default: standard output"
  zh: "输出文件。默认为标准输出"
soc-config:
  en: "A chip's .ini file, or a file that 'aoe-bank calibrate' wrote"
  zh: "芯片的 .ini 文件，或 'aoe-bank calibrate' 生成的文件"
threads:
  en: "The number of threads on the host. 0 takes every processor that this process may use"
  zh: "主机上的线程数。0 表示使用本进程可用的全部处理器"
tolerance:
  en: "The largest error allowed, as a share of an output's largest magnitude. Default: {}"
  zh: "允许的最大误差，以占输出最大绝对值的比例表示。默认为 {}"

# aoe-opt

opt.overview:
  en: "Runs passes on a model, a dump, a profile or a folder of them. --subgraph-tune runs the whole tuner, and --analyze gives advice without tuning."
  zh: "对模型、dump 图、性能数据或包含它们的目录运行 pass。--subgraph-tune 运行完整的调优流程；--analyze 只给出建议，不进行调优。"

# aoe-translate

translate.overview:
  en: "Translates between graph formats."
  zh: "在不同的图格式之间转换。"
translate.choices:
  en: "The translation:"
  zh: "转换方式："
translate.import-onnx:
  en: "From ONNX to the ascend dialect"
  zh: "把 ONNX 转换为 ascend 方言"
translate.import-ge:
  en: "From a dump, an operator list, a profile or a folder of them to the ascend dialect"
  zh: "把 dump 图、算子列表、性能数据或包含它们的目录转换为 ascend 方言"
translate.export-onnx:
  en: "From any graph to ONNX"
  zh: "把任意图转换为 ONNX"
translate.no-choice:
  en: "give --import-onnx, --import-ge, --export-onnx or --check-atc"
  zh: "请指定 --import-onnx、--import-ge、--export-onnx 或 --check-atc"
translate.not-onnx:
  en: "this is not an ONNX model"
  zh: "这不是 ONNX 模型"
translate.not-a-dump:
  en: "this is {}, not a dump, an operator list or a profile"
  zh: "这是 {}，不是 dump 图、算子列表或性能数据"
translate.not-one-graph:
  en: "an ONNX model holds one graph, but there are {}"
  zh: "一个 ONNX 模型只能包含一张图，但这里有 {} 张"

# aoe-run

run.overview:
  en: "Runs or times a model on this machine's processor."
  zh: "在本机 CPU 上运行模型或测量其耗时。"
run.model:
  en: "<model>"
  zh: "<模型>"
run.test-data:
  en: "A folder with the inputs (input_N.pb) and the expected outputs (output_N.pb)"
  zh: "存放输入（input_N.pb）和期望输出（output_N.pb）的目录"
run.input-shape:
  en: "The sizes of the inputs, as in ATC's --input_shape"
  zh: "输入的尺寸，写法同 ATC 的 --input_shape"
run.output-dir:
  en: "The folder in which to write output_N.pb"
  zh: "写入 output_N.pb 的目录"
run.bank:
  en: "The bank's folder, or 'none'"
  zh: "知识库目录，或 'none'"
run.bench:
  en: "Time the model, and print one line of JSON"
  zh: "测量模型耗时，并输出一行 JSON"
run.bench-seconds:
  en: "For how many seconds --bench and --profile run the model. Default: {}"
  zh: "--bench 和 --profile 运行模型的秒数。默认为 {}"
run.profile:
  en: "Time each task while the model runs, and print a table"
  zh: "在模型运行时测量每个调优任务的耗时，并输出表格"
run.compare:
  en: "Also run another model, and name the first node at which the two differ"
  zh: "同时运行另一个模型，并指出两者最先出现差异的节点"

run.no-model:
  en: "give the model to run; 'aoe-run --help' lists the flags"
  zh: "请指定要运行的模型；运行 'aoe-run --help' 可查看全部参数"
run.negative:
  en: "{} must not be negative, but is '{}'"
  zh: "{} 不能为负数，但给出的是 '{}'"
run.compare-alone:
  en: "--compare cannot be combined with --bench, --profile or --output-dir"
  zh: "--compare 不能与 --bench、--profile 或 --output-dir 同时使用"
run.no-bank:
  en: "the bank '{}' is not a folder"
  zh: "知识库 '{}' 不是目录"
run.no-test-data:
  en: "the test data '{}' is not a folder"
  zh: "测试数据 '{}' 不是目录"
run.cannot-compile:
  en: "the model cannot be compiled"
  zh: "无法编译该模型"
run.profile-heading:
  en: "Measured us  Calls  Task"
  zh: "   实测(us)   次数  调优任务"
run.views:
  en: "views"
  zh: "视图操作"

run.needs-test-data:
  en: "the model cannot run without --test-data"
  zh: "没有 --test-data 就无法运行该模型"
run.cannot-compare:
  en: "this model cannot be compared with '{}'"
  zh: "无法将该模型与 '{}' 比较"
run.other-interface:
  en: "it has other inputs or outputs"
  zh: "它的输入或输出与该模型不同"
run.other-input:
  en: "its input '{}' is {}, not {}"
  zh: "它的输入 '{}' 是 {}，而不是 {}"
run.difference:
  en: "cosine similarity {:.6f}, largest error {:.3g}, largest magnitude {:.3g}"
  zh: "余弦相似度 {:.6f}，最大误差 {:.3g}，最大绝对值 {:.3g}"
run.output-matches:
  en: "output '{}' matches: {}"
  zh: "输出 '{}' 一致：{}"
run.output-differs:
  en: "output '{}' differs: {}"
  zh: "输出 '{}' 不一致：{}"
run.node:
  en: "node '{}' ({}): {}"
  zh: "节点 '{}'（{}）：{}"
run.first-divergence:
  en: "first divergence: {}"
  zh: "最先出现差异的位置：{}"
run.diverges:
  en: "it first diverges from '{}' at {}"
  zh: "该模型与 '{}' 的差异最先出现在{}"
run.differs-in-output:
  en: "it differs from '{}' in the output '{}', and in no node that has the same name in both models"
  zh: "该模型与 '{}' 的输出 '{}' 不一致，但两个模型的同名节点都没有差异"

# aoe-server

server.overview:
  en: "Measures candidate schedules for a tuner on another machine."
  zh: "为其他机器上的调优进程实测候选调度方案。"
server.listen:
  en: "The address to listen on. Port 0 takes a free port. Any address other than loopback needs TLS and a token. Default: {}"
  zh: "监听地址。端口为 0 时自动选择空闲端口。非回环地址必须使用 TLS 和令牌。默认为 {}"
server.tls-cert:
  en: "The server's certificate chain"
  zh: "服务端的证书链"
server.tls-key:
  en: "The certificate's private key"
  zh: "证书的私钥"
server.token-file:
  en: "A file with the token that tuners must give. Default: the variable AOE_SERVER_TOKEN"
  zh: "令牌文件，调优进程必须提供该令牌。默认取环境变量 AOE_SERVER_TOKEN"
server.request-timeout:
  en: "The longest time that a request may take. Default: {}"
  zh: "单个请求的最长耗时。默认为 {}"
server.task-memory:
  en: "The most memory that the tensors of one task may take. Default: {}"
  zh: "单个调优任务的张量最多可占用的内存。默认为 {}"
server.target:
  en: "A chip, 'host' or 'auto'. 'auto' takes a device if there is one, and otherwise the host"
  zh: "芯片型号、'host' 或 'auto'。'auto' 表示有设备时使用设备，否则使用主机"
server.device:
  en: "The Ascend devices to offer, such as 0,1"
  zh: "对外提供的昇腾设备，例如 0,1"
server.device-timeout:
  en: "The time after which a trial on a device counts as hung. Default: {}"
  zh: "设备上的一次尝试超过该时间即视为挂死。默认为 {}"
server.compilers:
  en: "The most candidates to compile at the same time. 0 is one for each processor"
  zh: "最多同时编译的候选方案数。0 表示每个处理器一个"
server.relay:
  en: "Pass on a tuner's calls to a server. The tuner starts this itself"
  zh: "把调优进程的调用转发给服务端。由调优进程自行启动"
server.out-of-range:
  en: "{} must be between {} and {}, but is '{}'"
  zh: "{} 必须在 {} 到 {} 之间，但给出的是 '{}'"
server.needs-device:
  en: "an {} is measured on a device, but --device is 'none'"
  zh: "{} 需要在设备上实测，但 --device 为 'none'"
server.other-chip:
  en: "device {} is an {}, but the target is {}"
  zh: "设备 {} 是 {}，但目标芯片是 {}"

# The command line of aoe-bank. What its subcommands print is in bank-command.yaml.

bank.overview:
  en: "Inspects, checks and converts tune banks, and fits the cost model."
  zh: "查看、检查和转换调优知识库，并拟合代价模型。"
bank.list:
  en: "[BANK]: print one line for each record"
  zh: "[BANK]：每条记录输出一行"
bank.show:
  en: "TEXT: print the records whose key contains TEXT"
  zh: "TEXT：输出键中包含 TEXT 的记录"
bank.merge:
  en: "BANK...: add the records of other banks, where they are new or better"
  zh: "BANK...：合并其他知识库中新的或更优的记录"
bank.diff:
  en: "BANK BANK: print the records that differ"
  zh: "BANK BANK：输出两个知识库中不同的记录"
bank.check:
  en: "FILE...: check that the tilings in CANN's bank files are safe for their kernels"
  zh: "FILE...：检查 CANN 知识库文件中的 tiling 是否满足 kernel 的约束"
bank.import:
  en: "FILE...: add the records of CANN's bank files to the bank"
  zh: "FILE...：把 CANN 知识库文件中的记录导入知识库"
bank.export:
  en: "[FOLDER]: write CANN's bank files"
  zh: "[FOLDER]：生成 CANN 知识库文件"
bank.remove:
  en: "[FOLDER]: remove our records from CANN's bank files"
  zh: "[FOLDER]：从 CANN 知识库文件中删除本工具写入的记录"
bank.predict:
  en: "TABLE: add predicted times to a table of tilings or kernels"
  zh: "TABLE：为 tiling 表或 kernel 表添加预测耗时"
bank.calibrate:
  en: "MEASUREMENTS...: fit the cost model, and print its error on held-out data"
  zh: "MEASUREMENTS...：拟合代价模型，并输出它在留出数据上的误差"
bank.verify:
  en: "BEFORE AFTER: compare two profiles, and keep only the records that helped"
  zh: "BEFORE AFTER：比较两份性能数据，只保留确有收益的记录"
bank.arguments:
  en: "<arguments>"
  zh: "<位置参数>"
bank.bank:
  en: "The bank's folder"
  zh: "知识库目录"
bank.target:
  en: "The chip, if the input does not name it"
  zh: "芯片型号，用于输入中未注明芯片的情况"
bank.output:
  en: "Where to write. Default: the bank's folder for export, and otherwise standard output"
  zh: "输出位置。export 默认为知识库目录，其他命令默认为标准输出"
bank.export-unchecked:
  en: "Also export predicted tilings that no device has checked"
  zh: "同时导出未经设备验证的预测 tiling"
bank.share-bank:
  en: "Let every user read and write the bank's files"
  zh: "允许所有用户读写知识库文件"
bank.from-scratch:
  en: "Start from initial guesses, and not from the fitted constants"
  zh: "从初始估计值开始拟合，而不是从已拟合的常数开始"
bank.plot:
  en: "The file in which to plot predicted against measured times, or throughput against batch if all times are of whole models"
  zh: "绘制预测耗时与实测耗时对比图的文件；只有整网耗时时，绘制吞吐量随 batch 变化的图"
bank.outputs-before:
  en: "The outputs of the run without the bank"
  zh: "未使用知识库时的运行输出"
bank.outputs-after:
  en: "The outputs of the run with the bank"
  zh: "使用知识库时的运行输出"
bank.usage:
  en: "usage: aoe-bank {} {}"
  zh: "用法：aoe-bank {} {}"
bank.no-command:
  en: "give a command; --help lists them"
  zh: "请指定子命令；--help 可列出全部子命令"

# aoe-kernels

kernels.overview:
  en: "Generates fused Ascend C kernels, and checks kernels in a simulator."
  zh: "生成融合的 Ascend C 核函数，并在模拟器中检查核函数。"
kernels.no-command:
  en: "name a subcommand; --help lists them"
  zh: "请指定子命令；--help 可列出全部子命令"
