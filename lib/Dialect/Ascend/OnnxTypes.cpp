#include "aoe/Dialect/Ascend/OnnxTypes.h"

#include "aoe/Dialect/Ascend/Operators.h"

#include "mlir/IR/Builders.h"

using namespace mlir;

namespace aoe::ascend {

Type elementFromOnnxCode(int64_t code, MLIRContext *context) {
  Builder types(context);
  auto unsignedType = [&](unsigned bits) {
    return types.getIntegerType(bits, /*isSigned=*/false);
  };
  switch (code) {
  case 0:
    return getUnknownElement(context);
  case 1:
    return types.getF32Type();
  case 2:
    return unsignedType(8);
  case 3:
    return types.getI8Type();
  case 4:
    return unsignedType(16);
  case 5:
    return types.getI16Type();
  case 6:
    return types.getI32Type();
  case 7:
    return types.getI64Type();
  case 8:
    return ForeignType::get(context, "string");
  case 9:
    return types.getI1Type();
  case 10:
    return types.getF16Type();
  case 11:
    return types.getF64Type();
  case 12:
    return unsignedType(32);
  case 13:
    return unsignedType(64);
  case 16:
    return types.getBF16Type();
  default:
    return ForeignType::get(context, fmt::format("onnx{}", code));
  }
}

int32_t onnxCodeOfElement(Type element) {
  constexpr int32_t codesInUse = 32;
  for (int32_t code = 1; code < codesInUse; ++code)
    if (elementFromOnnxCode(code, element.getContext()) == element)
      return code;
  return 0;
}

} // namespace aoe::ascend
