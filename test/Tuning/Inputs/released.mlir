// bank-0.1.0 has this graph's tasks for the Ascend910B3, whose product was
// measured on the stand-in device, and two tasks for a host.
!rows = tensor<192x256xf16>
func.func @main(%a: !rows, %b: tensor<256x256xf16>) -> !rows {
  %0 = ascend.matmul %a, %b {transpose_b} : (!rows, tensor<256x256xf16>) -> !rows
  %1 = ascend.softmax %0 {axis = 1} : (!rows) -> !rows
  return %1 : !rows
}
