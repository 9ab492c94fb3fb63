// The time of one unit of work is that of its slowest pipe, or the sum of those
// that single buffering keeps from overlapping. docs/ascend.md gives the
// constants' origin and the model's error.

#include "aoe/Target/Ascend/Cube.h"

#include <cmath>

namespace aoe::npu {
namespace {

constexpr double launchUs = 7;
/// The wait for the first bytes of each load into L1.
constexpr double l1LoadCycles = 300;
/// Issuing the moves to L0 and the multiplication of one base block.
constexpr double baseBlockCycles = 30;
/// A row of a load costs at least this many bytes, and twice as many if the
/// next row does not follow it in memory.
constexpr double leastRowBytes = 256;
/// Converting an operand to fractals, as a share of the memory's bandwidth.
constexpr double conversionEfficiency = 0.5;
/// The cube takes this many times longer for fp32 than for 16-bit types.
constexpr double fp32Slowdown = 4;

/// One operand's side of a unit of work.
struct Operand {
  /// The size of the whole matrix, and of the block, along m or n.
  int64_t size, block;
  /// The elements along k of one load into L1.
  int64_t loadDepth;
  bool isKContiguous;
};

/// Whether the vector cores convert an operand first, because the load unit
/// cannot do so on the way.
bool needsConversion(const CubeProblem &problem, int64_t contiguousSize) {
  int64_t bytes = contiguousSize * problem.elementBytes;
  bool convertsOnTheWay =
      bytes % 256 == 0 || (bytes % 32 == 0 && bytes < 256) || bytes == 384;
  return problem.kind != CubeProblem::Kind::Conv && problem.isPlain &&
         problem.elementBytes == 2 && !convertsOnTheWay;
}

double loadCycles(const Chip &chip, const CubeProblem &problem, Operand operand,
                  double reuse) {
  int64_t depth = std::min(operand.loadDepth, problem.k);
  int64_t row = operand.isKContiguous ? depth : operand.block;
  int64_t wholeRow = operand.isKContiguous ? problem.k : operand.size;
  auto rowBytes = double(row * problem.elementBytes);
  // Convolutions keep both operands in fractals, which load as one piece.
  if (problem.kind != CubeProblem::Kind::Conv && rowBytes < leastRowBytes)
    rowBytes = row >= wholeRow ? leastRowBytes : 2 * leastRowBytes;
  double rows = double(operand.block) * ratio(problem.k, row);
  return rows * rowBytes / reuse / chip.l2ReadRate +
         double(ceilDiv(problem.k, depth)) * l1LoadCycles;
}

double overlap(bool isDoubleBuffered, double first, double second) {
  return isDoubleBuffered ? std::max(first, second) : first + second;
}

double unitCycles(const Chip &chip, const CubeProblem &problem,
                  const CubeTiling &tiling) {
  int64_t rows = std::min(tiling.singleCoreM, roundUp(problem.m, cubeSide));
  int64_t columns = std::min(tiling.singleCoreN, roundUp(problem.n, cubeSide));
  auto kBytes = double(problem.k * problem.elementBytes);

  double cube =
      ratio(rows * columns, cubeSide * cubeSide) *
      double(ceilDiv(problem.k, std::max(cubeSide, problem.getKAlignment()))) *
      (problem.elementBytes == 4 ? fp32Slowdown : 1);
  double mte1 = kBytes * (double(rows) / chip.l1ToL0aRate +
                          double(columns) / chip.l1ToL0bRate) +
                double(ceilDiv(problem.k, tiling.baseK)) * baseBlockCycles;
  double mte2 = loadCycles(chip, problem,
                           {problem.m, rows, tiling.stepKa * tiling.baseK,
                            !problem.transposeA},
                           problem.inputReuse) +
                loadCycles(chip, problem,
                           {problem.n, columns, tiling.stepKb * tiling.baseK,
                            problem.transposeB},
                           1);
  double fixpipe =
      double(rows * columns * problem.elementBytes) / chip.l2WriteRate;

  double fromL1 = overlap(tiling.dbL0A == 2 && tiling.dbL0B == 2, cube, mte1);
  double fromL2 =
      overlap(tiling.depthA1 > tiling.stepKa && tiling.depthB1 > tiling.stepKb,
              fromL1, mte2);
  return overlap(tiling.dbL0C == 2, fromL2, fixpipe);
}

} // namespace

double predictCubeUs(const Chip &chip, const CubeProblem &problem,
                     const CubeTiling &tiling) {
  int64_t units = problem.batch * ceilDiv(problem.m, tiling.singleCoreM) *
                  ceilDiv(problem.n, tiling.singleCoreN);
  double coreUs = double(ceilDiv(units, tiling.usedCoreNum)) *
                  unitCycles(chip, problem, tiling) / chip.megahertz;
  // The split-K kernels give every core a share, however few the blocks are.
  if (!defaultsToBaseKernel(chip, problem) && problem.k > 256 &&
      units < chip.cubeCores)
    coreUs *= ratio(units, chip.cubeCores);

  auto bytesOf = [&](int64_t rows, int64_t columns) {
    return double(problem.batch) * double(rows) *
           double(columns * problem.elementBytes);
  };
  double aBytes = bytesOf(problem.m, problem.k) / problem.inputReuse;
  double bBytes = bytesOf(problem.n, problem.k);
  double converted =
      (needsConversion(problem, problem.transposeA ? problem.m : problem.k)
           ? aBytes
           : 0) +
      (needsConversion(problem, problem.transposeB ? problem.k : problem.n)
           ? bBytes
           : 0);
  return launchUs +
         converted / (conversionEfficiency * chip.getMemoryBytesPerUs()) +
         std::max(coreUs, chip.predictStreamUs(aBytes + bBytes +
                                               bytesOf(problem.m, problem.n))) +
         chip.predictStreamUs(problem.epilogueBytes);
}

} // namespace aoe::npu
