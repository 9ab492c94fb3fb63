// Every text format enters here: the decoder, the recogniser, and then the
// parser that the seeds lead to. MLIR's own parser is not ours to fuzz.

#include "FuzzSupport.h"

#include "../../lib/Import/FileFormat.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  using enum aoe::FileFormat;
  llvm::StringRef bytes = aoe::test::asText(data, size);
  auto format = llvm::expectedToOptional(aoe::recognizeFormat(bytes));
  if (format != Dump && format != OperatorList && format != KernelTable)
    return -1;
  aoe::importGraphBuffer({bytes, "input"}, aoe::test::getQuietContext());
  return 0;
}
