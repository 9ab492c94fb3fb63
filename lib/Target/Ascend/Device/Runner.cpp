// CANN reads its bank once in a process, so candidates cannot be interleaved.
// Each runs between two runs of the default instead.

#include "aoe/Target/Ascend/Device.h"

#include "aoe/Target/Ascend/BankFolder.h"
#include "aoe/Target/Ascend/Safety.h"

using namespace aoe::tuning;

namespace aoe::npu {
namespace {

/// The most that the default may change across one trial.
constexpr double mostDrift = 0.03;
constexpr int attempts = 3;
constexpr int64_t screenSamples = 9, confirmSamples = 25;

class DeviceRunner final : public Runner {
public:
  DeviceRunner(const Device &device, const Chip &chip,
               const CubeProblem &problem, const Station &station)
      : device(device), chip(chip), problem(problem), station(station),
        standard(getDefaultTiling(chip, problem)) {}

  Expected<std::string> findObstacle() override {
    std::optional<CubeTiling> slow = chooseSlowTiling();
    if (!slow)
      return "no legal tiling is slow enough to show whether CANN reads the "
             "bank";
    lastDefault.reset();
    AOE_TRY(Measurement probe, runBetweenDefaults(slow, screenSamples));
    // Only a record that reached the kernel can break it.
    constexpr double leastSlowdown = 1.25;
    bool isIgnored = !probe.samplesUs.empty() &&
                     median(probe.samplesUs) < leastSlowdown * referenceUs;
    return isIgnored ? ignoresBankNote.str() : "";
  }

  Expected<std::vector<Measurement>> measure(llvm::ArrayRef<Schedule> schedules,
                                             Effort effort) override {
    // Other tasks have had the device since the last call.
    lastDefault.reset();
    std::vector<Measurement> results;
    for (const Schedule &schedule : schedules) {
      // Times are relative to the default's, so the incumbent's still hold.
      if (auto known = screened.find(schedule);
          effort == Effort::Screen && known != screened.end()) {
        results.push_back(known->second);
        continue;
      }
      AOE_TRY(results.emplace_back(),
              measureOne(schedule, effort == Effort::Screen ? screenSamples
                                                            : confirmSamples));
      if (!results.back().samplesUs.empty())
        screened[schedule] = results.back();
    }
    return results;
  }

  std::string getDevice() const override { return station.describe().device; }
  std::string getToolchain() const override { return device.getToolchain(); }

private:
  /// The least slow one that should take a few times as long as the default.
  std::optional<CubeTiling> chooseSlowTiling() const {
    double defaultUs = estimateCube(chip, problem, standard).us;
    for (int64_t side : {128, 64, 16}) {
      for (int64_t cores : {chip.cubeCores / 4, int64_t{1}}) {
        CubeTiling tiling =
            makeBaseTiling(chip, problem, {side, side, cubeSide}, 1, 1);
        tiling.usedCoreNum = std::min(cores, tiling.usedCoreNum);
        if (!findViolation(chip, problem, tiling) &&
            estimateCube(chip, problem, tiling).us > 3 * defaultUs)
          return tiling;
      }
    }
    return std::nullopt;
  }

  Expected<Measurement> measureOne(const Schedule &schedule, int64_t samples) {
    CubeTiling tiling;
    if (Error error = fromSchedule<CubeTiling>(schedule).moveInto(tiling))
      return Measurement{{}, toString(std::move(error))};
    // CANN's real default, rather than our statement of it.
    if (tiling == standard)
      return runBetweenDefaults(std::nullopt, samples);
    if (Error error = checkTiling(chip, problem, tiling))
      return Measurement{{}, toString(std::move(error))};
    return runBetweenDefaults(tiling, samples);
  }

  /// Scales the times to the clock at which the default first ran.
  Expected<Measurement>
  runBetweenDefaults(const std::optional<CubeTiling> &tiling, int64_t samples) {
    for (int attempt = 0; attempt < attempts; ++attempt) {
      if (!lastDefault)
        AOE_CHECK(runDefault());
      Measurement before = *lastDefault;
      if (before.samplesUs.empty()) {
        lastDefault.reset();
        return before;
      }
      AOE_TRY(Measurement result,
              device.run(chip, problem, tiling, samples, station.isOverdue));
      if (result.samplesUs.empty()) {
        lastDefault.reset();
        return result;
      }
      AOE_CHECK(runDefault());
      if (lastDefault->samplesUs.empty()) {
        lastDefault.reset();
        continue;
      }
      double firstUs = median(before.samplesUs);
      double secondUs = median(lastDefault->samplesUs);
      if (std::abs(secondUs / firstUs - 1) > mostDrift)
        continue;
      double nowUs = (firstUs + secondUs) / 2;
      if (referenceUs == 0)
        referenceUs = nowUs;
      for (double &sample : result.samplesUs)
        sample *= referenceUs / nowUs;
      return result;
    }
    return Measurement{
        {},
        "the default's time kept drifting; is another job using the device?",
        /*isDiscarded=*/true};
  }

  Error runDefault() {
    AOE_TRY(lastDefault, device.run(chip, problem, std::nullopt, screenSamples,
                                    station.isOverdue));
    return Error::success();
  }

  const Device &device;
  const Chip &chip;
  CubeProblem problem;
  const Station &station;
  CubeTiling standard;
  std::optional<Measurement> lastDefault;
  double referenceUs = 0;
  std::map<Schedule, Measurement> screened;
};

class DeviceStation final : public Station {
public:
  DeviceStation(std::unique_ptr<Device> device, Chip chip, double maxBytes)
      : device(std::move(device)), chip(std::move(chip)), maxBytes(maxBytes) {}

  StationInfo describe() const override {
    return {chip.name, formatHardware(chip),
            fmt::format("{}, device {}", chip.name, device->getNumber()),
            device->getToolchain(), device->getNumber()};
  }

  Expected<std::unique_ptr<Runner>> createRunner(llvm::StringRef key) override {
    auto product = parseMatMulKey(key);
    if (!product || product->first != chip.name ||
        !isMeasurable(product->second))
      return makeError(
          "the key is not that of a MatMul without a bias on an {}", chip.name);
    const CubeProblem &problem = product->second;
    auto m = double(problem.m), n = double(problem.n), k = double(problem.k);
    double bytes = (m * k + k * n + m * n) * double(problem.elementBytes);
    if (std::min({m, n, k}) < 1)
      return makeError("the product is empty");
    if (bytes > maxBytes)
      return makeError("its tensors take {:.0f} MiB, and the limit is {:.0f}",
                       bytes / 0x1p20, maxBytes / 0x1p20);
    return std::make_unique<DeviceRunner>(*device, chip, problem, *this);
  }

private:
  std::unique_ptr<Device> device;
  Chip chip;
  double maxBytes;
};

} // namespace

std::unique_ptr<Station> createDeviceStation(std::unique_ptr<Device> device,
                                             const Chip &chip,
                                             double maxBytes) {
  return std::make_unique<DeviceStation>(std::move(device), chip, maxBytes);
}

} // namespace aoe::npu
