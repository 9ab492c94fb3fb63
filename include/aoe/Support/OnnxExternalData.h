#ifndef AOE_SUPPORT_ONNXEXTERNALDATA_H
#define AOE_SUPPORT_ONNXEXTERNALDATA_H

#include "llvm/ADT/StringRef.h"

#include <onnx/onnx_pb.h>

namespace aoe {

/// Makes `tensor` refer to bytes in a file of the model's folder.
inline void setExternalData(onnx::TensorProto &tensor, llvm::StringRef file,
                            int64_t offset, int64_t length) {
  tensor.set_data_location(onnx::TensorProto::EXTERNAL);
  for (const auto &[key, value] : {std::pair("location", file.str()),
                                   {"offset", std::to_string(offset)},
                                   {"length", std::to_string(length)}}) {
    onnx::StringStringEntryProto &entry = *tensor.add_external_data();
    entry.set_key(key);
    entry.set_value(value);
  }
}

} // namespace aoe

#endif // AOE_SUPPORT_ONNXEXTERNALDATA_H
