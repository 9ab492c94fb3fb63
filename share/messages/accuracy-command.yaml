# The command line of `aoe-accuracy`.

help:
  en: "Usage: aoe-accuracy compare -tp TARGET -gp GOLDEN [-o FOLDER] [FLAGS]\n       aoe-accuracy JOB -i PATH [-o FOLDER] [FLAGS]\n\nFinds the first operator that makes a model's numbers wrong.\n\nJobs:\n{}\nFlags:\n{}\nTo dump a PyTorch step, use msprobe:\n  debugger = PrecisionDebugger(task='tensor', level='mix', dump_path='dump')\n  debugger.start(model); train_one_step(); debugger.stop(); debugger.step()\n\nTo dump the operators of an .om model, put this in the acl.json for aclInit:\n  {{\"dump\": {{\"dump_list\": [{{\"model_name\": \"NAME\"}}], \"dump_path\": \"dump\", \"dump_mode\": \"all\"}}}}\nThen run: aoe-accuracy compare -tp dump -gp model.onnx --om=model.om\n\nFor ATB, source msprobe's scripts/atb/load_atb_probe.sh --output=dump --config=FILE.\nFor monitor, run msprobe's TrainerMon with the format csv, and norm among its ops.\n"
  zh: "用法：aoe-accuracy compare -tp 待测数据 -gp 标杆数据 [-o 目录] [参数]\n      aoe-accuracy 任务 -i 路径 [-o 目录] [参数]\n\n找出第一个导致模型数值出错的算子。\n\n任务：\n{}\n参数：\n{}\n请用 msprobe 采集 PyTorch 的一个 step：\n  debugger = PrecisionDebugger(task='tensor', level='mix', dump_path='dump')\n  debugger.start(model); train_one_step(); debugger.stop(); debugger.step()\n\n要采集 .om 模型的算子数据，请在传给 aclInit 的 acl.json 中写入：\n  {{\"dump\": {{\"dump_list\": [{{\"model_name\": \"NAME\"}}], \"dump_path\": \"dump\", \"dump_mode\": \"all\"}}}}\n然后运行：aoe-accuracy compare -tp dump -gp model.onnx --om=model.om\n\n对于 ATB，请 source msprobe 的 scripts/atb/load_atb_probe.sh --output=dump --config=文件。\n对于 monitor，请运行 msprobe 的 TrainerMon，将 format 设为 csv，并在 ops 中加入 norm。\n"
job.compare:
  en: "Compare a dump or a model with a golden one"
  zh: "将 dump 或模型与标杆比较"
job.check:
  en: "Recompute each dumped API in float64, with no golden run"
  zh: "用 float64 重新计算每个已采集的 API，无需标杆数据"
job.overflow:
  en: "Find the first operator that makes NaN or infinity"
  zh: "找出第一个产生 NaN 或无穷大的算子"
job.monitor:
  en: "Find the step and the layer where training leaves its course"
  zh: "找出训练偏离正常走势的 step 和层"
flag.target_path:
  en: "What is under suspicion: a dump, its folder of steps or ranks, or an ONNX model"
  zh: "待测数据：一份 dump、包含多个 step 或 rank 的目录，或 ONNX 模型"
flag.golden_path:
  en: "What is known to be right: a dump, or an ONNX model"
  zh: "标杆数据：dump 或 ONNX 模型"
flag.input_path:
  en: "A dump, or its folder of steps or ranks"
  zh: "一份 dump，或包含多个 step 或 rank 的目录"
flag.output_path:
  en: "The folder for result.json and the report. Default: output"
  zh: "result.json 和报告的输出目录。默认为 output"
flag.fail_on_fault:
  en: "Exit with 3 if there is a fault"
  zh: "发现问题时以退出码 3 结束"
flag.step:
  en: "Only these steps, such as 0,2,4-7"
  zh: "只处理这些 step，例如 0,2,4-7"
flag.rank:
  en: "Only these ranks"
  zh: "只处理这些 rank"
flag.xlsx:
  en: "Write msprobe's table as xlsx, and not as CSV"
  zh: "以 xlsx 而不是 CSV 格式写出 msprobe 的比对表"
flag.data_mapping:
  en: "msprobe's YAML map of whole names"
  zh: "msprobe 的完整名称映射 YAML 文件"
flag.cell_mapping:
  en: "msprobe's YAML map of modules"
  zh: "msprobe 的模块映射 YAML 文件"
flag.api_mapping:
  en: "msprobe's YAML map of APIs and their arguments"
  zh: "msprobe 的 API 及其参数映射 YAML 文件"
flag.layer_mapping:
  en: "Pair calls by their place in the model, with msprobe's YAML map"
  zh: "按调用在模型中的位置配对，可附带 msprobe 的映射 YAML 文件"
flag.om:
  en: "The .om file that made the operator dumps, or its JSON"
  zh: "生成算子 dump 的 .om 文件或其 JSON"
flag.input_data:
  en: "A model's inputs: .npy, .npz, .pb or .bin files, or a folder"
  zh: "模型的输入：.npy、.npz、.pb、.bin 文件或目录"
flag.input_shape:
  en: "The shapes of a model's inputs, as for ATC"
  zh: "模型输入的 shape，格式与 ATC 相同"
flag.seed:
  en: "The seed of random inputs. Default: 1"
  zh: "随机输入的种子。默认为 1"
flag.mode:
  en: "Not needed, because the files show their kind"
  zh: "不需要提供，文件本身即可表明其类型"
flag.fuzzy_match:
  en: "Not needed, because calls are always kept in step"
  zh: "不需要提供，调用始终会自动对齐"
flag.diff_analyze:
  en: "Not needed, because the first fault is always found"
  zh: "不需要提供，始终会查找第一个问题"
flag.is_print_compare_log:
  en: "Accepted as in msprobe, and ignored"
  zh: "为兼容 msprobe 而接受，不起作用"
flag.language:
  en: "The language of messages and reports: en for English, zh or cn for Chinese"
  zh: "提示信息和报告的语言：en 为英文，zh 或 cn 为中文"
flag.help:
  en: "Print this text"
  zh: "显示本帮助"
flag.version:
  en: "Print the version"
  zh: "显示版本"
report:
  en: "Report"
  zh: "报告"

needs-job:
  en: "name a job: {}; --help describes them"
  zh: "请指定任务：{}；--help 可查看说明"
unknown-job:
  en: "there is no job '{}'; the jobs are {}"
  zh: "没有任务 '{}'；可用的任务有 {}"
extra-argument:
  en: "'{}' is not the value of any flag"
  zh: "'{}' 不是任何参数的值"
foreign-flag:
  en: "the job {} does not have this flag"
  zh: "任务 {} 没有此参数"
not-a-number:
  en: "'{}' is not a whole number of 0 or more"
  zh: "'{}' 不是大于等于 0 的整数"
bad-range:
  en: "the range '{}' must rise, and may have {} numbers"
  zh: "范围 '{}' 必须递增，且最多包含 {} 个数"
needs-two-paths:
  en: "compare needs -tp for the target and -gp for the golden data"
  zh: "compare 需要用 -tp 指定待测数据，用 -gp 指定标杆数据"
needs-input:
  en: "{} needs -i with the path of its input"
  zh: "{} 需要用 -i 指定输入路径"
