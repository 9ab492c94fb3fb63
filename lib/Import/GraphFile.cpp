#include "aoe/Import/GraphFile.h"

#include "aoe/Dialect/Ascend/Graph.h"
#include "aoe/Dialect/Ascend/Operators.h"
#include "aoe/Import/Onnx.h"
#include "aoe/Support/Files.h"
#include "aoe/Support/Text.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

namespace aoe {

/// The file as UTF-8, if it is text.
static std::optional<std::string> decodeText(StringRef bytes) {
  ArrayRef<char> raw(bytes.data(), bytes.size());
  if (std::string text; llvm::hasUTF16ByteOrderMark(raw) &&
                        llvm::convertUTF16ToUTF8String(raw, text))
    return text;
  bool isBinary = llvm::any_of(bytes.take_front(1024), [](char byte) {
    return static_cast<unsigned char>(byte) < ' ' && !llvm::isSpace(byte);
  });
  if (isBinary)
    return std::nullopt;
  return dropByteOrderMark(bytes).str();
}

/// Gives a hand-written graph the facts that an importer would have recorded.
static LogicalResult describeSource(ModuleOp module, StringRef path) {
  FailureOr<SmallVector<ascend::Graph>> graphs =
      ascend::getActiveGraphs(module);
  if (failed(graphs))
    return failure();
  if (module->hasAttr(ascend::attr::source))
    return success();
  int64_t operators = 0;
  for (ascend::Graph graph : *graphs)
    graph.walk([&](ascend::ShapeFunctionOpInterface) { ++operators; });
  module->setAttr(ascend::attr::source,
                  ascend::SourceAttr::get(module.getContext(),
                                          llvm::sys::path::stem(path), "mlir",
                                          operators, /*opset=*/0));
  return success();
}

static OwningOpRef<ModuleOp> parseMlir(StringRef contents, StringRef path,
                                       MLIRContext &context) {
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(contents, path), SMLoc());
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(sources, &context);
  if (!module || failed(describeSource(*module, path)))
    return nullptr;
  return module;
}

OwningOpRef<ModuleOp> importGraphFile(StringRef path, MLIRContext &context) {
  auto fail = [&](const Twine &message) {
    emitError(UnknownLoc::get(&context), message);
    return nullptr;
  };
  auto file = readFile(path);
  if (!file)
    return fail(toString(file.takeError()));
  StringRef bytes = (*file)->getBuffer();
  if (isBytecode(**file))
    return parseMlir(bytes, path, context);
  std::optional<std::string> text = decodeText(bytes);
  // An ONNX file starts with the tag of its IR version.
  if (!text && path.ends_with(".mlir") && !bytes.starts_with('\x08'))
    return fail("it has control characters, so it is not MLIR text");
  if (!text)
    return importOnnx({bytes, path}, context);
  if (StringRef(*text).trim().empty())
    return fail("the file is empty");
  if (text->starts_with("version https://git-lfs"))
    return fail("this is a Git LFS pointer, not the model: run 'git lfs pull'");
  OwningOpRef<ModuleOp> module = parseMlir(*text, path, context);
  if (!module && !path.ends_with(".mlir") && path != "-")
    return fail("this is text, but not MLIR; ONNX models are binary");
  return module;
}

} // namespace aoe
