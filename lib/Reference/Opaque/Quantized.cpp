#include "Call.h"

using namespace aoe::ascend;

namespace aoe::reference {

/// `x` in units of `scale`, rounded and saturated to the zero point's type.
static Tensor quantize(Call &call, const Tensor &x, const Tensor &scale,
                       const Tensor &zero, int64_t axis) {
  auto type = llvm::dyn_cast<mlir::IntegerType>(elementOf(zero));
  if (!call.require(type && type.getWidth() <= 32,
                    "the zero point must be a narrow integer"))
    return x;
  mlir::Type real = call.types.getF64Type();
  Tensor steps =
      call.unary(UnaryKind::Round, call.div(x, call.alongAxis(scale, x, axis)));
  Tensor shifted = call.add(call.cast(steps, real),
                            call.cast(call.alongAxis(zero, x, axis), real));
  double low = type.isUnsigned() ? 0 : double(llvm::minIntN(type.getWidth()));
  double high = low + double(llvm::maxUIntN(type.getWidth()));
  Tensor raised =
      call.binary(BinaryKind::Max, shifted, call.scalar(low, shifted));
  return call.cast(
      call.binary(BinaryKind::Min, raised, call.scalar(high, shifted)), type);
}

/// Input number `value` less its zero point, as 32-bit integers.
static Tensor centre(Call &call, size_t value, size_t zero, int64_t axis) {
  Tensor x = call.cast(call.input(value), call.types.getI32Type());
  if (!call.optionalInput(zero))
    return x;
  return call.sub(
      x, call.alongAxis(call.cast(call.input(zero), elementOf(x)), x, axis));
}

static mlir::Type byteType(Call &call) {
  return call.types.getIntegerType(8, /*isSigned=*/false);
}

static Tensors quantizeLinear(Call &call) {
  Tensor zero =
      call.optionalInput(2) ? call.input(2) : call.allocate({}, byteType(call));
  return {quantize(call, call.input(0), call.input(1), zero,
                   call.getInt("axis", 1))};
}

static Tensors dequantizeLinear(Call &call) {
  int64_t axis = call.getInt("axis", 1);
  Tensor x = call.cast(centre(call, 0, 2, axis), elementOf(call.input(1)));
  return {call.mul(x, call.alongAxis(call.input(1), x, axis))};
}

static Tensors dynamicQuantizeLinear(Call &call) {
  Tensor x = call.input(0);
  double low = std::min(call.first(call.reduce(ReduceKind::Min, x, {})), 0.0);
  double high = std::max(call.first(call.reduce(ReduceKind::Max, x, {})), 0.0);
  Tensor scale = call.scalar(high == low ? 1 : (high - low) / 255, x);
  Tensor zero = quantize(call, call.scalar(-low, x), scale,
                         call.allocate({}, byteType(call)), 0);
  return {quantize(call, x, scale, zero, 0), scale, zero};
}

static Tensors matMulInteger(Call &call) {
  return {call.matmul(centre(call, 0, 2, -2), centre(call, 1, 3, -1))};
}

static Tensors convInteger(Call &call) {
  call.require(call.getString("auto_pad", "NOTSET") == "NOTSET",
               "padding must be explicit");
  return {call.apply<ConvOp>({centre(call, 0, 2, 1), centre(call, 1, 3, 0)},
                             [&](ConvOp op) {
                               op.setGroups(call.getInt("group", 1));
                               op.setStrides(call.getInts("strides"));
                               op.setDilations(call.getInts("dilations"));
                               op.setPads(call.getInts("pads"));
                             })};
}

void addQuantizedKernels(NamedKernels &kernels) {
  kernels["QuantizeLinear"] = {"axis saturate", quantizeLinear};
  kernels["DequantizeLinear"] = {"axis", dequantizeLinear};
  kernels["DynamicQuantizeLinear"] = {"", dynamicQuantizeLinear};
  kernels["MatMulInteger"] = {"", matMulInteger};
  kernels["ConvInteger"] = {
      "auto_pad dilations group kernel_shape pads strides", convInteger};
}

} // namespace aoe::reference
