// CANN's bank file for MatMulV3, `*_runtime_kb.json`.

#ifndef AOE_TARGET_ASCEND_RUNTIMEKB_H
#define AOE_TARGET_ASCEND_RUNTIMEKB_H

#include "aoe/Target/Ascend/Cube.h"

namespace aoe::npu {

/// The hash of a product's key, by which CANN finds its record. All operands
/// are in ND format.
uint32_t getRuntimeKbId(const CubeProblem &problem);

/// One line of the file, without its newline.
std::string formatRuntimeKbRecord(const CubeProblem &problem,
                                  const CubeTiling &tiling);

/// Where CANN looks when `TUNE_BANK_PATH` is `bankFolder`.
std::string getRuntimeKbPath(const Chip &chip, llvm::StringRef bankFolder);

/// Adds records to the file at `path`, and changes none that it has. Returns,
/// for each record, whether the file now holds it rather than another for its
/// key.
Expected<std::vector<bool>>
mergeIntoRuntimeKb(llvm::StringRef path, llvm::ArrayRef<std::string> records);

} // namespace aoe::npu

#endif // AOE_TARGET_ASCEND_RUNTIMEKB_H
