# Which call of two compared runs is at fault.

blaming:
  en: "Looking for the first fault"
  zh: "正在查找第一个问题"
large:
  en: "The dumps are large, so only calls with a clear error were recomputed. `aoe-accuracy check` recomputes all, and finds smaller faults."
  zh: "dump 较大，因此只重新计算了误差明显的调用。`aoe-accuracy check` 会重新计算全部调用，能发现更小的问题。"
statistics:
  en: "Statistics hide small errors and a wrong order of elements. Dumps of tensors give a surer answer."
  zh: "统计量无法反映较小的误差和错误的元素顺序。采集张量可以得到更可靠的结论。"
first-change:
  en: "The checksums first differ in {}, but its statistics differ only by rounding."
  zh: "校验和最早在 {} 处不同，但它的统计量只有舍入级别的差异。"

growth:
  en: "The relative error is {2:.2g} before this call, which with rounding explains up to {3:.2g}. But it is {1:.2g} in its {0}."
  zh: "该调用之前的相对误差是 {2:.2g}，加上舍入最多可以解释 {3:.2g}。但它的 {0} 的误差是 {1:.2g}。"
other-form:
  en: "Its {} is {} in the target, but {} in the golden run."
  zh: "它的 {} 在待测数据中是 {}，在标杆数据中是 {}。"
argument.cause:
  en: "The two runs give this call different arguments."
  zh: "两次运行传给该调用的参数不同。"
argument.fix:
  en: "Compare this line and the model's configuration in both runs, and pass the same value."
  zh: "请对比两次运行中的这行代码和模型配置，并传入相同的值。"
shape.cause:
  en: "The two runs have different sizes or layouts here."
  zh: "两次运行在此处的大小或格式不同。"
shape.fix:
  en: "Compare the batch, the padding, the parallel split and the order of the axes in both runs."
  zh: "请对比两次运行的 batch、填充、并行切分和轴的顺序。"
type.cause:
  en: "The target uses a narrower type here, although the rest of the two runs agree in type."
  zh: "待测数据在此处使用了更窄的类型，而两次运行的其余部分类型一致。"
type.fix:
  en: "Remove the cast, or run this call outside autocast."
  zh: "请去掉该类型转换，或在 autocast 之外运行该调用。"
foreign:
  en: "Its {} is off by {:.2g} of its norm, and no dumped call explains that."
  zh: "它的 {} 的相对误差（按范数计）为 {:.2g}，已采集的调用都无法解释这一点。"
weight.cause:
  en: "The weights of the two runs differ. The call itself may be right."
  zh: "两次运行的权重不同。该调用本身可能是正确的。"
weight.fix:
  en: "Load one checkpoint in both runs, and check its conversion. After the first step, also compare the optimisers."
  zh: "请在两次运行中加载同一个 checkpoint，并检查它的转换过程。第一个 step 之后还应对比优化器。"
input.cause:
  en: "The data differs from the start, or an operator that is not dumped changed it just before this call."
  zh: "数据从一开始就不同，或者某个未采集的算子在该调用之前改变了它。"
input.fix:
  en: "Fix the seeds and the order of the data. Then look at the code just before this line, for indexing, views and custom operators."
  zh: "请固定随机种子和数据顺序，然后检查这一行之前的索引、视图和自定义算子。"
reaches:
  en: "After it, {} is off by {:.2g} of its norm."
  zh: "在它之后，{} 的相对误差（按范数计）为 {:.2g}。"
extra-call.cause:
  en: "Only the target makes this call, and it changes the numbers."
  zh: "只有待测运行执行了该调用，并且它改变了数值。"
extra-call.fix:
  en: "Remove the call, or make it compute what the golden run does here."
  zh: "请去掉该调用，或让它与标杆在此处的计算一致。"
between-modules.cause:
  en: "The error arises in this module's own code, between its submodules."
  zh: "误差产生于该模块自身的代码，位于它的子模块之间。"
between-modules.fix:
  en: "Dump with level='mix' to see the APIs in this module."
  zh: "请用 level='mix' 采集，以查看该模块中的 API。"
lacks:
  en: "The golden run first calls {}, and the target does not. So its {} is off by {:.2g} of its norm."
  zh: "标杆运行先调用了 {}，而待测运行没有。因此它的 {} 的相对误差（按范数计）为 {:.2g}。"
missing-call.cause:
  en: "A step before this call is left out, such as a mask or a scale."
  zh: "该调用之前缺少了某一步，例如掩码或缩放。"
missing-call.fix:
  en: "Restore that step in the target."
  zh: "请在待测代码中补上这一步。"
random.cause:
  en: "The two runs draw different random numbers. Devices do so even with one seed."
  zh: "两次运行得到的随机数不同。即使种子相同，不同设备也会如此。"
random.fix:
  en: "Turn dropout off in both runs, as with seed_all(rm_dropout=True), and draw other random tensors on the CPU."
  zh: "请在两次运行中关闭 dropout（例如 seed_all(rm_dropout=True)），并在 CPU 上生成其他随机张量。"
collective.cause:
  en: "Another rank sends wrong values, or the groups or the reductions differ."
  zh: "其他 rank 发来了错误的值，或者通信组或规约方式不同。"
collective.fix:
  en: "Compare all ranks of this step, and the arguments of this collective."
  zh: "请比较该 step 的所有 rank，以及该集合通信的参数。"
gradient.cause:
  en: "The backward kernel is wrong, although its forward call agrees."
  zh: "前向调用一致，但反向 kernel 有误。"
gradient.fix:
  en: "Test this operator's gradient by itself, as with torch.autograd.gradcheck."
  zh: "请单独测试该算子的梯度，例如使用 torch.autograd.gradcheck。"
wrong-result.cause:
  en: "The kernel, or a setting that the dump does not show, differs between the runs."
  zh: "两次运行的 kernel 不同，或某项未被采集的设置不同。"
wrong-result.fix:
  en: "For a module, dump with level='mix'. For an API, run it on the CPU with its dumped inputs."
  zh: "如果是模块，请用 level='mix' 采集；如果是 API，请用已采集的输入在 CPU 上运行它。"
wrong-statistics.cause:
  en: "The kernel differs between the runs, or an earlier call reordered its input, which statistics do not show."
  zh: "两次运行的 kernel 不同，或者之前的某个调用改变了输入的顺序，而统计量无法反映这一点。"
wrong-statistics.fix:
  en: "Dump this part again with task='tensor' and level='mix'. Then we can recompute it and name the cause."
  zh: "请用 task='tensor' 和 level='mix' 重新采集这一部分，以便重新计算并找出原因。"
other-checksum:
  en: "Its {} is the first result whose checksum differs."
  zh: "它的 {} 是第一个校验和不同的结果。"
checksum.cause:
  en: "The call reorders its elements, differs between the runs, or is not deterministic."
  zh: "该调用改变了元素的顺序、在两次运行中不同，或者不是确定性的。"
checksum.fix:
  en: "Use seed_all(mode=True) for deterministic kernels. Dump the tensors to see how large the difference is."
  zh: "请用 seed_all(mode=True) 启用确定性计算。采集张量可以查看差异的大小。"
