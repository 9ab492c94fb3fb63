// CANN's bank files, `*_runtime_kb.json`: one JSON record on each line.

#ifndef AOE_TARGET_ASCEND_RUNTIMEKB_H
#define AOE_TARGET_ASCEND_RUNTIMEKB_H

#include "aoe/Target/Ascend/Chip.h"
#include "aoe/Target/Ascend/CubeTiling.h"

namespace aoe::npu {

/// The hash of a product's key, by which CANN finds its record. All operands
/// are in ND format.
uint32_t getRuntimeKbId(const CubeProblem &problem);

/// One line of MatMulV3's file, without its newline.
std::string formatRuntimeKbRecord(const CubeProblem &problem,
                                  const CubeTiling &tiling);

struct RuntimeKbRecord {
  /// One of the shapes that have the record's key.
  CubeProblem problem;
  CubeTiling tiling;
  /// As it is stored, and as its key gives it. CANN finds no record whose two
  /// differ.
  int64_t id = 0, idOfKey = 0;
};

/// Absent for the record of an operator other than MatMulV3.
Expected<std::optional<RuntimeKbRecord>>
parseRuntimeKbRecord(llvm::StringRef line);

/// The `id` of any operator's record; absent if the line is no record.
std::optional<int64_t> findRecordId(llvm::StringRef line);

/// The name of MatMulV3's file.
std::string getRuntimeKbName(const Chip &chip);

/// The chip in any bank file's name; empty if it is not named as CANN names
/// them.
llvm::StringRef getChipOfFileName(llvm::StringRef name);

/// Where CANN looks for the file `name` when `TUNE_BANK_PATH` is `folder`.
std::string getRuntimeKbPath(llvm::StringRef folder, llvm::StringRef name);

} // namespace aoe::npu

#endif // AOE_TARGET_ASCEND_RUNTIMEKB_H
