// Measures tilings on an Ascend device, through AscendCL. None of this has run
// on Ascend hardware: it is tested against a stand-in library.

#ifndef AOE_TARGET_ASCEND_DEVICE_H
#define AOE_TARGET_ASCEND_DEVICE_H

#include "aoe/Support/Files.h"
#include "aoe/Target/Ascend/Cube.h"

namespace aoe::npu {

constexpr llvm::StringLiteral ignoresBankNote =
    "a deliberately slow tiling changed nothing, so CANN ignores the bank for "
    "this shape";

/// A device that no other tuner uses while this object lives.
class Device {
public:
  /// Null if `isOptional` and the machine has no AscendCL.
  static Expected<std::unique_ptr<Device>>
  open(int64_t number, double timeoutSeconds, bool isOptional);

  /// As in "Ascend910B3".
  const std::string &getChipName() const { return chipName; }
  const std::string &getToolchain() const { return toolchain; }
  int64_t getNumber() const { return number; }

  /// Runs the product in a new process, whose bank has only `tiling`, or
  /// nothing. A hang, a crash and a wrong output are failures of the
  /// measurement.
  Expected<tuning::Measurement> run(const Chip &chip,
                                    const CubeProblem &problem,
                                    const std::optional<CubeTiling> &tiling,
                                    int64_t samples,
                                    llvm::function_ref<bool()> isOverdue) const;

private:
  Device(int64_t number, double timeoutSeconds)
      : number(number), timeoutSeconds(timeoutSeconds) {}
  Expected<llvm::json::Object>
  ask(llvm::json::Object request,
      llvm::function_ref<bool()> isOverdue = nullptr) const;

  int64_t number;
  double timeoutSeconds;
  std::string chipName, toolchain;
  std::unique_ptr<FileLock> lock;
};

/// `aclnnMatmul` takes no bias, and no blocked operand.
bool isMeasurable(const CubeProblem &problem);

/// It refuses a product whose tensors exceed `maxBytes`.
std::unique_ptr<tuning::Station>
createDeviceStation(std::unique_ptr<Device> device, const Chip &chip,
                    double maxBytes = INFINITY);

/// The body of `aoe-device-worker`: answers one request on standard input.
int serveDeviceRequest();

} // namespace aoe::npu

#endif // AOE_TARGET_ASCEND_DEVICE_H
