// RUN: aoe-opt %s --split-input-file --verify-diagnostics

func.func @mixed_elements(%a: tensor<f32>, %b: tensor<f16>) {
  // expected-error @below {{element types f32 and f16 differ}}
  %0 = ascend.binary add %a, %b : (tensor<f32>, tensor<f16>) -> tensor<f32>
  return
}

// -----

func.func @no_broadcast(%a: tensor<2x3xf32>, %b: tensor<2xf32>) {
  // expected-error @below {{shapes [2, 3] and [2] do not broadcast}}
  %0 = ascend.binary add %a, %b : (tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @wrong_result(%a: tensor<4xf32>) {
  // expected-error @below {{has the result type 'tensor<5xf32>', but its operands give 'tensor<4xf32>'}}
  %0 = ascend.unary relu %a : (tensor<4xf32>) -> tensor<5xf32>
  return
}

// -----

func.func @comparison_of_floats(%a: tensor<4xf32>, %b: tensor<4xf32>) {
  // expected-error @below {{but its operands give 'tensor<4xi1>'}}
  %0 = ascend.binary less %a, %b : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @logic_on_numbers(%a: tensor<i32>, %b: tensor<i32>) {
  // expected-error @below {{the operands must be i1, not i32}}
  %0 = ascend.binary and %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return
}

// -----

func.func @numeric_condition(%a: tensor<f32>, %b: tensor<f32>, %c: tensor<f32>) {
  // expected-error @below {{the condition must be i1, not f32}}
  %0 = ascend.where %a, %b, %c : (tensor<f32>, tensor<f32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @axis_out_of_range(%a: tensor<4xf32>) {
  // expected-error @below {{axis 1 is out of range for rank 1}}
  %0 = ascend.softmax %a {axis = 1} : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @axis_twice(%a: tensor<4x4xf32>) {
  // expected-error @below {{axis -1 is listed twice}}
  %0 = ascend.reduce sum %a {axes = array<i64: 1, -1>} : (tensor<4x4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @contracted_sizes(%a: tensor<2x3xf32>, %b: tensor<4x5xf32>) {
  // expected-error @below {{the contracted sizes differ: 3 and 4}}
  %0 = ascend.matmul %a, %b : (tensor<2x3xf32>, tensor<4x5xf32>) -> tensor<2x5xf32>
  return
}

// -----

func.func @transposed_vector(%a: tensor<3xf32>, %b: tensor<3x5xf32>) {
  // expected-error @below {{'a' must have a rank of at least 2}}
  %0 = ascend.matmul %a, %b {transpose_a} : (tensor<3xf32>, tensor<3x5xf32>) -> tensor<5xf32>
  return
}

// -----

func.func @matmul_bias(%a: tensor<2x3xf32>, %b: tensor<3x5xf32>, %c: tensor<2xf32>) {
  // expected-error @below {{the bias's size and the columns differ: 2 and 5}}
  %0 = ascend.matmul %a, %b, %c : (tensor<2x3xf32>, tensor<3x5xf32>, tensor<2xf32>) -> tensor<2x5xf32>
  return
}

// -----

func.func @conv_channels(%a: tensor<1x3x8xf32>, %b: tensor<4x2x3xf32>) {
  // expected-error @below {{the input's and the filter's channels differ: 3 and 2}}
  %0 = ascend.conv %a, %b : (tensor<1x3x8xf32>, tensor<4x2x3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv_groups(%a: tensor<1x6x8xf32>, %b: tensor<4x2x3xf32>) {
  // expected-error @below {{3 groups do not divide the filter [4, 2, 3]}}
  %0 = ascend.conv %a, %b {groups = 3} : (tensor<1x6x8xf32>, tensor<4x2x3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv_stride(%a: tensor<1x2x8xf32>, %b: tensor<4x2x3xf32>) {
  // expected-error @below {{'strides' must be between 1 and 2^24, but has 0}}
  %0 = ascend.conv %a, %b {strides = array<i64: 0>} : (tensor<1x2x8xf32>, tensor<4x2x3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @conv_pads(%a: tensor<1x2x8xf32>, %b: tensor<4x2x3xf32>) {
  // expected-error @below {{'pads' must have 2 entries, but has 1}}
  %0 = ascend.conv %a, %b {pads = array<i64: 1>} : (tensor<1x2x8xf32>, tensor<4x2x3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @window_too_large(%a: tensor<1x2x2xf32>) {
  // expected-error @below {{a window of 3 does not fit an axis of 2}}
  %0 = ascend.pool max %a {kernel = array<i64: 3>} : (tensor<1x2x2xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @norm_parameters(%a: tensor<1x4xf32>, %b: tensor<3xf32>, %c: tensor<4xf32>) {
  // expected-error @below {{a parameter's size and the channels differ: 3 and 4}}
  %0 = ascend.instance_norm %a, %b, %c {epsilon = 0.0 : f32} : (tensor<1x4xf32>, tensor<3xf32>, tensor<4xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @scale_larger_than_input(%a: tensor<1x4xf32>, %b: tensor<2x4xf32>) {
  // expected-error @below {{must broadcast to the input [1, 4]}}
  %0 = ascend.layer_norm %a, %b {axis = 1, epsilon = 0.0 : f32} : (tensor<1x4xf32>, tensor<2x4xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @no_permutation(%a: tensor<2x3xf32>) {
  // expected-error @below {{[1, 1] is not a permutation of 2 axes}}
  %0 = ascend.transpose %a {perm = array<i64: 1, 1>} : (tensor<2x3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @concat_sizes(%a: tensor<2x3xf32>, %b: tensor<2x4xf32>) {
  // expected-error @below {{the inputs' other sizes differ: 3 and 4}}
  %0 = ascend.concat %a, %b {axis = 0} : (tensor<2x3xf32>, tensor<2x4xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @squeeze_of_data(%a: tensor<2x3xf32>) {
  // expected-error @below {{cannot remove an axis of size 2}}
  %0 = ascend.squeeze %a {axes = array<i64: 0>} : (tensor<2x3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @slice_step(%a: tensor<4xf32>, %b: tensor<1xi64>, %c: tensor<1xi64>) {
  // expected-error @below {{a step must not be 0}}
  %0 = ascend.slice %a, %b, %c {steps = array<i64: 0>} : (tensor<4xf32>, tensor<1xi64>, tensor<1xi64>) -> tensor<*xf32>
  return
}

// -----

func.func @pad_count(%a: tensor<4xf32>, %b: tensor<3xi64>) {
  // expected-error @below {{the pads must have 2 entries, but have 3}}
  %0 = ascend.pad constant %a, %b : (tensor<4xf32>, tensor<3xi64>) -> tensor<*xf32>
  return
}

// -----

func.func @float_indices(%a: tensor<4xf32>, %b: tensor<1xf32>) {
  // expected-error @below {{the indices must be integers, not f32}}
  %0 = ascend.gather %a, %b {axis = 0} : (tensor<4xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @too_many_elements(%a: tensor<99999999x99999999xf32>) {
  // expected-error @below {{has more than 2^48 elements}}
  %0 = ascend.unary relu %a : (tensor<99999999x99999999xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @unknown_finding(%a: tensor<f32>) {
  // expected-error @below {{has an unknown or malformed attribute "ascend.fusion"}}
  %0 = ascend.unary relu %a {ascend.fusion = 1} : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @reshape_count(%a: tensor<6xf32>) {
  %sizes = ascend.constant dense<[4, -1]> : tensor<2xi64>
  // expected-error @below {{cannot reshape [6] to [4, -1]}}
  %0 = ascend.reshape %a, %sizes : (tensor<6xf32>, tensor<2xi64>) -> tensor<*xf32>
  return
}

// -----

// expected-error @below {{has an unknown or malformed attribute "ascend.dims"}}
func.func @symbols_of_another_rank(%a: tensor<?xf32> {ascend.dims = ["batch", "seq"]}) {
  return
}

// -----

func.func @schedule_of_text(%a: tensor<f32>) {
  // expected-error @below {{has a schedule whose "rows" is not a 64-bit integer}}
  %0 = ascend.subgraph(%a) {schedule = {rows = "all"}} : (tensor<f32>) -> tensor<f32> {
  ^bb0(%in: tensor<f32>):
    %out = ascend.unary relu %in : (tensor<f32>) -> tensor<f32>
    ascend.yield %out : tensor<f32>
  }
  return
}

// -----

func.func @too_few_layouts(%a: tensor<f32>) {
  // expected-error @below {{must have one layout for each operand and result}}
  %0 = ascend.subgraph(%a) {layouts = [#ascend.layout<row_major>]} : (tensor<f32>) -> tensor<f32> {
  ^bb0(%in: tensor<f32>):
    %out = ascend.unary relu %in : (tensor<f32>) -> tensor<f32>
    ascend.yield %out : tensor<f32>
  }
  return
}

// -----

func.func @yield_of_another_type(%a: tensor<f32>) {
  // expected-error @below {{must yield one value of each result's type}}
  %0 = ascend.subgraph(%a) : (tensor<f32>) -> tensor<f16> {
  ^bb0(%in: tensor<f32>):
    %out = ascend.unary relu %in : (tensor<f32>) -> tensor<f32>
    ascend.yield %out : tensor<f32>
  }
  return
}
