#ifndef AOE_TARGET_ASCEND_VECTOR_H
#define AOE_TARGET_ASCEND_VECTOR_H

#include "aoe/Target/Ascend/Chip.h"
#include "aoe/Target/Ascend/Estimate.h"
#include "aoe/Tuning/Task.h"

namespace aoe::npu {

/// Work for the vector cores, which stream tiles through their unified buffer.
struct VectorProblem {
  /// Those of the largest tensor that the kernel walks.
  int64_t elements = 1;
  int64_t elementBytes = 1;
  double bytesRead = 0;
  double bytesWritten = 0;
  /// The bytes that pass through each kind of work, in the type it computes in.
  std::array<double, vectorWorkCount> workBytes{};
  /// The rows that are reduced, and those along which an operand is broadcast.
  double reducedRows = 0, broadcastRows = 0;
  /// The tiles that the unified buffer holds at once, before double buffering.
  int64_t liveTiles = 2;
  /// The elements that one tile must hold together, such as a reduced row.
  int64_t rowElements = 1;
};

/// With our guess at CANN's tiling.
Estimate estimateVector(const Chip &chip, const VectorProblem &problem);

/// `schedule` must be legal.
Estimate estimateVector(const Chip &chip, const VectorProblem &problem,
                        const tuning::Schedule &schedule);

/// The time in which all vector cores together read or write `bytes`.
double predictStreamUs(const Chip &chip, double bytes);

/// `chip` must outlive the task.
tuning::Task createVectorTask(const Chip &chip, const VectorProblem &problem);

} // namespace aoe::npu

#endif // AOE_TARGET_ASCEND_VECTOR_H
