// How much a prediction must save before we claim it. The less the public
// measurements say about a tiling, the more.

#include "aoe/Target/Ascend/Cube.h"

namespace aoe::npu {

bool isReportedToGain(const Chip &chip, const CubeProblem &problem) {
  return chip.is910B && problem.kind == CubeProblem::Kind::MatMul &&
         problem.k == 16384 && problem.n <= 64 && problem.m >= 1000 &&
         problem.m < 10000 && problem.elementBytes == 2 &&
         !problem.transposeA && !problem.transposeB && !problem.hasBias;
}

double getGainMargin(const Chip &chip, const CubeProblem &problem,
                     const CubeTiling &tiling) {
  const Constants &c = chip.constants;
  double error =
      problem.kind == CubeProblem::Kind::Conv ? c.convError : c.productError;
  double band = std::max(c.gainError, error / (1 + error));
  if (!chip.isCalibrated || !isDefaultKnown(chip, problem))
    return band;
  // Stores dominate here, and the defaults' errors are about twice as large.
  constexpr int64_t shortK = 512;
  if (problem.k <= shortK)
    return 2 * band;
  CubeTiling standard = getDefaultTiling(chip, problem);
  // The errors of two kernels do not cancel.
  if (getKernel(tiling) != getKernel(standard))
    return band;
  auto takesOneRound = [&](const CubeTiling &each) {
    return ceilDiv(problem.m, each.singleCoreM) *
               ceilDiv(problem.n, each.singleCoreN) <=
           each.usedCoreNum;
  };
  // The least gain that was reported for one block on each core.
  constexpr double leastReportedGain = 0.05;
  if (isReportedToGain(chip, problem) && getKernel(tiling) == Kernel::Base &&
      takesOneRound(tiling) && !takesOneRound(standard))
    return leastReportedGain;
  // A launch varies by about half its length.
  return c.gainError +
         c.cubeLaunchUs / 2 / estimateCube(chip, problem, standard).us;
}

} // namespace aoe::npu
