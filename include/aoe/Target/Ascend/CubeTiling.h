// Work for the cube unit, and its tilings. The search and the safety checker
// share these two records, and nothing else.

#ifndef AOE_TARGET_ASCEND_CUBETILING_H
#define AOE_TARGET_ASCEND_CUBETILING_H

#include "aoe/Tuning/Schedule.h"

namespace aoe::npu {

/// `batch` products of an m×k and a k×n matrix. A convolution is such a product
/// of pixels by output channels.
struct CubeProblem {
  enum class Kind : uint8_t { MatMul, BatchMatMul, Conv };

  int64_t m = 0, n = 0, k = 0;
  int64_t elementBytes = 2;
  bool transposeA = false;
  bool transposeB = false;
  bool hasBias = false;
  bool isBfloat = false;
  Kind kind = Kind::MatMul;
  int64_t batch = 1;
  /// How many elements of A a convolution makes of each one that it loads.
  double inputReuse = 1;
  /// What a fused epilogue reads.
  double epilogueBytes = 0;
  /// Whether all tensors are unblocked, and of one floating-point type.
  bool isPlain = true;
  /// Whether the operands are stored as fractals.
  bool isBlocked = false;
  /// Whether other kernels may have pushed the operand out of L2. A product
  /// that runs alone, over and over, keeps all that fits.
  bool mayMissA = false, mayMissB = false;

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
  bool operator==(const CubeTiling &) const = default;
};

} // namespace aoe::npu

#endif // AOE_TARGET_ASCEND_CUBETILING_H
