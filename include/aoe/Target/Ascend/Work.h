// What one kernel does, as far as its time depends on it.

#ifndef AOE_TARGET_ASCEND_WORK_H
#define AOE_TARGET_ASCEND_WORK_H

#include "aoe/Target/Ascend/Cube.h"
#include "aoe/Target/Ascend/Vector.h"

#include <variant>

namespace mlir::func {
class FuncOp;
} // namespace mlir::func

namespace aoe::npu {

using Problem = std::variant<CubeProblem, VectorProblem>;

/// Reads a whole graph as one kernel of a profile. Unlike a task, it may be
/// opaque, and is then priced by its name and its traffic.
Expected<Problem> readProfiledKernel(mlir::func::FuncOp graph);

} // namespace aoe::npu

#endif // AOE_TARGET_ASCEND_WORK_H
