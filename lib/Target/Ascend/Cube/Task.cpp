// The tilings that we search. They are legal by construction; the safety
// checker judges them again, by itself, before any is exported.

#include "DefaultBlock.h"
#include "SplitK.h"

#include "aoe/Target/Ascend/RuntimeKb.h"
#include "aoe/Target/Ascend/Safety.h"

using namespace aoe::tuning;

namespace aoe::npu {
namespace {

/// The shape that stands for all whose M and N round alike. CANN keeps one
/// record for them, so they must agree on it.
CubeProblem representKey(CubeProblem problem) {
  if (problem.kind == CubeProblem::Kind::MatMul)
    for (int64_t *size : {&problem.m, &problem.n})
      if (*size % cubeSide != 0)
        *size = roundUp(*size, cubeSide) - 1;
  return problem;
}

class CubeSpace final : public Space {
public:
  CubeSpace(const Chip &chip, const CubeProblem &problem, bool isMeasured)
      : chip(chip), actual(problem), problem(representKey(problem)),
        isMatMulV3(chip.is910B && problem.kind == CubeProblem::Kind::MatMul),
        // A gain over a default that we can neither state nor time would be a
        // gain over a straw man.
        isSearched(!isMatMulV3 || isMeasured || isDefaultKnown(chip, problem)) {
  }

  std::vector<Knob> getKnobs() const override {
    // The base kernel's record holds for one K, but an unaligned K shares its
    // key.
    if (!isSearched || (isMatMulV3 && problem.k % problem.getKAlignment() != 0))
      return {};
    bool isMatrix = problem.kind != CubeProblem::Kind::Conv;
    int64_t least = std::max(cubeSide, problem.getKAlignment());
    Knob depths;
    for (int64_t depth = least;
         depth <= 512 && depth / 2 < std::max(problem.k, least); depth *= 2)
      depths.push_back(std::min(depth, roundUp(problem.k, least)));
    Knob steps{1, 2, 4, 8, 16};
    return {listSides(problem.m, isMatrix && problem.transposeA),
            listSides(problem.n, isMatrix && !problem.transposeB), depths,
            steps, steps};
  }

  std::optional<Schedule>
  decode(llvm::ArrayRef<int64_t> values) const override {
    CubeTiling tiling = makeBaseTiling(
        chip, problem, {values[0], values[1], values[2]}, values[3], values[4]);
    tiling.dbL0C = 2 * tiling.baseM * tiling.baseN * 4 <= chip.l0cBytes ? 2 : 1;
    // A step twice as deep as all of k would repeat a smaller one.
    if (std::max(tiling.stepKa, tiling.stepKb) / 2 * tiling.baseK >=
            problem.k ||
        !fits(tiling) || crawls(tiling))
      return std::nullopt;
    groupForL2(chip, problem, tiling);
    return toSchedule(tiling);
  }

  std::vector<Schedule> getListed() const override {
    std::vector<CubeTiling> tilings;
    if (isSearched && isMatMulV3 && problem.isPlain) {
      listSplitsInCore(tilings);
      listSplitsOverCores(tilings);
      listAtomicSplits(tilings);
    }
    std::set<Schedule> schedules;
    for (const CubeTiling &tiling : tilings)
      if (fits(tiling))
        schedules.insert(toSchedule(tiling));
    return {schedules.begin(), schedules.end()};
  }

  Schedule getDefault() const override {
    return toSchedule(getDefaultTiling(chip, actual));
  }

  Error check(const Schedule &schedule) const override {
    AOE_TRY(CubeTiling tiling, fromSchedule<CubeTiling>(schedule));
    return checkTiling(chip, actual, tiling);
  }

private:
  /// Few measurements cover blocks that cut a contiguous axis off a 256-byte
  /// boundary, and those are up to twice as slow as the model expects.
  Knob listSides(int64_t size, bool isContiguous) const {
    int64_t longestSide = problem.hasBias ? 256 : 512;
    int64_t whole = roundUp(size, cubeSide);
    Knob sides;
    for (int64_t side = cubeSide; side <= std::min(whole, longestSide);
         side += cubeSide)
      if (!isContiguous || side == whole ||
          side * problem.elementBytes % 256 == 0)
        sides.push_back(side);
    return sides;
  }

  bool fits(const CubeTiling &tiling) const {
    int64_t aBytes = tiling.baseM * tiling.baseK * problem.elementBytes;
    int64_t bBytes = tiling.baseN * tiling.baseK * problem.elementBytes;
    return 2 * aBytes <= chip.l0aBytes && 2 * bBytes <= chip.l0bBytes &&
           tiling.dbL0C * tiling.baseM * tiling.baseN * 4 <= chip.l0cBytes &&
           tiling.depthA1 * aBytes + tiling.depthB1 * bBytes +
                   (problem.hasBias ? 1024 : 0) <=
               chip.l1Bytes;
  }

  /// Such a tiling never wins, and trying it could hold a device for seconds.
  bool crawls(const CubeTiling &tiling) const {
    return tiling.baseM * tiling.baseN < 64 * 64 &&
           double(tiling.l2MTileBlock * tiling.l2NTileBlock) *
                   ratio(problem.k, tiling.baseK) >
               1e5 * double(tiling.usedCoreNum);
  }

  /// Only the forms that CANN's own tilings and banks have.
  void listSplitsInCore(std::vector<CubeTiling> &tilings) const {
    int64_t line = 256 / problem.elementBytes;
    for (auto [stepM, stepK] : {std::pair(3, 3), {2, 4}, {1, 4}, {1, 3}}) {
      CubeTiling tiling = makeSlicedTiling(problem, stepM, 1, stepK);
      if (problem.k <= tiling.singleCoreK)
        continue;
      for (int64_t across = 1; across <= chip.cubeCores; ++across) {
        tiling.singleCoreN = roundUp(ceilDiv(problem.n, across), line);
        int64_t columns = ceilDiv(problem.n, tiling.singleCoreN);
        tiling.singleCoreM =
            roundUp(ceilDiv(problem.m, chip.cubeCores / columns),
                    problem.transposeA ? line : cubeSide);
        tiling.usedCoreNum = columns * ceilDiv(problem.m, tiling.singleCoreM);
        tilings.push_back(tiling);
      }
    }
  }

  void listSplitsOverCores(std::vector<CubeTiling> &tilings) const {
    CubeProblem whole = problem;
    whole.m = roundUp(problem.m, cubeSide);
    for (bool keepsA : {false, true}) {
      // Keeping A, the record has the exact N, which an unaligned key does not
      // fix.
      if (keepsA && problem.n % cubeSide != 0)
        continue;
      for (int64_t cores = 2; cores <= chip.cubeCores; ++cores)
        if (CubeTiling tiling = splitKOverCores(chip, whole, keepsA, cores);
            tiling.usedCoreNum >= 2)
          tilings.push_back(tiling);
    }
  }

  void listAtomicSplits(std::vector<CubeTiling> &tilings) const {
    if (problem.elementBytes != 4 || problem.transposeA ||
        !problem.transposeB || problem.hasBias || problem.k > 65535)
      return;
    constexpr int64_t depth = 64;
    for (int64_t rows = cubeSide; rows <= 128; rows += cubeSide) {
      for (int64_t columns : {32, 64, 128}) {
        int64_t blocks = ceilDiv(problem.m, rows) * ceilDiv(problem.n, columns);
        if (2 * blocks > chip.cubeCores || rows >= problem.m + cubeSide)
          continue;
        for (int64_t step : {1, 2, 4}) {
          CubeTiling tiling =
              makeBaseTiling(chip, problem, {rows, columns, depth}, step, step);
          tiling.singleCoreK =
              roundUp(ceilDiv(problem.k, chip.cubeCores / blocks), depth / 2);
          tiling.usedCoreNum = blocks * ceilDiv(problem.k, tiling.singleCoreK);
          tiling.dbL0C = 2;
          tiling.tilingEnable = int64_t(Kernel::AtomicSplitK);
          tilings.push_back(tiling);
        }
      }
    }
  }

  const Chip &chip;
  CubeProblem actual, problem;
  bool isMatMulV3, isSearched;
};

class CubeModel final : public CostModel {
public:
  CubeModel(const Chip &chip, const CubeProblem &problem)
      : chip(chip), problem(problem) {}

  double predictUs(const Schedule &schedule) const override {
    return predict(problem, schedule);
  }
  double predictForFamilyUs(const Schedule &schedule) const override {
    return predict(representKey(problem), schedule);
  }
  std::string getVersion() const override {
    return fmt::format("{}-{:d}{:d}", getModelVersion(chip), problem.mayMissA,
                       problem.mayMissB);
  }
  double getRelativeError(const Schedule &schedule) const override {
    return getGainMargin(chip, problem,
                         llvm::cantFail(fromSchedule<CubeTiling>(schedule)));
  }

private:
  double predict(const CubeProblem &shape, const Schedule &schedule) const {
    return estimateCube(chip, shape,
                        llvm::cantFail(fromSchedule<CubeTiling>(schedule)))
        .us;
  }

  const Chip &chip;
  CubeProblem problem;
};

} // namespace

Task createCubeTask(const Chip &chip, const CubeProblem &problem,
                    std::unique_ptr<Runner> runner) {
  return {.space = std::make_unique<CubeSpace>(chip, problem, bool(runner)),
          .model = std::make_unique<CubeModel>(chip, problem),
          .runner = std::move(runner),
          .family = problem.kind == CubeProblem::Kind::MatMul
                        ? std::to_string(getRuntimeKbId(problem))
                        : ""};
}

} // namespace aoe::npu
