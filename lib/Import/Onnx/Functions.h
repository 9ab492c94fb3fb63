#ifndef AOE_LIB_IMPORT_ONNX_FUNCTIONS_H
#define AOE_LIB_IMPORT_ONNX_FUNCTIONS_H

#include "aoe/Support/Error.h"

#include <onnx/onnx_pb.h>

namespace aoe::onnx_import {

/// Replaces each call of one of the model's own functions by the function's
/// nodes, which are named "call/node". ONNX's own inliner is newer than
/// Debian's.
Error inlineFunctions(onnx::ModelProto &model);

} // namespace aoe::onnx_import

#endif // AOE_LIB_IMPORT_ONNX_FUNCTIONS_H
