#ifndef AOE_LIB_IMPORT_ONNX_TENSORS_H
#define AOE_LIB_IMPORT_ONNX_TENSORS_H

#include "aoe/Dialect/Ascend/Ascend.h"

#include <onnx/onnx_pb.h>

namespace aoe::onnx_import {

struct DeclaredType {
  mlir::TensorType type;
  /// One for each axis, empty where the source has none. Null if none has one.
  mlir::ArrayAttr symbols;
};

Expected<DeclaredType> convertType(const onnx::TypeProto &proto,
                                   mlir::MLIRContext *context);

Expected<mlir::RankedTensorType> typeOfTensor(const onnx::TensorProto &tensor,
                                              mlir::MLIRContext *context);

/// A tensor's elements, from `folder` if they are external.
Expected<mlir::DenseElementsAttr> loadElements(const onnx::TensorProto &tensor,
                                               llvm::StringRef folder,
                                               mlir::MLIRContext *context);

/// Creates a constant, or a weight for a tensor that can stay in its file.
Expected<mlir::Value> importTensor(const onnx::TensorProto &tensor,
                                   llvm::StringRef folder,
                                   mlir::OpBuilder &builder,
                                   mlir::Location location);

} // namespace aoe::onnx_import

#endif // AOE_LIB_IMPORT_ONNX_TENSORS_H
