// CANN copies a record into the kernel's arguments almost unchecked, and a bad
// one gives wrong numbers without an error. These rules are all that stops it.

#ifndef AOE_TARGET_ASCEND_SAFETY_H
#define AOE_TARGET_ASCEND_SAFETY_H

#include "aoe/Target/Ascend/Chip.h"
#include "aoe/Target/Ascend/CubeTiling.h"

namespace aoe::npu {

struct Violation {
  llvm::StringRef rule, reason;
};

/// The first rule of its kernel's contract that `tiling` breaks on this shape.
std::optional<Violation> findViolation(const Chip &chip,
                                       const CubeProblem &problem,
                                       const CubeTiling &tiling);

/// The same, as an error.
Error checkTiling(const Chip &chip, const CubeProblem &problem,
                  const CubeTiling &tiling);

/// Checks every shape for which CANN would find the same record as for
/// `problem`.
Error checkRecord(const Chip &chip, const CubeProblem &problem,
                  const CubeTiling &tiling);

/// What about this record no public measurement has checked; empty if nothing.
llvm::StringRef findUncheckedTrait(const Chip &chip, const CubeProblem &problem,
                                   const CubeTiling &tiling);

} // namespace aoe::npu

#endif // AOE_TARGET_ASCEND_SAFETY_H
