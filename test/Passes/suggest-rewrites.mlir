// RUN: aoe-opt %s --ascend-suggest-rewrites | FileCheck %s
// RUN: aoe-opt %s --ascend-suggest-rewrites=target=host | FileCheck %s --check-prefix=HOST
// HOST-NOT: rule = "{{int64|fp64|pad}}

!matrix = tensor<32x32xf32>
!ints = tensor<32xi64>

// CHECK-LABEL: func @wide_types
// CHECK-SAME: rule = "int64-to-int32", operators = ["sum"]
// CHECK-SAME: rule = "fp64-to-fp32", operators = ["exp"]
func.func @wide_types(%i: !ints, %x: tensor<4xf64>) {
  %0 = ascend.binary add %i, %i : (!ints, !ints) -> !ints loc("sum")
  %1 = ascend.unary exp %x : (tensor<4xf64>) -> tensor<4xf64> loc("exp")
  return
}

// CHECK-LABEL: func @pairs
// CHECK-SAME: rule = "merge-transposes", operators = ["there", "back"], saving_ns = {{1[0-9][0-9][0-9][^0-9]}}
// CHECK-SAME: rule = "merge-casts", operators = ["widen", "narrow"]
func.func @pairs(%x: !matrix, %i: tensor<4xi8>) {
  %0 = ascend.transpose %x : (!matrix) -> !matrix loc("there")
  %1 = ascend.transpose %0 : (!matrix) -> !matrix loc("back")
  %2 = ascend.cast %i : (tensor<4xi8>) -> tensor<4xi32> loc("widen")
  %3 = ascend.cast %2 : (tensor<4xi32>) -> tensor<4xi16> loc("narrow")
  return
}

// CHECK-LABEL: func @products
// CHECK-SAME: rule = "merge-sibling-matmuls", operators = ["query", "key"]
// CHECK-SAME: rule = "pad-to-cube", operators = ["odd"], {{.*}}An axis of 197 is no multiple of 16{{.*}}Pad it to 208
func.func @products(%x: !matrix, %y: tensor<32x197xf32>) {
  %w = ascend.weight "absent" at 0 : !matrix
  %0 = ascend.matmul %x, %w : (!matrix, !matrix) -> !matrix loc("query")
  %1 = ascend.matmul %x, %w : (!matrix, !matrix) -> !matrix loc("key")
  %2 = ascend.matmul %x, %y : (!matrix, tensor<32x197xf32>) -> tensor<32x197xf32> loc("odd")
  return
}

// CHECK-NOT: ascend.suggestions

func.func @not_indices_or_shapes(%x: tensor<?x32xf32>, %i: !ints) {
  %0 = ascend.gather %x, %i {axis = 0} : (tensor<?x32xf32>, !ints) -> !matrix
  %1 = ascend.shape %x : (tensor<?x32xf32>) -> tensor<2xi64>
  %2 = ascend.binary add %1, %1 : (tensor<2xi64>, tensor<2xi64>) -> tensor<2xi64>
  %3 = ascend.cast %i : (!ints) -> tensor<32xi32>
  return
}

func.func @not_shared_or_lossy_pairs(%x: !matrix, %i: tensor<4xi32>) -> (!matrix, tensor<4xi64>) {
  %0 = ascend.transpose %x : (!matrix) -> !matrix
  %1 = ascend.transpose %0 : (!matrix) -> !matrix
  %2 = ascend.cast %x : (!matrix) -> tensor<32x32xf16>
  %3 = ascend.cast %2 : (tensor<32x32xf16>) -> !matrix
  %4 = ascend.cast %x : (!matrix) -> tensor<32x32xi64>
  %5 = ascend.cast %4 : (tensor<32x32xi64>) -> !matrix
  %6 = ascend.cast %i : (tensor<4xi32>) -> tensor<4xi64>
  %7 = ascend.cast %6 : (tensor<4xi64>) -> tensor<4xi16>
  return %0, %6 : !matrix, tensor<4xi64>
}

func.func @not_these_products(%x: !matrix, %y: tensor<197x32xf32>, %narrow: tensor<32x3xf32>) {
  %w = ascend.weight "absent" at 0 : !matrix
  %0 = ascend.matmul %x, %w : (!matrix, !matrix) -> !matrix
  %notFixed = ascend.matmul %x, %x : (!matrix, !matrix) -> !matrix
  %transposed = ascend.matmul %x, %w {transpose_a} : (!matrix, !matrix) -> !matrix
  %oddRows = ascend.matmul %y, %w : (tensor<197x32xf32>, !matrix) -> tensor<197x32xf32>
  %tiny = ascend.matmul %x, %narrow : (!matrix, tensor<32x3xf32>) -> tensor<32x3xf32>
  return
}
