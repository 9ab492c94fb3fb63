// Every op survives printing and parsing, as text and as bytecode.
// RUN: aoe-opt %s | aoe-opt | FileCheck %s
// RUN: aoe-opt %s --emit-bytecode | aoe-opt | FileCheck %s
// RUN: aoe-opt %s --verify-roundtrip -o /dev/null

!matrix = tensor<4x8xf32>
!image = tensor<1x4x8x8xf32>
!channel = tensor<4xf32>

// CHECK-LABEL: func @math
// CHECK-SAME: {ascend.dims = ["batch", ""], ascend.name = "x"}
func.func @math(%x: tensor<?x8xf32> {ascend.name = "x", ascend.dims = ["batch", ""]}, %y: !matrix) {
  // CHECK: ascend.unary clip %{{.*}} {beta = 6.000000e+00 : f32}
  %0 = ascend.unary clip %x {beta = 6.0 : f32} : (tensor<?x8xf32>) -> tensor<?x8xf32>
  // CHECK: ascend.binary less_or_equal
  %1 = ascend.binary less_or_equal %x, %y : (tensor<?x8xf32>, !matrix) -> tensor<4x8xi1>
  // CHECK: ascend.where
  %2 = ascend.where %1, %x, %y : (tensor<4x8xi1>, tensor<?x8xf32>, !matrix) -> !matrix
  // CHECK: ascend.cast {{.*}} -> tensor<4x8xui8>
  %3 = ascend.cast %y : (!matrix) -> tensor<4x8xui8>
  // CHECK: ascend.reduce l2 {{.*}} {axes = array<i64: -1>, keep_dims}
  %4 = ascend.reduce l2 %y {axes = array<i64: -1>, keep_dims} : (!matrix) -> tensor<4x1xf32>
  // CHECK: ascend.arg min {{.*}} {axis = 0 : i64, last}
  %5 = ascend.arg min %y {axis = 0, last} : (!matrix) -> tensor<8xi64>
  return
}

// CHECK-LABEL: func @network
func.func @network(%x: !image, %y: !matrix, %c: !channel) {
  // CHECK: ascend.weight "a b.bin" at 64 : tensor<4x2x3x3xf32>
  %w = ascend.weight "a b.bin" at 64 : tensor<4x2x3x3xf32>
  // CHECK: ascend.conv {{.*}} {auto_pad = #ascend.auto_pad<same_lower>, groups = 2 : i64}
  %0 = ascend.conv %x, %w, %c {groups = 2, auto_pad = #ascend.auto_pad<same_lower>} : (!image, tensor<4x2x3x3xf32>, !channel) -> !image
  // CHECK: ascend.conv_transpose
  %1 = ascend.conv_transpose %x, %w {strides = array<i64: 2, 2>} : (!image, tensor<4x2x3x3xf32>) -> tensor<1x2x17x17xf32>
  // CHECK: ascend.matmul {{.*}} {transpose_b}
  %2 = ascend.matmul %y, %y, %c {transpose_b} : (!matrix, !matrix, !channel) -> tensor<4x4xf32>
  // CHECK: ascend.pool max {{.*}} {ceil_mode,
  %3 = ascend.pool max %x {kernel = array<i64: 3, 3>, strides = array<i64: 2, 2>, ceil_mode} : (!image) -> tensor<1x4x4x4xf32>
  // CHECK: ascend.global_pool average
  %4 = ascend.global_pool average %x : (!image) -> tensor<1x4x1x1xf32>
  // CHECK: ascend.softmax {{.*}} {axis = 1 : i64, log, trailing}
  %5 = ascend.softmax %x {axis = 1, log, trailing} : (!image) -> !image
  // CHECK: ascend.layer_norm
  %6 = ascend.layer_norm %y, %y {axis = 0, epsilon = 1.0e-5 : f32} : (!matrix, !matrix) -> !matrix
  // CHECK: ascend.instance_norm
  %7 = ascend.instance_norm %x, %c, %c {epsilon = 1.0e-5 : f32} : (!image, !channel, !channel) -> !image
  // CHECK: ascend.batch_norm
  %8 = ascend.batch_norm %x, %c, %c, %c, %c {epsilon = 1.0e-5 : f32} : (!image, !channel, !channel, !channel, !channel) -> !image
  %scales = ascend.constant dense<[1.0, 1.0, 2.0, 0.5]> : !channel
  // CHECK: ascend.resize nearest {{.*}} {rounding = #ascend.rounding<floor>}
  %9 = ascend.resize nearest %x, %scales {rounding = #ascend.rounding<floor>} : (!image, !channel) -> tensor<1x4x16x4xf32>
  return
}

// CHECK-LABEL: func @shapes_and_indexing
// CHECK-COUNT-17: = ascend.
func.func @shapes_and_indexing(%x: !matrix, %i: tensor<i64>, %pads: tensor<4xi64>, %ids: tensor<4x2xi64>) {
  %s = ascend.shape %x : (!matrix) -> tensor<2xi64>
  %0 = ascend.fill %s, %i : (tensor<2xi64>, tensor<i64>) -> tensor<?x?xi64>
  %1 = ascend.range %i, %i, %i : (tensor<i64>, tensor<i64>, tensor<i64>) -> tensor<?xi64>
  %2 = ascend.reshape %x, %s {allow_zero} : (!matrix, tensor<2xi64>) -> tensor<?x?xf32>
  %3 = ascend.flatten %x {axis = 2} : (!matrix) -> tensor<32x1xf32>
  %4 = ascend.squeeze %3 : (tensor<32x1xf32>) -> tensor<32xf32>
  %5 = ascend.unsqueeze %x {axes = array<i64: -1, 0>} : (!matrix) -> tensor<1x4x8x1xf32>
  %6 = ascend.transpose %x : (!matrix) -> tensor<8x4xf32>
  %7 = ascend.concat %x, %x {axis = -1} : (!matrix, !matrix) -> tensor<4x16xf32>
  %8:3 = ascend.split %x {axis = 1} : (!matrix) -> (tensor<4x3xf32>, tensor<4x3xf32>, tensor<4x2xf32>)
  %9 = ascend.slice %x, %s, %s : (!matrix, tensor<2xi64>, tensor<2xi64>) -> tensor<?x?xf32>
  %10 = ascend.expand %x, %pads : (!matrix, tensor<4xi64>) -> tensor<?x?x4x8xf32>
  %11 = ascend.tile %x, %s : (!matrix, tensor<2xi64>) -> tensor<?x?xf32>
  %12 = ascend.pad reflect %x, %pads : (!matrix, tensor<4xi64>) -> tensor<?x?xf32>
  %13 = ascend.gather %x, %ids {axis = 1} : (!matrix, tensor<4x2xi64>) -> tensor<4x4x2xf32>
  %14 = ascend.gather_elements %x, %ids {axis = 1} : (!matrix, tensor<4x2xi64>) -> tensor<4x2xf32>
  %15 = ascend.triangle %x, %i {upper} : (!matrix, tensor<i64>) -> !matrix
  return
}

// CHECK-LABEL: func @structure
func.func @structure(%x: !matrix, %flag: tensor<i1>) {
  // CHECK: ascend.opaque "If"(%{{.*}}) {opset = 13 : i64, region_names = ["then_branch"]} : (tensor<i1>) -> tensor<*x!ascend.foreign<"unknown">> bodies {
  %0 = ascend.opaque "If"(%flag) {opset = 13, region_names = ["then_branch"]} : (tensor<i1>) -> tensor<*x!ascend.foreign<"unknown">> bodies {
    ascend.yield %x : !matrix
  }
  // CHECK: ascend.subgraph(%{{.*}}) {schedule = {rows = 4 : i64}, tuning = #ascend.tuning<status = tuned, source = measured, baseline_ns = 1500, best_ns = 1200, trials = 9>}
  %1 = ascend.subgraph(%x) {schedule = {rows = 4}, tuning = #ascend.tuning<status = tuned, source = measured, baseline_ns = 1500, best_ns = 1200, trials = 9>} : (!matrix) -> !matrix {
  ^bb0(%in: !matrix):
    // CHECK: {ascend.fusion = #ascend.fusion<id = 2, pattern = gelu>}
    %out = ascend.unary erf %in {ascend.fusion = #ascend.fusion<id = 2, pattern = gelu>} : (!matrix) -> !matrix
    ascend.yield %out : !matrix
  }
  return
}
