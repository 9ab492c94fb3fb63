// Work for the cube unit, its tilings, and what they cost.

#ifndef AOE_TARGET_ASCEND_CUBE_H
#define AOE_TARGET_ASCEND_CUBE_H

#include "aoe/Support/Math.h"
#include "aoe/Target/Ascend/Chip.h"
#include "aoe/Tuning/Task.h"

namespace aoe::npu {

/// `batch` products of an m×k and a k×n matrix. A convolution is such a product
/// of pixels by output channels.
struct CubeProblem {
  enum class Kind : uint8_t { MatMul, BatchMatMul, Conv };

  int64_t m, n, k;
  int64_t elementBytes = 2;
  bool transposeA = false;
  bool transposeB = false;
  bool hasBias = false;
  Kind kind = Kind::MatMul;
  int64_t batch = 1;
  /// How many elements of A a convolution makes of each one that it loads.
  double inputReuse = 1;
  /// What a fused epilogue reads.
  double epilogueBytes = 0;
  /// Whether all tensors are unblocked, and of one floating-point type.
  bool isPlain = true;

  /// The elements along k that fill one 32-byte block.
  int64_t getKAlignment() const { return 32 / elementBytes; }
};

/// The fields of a MatMulV3 record, under CANN's names and in its order.
struct CubeTiling {
  int64_t usedCoreNum = 0;
  int64_t singleCoreM = 0, singleCoreN = 0, singleCoreK = 0;
  int64_t baseM = 0, baseN = 0, baseK = 0;
  int64_t depthA1 = 0, depthB1 = 0;
  int64_t stepM = 1, stepN = 1;
  int64_t iterateOrder = 0;
  int64_t stepKa = 0, stepKb = 0;
  int64_t dbL0A = 2, dbL0B = 2, dbL0C = 1;
  int64_t l2MTileCnt = 1, l2NTileCnt = 1;
  int64_t l2MTileBlock = 0, l2NTileBlock = 0;
  int64_t l2IterateOrder = 0;
  int64_t tilingEnable = 0;

  static llvm::ArrayRef<tuning::ScheduleField<CubeTiling>> fields();
};

struct BaseBlock {
  int64_t m, n, k;
};

/// The base kernel's tiling in which each unit of work is one `block`, and L1,
/// L0A and L0B are double buffered.
CubeTiling makeBaseTiling(const Chip &chip, const CubeProblem &problem,
                          BaseBlock block, int64_t stepKa, int64_t stepKb);

/// Names the first rule of the base kernel that `tiling` breaks.
Error checkBaseTiling(const Chip &chip, const CubeProblem &problem,
                      const CubeTiling &tiling);

/// What CANN does without a bank record, as well as we can state it.
CubeTiling getDefaultTiling(const Chip &chip, const CubeProblem &problem);

/// Whether CANN's default is the base kernel, and so one that we can compare
/// with.
bool defaultsToBaseKernel(const Chip &chip, const CubeProblem &problem);

double predictCubeUs(const Chip &chip, const CubeProblem &problem,
                     const CubeTiling &tiling);

tuning::Task createCubeTask(const Chip &chip, const CubeProblem &problem);

} // namespace aoe::npu

#endif // AOE_TARGET_ASCEND_CUBE_H
