#ifndef AOE_LIB_TARGET_ASCEND_DEVICE_TESTMATRICES_H
#define AOE_LIB_TARGET_ASCEND_DEVICE_TESTMATRICES_H

#include "aoe/Target/Ascend/CubeTiling.h"

namespace aoe::npu {

/// Operands of small, irregular integers, whose whole product is cheap to know.
/// Each row of A is one of a few patterns, times a factor of its own, and so is
/// each column of B. Sums are exact in fp32, in any order.
class TestMatrices {
public:
  explicit TestMatrices(const CubeProblem &problem);

  /// As they are stored on the device.
  std::string makeA() const;
  std::string makeB() const;

  /// Names the first element of `output` that is wrong.
  Error check(llvm::StringRef output) const;

private:
  struct Side {
    /// Its prime number of patterns fits no tile size.
    int64_t patterns;
    std::vector<int8_t> values, factors;
  };
  Side makeSide(int64_t size, int64_t patterns) const;
  std::string store(const Side &side, bool isKContiguous) const;
  std::string encode(float value) const;

  CubeProblem problem;
  Side rows, columns;
};

} // namespace aoe::npu

#endif // AOE_LIB_TARGET_ASCEND_DEVICE_TESTMATRICES_H
