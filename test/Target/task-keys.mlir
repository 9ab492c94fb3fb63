// Keys are stored in banks, so their text must not change by accident.
// RUN: %{fresh} && aoe-opt %s --subgraph-tune='bank=none rules=none report=.' -o /dev/null
// RUN: grep -e '"key"' -e '"count"' result.json | FileCheck %s

// Neither names nor the values of weights matter.
// CHECK: "count": 2
// CHECK-NEXT: "v1; Ascend910B2; $0=1x4x8x8xf16; $1=4x4x1x1xf16 fixed; Conv($0, $1) -> $2=1x4x8x8xf16; Mul($2, f16[0.5]) -> $3=1x4x8x8xf16; out $3"
// Scalars and attributes do.
// CHECK: Mul($2, f16[0.25])
// CHECK: Conv($0, $1) dilations=2:2 ->
// CHECK: "v1; Ascend910B2; MatMul(32x8xbf16, 8x8xbf16) ND transpose_a=0 transpose_b=1 bias=1"

!image = tensor<1x4x8x8xf32>
!filter = tensor<4x4x1x1xf32>
func.func @main(%x: !image, %a: tensor<4x8x8xbf16>, %b: tensor<8x8xbf16>, %bias: tensor<8xbf16>) -> (!image, tensor<4x8x8xbf16>) {
  %inFile = ascend.weight "absent" at 0 : !filter
  %inline = ascend.constant dense<3.0> : !filter
  %half = ascend.constant dense<0.5> : tensor<f32>
  %quarter = ascend.constant dense<0.25> : tensor<f32>
  %0 = ascend.conv %x, %inFile : (!image, !filter) -> !image
  %1 = ascend.binary mul %0, %half : (!image, tensor<f32>) -> !image
  %2 = ascend.conv %1, %inline {groups = 1} : (!image, !filter) -> !image
  %3 = ascend.binary mul %2, %half : (!image, tensor<f32>) -> !image
  %4 = ascend.conv %3, %inFile : (!image, !filter) -> !image
  %5 = ascend.binary mul %4, %quarter : (!image, tensor<f32>) -> !image
  %6 = ascend.conv %5, %inFile {dilations = array<i64: 2, 2>} : (!image, !filter) -> !image
  %7 = ascend.transpose %b : (tensor<8x8xbf16>) -> tensor<8x8xbf16>
  %8 = ascend.matmul %a, %7 : (tensor<4x8x8xbf16>, tensor<8x8xbf16>) -> tensor<4x8x8xbf16>
  %9 = ascend.binary add %8, %bias : (tensor<4x8x8xbf16>, tensor<8xbf16>) -> tensor<4x8x8xbf16>
  return %6, %9 : !image, tensor<4x8x8xbf16>
}
