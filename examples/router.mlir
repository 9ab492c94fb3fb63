// Routes 4096 wide rows to 24 experts. The product is tall and skinny, which is
// where CANN's default tiling leaves cores idle. Tuning needs no weights, so the
// file that holds them does not exist.
func.func @router(%rows: tensor<4096x16384xf16> {ascend.name = "rows"}) -> (tensor<4096x24xf16> {ascend.name = "routes"}) {
  %weight = ascend.weight "router.bin" at 0 : tensor<16384x24xf16>
  %scores = ascend.matmul %rows, %weight : (tensor<4096x16384xf16>, tensor<16384x24xf16>) -> tensor<4096x24xf16> loc("gate/MatMul")
  %routes = ascend.softmax %scores {axis = -1} : (tensor<4096x24xf16>) -> tensor<4096x24xf16> loc("gate/Softmax")
  return %routes : tensor<4096x24xf16>
}
