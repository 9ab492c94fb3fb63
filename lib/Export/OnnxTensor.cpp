#include "aoe/Export/Onnx.h"

#include "aoe/Dialect/Ascend/OnnxTypes.h"
#include "aoe/Support/Files.h"

#include <onnx/onnx_pb.h>

namespace aoe {

Error exportOnnxTensor(llvm::StringRef path, llvm::StringRef name,
                       mlir::RankedTensorType type, llvm::StringRef bytes) {
  onnx::TensorProto tensor;
  tensor.set_name(name.str());
  tensor.set_data_type(ascend::onnxCodeOfElement(type.getElementType()));
  for (int64_t size : type.getShape())
    tensor.add_dims(size);
  tensor.set_raw_data(bytes.str());
  std::string encoded;
  if (!tensor.SerializeToString(&encoded))
    return makeError("cannot write '{}': the tensor exceeds 2 GB", path);
  return writeFile(path, encoded);
}

} // namespace aoe
