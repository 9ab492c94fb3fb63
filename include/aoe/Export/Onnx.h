#ifndef AOE_EXPORT_ONNX_H
#define AOE_EXPORT_ONNX_H

#include "aoe/Support/Error.h"

#include "mlir/IR/BuiltinTypes.h"

namespace aoe {

/// Writes a file that holds one TensorProto, such as `output_0.pb`.
Error exportOnnxTensor(llvm::StringRef path, llvm::StringRef name,
                       mlir::RankedTensorType type, llvm::StringRef bytes);

} // namespace aoe

#endif // AOE_EXPORT_ONNX_H
