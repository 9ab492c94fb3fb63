#include "aoe/Target/Ascend/Vector.h"

#include "aoe/Support/Math.h"

using namespace aoe::tuning;

namespace aoe::npu {
namespace {

/// One vector instruction processes this many bytes in a cycle.
constexpr double vectorBytesPerCycle = 256;
/// The unified buffer is addressed in blocks of this size.
constexpr int64_t blockBytes = 32;
/// CANN gives a core at least this much work.
constexpr int64_t leastElementsPerCore = 1024;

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

Estimate estimate(const Chip &chip, const VectorProblem &problem,
                  const VectorTiling &tiling) {
  const Constants &c = chip.constants;
  auto cores = double(tiling.cores);
  double cycles = problem.reducedRows * c.rowCycles +
                  problem.broadcastRows * c.broadcastRowCycles;
  double startUs = 0;
  for (auto [bytes, work] : llvm::zip(problem.workBytes, c.work)) {
    cycles += bytes * work.passes / vectorBytesPerCycle;
    startUs = std::max(startUs, bytes > 0 ? work.startUs : 0);
  }
  // A small kernel needs little of the set-up that all cores need.
  startUs *= std::sqrt(
      std::min(1.0, ratio(ceilDiv(problem.elements, leastElementsPerCore),
                          chip.vectorCores)));
  double computeUs = cycles / cores / chip.getCyclesPerUs();
  auto tiles = double(
      ceilDiv(ceilDiv(problem.elements, tiling.cores), tiling.tileElements));
  double bytes = problem.bytesRead + problem.bytesWritten;
  // The vector cores of one cube core share its path to L2.
  double pathUs = bytes / (std::min(cores, double(chip.cubeCores)) *
                           double(chip.l2ReadRate) * c.vectorL2Efficiency *
                           chip.getCyclesPerUs());
  double streamUs = predictStreamUs(chip, bytes);
  double moveUs = std::max(streamUs, pathUs + tiles * c.tileMoveCycles /
                                                  chip.getCyclesPerUs());
  double launchUs = c.vectorLaunchUs + startUs + cores * c.vectorCoreStartUs;
  double busyUs = tiling.buffers == 2
                      ? overlap(c.vectorOverlap, {computeUs, moveUs})
                      : computeUs + moveUs;
  llvm::StringRef limit =
      std::max<std::pair<double, llvm::StringRef>>(
          {{launchUs, "launch overhead"},
           {computeUs, "vector arithmetic"},
           {moveUs, streamUs > 2 * pathUs
                        ? "HBM bandwidth"
                        : "moves to and from L2 (MTE2, MTE3)"}})
          .second;
  return {launchUs + busyUs, limit, c.vectorError};
}

class VectorModel final : public CostModel {
public:
  VectorModel(const Chip &chip, const VectorProblem &problem)
      : chip(chip), problem(problem) {}

  double predictUs(const Schedule &schedule) const override {
    return estimateVector(chip, problem, schedule).us;
  }
  std::string getVersion() const override { return getModelVersion(chip); }
  /// The default is a guess, so a gain must exceed the whole error band.
  double getRelativeError(const Schedule &) const override {
    return chip.constants.vectorError / (1 + chip.constants.vectorError);
  }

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

  /// Each vector kernel has a tiling rule of its own, which we do not know.
  /// Most profiled ones use as many cores as this.
  VectorTiling guessDefault() const {
    return {std::min(ceilDiv(problem.elements, leastElementsPerCore),
                     usefulCores()),
            largestTile(2), 2};
  }
  Schedule getDefault() const override { return toSchedule(guessDefault()); }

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

double predictStreamUs(const Chip &chip, double bytes) {
  const Constants &c = chip.constants;
  double load = bytes / (c.vectorL2Share * double(chip.l2Bytes));
  double hits = std::min(c.vectorL2Hits, 1.0) / (1 + load * load);
  double l2BytesPerUs = double(chip.l2ReadRate * chip.cubeCores) *
                        c.vectorL2Efficiency * chip.getCyclesPerUs();
  return bytes *
         (hits / l2BytesPerUs + (1 - hits) / chip.getMemoryBytesPerUs());
}

Estimate estimateVector(const Chip &chip, const VectorProblem &problem) {
  return estimate(chip, problem, VectorSpace(chip, problem).guessDefault());
}

Estimate estimateVector(const Chip &chip, const VectorProblem &problem,
                        const Schedule &schedule) {
  return estimate(chip, problem,
                  llvm::cantFail(fromSchedule<VectorTiling>(schedule)));
}

Task createVectorTask(const Chip &chip, const VectorProblem &problem) {
  return {.space = std::make_unique<VectorSpace>(chip, problem),
          .model = std::make_unique<VectorModel>(chip, problem)};
}

} // namespace aoe::npu
