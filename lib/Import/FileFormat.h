#ifndef AOE_LIB_IMPORT_FILEFORMAT_H
#define AOE_LIB_IMPORT_FILEFORMAT_H

#include "aoe/Support/Error.h"

namespace aoe {

enum class FileFormat : uint8_t {
  /// GE text in any of its forms, or ATC's JSON.
  Dump,
  OperatorList,
  KernelTable,
  Onnx,
  /// What is left: MLIR, if it is anything that we read.
  OtherText,
  OtherBinary
};

/// Looks only at the start. Fails for a file that we know we cannot read, and
/// says what to do about it.
Expected<FileFormat> recognizeFormat(llvm::StringRef bytes);

} // namespace aoe

#endif // AOE_LIB_IMPORT_FILEFORMAT_H
