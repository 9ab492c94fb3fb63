// The forms in which CANN runs its split-K kernels.

#ifndef AOE_LIB_TARGET_ASCEND_CUBE_SPLITK_H
#define AOE_LIB_TARGET_ASCEND_CUBE_SPLITK_H

#include "aoe/Target/Ascend/Cube.h"

namespace aoe::npu {

/// Blocks of 128×128×256 bytes, of which L1 holds `stepM` by `stepK` of A and
/// twice `stepN` by `stepK` of B. The units of work are left to the caller.
CubeTiling makeSlicedTiling(const CubeProblem &problem, int64_t stepM,
                            int64_t stepN, int64_t stepK);

/// Deals slices of K to `cores`. `keepsA` holds A's blocks while B's stream by.
CubeTiling splitKOverCores(const Chip &chip, const CubeProblem &problem,
                           bool keepsA, int64_t cores);

/// CANN's own choice of either kernel, where it makes one.
std::optional<CubeTiling>
chooseSplitKInCore(const Chip &chip, const CubeProblem &problem, bool fitsL2);
std::optional<CubeTiling> chooseSplitKOverCores(const Chip &chip,
                                                const CubeProblem &problem);

} // namespace aoe::npu

#endif // AOE_LIB_TARGET_ASCEND_CUBE_SPLITK_H
