// A chip's .ini file, and then, after a form feed, a record of CANN's bank.

#include "FuzzSupport.h"

#include "aoe/Target/Ascend/Cube.h"
#include "aoe/Target/Ascend/RuntimeKb.h"
#include "aoe/Target/Ascend/Safety.h"

using namespace aoe::npu;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  auto [description, line] = aoe::test::asText(data, size).split('\f');
  Chip chip = llvm::expectedToOptional(parseChipFile(description, nullptr))
                  .value_or(getChips().front());
  std::optional<RuntimeKbRecord> record =
      llvm::expectedToOptional(parseRuntimeKbRecord(line))
          .value_or(std::nullopt);
  if (!record)
    return 0;
  double us = estimateCube(chip, record->problem,
                           getDefaultTiling(chip, record->problem))
                  .us;
  if (!llvm::errorToBool(checkRecord(chip, record->problem, record->tiling)))
    us += estimateCube(chip, record->problem, record->tiling).us;
  if (!(us > 0))
    llvm::report_fatal_error("a prediction is not a time");
  return 0;
}
