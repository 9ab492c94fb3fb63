// Compares the outputs of two runs, as ONNX tensors, NumPy arrays or raw bytes.

#include "Shared.h"

#include "aoe/Import/Onnx.h"
#include "aoe/Support/Files.h"

#include "llvm/Support/Endian.h"

using llvm::StringRef;

namespace aoe {
namespace {

struct Output {
  /// Its shape and type, as the file states them.
  std::string layout;
  /// Null where the elements are not floats, or not known to be.
  const llvm::fltSemantics *semantics = nullptr;
  std::string bytes;
};

Expected<Output> readNumpy(StringRef path, StringRef file) {
  constexpr size_t versionAt = 6, lengthAt = 8;
  size_t headerAt = file.size() > versionAt && file[versionAt] == 1 ? 10 : 12;
  if (file.size() < headerAt)
    return makeError("'{}' ends in its header", path);
  size_t length = headerAt == 10
                      ? llvm::support::endian::read16le(file.data() + lengthAt)
                      : llvm::support::endian::read32le(file.data() + lengthAt);
  StringRef header = file.substr(headerAt, length);
  Output output{header.trim().str(), nullptr,
                file.substr(headerAt + length).str()};
  for (auto [code, semantics] : {std::pair("'<f2'", &llvm::APFloat::IEEEhalf()),
                                 {"'<f4'", &llvm::APFloat::IEEEsingle()},
                                 {"'<f8'", &llvm::APFloat::IEEEdouble()}})
    if (header.contains(code))
      output.semantics = semantics;
  return output;
}

Expected<Output> readOutput(StringRef path) {
  AOE_TRY(auto file, readFile(path));
  if (file->getBuffer().starts_with("\x93NUMPY"))
    return readNumpy(path, file->getBuffer());
  if (!path.ends_with(".pb"))
    return Output{"", nullptr, file->getBuffer().str()};
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  AOE_TRY(NamedElements tensor, importOnnxTensor(path, context));
  auto type = mlir::dyn_cast<mlir::FloatType>(tensor.elements.getElementType());
  Output output{printed(tensor.elements.getType()),
                type ? &type.getFloatSemantics() : nullptr};
  llvm::ArrayRef<char> raw = tensor.elements.getRawData();
  for (int64_t copies = tensor.elements.isSplat() ? tensor.elements.size() : 1;
       copies > 0; --copies)
    output.bytes.append(raw.data(), raw.size());
  return output;
}

double readElement(const Output &output, size_t offset, unsigned bits) {
  uint64_t word = 0;
  std::memcpy(&word, output.bytes.data() + offset, bits / 8);
  return llvm::APFloat(*output.semantics, llvm::APInt(bits, word))
      .convertToDouble();
}

Expected<std::string> compareFiles(StringRef beforePath, StringRef afterPath,
                                   double tolerance) {
  AOE_TRY(Output before, readOutput(beforePath));
  AOE_TRY(Output after, readOutput(afterPath));
  if (before.layout != after.layout ||
      before.bytes.size() != after.bytes.size())
    return makeError("'{}' and '{}' differ in shape or type, so they are not "
                     "the same output",
                     beforePath, afterPath);
  if (before.bytes == after.bytes)
    return "";
  // Another order of summation rounds differently, and is not wrong.
  if (before.layout.empty())
    return makeError("'{}' and '{}' differ, but raw bytes do not say by how "
                     "much; save them as .npy or .pb",
                     beforePath, afterPath);
  if (!before.semantics)
    return fmt::format("'{}' differs", afterPath);
  unsigned bits = llvm::APFloat::getSizeInBits(*before.semantics);
  double largest = 0, worst = 0;
  for (size_t offset = 0; offset + bits / 8 <= before.bytes.size();
       offset += bits / 8) {
    double expected = readElement(before, offset, bits);
    double actual = readElement(after, offset, bits);
    if (std::isfinite(expected) && std::isfinite(actual)) {
      largest = std::max(largest, std::abs(expected));
      worst = std::max(worst, std::abs(actual - expected));
    } else if (expected != actual &&
               !(std::isnan(expected) && std::isnan(actual))) {
      return fmt::format("'{}' has {} where there was {}", afterPath, actual,
                         expected);
    }
  }
  if (worst <= tolerance * largest)
    return "";
  return fmt::format(
      "'{}' is off by {:.3g}, with a largest magnitude of {:.3g}", afterPath,
      worst, largest);
}

} // namespace

Expected<std::string> compareOutputFiles(StringRef before, StringRef after,
                                         double tolerance) {
  if (!llvm::sys::fs::is_directory(before))
    return compareFiles(before, after, tolerance);
  AOE_TRY(std::vector<std::string> names, listFiles(before));
  if (names.empty())
    return makeError("'{}' is empty", before);
  for (const std::string &name : names) {
    AOE_TRY(
        std::string difference,
        compareFiles(joinPath(before, name), joinPath(after, name), tolerance));
    if (!difference.empty())
      return difference;
  }
  return "";
}

} // namespace aoe
