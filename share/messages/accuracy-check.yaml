# Recomputing dumped calls, and the causes of wrong results.

title:
  en: "The calls of {}, recomputed in float64"
  zh: "用 float64 重新计算 {} 中的调用"
recomputing:
  en: "Recomputing the calls"
  zh: "正在重新计算各调用"
only-statistics:
  en: "'{}' has only statistics, and check needs the tensors; dump with task='tensor', or use compare or overflow"
  zh: "'{}' 只有统计量，而 check 需要张量；请用 task='tensor' 采集，或改用 compare 或 overflow"
skipped:
  en: "{} has only statistics, so it is left out."
  zh: "{} 只有统计量，因此已忽略。"
file-shape:
  en: "{} holds {}, which is not the shape in dump.json"
  zh: "{} 中是 {}，与 dump.json 中的 shape 不符"
no-fault:
  en: "All {} checked calls are right, within the rounding of their types."
  one: "The one checked call is right, within the rounding of its type."
  zh: "已检查的 {} 个调用在各自类型的舍入范围内都是正确的。"
nothing-checked:
  en: "No call could be checked, so nothing is known about this dump."
  zh: "没有可以检查的调用，因此无法对此 dump 下结论。"
coverage:
  en: "{} of {} forward calls were checked ({:g}%), and {} of {} backward calls."
  zh: "已检查 {} 个前向调用（共 {} 个，{:g}%），以及 {} 个反向调用（共 {} 个）。"
partial:
  en: "{} calls are so large that only their first part was checked."
  one: "One call is so large that only its first part was checked."
  zh: "有 {} 个调用过大，只检查了前一部分。"
unread:
  en: "{} calls were not checked, because a tensor could not be read."
  one: "One call was not checked, because a tensor could not be read."
  zh: "有 {} 个调用因张量无法读取而未检查。"
unchecked:
  en: "APIs that could not be checked"
  zh: "无法检查的 API"
label.table:
  en: "All calls"
  zh: "全部调用"
label.place:
  en: "Step and rank"
  zh: "step 和 rank"
label.name:
  en: "Call"
  zh: "调用"
label.verdict:
  en: "Verdict"
  zh: "结论"
label.reason:
  en: "Why not"
  zh: "原因"
label.result:
  en: "Worst result"
  zh: "误差最大的结果"
label.relative_error:
  en: "Relative error"
  zh: "相对误差"
label.severity:
  en: "Error over allowance"
  zh: "误差与允许值之比"
label.msprobe_verdict:
  en: "By the rules of acc_check"
  zh: "按 acc_check 规则的结论"
label.api:
  en: "API"
  zh: "API"
label.calls:
  en: "Calls"
  zh: "调用次数"
label.first:
  en: "First call"
  zh: "首次调用"
label.problem:
  en: "Problem"
  zh: "问题"
verdict.right:
  en: "right"
  zh: "正确"
verdict.wrong:
  en: "wrong"
  zh: "错误"
verdict.unchecked:
  en: "not checked"
  zh: "未检查"
obstacle.unknown-api:
  en: "We do not know this API"
  zh: "不支持此 API"
obstacle.unknown-gradient:
  en: "We do not know its gradient"
  zh: "不支持它的梯度"
obstacle.unknown-form:
  en: "We do not know these arguments"
  zh: "不支持这些参数"
obstacle.random:
  en: "Its result is random"
  zh: "它的结果是随机的"
obstacle.collective:
  en: "It reads other ranks"
  zh: "它依赖其他 rank"
obstacle.no-forward:
  en: "Its forward call is not dumped"
  zh: "未采集它的前向调用"
obstacle.no-result:
  en: "It returns no tensor with elements"
  zh: "它没有返回非空张量"
obstacle.not-saved:
  en: "A tensor was not saved"
  zh: "有张量未保存"
obstacle.unreadable:
  en: "A tensor could not be read"
  zh: "有张量无法读取"
obstacle.too-large:
  en: "It is too large"
  zh: "规模过大"
obstacle.no-settings:
  en: "The dump lacks its settings"
  zh: "dump 中没有它的设置"
obstacle.accumulated:
  en: "The gradient may be a sum of several"
  zh: "该梯度可能是多次累加的结果"

wrong:
  en: "Recomputed in float64 from the call's own inputs, its {0} is off by {1:.2g} of its norm, which rounding in {2} does not explain. The element {3} is {4:.7g}, and should be {5:.7g}."
  zh: "用该调用自身的输入以 float64 重新计算，它的 {0} 的相对误差（按范数计）为 {1:.2g}，无法用 {2} 的舍入解释。元素 {3} 是 {4:.7g}，应为 {5:.7g}。"
habit:
  en: "Recomputed in float64 from the call's own inputs, its {0} is off by {1:.2g} of its norm. That is small for {2}, but it follows one mistake exactly. The element {3} is {4:.7g}, and should be {5:.7g}."
  zh: "用该调用自身的输入以 float64 重新计算，它的 {0} 的相对误差（按范数计）为 {1:.2g}。这对 {2} 来说很小，但与某一种错误完全吻合。元素 {3} 是 {4:.7g}，应为 {5:.7g}。"
epsilon.cause:
  en: "The kernel uses another epsilon than it should. With {}, we get its result."
  zh: "kernel 使用的 epsilon 不对。取 {} 时可以得到它的结果。"
epsilon-outside.cause:
  en: "The kernel adds epsilon after the square root, and not under it."
  zh: "kernel 在开方之后才加 epsilon，而不是在根号内。"
epsilon.fix:
  en: "Check that the layer passes its eps on to the kernel, and that the kernel adds it to the variance."
  zh: "请确认该层把 eps 传给了 kernel，并且 kernel 把它加在方差上。"
unbiased.cause:
  en: "The kernel divides the variance by n - 1, and not by n."
  zh: "kernel 计算方差时除以 n - 1，而不是 n。"
unbiased.fix:
  en: "Use the biased variance, as with correction=0."
  zh: "请使用有偏方差，例如 correction=0。"
axis.cause:
  en: "The kernel works along the wrong axes. Along {}, we get its result."
  zh: "kernel 沿错误的轴计算。沿轴 {} 计算可以得到它的结果。"
axis.fix:
  en: "Check how the axis reaches the kernel. Try a positive axis, or move the axis to the end first."
  zh: "请检查轴是如何传给 kernel 的。可以尝试使用非负的轴，或先把该轴移到最后。"
mask.cause:
  en: "The kernel does not follow {}. Without it, or with its opposite, we get the kernel's result."
  zh: "kernel 没有遵循 {}。去掉它或取反后可以得到 kernel 的结果。"
inverted-mask.cause:
  en: "The kernel reads True and False of {} the other way round."
  zh: "kernel 把 {} 中的 True 和 False 理解反了。"
mask.fix:
  en: "Pass the mask explicitly, in the type and shape that the kernel wants. True hides a score in npu_fusion_attention, but keeps it in scaled_dot_product_attention."
  zh: "请按 kernel 要求的类型和 shape 显式传入掩码。True 在 npu_fusion_attention 中表示屏蔽，在 scaled_dot_product_attention 中表示保留。"
bias.cause:
  en: "The kernel leaves out the {}."
  zh: "kernel 漏掉了 {}。"
bias.fix:
  en: "Add the bias in a call of its own, and report the kernel."
  zh: "请用单独的调用加上偏置，并反馈该 kernel 的问题。"
setting.cause:
  en: "The kernel ignores a setting. With {}, we get its result."
  zh: "kernel 忽略了某项设置。取 {} 时可以得到它的结果。"
setting.fix:
  en: "Check whether the kernel supports this setting. If it does not, use the same value in the golden run, or write the step with simpler operators."
  zh: "请确认 kernel 是否支持该设置。如果不支持，请在标杆中使用相同的值，或用更简单的算子实现这一步。"
transposed.cause:
  en: "The kernel reads the last two axes of its {} in the wrong order."
  zh: "kernel 读取 {} 时弄反了最后两个轴。"
channels-last.cause:
  en: "The kernel mixes up NCHW and NHWC in its {}."
  zh: "kernel 混淆了 {} 的 NCHW 和 NHWC 格式。"
reordered.cause:
  en: "The result has the right values in the wrong order, so a layout or a stride is misread."
  zh: "结果的数值正确但顺序错误，说明格式或步长被误读。"
layout.fix:
  en: "Call .contiguous() on the inputs. On the NPU, also try torch.npu.config.allow_internal_format = False."
  zh: "请对输入调用 .contiguous()。在 NPU 上还可以尝试 torch.npu.config.allow_internal_format = False。"
factor.cause:
  en: "The result is {} times the right one."
  zh: "结果是正确值的 {} 倍。"
factor.fix:
  en: "Look for a scale or a divisor that is left out or applied twice."
  zh: "请查找被遗漏或被重复应用的缩放系数或除数。"
narrow-type.cause:
  en: "The error is that of computing in {}, although the tensors are wider."
  zh: "张量的类型更宽，但误差与用 {} 计算相当。"
narrow-sum.cause:
  en: "The error is that of keeping the partial sums in {}."
  zh: "误差与用 {} 保存部分和相当。"
precision.fix:
  en: "Accumulate in float32. On the NPU, also set torch.npu.conv.allow_hf32 and torch.npu.matmul.allow_hf32 to False."
  zh: "请用 float32 累加。在 NPU 上还应把 torch.npu.conv.allow_hf32 和 torch.npu.matmul.allow_hf32 设为 False。"
few-elements.cause:
  en: "Most of the result is right, and the wrong elements number {}. The kernel may miss the end of a tile, or something else writes to its memory."
  zh: "结果大部分正确，错误的元素有 {} 个。kernel 可能漏掉了分块的末尾，或者它的内存被其他操作改写。"
few-elements.fix:
  en: "Run again with ASCEND_LAUNCH_BLOCKING=1. If the fault stays, report the kernel with this call's tensors. If it goes, look for a missing wait between streams."
  zh: "请设置 ASCEND_LAUNCH_BLOCKING=1 后重新运行。如果问题仍在，请附上该调用的张量反馈 kernel 问题；如果消失，请检查流之间是否缺少同步。"
unknown.cause:
  en: "The kernel computes something else than this API defines."
  zh: "kernel 的计算与该 API 的定义不符。"
wrong-result.fix:
  en: "Run this call on the CPU, or write it with simpler operators. Report the kernel with this call's tensors."
  zh: "请在 CPU 上运行该调用，或用更简单的算子实现它，并附上该调用的张量反馈 kernel 问题。"
