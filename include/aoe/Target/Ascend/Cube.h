// What the cube's tilings cost, which one CANN picks, and which we search.

#ifndef AOE_TARGET_ASCEND_CUBE_H
#define AOE_TARGET_ASCEND_CUBE_H

#include "aoe/Support/Math.h"
#include "aoe/Target/Ascend/Chip.h"
#include "aoe/Target/Ascend/CubeTiling.h"
#include "aoe/Target/Ascend/Estimate.h"
#include "aoe/Tuning/Task.h"

namespace aoe::npu {

/// MatMulV3's kernels, by the last two digits of `tilingEnable`.
enum class Kernel : uint8_t {
  Base = 0,
  /// Each core adds slices of K to its own part of the output.
  SplitKInCore = 2,
  /// Each core has slices of K, and the vector cores add up their sums.
  SplitKOverCores = 3,
  /// The same, with atomic additions in place of the vector cores.
  AtomicSplitK = 4,
  ResidentA = 10,
  ResidentB = 20
};

inline Kernel getKernel(const CubeTiling &tiling) {
  return tiling.tilingEnable == 1 ? Kernel::Base
                                  : Kernel(tiling.tilingEnable % 100);
}

struct BaseBlock {
  int64_t m, n, k;
};

/// The base kernel's tiling in which each unit of work is one `block`, and L1,
/// L0A and L0B are double buffered.
CubeTiling makeBaseTiling(const Chip &chip, const CubeProblem &problem,
                          BaseBlock block, int64_t stepKa, int64_t stepKb);

/// What CANN does without a bank record, as well as we can state it.
CubeTiling getDefaultTiling(const Chip &chip, const CubeProblem &problem);

/// Whether that comes from CANN's public source, and so is more than a guess.
bool isDefaultKnown(const Chip &chip, const CubeProblem &problem);

/// `tiling` must be legal, or the default.
Estimate estimateCube(const Chip &chip, const CubeProblem &problem,
                      const CubeTiling &tiling);

/// The share of the default's time that a prediction must save to be claimed.
double getGainMargin(const Chip &chip, const CubeProblem &problem,
                     const CubeTiling &tiling);

/// Tall, skinny products: the one family whose records are publicly reported to
/// take effect and to gain.
bool isReportedToGain(const Chip &chip, const CubeProblem &problem);

/// `chip` must outlive the task. Without a runner, the model alone decides.
tuning::Task createCubeTask(const Chip &chip, const CubeProblem &problem,
                            std::unique_ptr<tuning::Runner> runner = nullptr);

} // namespace aoe::npu

#endif // AOE_TARGET_ASCEND_CUBE_H
