#include "aoe/Target/Ascend/Vector.h"

#include "aoe/Support/Math.h"

using namespace aoe::tuning;

namespace aoe::npu {
namespace {

/// One vector instruction processes this many bytes in a cycle.
constexpr double vectorBytesPerCycle = 256;
/// The unified buffer is addressed in blocks of this size.
constexpr int64_t blockBytes = 32;
/// The wait for the first bytes of each tile's load or store.
constexpr double tileMoveCycles = 300;
/// What each core adds to the launch.
constexpr double coreStartUs = 0.05;

struct VectorTiling {
  int64_t cores = 0;
  int64_t tileElements = 0;
  /// 2 when tiles are double buffered.
  int64_t buffers = 0;

  static llvm::ArrayRef<ScheduleField<VectorTiling>> fields() {
    static constexpr ScheduleField<VectorTiling> all[] = {
        {"blockDim", &VectorTiling::cores},
        {"ubTile", &VectorTiling::tileElements},
        {"ubBuffers", &VectorTiling::buffers}};
    return all;
  }
};

class VectorModel final : public CostModel {
public:
  VectorModel(const Chip &chip, const VectorProblem &problem)
      : chip(chip), problem(problem) {}

  double predictUs(const Schedule &schedule) const override {
    VectorTiling tiling = llvm::cantFail(fromSchedule<VectorTiling>(schedule));
    int64_t perCore = ceilDiv(problem.elements, tiling.cores);
    auto tiles = double(ceilDiv(perCore, tiling.tileElements));
    double share = ratio(perCore, problem.elements) / tiles;
    // The vector cores of one cube core share its path to L2.
    double paths = std::min(1.0, ratio(chip.cubeCores, tiling.cores));
    double load =
        tileMoveCycles + share * problem.bytesRead / (chip.l2ReadRate * paths);
    double store = tileMoveCycles +
                   share * problem.bytesWritten / (chip.l2WriteRate * paths);
    double compute = share * double(problem.elements * problem.elementBytes) *
                     problem.passes / vectorBytesPerCycle;
    double firstTile = load + compute + store;
    double laterTile =
        tiling.buffers == 2 ? std::max({load, compute, store}) : firstTile;
    double coreUs = (firstTile + (tiles - 1) * laterTile) / chip.megahertz;
    return vectorLaunchUs + coreStartUs * double(tiling.cores) +
           std::max(coreUs, chip.predictStreamUs(problem.bytesRead +
                                                 problem.bytesWritten));
  }

  std::string getVersion() const override { return costModelVersion.str(); }

private:
  const Chip &chip;
  VectorProblem problem;
};

class VectorSpace final : public Space {
public:
  VectorSpace(const Chip &chip, const VectorProblem &problem)
      : chip(chip), problem(problem) {
    // A row that does not fit is reduced in parts.
    int64_t block = blockBytes / problem.elementBytes;
    granule = roundUp(problem.rowElements, block);
    if (granule > capacity(2))
      granule = block;
  }

  std::vector<Knob> getKnobs() const override {
    Knob cores;
    for (int64_t count = 1; count <= usefulCores(); ++count)
      cores.push_back(count);
    Knob tiles;
    for (int64_t tile = largestTile(1); tile >= granule;
         tile = roundDown(tile / 2, granule))
      tiles.push_back(tile);
    return {cores, tiles, {1, 2}};
  }

  std::optional<Schedule>
  decode(llvm::ArrayRef<int64_t> values) const override {
    Schedule schedule =
        toSchedule(VectorTiling{values[0], values[1], values[2]});
    return llvm::errorToBool(check(schedule)) ? std::nullopt
                                              : std::optional(schedule);
  }

  /// Each vector kernel has a tiling rule of its own, which we do not know. So
  /// the baseline is our model's best among the round, double-buffered choices.
  Schedule getDefault() const override {
    std::vector<Schedule> choices;
    for (int64_t cores = chip.vectorCores; cores > 0; cores /= 2)
      for (int64_t parts : {1, 2, 4})
        choices.push_back(toSchedule(VectorTiling{
            std::min(cores, usefulCores()),
            std::max(roundDown(largestTile(2) / parts, granule), granule), 2}));
    VectorModel model(chip, problem);
    return std::ranges::min(choices, {}, [&](const Schedule &choice) {
      return model.predictUs(choice);
    });
  }

  Error check(const Schedule &schedule) const override {
    AOE_TRY(VectorTiling tiling, fromSchedule<VectorTiling>(schedule));
    if (tiling.cores < 1 || tiling.cores > usefulCores() ||
        tiling.buffers < 1 || tiling.buffers > 2)
      return makeError("rule range: blockDim or ubBuffers is out of range");
    if (tiling.tileElements < granule || tiling.tileElements % granule != 0)
      return makeError(
          "rule alignment: a tile must hold whole blocks and rows");
    if (tiling.tileElements > std::max(capacity(tiling.buffers), granule))
      return makeError("rule ub: the tiles must fit the unified buffer");
    return Error::success();
  }

private:
  int64_t capacity(int64_t buffers) const {
    return chip.ubBytes / (buffers * problem.liveTiles * problem.elementBytes);
  }
  int64_t largestTile(int64_t buffers) const {
    return std::max(roundDown(capacity(buffers), granule), granule);
  }
  int64_t usefulCores() const {
    return std::min(chip.vectorCores, ceilDiv(problem.elements, granule));
  }

  const Chip &chip;
  VectorProblem problem;
  int64_t granule;
};

} // namespace

Task createVectorTask(const Chip &chip, const VectorProblem &problem) {
  return {.space = std::make_unique<VectorSpace>(chip, problem),
          .model = std::make_unique<VectorModel>(chip, problem)};
}

} // namespace aoe::npu
