// RUN: %{fresh} && head -c 1024 /dev/zero | tr '\0' '<' > weights.bin
// RUN: aoe-translate --export-onnx %s -o model.onnx
// RUN: aoe-opt model.onnx --mlir-print-local-scope | FileCheck %s

// CHECK: opset = 20
// CHECK: {ascend.dims = ["batch", "", ""], ascend.name = "x"}
// CHECK-SAME: {ascend.name = "y"}, {{.*}} {ascend.name = "again"}
// CHECK: ascend.constant dense<0.0114889704> : tensor<16x16xf32>
// CHECK: ascend.transpose {{.*}} {perm = array<i64: 1, 0>} {{.*}} loc("dense")
// CHECK: ascend.matmul
// CHECK: ascend.weight "{{.*}}/absent.bin" at 64 : tensor<16xf32>
// CHECK: ascend.binary add
// CHECK: %[[Y:.*]] = ascend.opaque "Custom"(%{{.*}}) {absent_inputs = array<i64: 0>, domain = "acme", opset = 3 : i64,
// CHECK-SAME: source_attributes = {count = 2 : i64, names = ["a"], rates = array<f32: 5.000000e-01>}} : {{.*}} -> tensor<?x4x16xf32>
// CHECK: return %[[Y]], %[[Y]]

// Shapes that were given for tuning do not freeze the model.
// RUN: aoe-opt %s --subgraph-tune='input-shape=x:2,4,16 bank=none report=none' | aoe-translate --export-onnx | cmp model.onnx -

// RUN: sed 's/func.func/module attributes {ascend.source = #ascend.source<model = "m", format = "onnx", operators = 2, opset = 6>} { &/; s/^}/}}/' %s > old.mlir
// RUN: %{refuses} "the model has opset 6, but export needs at least 7" aoe-translate --export-onnx old.mlir
// RUN: %{refuses} "--export-onnx" aoe-translate %s

!rows = tensor<?x4x16xf32>
func.func @main(%x: !rows {ascend.name = "x", ascend.dims = ["batch", "", ""]}) -> (!rows {ascend.name = "y"}, !rows {ascend.name = "again"}) {
  %w = ascend.weight "weights.bin" at 0 : tensor<16x16xf32> loc("w")
  %bias = ascend.weight "absent.bin" at 64 : tensor<16xf32> loc("bias")
  %sums = ascend.matmul %x, %w, %bias {transpose_b} : (!rows, tensor<16x16xf32>, tensor<16xf32>) -> !rows loc("dense")
  %y = ascend.opaque "Custom"(%sums) {domain = "acme", opset = 3, absent_inputs = array<i64: 0>,
      source_attributes = {count = 2, names = ["a"], rates = array<f32: 0.5>}} : (!rows) -> !rows loc("custom")
  return %y, %y : !rows, !rows
}
