#ifndef AOE_IMPORT_PINS_H
#define AOE_IMPORT_PINS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace aoe {

/// A node as its file has it.
struct SourceNode {
  llvm::StringRef name, type;
  llvm::ArrayRef<llvm::StringRef> outputs;
};

enum class Pin : uint8_t { None, Node, NodeAndType };

/// Asked about each node of an ONNX model, since import itself drops some. The
/// answer becomes `ascend.pinned` and `ascend.keep_dtype`. It may be null.
using PinChooser = llvm::function_ref<Pin(const SourceNode &)>;

} // namespace aoe

#endif // AOE_IMPORT_PINS_H
