# The advisor's words for the ranks of a job, and for the parts of a model.

# Names of ranks, stages and parts.
one-rank:
  en: "rank {}"
  zh: "rank {}"
some-ranks:
  en: "ranks {}"
  zh: "rank {}"
range-of-ranks:
  en: "ranks {} to {}"
  zh: "rank {} 至 {}"
many-ranks:
  en: "ranks {} and {} more"
  zh: "rank {} 及另外 {} 个"
first-stage:
  en: "the first stage"
  zh: "第一个流水级"
middle-stage:
  en: "stage {}"
  zh: "流水级 {}"
last-stage:
  en: "the last stage"
  zh: "最后一个流水级"
stage-with-ranks:
  en: "{} ({})"
  zh: "{}（{}）"
on-rank:
  en: "On rank {}: {}"
  zh: "rank {}：{}"
between-sentences:
  en: " "
  zh: ""
part.other:
  en: "other kernels"
  zh: "其他算子"
part.embedding:
  en: "embedding"
  zh: "词嵌入"
part.lm-head:
  en: "LM head"
  zh: "LM head"
part.cross-entropy:
  en: "cross-entropy"
  zh: "交叉熵"
part.attention:
  en: "attention"
  zh: "注意力"
part.linear:
  en: "linear layers"
  zh: "线性层"
part.convolution:
  en: "convolutions"
  zh: "卷积"
part.experts:
  en: "experts"
  zh: "专家层"
part.norm:
  en: "norms"
  zh: "归一化"
part.activation:
  en: "activations"
  zh: "激活函数"
part.optimizer:
  en: "optimizer"
  zh: "优化器"

# A job and its critical path.
other-run:
  en: "'{}' names no rank, and did not run at the same time as '{}'"
  zh: "'{}' 未标明 rank，且与 '{}' 不是同时运行的"
job.stated:
  en: "The job has {} profiled ranks. Its layout, from the metadata: {}. The times above and the tables of kernels are those of rank {}."
  zh: "作业有 {} 个 rank 的性能数据，元数据给出的并行方式为：{}。以上耗时和算子表格来自 rank {}。"
job.inferred:
  en: "The job has {} profiled ranks. Its layout, inferred from the communication: {}. The times above and the tables of kernels are those of rank {}."
  zh: "作业有 {} 个 rank 的性能数据，根据通信推断，并行方式为：{}。以上耗时和算子表格来自 rank {}。"
job.incomplete:
  en: " The whole job has {} ranks, and those without a profile may be slower."
  zh: "整个作业有 {} 个 rank，没有性能数据的 rank 可能更慢。"
job.more-linked:
  en: " Their links show at least {} ranks, and those without a profile may be slower."
  zh: "通信链路表明至少有 {} 个 rank，没有性能数据的 rank 可能更慢。"
job.no-pipeline:
  en: "no pipeline"
  zh: "无流水线并行"
path.late-start:
  en: "The profile of rank {} starts {} after that of its peers, which wait for it. Either the profiler started late there, or the rank was late from an earlier step. Profile several steps to tell which."
  zh: "rank {} 的性能数据比同级 rank 晚 {} 开始，其他 rank 在等待它。可能是该 rank 的采集启动较晚，也可能是之前的 step 已经落后。请采集多个 step 以便区分。"
job.ranks:
  en: "Ranks (measured, per step)"
  zh: "各 rank（实测，每步）"
job.replayed:
  en: "Each saving is predicted by replaying the timelines of all ranks with the change."
  zh: "各项收益均通过在改动后回放所有 rank 的时间线来预测。"
job.unmatched:
  en: "The ranks' communication calls are missing, or do not explain their waiting, so there is no critical path. Each saving is predicted from the work of the busiest rank. Profile every rank with profiler_level=Level1."
  zh: "各 rank 的通信调用缺失，或不足以解释其等待，因此没有关键路径，各项收益按最繁忙 rank 的工作量预测。请使用 profiler_level=Level1 采集所有 rank。"
path.title:
  en: "Critical path (measured)"
  zh: "关键路径（实测）"
path.note:
  en: "Each piece of work waits for the one before it. At most the first {} pieces are listed. The stages are numbered from 0."
  zh: "每一段都在等待上一段。至多列出前 {} 段，流水级从 0 开始编号。"
path.summary:
  en: "{} of the critical path runs on {}."
  zh: "关键路径的 {} 位于{}。"

# The rule slow-rank.
slow-rank.computes:
  en: "Computing takes {1} per step on {0}, and {3} on {2} (measured). The other ranks wait for the difference of {4}."
  zh: "{0}每步计算 {1}，而{2}为 {3}（实测），其他 rank 在等待这 {4} 的差值。"
slow-rank.idles:
  en: "The device is idle for {1} per step on {0}, and for {3} on {2} (measured). The other ranks wait for the difference of {4}, in which the host launches no kernel."
  zh: "{0}的设备每步空闲 {1}，而{2}为 {3}（实测）。在这 {4} 的差值中 Host 没有下发算子，其他 rank 都在等待。"
slow-rank.parts:
  en: " These parts of the model differ most: {}. So do these kernels: {}."
  zh: "差异最大的模型部分：{}。差异最大的算子：{}。"
slow-rank.explained:
  en: "{}: it delays {}"
  zh: "{}：它拖慢了{}"
per-step:
  en: "Calls and times are measured, per step. The peer is a typical rank."
  zh: "调用次数和耗时均为每步实测值，对照 rank 为典型 rank。"
reason.extra:
  en: "only on this rank"
  zh: "仅此 rank 有"
reason.repeated:
  en: "more calls"
  zh: "调用次数更多"
reason.larger:
  en: "larger shapes"
  zh: "shape 更大"
reason.slower:
  en: "same calls, but slower"
  zh: "调用相同但更慢"
lm-head.title:
  en: "Shorten the LM head and cross-entropy on {}"
  zh: "缩短{}的 LM head 和交叉熵"
lm-head.finding:
  en: " The stage spends {} in kernels of the vocabulary's size: {} in the LM head, and {} in the cross-entropy."
  zh: "该流水级在词表大小的算子上耗时 {}：LM head {}，交叉熵 {}。"
lm-head.width:
  en: " Each token has {} logits on this rank."
  zh: "此 rank 上每个 token 有 {} 个 logit。"
lm-head.unfused:
  en: " The cross-entropy is unfused, and takes {} kernels for each micro-batch."
  one: " The cross-entropy is unfused, and takes {} kernel for each micro-batch."
  zh: "交叉熵未融合，每个 micro-batch 需要 {} 个算子。"
lm-head.conversion:
  en: " With the {} in which the head converts the logits' format, vector kernels on the logits take {}."
  zh: "加上 LM head 转换 logits 格式的 {}，作用于 logits 的 vector 算子共耗时 {}。"
more-layers.title:
  en: "Move layers away from {}"
  zh: "减少{}的层数"
more-layers.finding:
  en: " The stage runs the same kernels more often, so it has more layers, or it recomputes more of them."
  zh: "该流水级执行相同算子的次数更多，说明其层数更多，或重计算的层更多。"
extra-kernels.title:
  en: "Remove the extra kernels of {}"
  zh: "去除{}多出的算子"
extra-kernels.finding:
  en: " It runs kernels that the others do not run."
  zh: "它执行了其他 rank 没有的算子。"
extra-kernels.action:
  en: "Look for code that only this rank runs, such as logging, checks, evaluation or recomputation. Run it less often, or share it among the ranks."
  zh: "请查找只有该 rank 执行的代码，例如日志、校验、评估或重计算，降低其频率或分摊到各 rank。"
larger-shapes.title:
  en: "Give less work to {}"
  zh: "减少{}的工作量"
larger-shapes.finding:
  en: " Its kernels get more work: larger inputs, or longer sequences packed into the same shapes."
  zh: "其算子的工作量更大：输入更大，或相同 shape 中打包了更长的序列。"
larger-shapes.action:
  en: "Give all ranks the same number of tokens in a step. Group the samples by length, or pack them into sequences of equal length and similar content."
  zh: "让各 rank 每步处理的 token 数相同：按长度对样本分组，或将样本打包成长度相同、构成相近的序列。"
larger-shapes.code:
  en: "samples.sort(key=len)  # within each global batch\nown = samples[rank::world_size]"
  zh: "samples.sort(key=len)  # 在每个全局 batch 内\nown = samples[rank::world_size]"
experts.title:
  en: "Balance the experts: too many tokens go to {}"
  zh: "均衡专家负载：{}分到的 token 过多"
experts.finding:
  en: " Its experts take longer, and its other kernels do not. So the router sends it more tokens."
  zh: "其专家层耗时更长而其他算子正常，说明路由分给它的 token 更多。"
experts.action:
  en: "Balance the router with an auxiliary loss, or raise the weight of that loss. This changes what the model learns, so compare the loss curves."
  zh: "使用辅助损失均衡路由，或提高其权重。这会影响训练结果，请对比 loss 曲线。"
experts.code:
  en: "# Megatron and MindSpeed:\n--moe-router-load-balancing-type aux_loss --moe-aux-loss-coeff 0.01"
  zh: "# Megatron 和 MindSpeed：\n--moe-router-load-balancing-type aux_loss --moe-aux-loss-coeff 0.01"
slow-device.title:
  en: "Check the slow device of {}"
  zh: "检查{}的慢卡"
slow-device.finding:
  en: " The same kernels take longer on the same shapes, so the device is slower."
  zh: "相同 shape 的相同算子耗时更长，说明该设备更慢。"
slow-device.clock:
  en: " Its clock runs at {} MHz, and the other's at {} MHz."
  zh: "其频率为 {} MHz，对照 rank 为 {} MHz。"
slow-device.action:
  en: "Check the device's temperature, power and health, and that no other process uses it. If it stays slow, run the job on another device."
  zh: "请检查该设备的温度、功耗和健康状态，并确认没有其他进程占用。如果仍然慢，请更换设备。"
slow-device.code:
  en: "npu-smi info  # on the host of that rank"
  zh: "npu-smi info  # 在该 rank 所在的主机上执行"
slow-host.title:
  en: "Speed up the slow host of {}"
  zh: "加快{}的 Host 下发"
slow-host.action:
  en: "Look for work that only this process does, such as slow data loading, logging or garbage collection. Give each process its own CPU cores. With a trace, this advice names the calls."
  zh: "请查找只有该进程才有的工作，例如数据加载慢、日志或垃圾回收，并为每个进程绑定独立的 CPU 核。如有 timeline，本建议会给出具体调用。"
slow-host.code:
  en: "export CPU_AFFINITY_CONF=1  # binds each process to its own cores"
  zh: "export CPU_AFFINITY_CONF=1  # 为每个进程绑核"
unknown.title:
  en: "Find out why computing takes longer on {}"
  zh: "查明{}计算更久的原因"
unknown.finding:
  en: " The kernels cannot be compared, because one of the two profiles has none."
  zh: "两份性能数据中有一份不含算子，无法比较算子。"
unknown.action:
  en: "Keep kernel_details.csv of both ranks, and analyse the job again."
  zh: "请保留这两个 rank 的 kernel_details.csv，然后重新分析。"
layers.action:
  en: "Move layers from this stage to the others. The checkpoint must be converted to the same split."
  zh: "将该流水级的部分层移到其他流水级，权重也需按相同的切分转换。"
layers.counted-action:
  en: "The layers seem to be split as {}. Split them as {}, and convert the checkpoint to the same split."
  zh: "各流水级的层数约为 {}，请改为 {}，并按相同的切分转换权重。"
layers.too-coarse:
  en: "Moving layers gains nothing in the replay, because another stage then delays the job. Use fewer stages with more tensor parallelism, so that this work is a smaller part of a stage."
  zh: "回放表明移动层没有收益，因为另一个流水级会随之拖慢作业。请减少流水级并增大张量并行，以降低这部分工作在单个流水级中的占比。"
layers.code:
  en: "# MindSpeed-LLM, without virtual stages:\n--num-layer-list {}"
  zh: "# MindSpeed-LLM（不使用虚拟流水）：\n--num-layer-list {}"
layers.megatron-code:
  en: "# Or Megatron:\n--decoder-last-pipeline-num-layers {}"
  zh: "# 或 Megatron：\n--decoder-last-pipeline-num-layers {}"
basis.catch-up:
  en: "The job is replayed with the slow ranks as fast as the others."
  zh: "假设慢 rank 与其他 rank 一样快，并据此回放作业。"
basis.share-work:
  en: "The job is replayed with the extra work shared evenly among the ranks."
  zh: "按多出的工作量由各 rank 均摊来回放作业。"
basis.fuse-loss:
  en: "A fused loss is taken to pass five times over the logits, at the speed of today's kernels. "
  zh: "假设融合后的损失以现有算子的速度遍历 logits 五次。"
basis.move-layers:
  en: "The job is replayed with the layers moved."
  zh: "按移动层之后的情形回放作业。"
basis.several-ranks:
  en: " The critical path crosses several ranks, and each gains. So the saving is larger than this rank's own time."
  zh: "关键路径经过多个 rank，每个 rank 都有收益，因此收益大于该 rank 自身的耗时。"
basis.keep-layers:
  en: "The job is replayed with it. Moving layers would gain no more."
  zh: "按此回放作业；移动层不会带来更多收益。"

# The waiting that is left after all other advice.
rest.bubble.basis:
  en: "After all other changes, rank {} still waits for other stages. Twice as many micro-batches of half the size would halve that time."
  zh: "完成其他改动后，rank {} 仍在等待其他流水级。将 micro-batch 数量加倍、大小减半，可使这段时间减半。"
rest.bubble.action:
  en: "The pipeline fills and drains in each step. Use more micro-batches, or virtual pipeline stages."
  zh: "流水线每步都要填充和排空。请增加 micro-batch 数量，或使用虚拟流水。"
rest.absent-ranks:
  en: "A collective ends only after the last rank has reached it, and only {} ranks have a profile. Profile the others too, and analyse all of them together."
  zh: "集合通信要等最后一个 rank 到达后才能结束，而目前只有 {} 个 rank 有性能数据。请同时采集其余 rank，再一起分析。"
rest.waiting.basis:
  en: "This is the time for which rank {} still waits for other ranks after all other changes."
  zh: "即完成其他改动后，rank {} 仍在等待其他 rank 的时间。"
rest.waiting.action:
  en: "Even the busiest rank waits, so different ranks are late at different times. The critical path shows which rank is late, and when."
  zh: "最繁忙的 rank 也在等待，说明不同时刻迟到的 rank 不同。关键路径给出了何时是哪个 rank。"

# The rule slow-link.
slow-link.title:
  en: "Check the slow link from rank {} to rank {}"
  zh: "检查 rank {} 到 rank {} 的慢链路"
slow-link.finding:
  en: "The link from rank {} to rank {} moves {:.1f} GB/s. The median of the {} links is {:.1f} GB/s. Its transfers take {}."
  zh: "rank {} 到 rank {} 的链路带宽为 {:.1f} GB/s，而 {} 链路的中位数为 {:.1f} GB/s。其传输耗时{}。"
slow-link.basis:
  en: "The job is replayed with the transfers of that link's group at the median bandwidth."
  zh: "按该链路所在通信域以中位带宽传输来回放作业。"
slow-link.action:
  en: "Check how the two devices are connected, and the link's cable, port and switch. If it stays slow, run the job on other devices."
  zh: "请检查两个设备的连接方式，以及该链路的线缆、端口和交换机。如果仍然慢，请更换设备。"

# The rule exposed-transfer.
exposed-transfer.title:
  en: "Hide or shorten the transfers of collectives"
  zh: "掩盖或缩短集合通信的传输"
exposed-transfer.finding:
  en: "After the last rank has arrived, collectives still take {}, with no computing beside them."
  zh: "最后一个 rank 到达后，集合通信仍耗时{}，且没有计算与之重叠。"
exposed-transfer.no-slow-rank:
  en: " No slow rank causes this."
  zh: "这与慢 rank 无关。"
exposed-transfer.other-ranks:
  en: " If the job has ranks without a profile, some of this time may be waiting for them."
  zh: "如果作业中还有未采集的 rank，其中一部分时间可能是在等待它们。"
exposed-transfer.basis:
  en: "The job is replayed with these transfers hidden, as far as the computing is long enough. This is an upper bound."
  zh: "按这些传输被计算掩盖（以计算时长为限）来回放作业，为收益上限。"
exposed-transfer.action:
  en: "Overlap the collectives with computing, compute more for each of them, or keep the ranks of a group on one host."
  zh: "请让集合通信与计算重叠、增加每次通信对应的计算量，或将同一通信域的 rank 放在同一台主机上。"
exposed-transfer.code:
  en: "# Megatron and MindSpeed, for the collectives of data parallelism:\n--use-distributed-optimizer --overlap-grad-reduce --overlap-param-gather"
  zh: "# Megatron 和 MindSpeed，针对数据并行的集合通信：\n--use-distributed-optimizer --overlap-grad-reduce --overlap-param-gather"

# Unfused operators.
needs-cann:
  en: "# This needs CANN {} or later.\n"
  zh: "# 需要 CANN {} 或更高版本。\n"
unfused.basis:
  en: "A fused operator would move {} of these kernels' bytes, and is taken to move them as fast."
  zh: "融合算子的搬运量为这些算子的 {}，并假设搬运速度相同。"
unfused-cross-entropy.title:
  en: "Fuse the cross-entropy"
  zh: "融合交叉熵"
unfused-cross-entropy.finding:
  en: "The cross-entropy is unfused: {} kernels pass over the logits of each batch. They take {}."
  one: "The cross-entropy is unfused: {} kernel passes over the logits of each batch. It takes {}."
  zh: "交叉熵未融合：每个 batch 有 {} 个算子遍历 logits，耗时{}。"
loss.action:
  en: "Compute the loss with the fused operator of Atlas A2 and A3. It takes the 16-bit logits without a float32 copy, so compare the loss curves."
  zh: "请使用 Atlas A2 和 A3 的融合算子计算损失。它直接读取 16 位 logits 而不生成 float32 副本，请对比 loss 曲线。"
loss.code:
  en: "# For logits that are not split among ranks. It gives each token's loss.\nloss = torch_npu.npu_cross_entropy_loss(logits.flatten(0, -2), labels.flatten(), reduction=\"none\")[0].view_as(labels).float()"
  zh: "# 适用于未在 rank 间切分的 logits，返回每个 token 的损失。\nloss = torch_npu.npu_cross_entropy_loss(logits.flatten(0, -2), labels.flatten(), reduction=\"none\")[0].view_as(labels).float()"
loss.megatron-code:
  en: "# In Megatron's compute_language_model_loss, instead of vocab_parallel_cross_entropy:\nloss = torch_npu.npu_cross_entropy_loss(logits.flatten(0, -2), labels.flatten(), reduction=\"none\")[0].view_as(labels).float()"
  zh: "# 在 Megatron 的 compute_language_model_loss 中替换 vocab_parallel_cross_entropy：\nloss = torch_npu.npu_cross_entropy_loss(logits.flatten(0, -2), labels.flatten(), reduction=\"none\")[0].view_as(labels).float()"
loss.split-code:
  en: "# The vocabulary is split among ranks. Call these in an autograd.Function:\nstats = torch_npu.fused_linear_online_max_sum(hidden, weight, labels, vocab_start, vocab_end)\n# All-reduce the maxima, and then the rescaled sums and predicted logits.\nloss, _ = torch_npu.fused_cross_entropy_loss_with_max_sum(logits_max, sum_exp, predicted)\n# Its backward calls torch_npu.fused_linear_cross_entropy_loss_with_max_sum_grad"
  zh: "# 词表在 rank 间切分，请在 autograd.Function 中调用：\nstats = torch_npu.fused_linear_online_max_sum(hidden, weight, labels, vocab_start, vocab_end)\n# 先对最大值做 all-reduce，再对重新缩放后的求和与目标 logit 做 all-reduce。\nloss, _ = torch_npu.fused_cross_entropy_loss_with_max_sum(logits_max, sum_exp, predicted)\n# 反向调用 torch_npu.fused_linear_cross_entropy_loss_with_max_sum_grad"
unfused-attention.title:
  en: "Fuse the attention"
  zh: "融合注意力"
unfused-attention.finding:
  en: "Attention runs {} times as a MatMul, a softmax and another MatMul. The kernels that pass over its scores take {}."
  one: "Attention runs {} time as a MatMul, a softmax and another MatMul. The kernels that pass over its scores take {}."
  zh: "注意力以 MatMul、softmax、MatMul 的形式执行了 {} 次，遍历其分数矩阵的算子耗时{}。"
unfused-attention.action:
  en: "Use flash attention, which never writes the whole scores to memory. It needs Atlas A2 or later."
  zh: "请使用 flash attention，它不会把完整的分数矩阵写入内存，需要 Atlas A2 或更新的产品。"
unfused-attention.code:
  en: "# MindSpeed has the flag --use-flash-attn. Elsewhere, with mask True where hidden:\nout = torch_npu.npu_fusion_attention(q, k, v, q.shape[1], \"BNSD\", atten_mask=mask, scale=q.shape[-1] ** -0.5)[0]"
  zh: "# MindSpeed 可使用 --use-flash-attn；其他情况如下，mask 中 True 表示屏蔽：\nout = torch_npu.npu_fusion_attention(q, k, v, q.shape[1], \"BNSD\", atten_mask=mask, scale=q.shape[-1] ** -0.5)[0]"
unfused-norm.title:
  en: "Fuse {}"
  zh: "融合 {}"
unfused-norm.finding:
  en: "The profile has {} calls of an unfused {}, in {} kernels. Their forward pass takes {}."
  one: "The profile has {} call of an unfused {}, in {} kernels. Its forward pass takes {}."
  zh: "性能数据中有 {} 次未融合的 {}，共 {} 个算子，前向耗时{}。"
unfused-norm.action:
  en: "Replace the formula by the fused operator. In training, that also shortens the backward pass, which the estimate leaves out."
  zh: "请用融合算子替换该公式。训练时反向也会变快，估算未计入这部分。"
unfused-norm.rms-code:
  en: "# MindSpeed has the flag --use-fused-rmsnorm. Elsewhere:\ny = torch_npu.npu_rms_norm(x, weight, epsilon=eps)[0]"
  zh: "# MindSpeed 可使用 --use-fused-rmsnorm；其他情况：\ny = torch_npu.npu_rms_norm(x, weight, epsilon=eps)[0]"
unfused-norm.layer-code:
  en: "# PyTorch runs this as one kernel.\ny = torch.nn.functional.layer_norm(x, x.shape[-1:], weight, bias, eps)"
  zh: "# PyTorch 用一个算子完成。\ny = torch.nn.functional.layer_norm(x, x.shape[-1:], weight, bias, eps)"
unfused-optimizer.title:
  en: "Fuse the optimizer"
  zh: "融合优化器"
unfused-optimizer.finding:
  en: "An unfused optimizer like Adam makes {} updates in {} kernels. They take {}."
  one: "An unfused optimizer like Adam makes {} update in {} kernels. They take {}."
  zh: "未融合的 Adam 类优化器做了 {} 次更新，共 {} 个算子，耗时{}。"
unfused-optimizer.action:
  en: "Use the fused AdamW, which updates a parameter in one kernel."
  zh: "请使用融合的 AdamW，每个参数只需一个算子。"
unfused-optimizer.code:
  en: "# MindSpeed has the flag --optimizer-selection fused_adamw. Elsewhere:\noptimizer = torch.optim.AdamW(model.parameters(), lr=lr, fused=True)"
  zh: "# MindSpeed 可使用 --optimizer-selection fused_adamw；其他情况：\noptimizer = torch.optim.AdamW(model.parameters(), lr=lr, fused=True)"
