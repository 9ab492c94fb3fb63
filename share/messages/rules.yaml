# The rewrite rules. NAME is the sentence that explains a rule's change, and
# NAME.REASON is a clause that says why the rule declined.

# Reasons that several rules give.

weights-overflow:
  en: "a folded weight would be too large for fp16"
  zh: "折叠后的权重会超出 fp16 的表示范围"
no-fused-operator:
  en: "we know of no such fused operator on this target"
  zh: "据我们所知，该目标平台上没有这种融合算子"
needs-newer-cann:
  en: "the fused operator needs CANN {} or later"
  zh: "该融合算子需要 CANN {} 或更高版本"
unsupported-type:
  en: "the fused operator takes only fp16, bf16 and fp32"
  zh: "该融合算子只支持 fp16、bf16 和 fp32"
short-rows:
  en: "on this chip, the fused operator needs a fixed last axis of at least {} elements"
  zh: "在该芯片上，融合算子要求最后一个轴的长度固定，且至少为 {}"
needs-fused-ops:
  en: "the fused operator is not standard ONNX, so it needs fused-ops=true"
  zh: "该融合算子不是标准 ONNX 算子，需要设置 fused-ops=true"
unusual-normalization:
  en: "the input and the result must have one type, the normalised axes must have fixed sizes, and there may be at most one scale and one shift of those sizes"
  zh: "输入与输出的类型必须相同，归一化的轴必须是固定大小，且最多只能有一个该大小的缩放和一个偏移"

# Rules/Shapes

free-reshapes:
  en: "The Reshape had a fixed batch size or length. It now takes that size from its input."
  zh: "该 Reshape 写死了 batch 大小或长度，现在改为从输入获取。"
free-reshapes.unknown-axis:
  en: "the Reshape's sizes do not show which axis is the dynamic one"
  zh: "无法从 Reshape 的目标 shape 判断哪个轴是动态的"
fold-constants:
  en: "The result is the same in every run, so the model stores it."
  zh: "该结果每次运行都相同，因此直接存入模型。"
fold-constants.too-large:
  en: "the result would add more than 1 MiB to the model"
  zh: "计算结果会使模型增大 1 MiB 以上"
drop-identities:
  en: "The operator returns its operand unchanged."
  zh: "该算子原样返回其输入。"
fold-shape-arithmetic:
  en: "A constant with 0 or -1 gives these sizes for every input, so they need not be computed."
  zh: "用含 0 或 -1 的常量即可表示任意输入下的目标 shape，无需在运行时计算。"
share-duplicates:
  en: "An earlier operator computes the same result."
  zh: "前面已有算子计算出相同的结果。"
merge-reshapes:
  en: "Two changes of shape in a row need at most one Reshape."
  zh: "连续两次改变 shape 最多只需要一个 Reshape。"

# Rules/Elementwise

merge-casts:
  en: "The first Cast loses nothing, so one Cast can do the work of both."
  zh: "第一个 Cast 不损失精度，因此两个 Cast 可以合并为一个。"
merge-clips:
  en: "One Clip can apply the bounds of both operators."
  zh: "一个 Clip 即可同时实现两个算子的上下界。"
swap-where:
  en: "If the two choices of the Where are swapped, the Not is not needed."
  zh: "交换 Where 的两个分支后就不再需要 Not。"
divide-directly:
  en: "Multiplying by 1/x is the same as dividing by x."
  zh: "乘以 1/x 等价于除以 x。"
merge-adds:
  en: "The two constants are added in advance, and the model stores their sum."
  zh: "两个常量预先相加，模型中只保存它们的和。"

# Rules/Transposes

merge-transposes:
  en: "Two Transposes in a row need at most one Transpose."
  zh: "连续两个 Transpose 最多只需要一个。"
cancel-transposes:
  en: "The operators between a Transpose and its inverse work in either order of axes, so neither Transpose is needed."
  zh: "Transpose 与其逆变换之间的算子不依赖轴的顺序，因此两个 Transpose 都可以去掉。"
transposed-softmax:
  en: "Softmax can work along the original axis, so neither Transpose is needed."
  zh: "Softmax 可以直接沿原来的轴计算，因此两个 Transpose 都可以去掉。"
transposed-softmax.old-opset:
  en: "before opset 13, Softmax also covers all axes after its own"
  zh: "在 opset 13 之前，Softmax 会同时作用于其轴之后的所有轴"
transposed-batch-norm:
  en: "As a Mul and an Add, BatchNorm can work along any axis, so neither Transpose is needed."
  zh: "BatchNorm 改写为 Mul 和 Add 后可以沿任意轴计算，因此两个 Transpose 都可以去掉。"
drop-unit-transposes:
  en: "The Transpose moves only axes of size 1, so a Reshape is enough."
  zh: "该 Transpose 只移动大小为 1 的轴，用 Reshape 即可。"
merge-transdata:
  en: "The second TransData undoes the first. Keep the tensor in one format, for example with torch_npu.npu_format_cast."
  zh: "第二个 TransData 抵消了第一个。请让张量保持同一种格式，例如使用 torch_npu.npu_format_cast。"

# Rules/AiCpu

index-put-to-where:
  en: "Where runs on the AI Core, and writes one value wherever a mask is true. Unlike a multiplication by the mask, it handles NaN and infinity correctly."
  zh: "Where 在 AI Core 上运行，可在 mask 为真的位置写入同一个值。与乘以 mask 不同，它能正确处理 NaN 和无穷大。"
index-put-to-where.repeated-index:
  en: "an index occurs twice"
  zh: "有索引重复出现"
index-put-to-where.accumulates:
  en: "the ScatterND accumulates into its tensor"
  zh: "该 ScatterND 是对张量做累积，而不是覆盖写入"
index-put-to-where.many-values:
  en: "the ScatterND writes more than one value"
  zh: "该 ScatterND 写入的值不止一个"
index-put-to-where.mask-shape:
  en: "the mask is not known to have the shape of the tensor"
  zh: "无法确定 mask 与张量的 shape 一致"
index-to-gather:
  en: "Gather can index one axis, and runs on the AI Core."
  zh: "Gather 可以对单个轴做索引，并且在 AI Core 上运行。"
index-to-gather.many-axes:
  en: "the GatherND indexes more than one axis"
  zh: "该 GatherND 对多个轴做索引"
reflect-pad-to-slices:
  en: "Slices and a Concat give the same reflection, and run on the AI Core."
  zh: "用 Slice 和 Concat 可以得到相同的反射填充，并且在 AI Core 上运行。"
reflect-pad-to-slices.dynamic-pads:
  en: "the pads are not constant"
  zh: "填充量不是常量"
reflect-pad-to-slices.bad-pad:
  en: "a pad is negative, or is not smaller than its axis"
  zh: "有填充量为负数，或不小于所在轴的大小"
cascade-average-pool:
  en: "Several AveragePools with windows of at most 255 elements give the same result, and run on the AI Core."
  zh: "多个窗口不超过 255 个元素的 AveragePool 可以得到相同的结果，并且在 AI Core 上运行。"
cascade-average-pool.not-tiled:
  en: "the windows overlap or leave gaps, or the pool uses padding, dilation or ceil_mode"
  zh: "窗口之间有重叠或间隔，或者池化使用了填充、膨胀或 ceil_mode"
cascade-average-pool.large-prime:
  en: "a side of the window has a prime factor above 255"
  zh: "窗口的某条边含有大于 255 的质因数"
int64-to-int32:
  en: "Every value here fits in 32 bits, and int32 arithmetic runs on the AI Core."
  zh: "这里的所有值都在 32 位范围内，而 int32 运算可以在 AI Core 上运行。"
fp64-to-fp32:
  en: "In fp32 these operators give exactly the same results, and run on the AI Core."
  zh: "这些算子改用 fp32 后结果完全相同，并且可以在 AI Core 上运行。"

# Rules/MatMul

fold-into-gemm:
  en: "Gemm can transpose its operands and add a bias by itself."
  zh: "Gemm 本身就能转置输入并加上 bias。"
split-qkv:
  en: "With one MatMul for each branch, the joint result need not be transposed and gathered."
  zh: "每个分支使用各自的 MatMul 后，无需再对合并的结果做 Transpose 和 Gather。"
merge-sibling-matmuls:
  en: "These MatMuls have the same input. With their weights joined, one MatMul and a Split replace them."
  zh: "这些 MatMul 的输入相同。拼接权重后，可以用一个 MatMul 加一个 Split 代替。"
flatten-matmul:
  en: "Each matrix is padded to a multiple of 16 rows. As one matrix, the batch is padded only once."
  zh: "每个矩阵的行数都会被填充到 16 的倍数。把整个 batch 合成一个矩阵后只需填充一次。"
pad-to-cube:
  en: "The operands are padded with zeros to an aligned size, so they need no conversion before the MatMul."
  zh: "输入用 0 填充到对齐的大小后，MatMul 之前无需再做格式转换。"

# Rules/Fusions

fuse-layer-norm:
  en: "One LayerNormalization, which needs opset 17, reads each row only once."
  zh: "一个 LayerNormalization 算子（需要 opset 17）只需读取每行一次。"
fuse-layer-norm.opset:
  en: "LayerNormalization needs opset 17, and another operator of the model cannot be converted to that opset"
  zh: "LayerNormalization 需要 opset 17，但模型中有其他算子无法转换到该 opset"
fuse-layer-norm.old-cann:
  en: "the opset is raised to 17 only for CANN 8.0.RC1 or later"
  zh: "只有 CANN 8.0.RC1 或更高版本才会把 opset 提升到 17"
fuse-rms-norm:
  en: "One fused operator reads each row only once."
  zh: "一个融合算子只需读取每行一次。"
fuse-rms-norm.epsilon:
  en: "ATC always gives the fused operator an epsilon of 1e-6, and this formula has {:.3g}"
  zh: "ATC 总是把该融合算子的 epsilon 设为 1e-6，而此公式的 epsilon 为 {:.3g}"
fuse-add-rms-norm:
  en: "The fused operator also adds the residual, so the sum is not read again."
  zh: "融合算子同时完成残差相加，无需再次读取相加的结果。"
fuse-add-rms-norm.broadcast:
  en: "the fused operator cannot broadcast the operands of the Add"
  zh: "融合算子不支持对 Add 的操作数做广播"
fuse-group-norm-silu:
  en: "One fused operator normalises each group, scales, shifts and applies SiLU."
  zh: "一个融合算子即可完成分组归一化、缩放、平移和 SiLU。"
fuse-geglu:
  en: "One fused operator splits the input, applies GELU and multiplies."
  zh: "一个融合算子即可完成切分、GELU 和相乘。"
fuse-geglu.erf:
  en: "ATC always gives the fused operator the tanh form of GELU, and this GELU uses erf"
  zh: "ATC 总是让该融合算子使用 tanh 形式的 GELU，而此处的 GELU 使用 erf"
fuse-gelu:
  en: "One operator computes the whole formula."
  zh: "一个算子即可完成整个公式的计算。"
fuse-swiglu:
  en: "One fused operator splits the input, applies the activation and multiplies."
  zh: "一个融合算子即可完成切分、激活和相乘。"
fuse-swiglu.not-named:
  en: "we found no ONNX parser for CANN's SwiGlu. Call torch_npu.npu_swiglu, or name this rule in the option 'rules' if your ATC has such a parser"
  zh: "我们没有找到 CANN SwiGlu 算子的 ONNX 解析插件。请调用 torch_npu.npu_swiglu；如果你的 ATC 有该插件，请在 rules 选项中写明本规则"
fuse-rotary:
  en: "One fused operator applies the rotation, without slicing and joining the two halves."
  zh: "一个融合算子即可完成旋转，无需切分再拼接两半。"
fuse-rotary.shape:
  en: "the fused operator needs four axes and a head size of 128"
  zh: "该融合算子要求输入有四个轴，且头维度为 128"

# Rules/Attention

fuse-attention:
  en: "One fused operator keeps the attention scores on the chip."
  zh: "一个融合算子可以把注意力分数保留在片上。"
fuse-attention.unaligned-mask:
  en: "with a mask, both sequence lengths must be fixed multiples of 16"
  zh: "带 mask 时，两个序列长度都必须是固定的，且为 16 的倍数"
fuse-attention.large-bias:
  en: "ATC takes a mask only together with a bias, and a bias of zeros would be too large to store"
  zh: "ATC 要求 mask 与偏置同时给出，而全零的偏置过大，不宜存入模型"
fuse-attention.dynamic-heads:
  en: "the number of heads is dynamic"
  zh: "注意力头数是动态的"
fuse-attention.computed-mask:
  en: "a mask that is computed at run time could hide a whole row"
  zh: "运行时计算的 mask 可能遮住一整行"
fuse-attention.mask-per-head:
  en: "the mask differs between heads"
  zh: "各注意力头的 mask 不同"
fuse-attention.masked-row:
  en: "the mask hides a whole row"
  zh: "mask 遮住了一整行"
fuse-attention.layout:
  en: "the queries, keys and values must all have the axes batch, heads, tokens and head size"
  zh: "query、key 和 value 的轴都必须依次为 batch、头数、token 数和头维度"
fuse-attention.head-size:
  en: "the queries and the values must have the same head size, which must be a multiple of 16 and at most 512"
  zh: "query 和 value 的头维度必须相同，且为 16 的倍数、不超过 512"
fuse-attention.fp32:
  en: "the fused operator cannot compute in fp32"
  zh: "该融合算子不支持 fp32 计算"
fuse-attention.other-operators:
  en: "there is more than a scale, one mask and the Softmax between the two MatMuls"
  zh: "两个 MatMul 之间除了缩放、一个 mask 和 Softmax 之外还有其他算子"
pad-tokens:
  en: "The keys are padded to an aligned length and masked, so the operands need no conversion before the two MatMuls."
  zh: "key 填充到对齐的长度并加上 mask 后，两个 MatMul 之前无需再做格式转换。"
scale-queries:
  en: "The queries have fewer elements than the scores, so it is cheaper to scale the queries."
  zh: "query 的元素比注意力分数少，因此缩放 query 的开销更小。"
scale-queries.out-of-range:
  en: "the scaled queries could be too large or too small for fp16"
  zh: "缩放后的 query 可能超出 fp16 的表示范围"

# Rules/Slicing

merge-concats:
  en: "Nested Concats on the same axis need only one Concat."
  zh: "同一轴上嵌套的 Concat 可以合并为一个。"
drop-empty-operands:
  en: "An empty operand adds nothing to a Concat."
  zh: "空的输入对 Concat 的结果没有影响。"
merge-slices:
  en: "Slices of different axes need only one Slice."
  zh: "不同轴上的 Slice 可以合并为一个。"
slices-to-split:
  en: "These pieces cover a whole axis, so one Split gives them all."
  zh: "这些片段恰好覆盖整个轴，用一个 Split 即可全部得到。"
split-batch:
  en: "These operators run on one part of the batch at a time, so their tensors stay in the cache."
  zh: "这些算子每次只处理 batch 的一部分，使张量能留在缓存中。"

# Rules/Convolutions

fold-pad:
  en: "A Conv can pad its input with zeros by itself."
  zh: "Conv 本身就能对输入补零。"
fold-batch-norm:
  en: "The weights and the bias of the Conv or MatMul can include the BatchNorm."
  zh: "BatchNorm 可以折叠到 Conv 或 MatMul 的权重和 bias 中。"
fold-batch-norm.not-constant:
  en: "the weights or the statistics are not constant"
  zh: "权重或统计量不是常量"
fold-scale-shift:
  en: "The weights and the bias of the Conv or MatMul can include a scale or a shift for each channel."
  zh: "逐通道的缩放或偏移可以折叠到 Conv 或 MatMul 的权重和 bias 中。"
conv1d-to-conv2d:
  en: "In two dimensions, these operators need no TransData between them."
  zh: "改为二维后，这些算子之间不再需要 TransData。"
split-large-kernel:
  en: "A Conv is slow if a side of its kernel is above 192. A sum of Convs with shorter kernels gives the same result."
  zh: "卷积核边长超过 192 时 Conv 很慢。多个较短卷积核的 Conv 相加可以得到相同的结果。"
split-large-kernel.auto-pad:
  en: "the Conv uses automatic padding (auto_pad)"
  zh: "该 Conv 使用了自动填充（auto_pad）"
swap-image-axes:
  en: "A Conv is slow on an image that is 20,000 or more wide, but not on one that is as tall."
  zh: "图像宽度达到 20,000 时 Conv 很慢，而高度达到同样大小时则不会。"
merge-sibling-convs:
  en: "These Convs have the same input. With their filters joined, one Conv and a Split replace them."
  zh: "这些 Conv 的输入相同。拼接卷积核后，可以用一个 Conv 加一个 Split 代替。"
merge-sibling-convs.unaligned:
  en: "one Conv has {} output channels, which is not a multiple of {}"
  zh: "其中一个 Conv 有 {} 个输出通道，不是 {} 的倍数"
