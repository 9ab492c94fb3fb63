#include "aoe/Target/Ascend/RuntimeKb.h"

using namespace aoe::tuning;

namespace aoe::npu {
namespace {

class CubeSpace final : public Space {
public:
  CubeSpace(const Chip &chip, const CubeProblem &problem)
      : chip(chip), problem(problem) {}

  std::vector<Knob> getKnobs() const override {
    // A gain over a default that we cannot state would be a gain over a straw
    // man.
    if (!defaultsToBaseKernel(chip, problem))
      return {};
    bool isMatrix = problem.kind != CubeProblem::Kind::Conv;
    Knob depths;
    for (int64_t depth = cubeSide;
         depth <= 512 && depth / 2 < std::max(problem.k, cubeSide); depth *= 2)
      depths.push_back(std::min(depth, roundUp(problem.k, cubeSide)));
    Knob steps{1, 2, 4, 8, 16};
    return {listSides(problem.m, isMatrix && problem.transposeA),
            listSides(problem.n, isMatrix && !problem.transposeB),
            depths,
            steps,
            steps,
            {1, 2}};
  }

  std::optional<Schedule>
  decode(llvm::ArrayRef<int64_t> values) const override {
    CubeTiling tiling = makeBaseTiling(
        chip, problem, {values[0], values[1], values[2]}, values[3], values[4]);
    tiling.dbL0C = values[5];
    // A step twice as deep as all of k would repeat a smaller one.
    if (std::max(tiling.stepKa, tiling.stepKb) / 2 * tiling.baseK >=
            problem.k ||
        llvm::errorToBool(checkBaseTiling(chip, problem, tiling)))
      return std::nullopt;
    return toSchedule(tiling);
  }

  Schedule getDefault() const override {
    return toSchedule(getDefaultTiling(chip, problem));
  }

  Error check(const Schedule &schedule) const override {
    AOE_TRY(CubeTiling tiling, fromSchedule<CubeTiling>(schedule));
    return checkBaseTiling(chip, problem, tiling);
  }

private:
  /// Blocks that cut a contiguous axis off a 256-byte boundary measure up to
  /// twice as slow as the model expects, so they are left out.
  Knob listSides(int64_t size, bool isContiguous) const {
    constexpr int64_t longestSide = 512;
    int64_t whole = roundUp(size, cubeSide);
    Knob sides;
    for (int64_t side = cubeSide; side <= std::min(whole, longestSide);
         side += cubeSide)
      if (!isContiguous || side == whole ||
          side * problem.elementBytes % 256 == 0)
        sides.push_back(side);
    return sides;
  }

  const Chip &chip;
  CubeProblem problem;
};

class CubeModel final : public CostModel {
public:
  CubeModel(const Chip &chip, const CubeProblem &problem)
      : chip(chip), problem(problem) {}

  double predictUs(const Schedule &schedule) const override {
    return predictCubeUs(chip, problem,
                         llvm::cantFail(fromSchedule<CubeTiling>(schedule)));
  }
  std::string getVersion() const override { return costModelVersion.str(); }

private:
  const Chip &chip;
  CubeProblem problem;
};

} // namespace

Task createCubeTask(const Chip &chip, const CubeProblem &problem) {
  return {.space = std::make_unique<CubeSpace>(chip, problem),
          .model = std::make_unique<CubeModel>(chip, problem),
          // CANN keeps one record for all products whose sizes round alike.
          .family = problem.kind == CubeProblem::Kind::MatMul
                        ? std::to_string(getRuntimeKbId(problem))
                        : ""};
}

} // namespace aoe::npu
