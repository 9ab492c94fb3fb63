#ifndef AOE_EXPORT_ONNX_H
#define AOE_EXPORT_ONNX_H

#include "aoe/Dialect/Ascend/Graph.h"

namespace aoe {

/// Writes `graph`, which must hold no subgraphs, as an ONNX model of the opset
/// that it was imported from. Weights of more than `maxInlineBytes` in all go
/// to `path` + ".data". A weight whose file is absent stays a reference to that
/// file.
Error exportOnnx(ascend::Graph graph, llvm::StringRef path,
                 int64_t maxInlineBytes = int64_t{1} << 30);

/// Writes a file that holds one TensorProto, such as `output_0.pb`.
Error exportOnnxTensor(llvm::StringRef path, llvm::StringRef name,
                       mlir::RankedTensorType type, llvm::StringRef bytes);

} // namespace aoe

#endif // AOE_EXPORT_ONNX_H
