#ifndef AOE_TARGET_ASCEND_VECTOR_H
#define AOE_TARGET_ASCEND_VECTOR_H

#include "aoe/Target/Ascend/Chip.h"
#include "aoe/Tuning/Task.h"

namespace aoe::npu {

/// What a vector kernel costs before it does any work.
constexpr double vectorLaunchUs = 2;

/// Work for the vector cores, which stream tiles through their unified buffer.
struct VectorProblem {
  /// Those of the largest tensor that the kernel walks.
  int64_t elements;
  int64_t elementBytes;
  double bytesRead;
  double bytesWritten;
  /// The vector instructions that each element passes through.
  double passes;
  /// The tiles that the unified buffer holds at once, before double buffering.
  int64_t liveTiles;
  /// The elements that one tile must hold together, such as a reduced row.
  int64_t rowElements = 1;
};

tuning::Task createVectorTask(const Chip &chip, const VectorProblem &problem);

} // namespace aoe::npu

#endif // AOE_TARGET_ASCEND_VECTOR_H
