// CANN copies a record into the kernel's arguments almost unchecked, and a bad
// one gives wrong numbers without an error. These rules are all that stops it.

#include "aoe/Target/Ascend/Cube.h"

namespace aoe::npu {

static Error require(bool holds, llvm::StringRef rule, llvm::StringRef reason) {
  return holds ? Error::success() : makeError("rule {}: {}", rule, reason);
}

static Error checkFields(const Chip &chip, const CubeProblem &problem,
                         const CubeTiling &tiling) {
  AOE_CHECK(require(tiling.tilingEnable == 0 || tiling.tilingEnable == 1,
                    "base-kernel", "only the base kernel's contract is known"));
  auto within = [](std::initializer_list<int64_t> values, int64_t least,
                   int64_t most) {
    return std::min(values) >= least && std::max(values) <= most;
  };
  // No buffer holds more, and below this no product overflows.
  constexpr int64_t maxBlockField = 1 << 16;
  AOE_CHECK(
      require(within({tiling.usedCoreNum}, 1, chip.cubeCores) &&
                  within({tiling.baseM, tiling.baseN, tiling.baseK,
                          tiling.singleCoreM, tiling.singleCoreN, tiling.stepKa,
                          tiling.stepKb, tiling.depthA1, tiling.depthB1},
                         1, maxBlockField) &&
                  within({tiling.l2MTileCnt, tiling.l2NTileCnt,
                          tiling.l2MTileBlock, tiling.l2NTileBlock},
                         1, INT32_MAX) &&
                  within({tiling.dbL0A, tiling.dbL0B, tiling.dbL0C}, 1, 2) &&
                  within({tiling.iterateOrder}, 0, 1) &&
                  within({tiling.l2IterateOrder}, 0, 2),
              "range", "a field is outside the values that the kernel takes"));
  return require(tiling.baseM % cubeSide == 0 && tiling.baseN % cubeSide == 0 &&
                     tiling.baseK % problem.getKAlignment() == 0,
                 "alignment",
                 "the base block must consist of whole cube blocks");
}

static Error checkBuffers(const Chip &chip, const CubeProblem &problem,
                          const CubeTiling &tiling) {
  constexpr int64_t sumBytes = 4;
  constexpr int64_t biasTableEntries = 256;
  int64_t sliceBytes = tiling.baseK * problem.elementBytes;
  int64_t biasBytes = problem.hasBias ? biasTableEntries * sumBytes : 0;
  AOE_CHECK(require(tiling.baseM * sliceBytes * tiling.dbL0A <= chip.l0aBytes,
                    "l0a", "A's base blocks must fit L0A"));
  AOE_CHECK(require(tiling.baseN * sliceBytes * tiling.dbL0B <= chip.l0bBytes,
                    "l0b", "B's base blocks must fit L0B"));
  AOE_CHECK(require(tiling.baseM * tiling.baseN * sumBytes * tiling.dbL0C <=
                        chip.l0cBytes,
                    "l0c", "the sums must fit L0C"));
  AOE_CHECK(
      require((tiling.baseM * tiling.depthA1 + tiling.baseN * tiling.depthB1) *
                          sliceBytes +
                      biasBytes <=
                  chip.l1Bytes,
              "l1", "both operands' blocks and the bias must fit L1"));
  return require(!problem.hasBias || tiling.baseN <= biasTableEntries,
                 "bias-table", "CANN caps baseN at 256 when there is a bias");
}

static Error checkWorkSplit(const CubeProblem &problem,
                            const CubeTiling &tiling) {
  AOE_CHECK(require(
      tiling.singleCoreM <= tiling.baseM &&
          tiling.singleCoreN <= tiling.baseN && tiling.stepM == 1 &&
          tiling.stepN == 1,
      "one-block", "the kernel computes one base block for each unit of work"));
  AOE_CHECK(require(tiling.singleCoreK == problem.k, "whole-k",
                    "the kernel sums over exactly singleCoreK elements"));
  auto buffers = [](int64_t depth, int64_t step) {
    return depth == step || depth == 2 * step;
  };
  AOE_CHECK(require(
      buffers(tiling.depthA1, tiling.stepKa) &&
          buffers(tiling.depthB1, tiling.stepKb) &&
          (tiling.stepKa % tiling.stepKb == 0 ||
           tiling.stepKb % tiling.stepKa == 0),
      "l1-steps",
      "L1 holds one or two steps, and one operand's step divides the other's"));
  auto covers = [](int64_t size, int64_t unit, int64_t groups,
                   int64_t perGroup) {
    return ceilDiv(ceilDiv(size, unit), perGroup) == groups;
  };
  return require(covers(problem.m, tiling.singleCoreM, tiling.l2MTileCnt,
                        tiling.l2MTileBlock) &&
                     covers(problem.n, tiling.singleCoreN, tiling.l2NTileCnt,
                            tiling.l2NTileBlock),
                 "l2-cover",
                 "the L2 groups must cover the output, with none empty");
}

Error checkBaseTiling(const Chip &chip, const CubeProblem &problem,
                      const CubeTiling &tiling) {
  AOE_CHECK(checkFields(chip, problem, tiling));
  AOE_CHECK(checkBuffers(chip, problem, tiling));
  return checkWorkSplit(problem, tiling);
}

} // namespace aoe::npu
