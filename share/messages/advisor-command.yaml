# The command line of aoe-advisor and ma-advisor.

help:
  en: "Usage: {} COMMAND [OPTIONS]\n\nReads an Ascend profile, and gives ranked advice.\n\nCommands:\n{}\nOptions:\n{}"
  zh: "用法：{} 命令 [参数]\n\n读取昇腾性能数据，并给出按收益排序的优化建议。\n\n命令：\n{}\n参数：\n{}"
analyze-all:
  en: "Analyse graphs, kernels and the timeline together"
  zh: "同时分析图、kernel 和 timeline"
analyze-graph:
  en: "Find fusions and rewrites in dumped graphs"
  zh: "在 dump 图中查找可做的融合与改写"
analyze-profiling:
  en: "Analyse kernels, shapes and communication"
  zh: "分析 kernel、shape 和通信"
analyze-timeline:
  en: "Find uses for affinity APIs, and why the device is idle"
  zh: "查找可用的亲和 API 以及设备空闲的原因"
query-timeline:
  en: "List each call of an operator, with its call stack"
  zh: "列出某个算子的每次调用及其调用栈"
compare:
  en: "Compare two profiles, each from an NPU or a GPU"
  zh: "比较两份性能数据，均可来自 NPU 或 GPU"
cluster:
  en: "Find slow ranks and slow links, and list the bandwidths"
  zh: "查找慢卡和慢链路，并列出带宽"
view:
  en: "Show the timeline and the advice in a browser"
  zh: "在浏览器中查看 timeline 和优化建议"
env:
  en: "Check this machine, and print the commands that launch a job"
  zh: "检查本机环境，并输出启动任务的命令"
update:
  en: "Check and install another file of rules"
  zh: "校验并安装新的规则文件"
auto-completion:
  en: "Print the line that turns on Tab completion"
  zh: "输出用于开启 Tab 补全的命令"

flag.data-dir:
  en: "The profile's folder, or one of its files"
  zh: "性能数据所在的目录，或其中的一个文件"
flag.cann_version:
  en: "Such as 6.3.RC2 or 7.0.0. Default: the profile's version, or 7.0.RC1"
  zh: "例如 6.3.RC2 或 7.0.0。默认取性能数据中的版本，否则为 7.0.RC1"
flag.torch_version:
  en: "Such as 2.1.0. Default: the profile's version, or 1.11.0"
  zh: "例如 2.1.0。默认取性能数据中的版本，否则为 1.11.0"
flag.network_type:
  en: "Whether the job trains or infers. Default: train"
  zh: "任务是训练还是推理。默认为 train"
flag.tune:
  en: "Also tune the operators, and write the bank"
  zh: "同时对算子调优，并写入知识库"
flag.bank:
  en: "The bank's folder. Default: aoe_workspace/bank"
  zh: "知识库目录。默认为 aoe_workspace/bank"
flag.budget:
  en: "How long to search. Default: 60"
  zh: "搜索时长。默认为 60"
flag.target:
  en: "The chip to tune for. Default: the chip that the profile shows"
  zh: "调优的目标芯片。默认为性能数据对应的芯片"
flag.op_name:
  en: "An operator's name or type. Default: all operators"
  zh: "算子的名称或类型。默认为全部算子"
flag.task_type:
  en: "The kind of core on which the operator ran. Default: any"
  zh: "运行该算子的核的类型。默认不限"
flag.port:
  en: "The port on 127.0.0.1. Default: any free port"
  zh: "127.0.0.1 上的端口。默认为任一空闲端口"
flag.ranks:
  en: "The number of ranks. Default: one for each device"
  zh: "rank 数。默认每个设备一个"
flag.sysroot:
  en: "Read a copy of another machine's /sys from this folder"
  zh: "从该目录读取另一台机器的 /sys 副本"
flag.from:
  en: "Where to get the rules. Default: the remembered source"
  zh: "规则文件的来源。默认为已记住的来源"
flag.remember:
  en: "Remember that source for later updates"
  zh: "记住该来源，供以后更新使用"
flag.print:
  en: "Print the built-in rules, and install nothing"
  zh: "只输出内置规则，不进行安装"
flag.output-dir:
  en: "The folder for reports. Default: the working folder"
  zh: "报告目录。默认为当前工作目录"
flag.language:
  en: "en for English, zh or cn for Chinese. Default: en"
  zh: "en 为英文，zh 或 cn 为中文。默认为 en"
flag.debug:
  en: "List the files that are read, and print a stack trace after an error"
  zh: "列出读取的文件，并在出错时输出调用栈"
flag.version:
  en: "Print the version"
  zh: "输出版本号"
flag.help:
  en: "Print this help"
  zh: "输出本帮助"

# Bad usage.

try-help:
  en: "Try '{} --help'."
  zh: "请运行 '{} --help' 查看用法。"
no-command:
  en: "a command is needed: {}"
  zh: "缺少命令，可选的有：{}"
unknown-command:
  en: "there is no command '{}'; the commands are {}"
  zh: "没有命令 '{}'；可选的有：{}"
foreign-flag:
  en: "'{}' has no flag --{}"
  zh: "'{}' 没有参数 --{}"
needs-data-dir:
  en: "'{}' needs --data-dir"
  zh: "'{}' 需要 --data-dir"
needs-two-profiles:
  en: "'compare' needs two profiles: BASE NEW"
  zh: "'compare' 需要两份性能数据：BASE NEW"
extra-argument:
  en: "'{}' is one argument too many"
  zh: "'{}' 是多余的参数"
not-a-choice:
  en: "'{}' is none of {}"
  zh: "'{}' 不是 {} 之一"
not-a-port:
  en: "'{}' is not a port from 0 to 65535"
  zh: "'{}' 不是 0 到 65535 之间的端口号"
viewer-warning:
  en: "Warning: {}"
  zh: "警告：{}"
viewer-address:
  en: "The viewer is at {}\nPress Ctrl+C to stop it."
  zh: "查看器的地址是 {}\n按 Ctrl+C 停止。"
not-a-count:
  en: "'{}' is not a count from 1 to {}"
  zh: "'{}' 不是 1 到 {} 之间的整数"
not-positive:
  en: "'{}' is not a positive number"
  zh: "'{}' 不是正数"
bad-completion:
  en: "{} must be bash_source, zsh_source or fish_source, but is '{}'"
  zh: "{} 必须是 bash_source、zsh_source 或 fish_source，但给出的是 '{}'"

# Reading profiles and writing reports.

no-profile:
  en: "'{}' holds no profile: it has no kernel_details.csv, op_summary_*.csv, trace_view.json, msprof_*.json or profiler database. For a raw PROF_* folder, first run 'msprof --export=on --output=FOLDER'"
  zh: "'{}' 中没有性能数据：未找到 kernel_details.csv、op_summary_*.csv、trace_view.json、msprof_*.json 或 profiler 数据库。如果是原始的 PROF_* 目录，请先运行 'msprof --export=on --output=FOLDER'"
several-profiles:
  en: "'{}' holds {} profiles, and only '{}' is used. 'cluster' reads all of them."
  zh: "'{}' 中有 {} 份性能数据，只分析了 '{}'；'cluster' 会读取全部。"
reading:
  en: "debug: reading {}"
  zh: "调试: 正在读取 {}"
reports:
  en: "Reports"
  zh: "报告"
