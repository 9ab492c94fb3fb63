#ifndef AOE_LIB_IMPORT_ONNX_NODEORDER_H
#define AOE_LIB_IMPORT_ONNX_NODEORDER_H

#include "aoe/Support/Error.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <onnx/onnx_pb.h>

namespace aoe::onnx_import {

/// The node's own name or, if it has none, that of its first output.
std::string nameOfNode(const onnx::NodeProto &node);

/// Calls `visit` with each value that `node` or its nested graphs read.
void forEachRead(const onnx::NodeProto &node,
                 llvm::function_ref<void(llvm::StringRef)> visit);

/// The graph's nodes with producers first, in the file's order where possible.
/// Fails on a cycle.
Expected<std::vector<const onnx::NodeProto *>>
sortNodes(const onnx::GraphProto &graph);

} // namespace aoe::onnx_import

#endif // AOE_LIB_IMPORT_ONNX_NODEORDER_H
