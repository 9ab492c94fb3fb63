#ifndef AOE_LIB_IMPORT_ONNX_MODELFILE_H
#define AOE_LIB_IMPORT_ONNX_MODELFILE_H

#include "aoe/Support/Error.h"

#include "llvm/Support/MemoryBufferRef.h"

#include <onnx/onnx_pb.h>

namespace aoe::onnx_import {

/// Tensors of more bytes than this stay on disk.
constexpr uint64_t maxInlineBytes = 1024;

/// Parses a model without loading its large tensors: each is turned into
/// external data that points back into `file`.
Expected<onnx::ModelProto> parseModel(llvm::MemoryBufferRef file);

} // namespace aoe::onnx_import

#endif // AOE_LIB_IMPORT_ONNX_MODELFILE_H
