// A small vision encoder: a patch convolution, one attention and one MLP. Each
// weight is one repeated number, so that the example runs without a file.
!patches = tensor<1x256x14x14xf32>
!tokens = tensor<196x256xf32>
!scores = tensor<196x196xf32>
!hidden = tensor<196x1024xf32>

func.func @encoder(%image: tensor<1x3x224x224xf32> {ascend.name = "image"}) -> (!tokens {ascend.name = "features"}) {
  %filter = ascend.constant dense<0.01> : tensor<256x3x16x16xf32>
  %toQuery = ascend.constant dense<0.004> : tensor<256x256xf32>
  %toKey = ascend.constant dense<0.003> : tensor<256x256xf32>
  %toValue = ascend.constant dense<0.005> : tensor<256x256xf32>
  %widen = ascend.constant dense<0.004> : tensor<256x1024xf32>
  %narrow = ascend.constant dense<0.001> : tensor<1024x256xf32>
  %flatSizes = ascend.constant dense<[256, 196]> : tensor<2xi64>
  %scale = ascend.constant dense<0.0625> : tensor<f32>

  %conv = ascend.conv %image, %filter {strides = array<i64: 16, 16>} : (tensor<1x3x224x224xf32>, tensor<256x3x16x16xf32>) -> !patches loc("embed/Conv")
  %relu = ascend.unary relu %conv : (!patches) -> !patches loc("embed/Relu")
  %flat = ascend.reshape %relu, %flatSizes : (!patches, tensor<2xi64>) -> tensor<256x196xf32> loc("embed/Reshape")
  %x = ascend.transpose %flat : (tensor<256x196xf32>) -> !tokens loc("embed/Transpose")

  %query = ascend.matmul %x, %toQuery : (!tokens, tensor<256x256xf32>) -> !tokens loc("attention/query")
  %key = ascend.matmul %x, %toKey : (!tokens, tensor<256x256xf32>) -> !tokens loc("attention/key")
  %value = ascend.matmul %x, %toValue : (!tokens, tensor<256x256xf32>) -> !tokens loc("attention/value")
  %raw = ascend.matmul %query, %key {transpose_b} : (!tokens, !tokens) -> !scores loc("attention/scores")
  %scaled = ascend.binary mul %raw, %scale : (!scores, tensor<f32>) -> !scores loc("attention/Mul")
  %weights = ascend.softmax %scaled {axis = -1} : (!scores) -> !scores loc("attention/Softmax")
  %mixed = ascend.matmul %weights, %value : (!scores, !tokens) -> !tokens loc("attention/mix")
  %attended = ascend.binary add %mixed, %x : (!tokens, !tokens) -> !tokens loc("attention/Add")

  %up = ascend.matmul %attended, %widen : (!tokens, tensor<256x1024xf32>) -> !hidden loc("mlp/up")
  %gate = ascend.unary sigmoid %up : (!hidden) -> !hidden loc("mlp/Sigmoid")
  %silu = ascend.binary mul %up, %gate : (!hidden, !hidden) -> !hidden loc("mlp/Mul")
  %down = ascend.matmul %silu, %narrow : (!hidden, tensor<1024x256xf32>) -> !tokens loc("mlp/down")
  %features = ascend.binary add %down, %attended : (!tokens, !tokens) -> !tokens loc("mlp/Add")
  return %features : !tokens
}
