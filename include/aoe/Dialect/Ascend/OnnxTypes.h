#ifndef AOE_DIALECT_ASCEND_ONNXTYPES_H
#define AOE_DIALECT_ASCEND_ONNXTYPES_H

#include "mlir/IR/Types.h"

namespace aoe::ascend {

/// The element type for a TensorProto.DataType. One that the dialect has no
/// number for is a foreign type, from which the code can be recovered.
mlir::Type elementFromOnnxCode(int64_t code, mlir::MLIRContext *context);

/// 0, which is ONNX's UNDEFINED, for a type that ONNX lacks.
int32_t onnxCodeOfElement(mlir::Type element);

} // namespace aoe::ascend

#endif // AOE_DIALECT_ASCEND_ONNXTYPES_H
