// Each kernel's contract, from its public source and from the tilings that
// failed on a device. Nothing of the search is included here, so that a mistake
// there cannot also be one here.

#include "aoe/Target/Ascend/Safety.h"

#include "llvm/Support/MathExtras.h"

namespace aoe::npu {
namespace {

constexpr int64_t side = 16;
constexpr int64_t sumBytes = 4;
constexpr int64_t biasEntries = 256;

int64_t parts(int64_t size, int64_t part) {
  return llvm::divideCeilSigned(size, part);
}

bool within(std::initializer_list<int64_t> values, int64_t least,
            int64_t most) {
  return std::min(values) >= least && std::max(values) <= most;
}

class Checker {
public:
  Checker(const Chip &chip, const CubeProblem &problem,
          const CubeTiling &tiling)
      : chip(chip), p(problem), t(tiling) {}

  std::optional<Violation> run() {
    // The other rules divide by the fields, and multiply them.
    checkRanges();
    if (violation)
      return violation;
    checkBuffers();
    checkKernel();
    checkProgress();
    return violation;
  }

private:
  void require(bool holds, llvm::StringRef rule, llvm::StringRef reason) {
    if (!holds && !violation)
      violation = {rule, reason};
  }

  void checkRanges() {
    require(within({t.usedCoreNum}, 1, chip.cubeCores), "cores",
            "usedCoreNum must be from 1 to the chip's cube cores");
    require(
        within({t.baseM, t.baseN, t.baseK, t.stepM, t.stepN, t.stepKa, t.stepKb,
                t.depthA1, t.depthB1},
               1, 1 << 16) &&
            within({t.singleCoreM, t.singleCoreN, t.singleCoreK, p.m, p.n, p.k},
                   1, INT32_MAX) &&
            within({t.l2MTileCnt, t.l2NTileCnt, t.l2MTileBlock, t.l2NTileBlock},
                   0, INT32_MAX) &&
            within({t.dbL0A, t.dbL0B, t.dbL0C}, 1, 2) &&
            within({t.iterateOrder}, 0, 1) && within({t.l2IterateOrder}, 0, 2),
        "range", "a field is outside the values that the kernel takes");
  }

  void checkBuffers() {
    // An operand whose rows run along M or N is cut into 16 of them at a time.
    int64_t depthUnit = p.transposeA || !p.transposeB
                            ? std::max(side, 32 / p.elementBytes)
                            : 32 / p.elementBytes;
    require(t.baseM % side == 0 && t.baseN % side == 0 &&
                t.baseK % depthUnit == 0,
            "alignment", "the base block must consist of whole fractals");
    int64_t slice = t.baseK * p.elementBytes;
    require(t.baseM * slice * t.dbL0A <= chip.l0aBytes, "l0a",
            "A's base blocks must fit L0A");
    require(t.baseN * slice * t.dbL0B <= chip.l0bBytes, "l0b",
            "B's base blocks must fit L0B");
    require(t.baseM * t.baseN * sumBytes * t.dbL0C <= chip.l0cBytes, "l0c",
            "the sums must fit L0C");
    require((t.baseM * t.depthA1 + t.baseN * t.depthB1) * slice +
                    (p.hasBias ? biasEntries * sumBytes : 0) <=
                chip.l1Bytes,
            "l1", "both operands' blocks and the bias must fit L1");
    require(!p.hasBias || t.baseN <= biasEntries, "bias-table",
            "with a bias, CANN cuts baseN to 256 and leaves the rest as it is");
    require(t.depthA1 % (t.stepM * t.stepKa) == 0 &&
                t.depthB1 % (t.stepN * t.stepKb) == 0,
            "l1-depth", "L1 is divided into buffers of one step each");
    require(t.stepKa % t.stepKb == 0 || t.stepKb % t.stepKa == 0, "l1-steps",
            "both operands are reloaded in one loop, so one's step must divide "
            "the other's");
  }

  void checkKernel() {
    switch (t.tilingEnable) {
    case 0:
    case 1:
    case 10000:
      return checkBase();
    case 2:
      return checkSplitKInCore();
    case 3:
      return checkSplitKOverCores();
    case 4:
      return checkAtomicSplitK();
    case 10:
      return checkResidentA();
    case 20:
      return checkResidentB();
    case 1020:
    case 2020:
      return checkStagedOutput();
    default:
      require(false, "kernel",
              "tilingEnable names no kernel whose contract is public");
    }
  }

  void requireOneBlock() {
    require(t.singleCoreM <= t.baseM && t.singleCoreN <= t.baseN, "one-block",
            "the kernel computes one base block of each unit of work, and "
            "leaves the rest unwritten");
  }

  void requireWholeK() {
    require(t.singleCoreK == p.k, "whole-k",
            "the kernel sums over exactly singleCoreK elements");
  }

  /// N is contiguous in the output, and M in a transposed A.
  void requireWholeBlocks() {
    auto cutsBlock = [&](int64_t unit, int64_t size) {
      return unit < size && unit * p.elementBytes % 32 != 0;
    };
    require(!(p.transposeA && cutsBlock(t.singleCoreM, p.m)) &&
                !cutsBlock(t.singleCoreN, p.n),
            "unit-alignment",
            "a unit of work cannot start inside a 32-byte block of a row");
  }

  void requireL2Cover() {
    bool isGiven = t.l2MTileBlock > 0 && t.l2NTileBlock > 0;
    // The last group takes whatever is left, in unsigned arithmetic.
    auto covers = [&](int64_t units, int64_t groups, int64_t perGroup) {
      return groups > 0 &&
             (groups - 1) * (isGiven ? perGroup : parts(units, groups)) < units;
    };
    require(covers(parts(p.m, t.singleCoreM), t.l2MTileCnt, t.l2MTileBlock) &&
                covers(parts(p.n, t.singleCoreN), t.l2NTileCnt, t.l2NTileBlock),
            "l2-cover", "every L2 group must have at least one unit of work");
  }

  void checkBase() {
    requireOneBlock();
    require(t.stepM == 1 && t.stepN == 1, "one-step",
            "a unit of one block cannot load several along M or N");
    requireWholeK();
    requireWholeBlocks();
    requireL2Cover();
  }

  void checkSplitKInCore() {
    require(chip.is910B, "kernel", "this chip has only the base kernel");
    require(t.singleCoreK == t.stepKa * t.baseK && t.stepKa == t.stepKb,
            "k-slice",
            "a slice of K must be exactly one step of both operands");
    requireWholeBlocks();
    // The other orders cut a unit's columns into single steps first. CANN's own
    // blocks of 128 have been seen to work with one buffer.
    require(t.l2IterateOrder != 0 ||
                std::min(t.singleCoreN, p.n) <= t.stepN * t.baseN ||
                t.depthB1 >= 2 * t.stepN * t.stepKb ||
                (t.baseM >= 128 && t.baseN >= 128),
            "preload",
            "the kernel loads B's next step early, which needs a second buffer "
            "in L1");
  }

  void checkSplitKOverCores() {
    require(chip.is910B, "kernel", "this chip has only the base kernel");
    bool keepsA = t.iterateOrder == 1;
    require(t.baseM == 128 && t.baseN == 128 &&
                t.baseK * p.elementBytes == 256 && t.stepKa == 3 &&
                t.stepKb == 3 && t.singleCoreK == 3 * t.baseK &&
                t.stepM == (keepsA ? 3 : 1) && t.stepN == (keepsA ? 1 : 3) &&
                t.depthA1 == (keepsA ? 9 : 6) &&
                t.depthB1 == (keepsA ? 6 : 9) && t.dbL0A == 2 && t.dbL0B == 2 &&
                (keepsA ? t.singleCoreM : t.singleCoreN) == 384,
            "three-by-three",
            "the kernel is compiled for 3x3 blocks of 128x128x256 bytes");
    require(t.usedCoreNum >= 2, "two-sums",
            "the reduction always reads at least two partial sums");
    require(t.usedCoreNum <= parts(p.k, t.singleCoreK), "idle-core",
            "a core without a slice of K leaves a partial sum that is added "
            "all the same");
    // Rows are contiguous in the output, so only whole ones may be left over.
    bool fits = keepsA ? t.singleCoreN == p.n ||
                             (t.singleCoreN < p.n && t.singleCoreN % 128 == 0)
                       : (t.singleCoreM >= p.m && t.singleCoreM < p.m + side) ||
                             (t.singleCoreM < p.m && t.singleCoreM % 128 == 0);
    require(fits, "sum-shape",
            "the partial sums must span the output exactly, or in parts of "
            "whole blocks");
  }

  void checkAtomicSplitK() {
    require(chip.is910B, "kernel", "this chip has only the base kernel");
    require(p.elementBytes == 4 && !p.transposeA && p.transposeB &&
                !p.hasBias && !p.isBlocked && p.k <= 65535,
            "atomic-operands",
            "the kernel takes only plain fp32 with B transposed, and no bias");
    requireOneBlock();
    double units = double(parts(p.m, t.singleCoreM)) *
                   double(parts(p.n, t.singleCoreN)) *
                   double(parts(p.k, t.singleCoreK));
    require(units == double(t.usedCoreNum), "one-round",
            "each core computes exactly one unit of work");
  }

  void checkResidentA() {
    require(chip.is910B && p.elementBytes == 4 && !p.transposeA &&
                p.transposeB && !p.isBlocked && p.k * p.elementBytes % 512 == 0,
            "resident-operands",
            "the kernel takes only plain fp32 with B transposed, and K in "
            "whole cache lines");
    requireOneBlock();
    requireWholeK();
    require(t.singleCoreM >= p.m && t.stepKa * t.baseK >= p.k &&
                t.depthA1 == t.stepKa && t.l2MTileCnt == 1 && t.l2NTileCnt == 1,
            "resident-a",
            "all of A is loaded once, into one buffer, for one L2 group");
  }

  void checkResidentB() {
    require(chip.is910B, "kernel", "this chip has only the base kernel");
    requireWholeK();
    require(t.singleCoreN == p.n && t.stepN * t.baseN >= p.n &&
                t.stepKb * t.baseK >= p.k && t.depthB1 == t.stepN * t.stepKb &&
                t.stepM == 1 && (p.transposeB || t.iterateOrder == 0),
            "resident-b",
            "all of B is loaded once, so it must be one step in one buffer");
    requireWholeBlocks();
    requireL2Cover();
  }

  void checkStagedOutput() {
    checkResidentB();
    require(
        t.baseN >= p.n && p.n < 256 && t.singleCoreM == t.baseM &&
            t.baseM % 128 == 0 &&
            (t.tilingEnable == 1020 ||
             (p.elementBytes == 4 && p.n <= 192 && !p.transposeA)),
        "staged-output",
        "the vector cores copy out one block of whole, short rows at a time");
  }

  void checkProgress() {
    constexpr double mostSteps = 300000;
    constexpr int64_t smallBlock = 64 * 64;
    double steps = double(parts(p.m, t.baseM)) * double(parts(p.n, t.baseN)) *
                   double(parts(p.k, t.baseK)) / double(t.usedCoreNum);
    require(
        t.baseM * t.baseN >= smallBlock || steps <= mostSteps, "progress",
        "so many steps of so small a block have failed to finish on a device");
  }

  const Chip &chip;
  const CubeProblem &p;
  const CubeTiling &t;
  std::optional<Violation> violation;
};

/// CANN rounds a size up, and keeps only whether that changed it.
std::pair<int64_t, int64_t> findSizesOfKey(int64_t size, int64_t multiple) {
  int64_t below = size - size % multiple;
  return below == size ? std::pair(size, size)
                       : std::pair(below + 1, below + multiple - 1);
}

} // namespace

std::optional<Violation> findViolation(const Chip &chip,
                                       const CubeProblem &problem,
                                       const CubeTiling &tiling) {
  return Checker(chip, problem, tiling).run();
}

Error checkTiling(const Chip &chip, const CubeProblem &problem,
                  const CubeTiling &tiling) {
  if (std::optional<Violation> violation = findViolation(chip, problem, tiling))
    return makeError("rule {}: {}", violation->rule, violation->reason);
  return Error::success();
}

Error checkRecord(const Chip &chip, const CubeProblem &problem,
                  const CubeTiling &tiling) {
  AOE_CHECK(checkTiling(chip, problem, tiling));
  auto [leastM, mostM] = findSizesOfKey(problem.m, side);
  auto [leastN, mostN] = findSizesOfKey(problem.n, side);
  auto [leastK, mostK] = findSizesOfKey(problem.k, 32 / problem.elementBytes);
  CubeProblem shape = problem;
  for (shape.m = leastM; shape.m <= mostM; ++shape.m)
    for (shape.n = leastN; shape.n <= mostN; ++shape.n)
      for (shape.k = leastK; shape.k <= mostK; ++shape.k)
        if (Error error = checkTiling(chip, shape, tiling))
          return makeError("{} (at M {}, N {}, K {}, which shares its key)",
                           toString(std::move(error)), shape.m, shape.n,
                           shape.k);
  return Error::success();
}

llvm::StringRef findUncheckedTrait(const Chip &chip, const CubeProblem &problem,
                                   const CubeTiling &tiling) {
  llvm::StringRef name = chip.name;
  if (!chip.is910B ||
      !(name.starts_with("Ascend910B") || name.starts_with("Ascend910_93")))
    return "this chip family";
  if (!problem.isPlain)
    return "these formats and types";
  if (!llvm::is_contained({0, 1, 2, 3, 20}, tiling.tilingEnable))
    return "this kernel";
  return "";
}

} // namespace aoe::npu
