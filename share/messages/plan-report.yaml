# The part of the tuner's report that is about plans.

faster-plan:
  en: "Best plan: {}. {} -> {}, {}."
  zh: "最优方案：{}。{} -> {}，{}。"
best-plan:
  en: "Best plan: {}. {} ({})."
  zh: "最优方案：{}。{}（{}）。"
baseline-won:
  en: "{} ({}). No plan beat the baseline by more than the noise."
  zh: "{}（{}）。没有方案相对基线的收益超过测量噪声。"
nothing-certain:
  en: "{} ({}). No speed-up is certain until a device has measured the plans."
  zh: "{}（{}）。在设备上实测各方案之前，无法确定能否加速。"
no-plan:
  en: "No plan meets the goal."
  zh: "没有方案能达到目标。"
gain:
  en: "{:.2f}x faster ({}: {:.2f}x to {:.2f}x)"
  zh: "加速比 {:.2f}（{}：{:.2f} 至 {:.2f}）"
gain-per-sample:
  en: "{:.2f}x faster for each sample ({}: {:.2f}x to {:.2f}x)"
  zh: "每个样本的加速比 {:.2f}（{}：{:.2f} 至 {:.2f}）"
baseline-is-unusable:
  en: "The baseline cannot be used: {}"
  zh: "基线不可用：{}"
needs:
  en: "This plan changes how the model is called. {}"
  zh: "该方案会改变模型的调用方式。{}"
candidate:
  en: "The plan {} may be {}. Only a device can confirm that."
  zh: "方案 {} 的效果可能是：{}。这需要在设备上确认。"
offer:
  en: "If you can change how the model is called, {} may make it {}."
  zh: "如果可以改变模型的调用方式，使用 {} 的效果可能是：{}。"
error-band:
  en: "No device has measured this plan. Expect {} to {} for one call."
  zh: "该方案未经设备实测，预计单次调用耗时在 {} 至 {} 之间。"
step-command:
  en: "Command"
  zh: "命令"
step-next:
  en: "Next"
  zh: "下一步"
ask-for-folder:
  en: "Add --output=NAME to get a folder that measures the plans on your device."
  zh: "加上 --output=NAME，即可得到一个能在设备上实测各方案的目录。"
run-folder:
  en: "Copy {} to the device, and start its run.sh, which measures the plans and keeps the best .om. Then repeat this command with --device_results=aoe_results.json."
  zh: "把 {} 复制到设备上并运行其中的 run.sh，它会实测各方案并保留最优的 .om。之后加上 --device_results=aoe_results.json 重新运行本命令。"
no-price:
  en: "no estimate"
  zh: "无估算"
overflow:
  en: "overflow"
  zh: "溢出"
evidence:
  en: "{} ({})"
  zh: "{}（{}）"

# Charts.

chart:
  en: "Speed-up over the baseline"
  zh: "相对基线的加速比"
chart-note:
  en: "A longer bar is a faster plan. The line is the error band of a prediction, or the noise of a measurement."
  zh: "条形越长，方案越快。横线表示预测的误差范围或实测的噪声。"
chart-value:
  en: "{:.2f}x, {}, {}"
  zh: "{:.2f} 倍，{}，{}"
plot.throughput:
  en: "Throughput against the batch size"
  zh: "吞吐量与 batch 大小"
plot.throughput.note:
  en: "This is the baseline's throughput."
  zh: "图中是基线的吞吐量。"
plot.throughput.axis:
  en: "Samples per second"
  zh: "每秒样本数"
plot.latency:
  en: "Latency against the batch size"
  zh: "时延与 batch 大小"
plot.latency.note:
  en: "This is the baseline's time for one call."
  zh: "图中是基线调用一次的耗时。"
plot.latency.axis:
  en: "Milliseconds"
  zh: "毫秒"
batch-point:
  en: "Batch {}: {}, {:.0f} samples per second"
  zh: "batch {}：{}，每秒 {:.0f} 个样本"
chart.operator-types:
  en: "Time by operator type"
  zh: "各类算子的耗时"
chart.operator-types.note:
  en: "These times are {}. A fused kernel counts for its main operator."
  zh: "图中是{}耗时。融合后的 kernel 计入其主算子。"
chart.layers:
  en: "Time by layer"
  zh: "各层的耗时"
chart.layers.note:
  en: "These times are {}. The layers come from the names of nodes and weights. A kernel without such a name counts for the layer before it."
  zh: "图中是{}耗时。层的划分来自节点和权重的名称；没有这类名称的 kernel 计入它前面的层。"
part:
  en: "{1}, {2:.0f}%, {0} calls"
  one: "{1}, {2:.0f}%, {0} call"
  zh: "{1}，{2:.0f}%，{0} 次调用"
inserted-kernels:
  en: "TransData and Cast"
  zh: "TransData 与 Cast"
other-types:
  en: "Other types"
  zh: "其他类型"
top-level:
  en: "outside any layer"
  zh: "不属于任何层"
brief.operator-types:
  en: "Time by operator"
  zh: "各类算子的耗时"
brief.layers:
  en: "Time by layer"
  zh: "各层的耗时"
brief.throughput:
  en: "Best throughput of the baseline"
  zh: "基线的最高吞吐量"
peak:
  en: "{:.0f} samples per second at batch {} ({})"
  zh: "每秒 {:.0f} 个样本，batch 为 {}（{}）"
