#ifndef AOE_TARGET_ASCEND_CHIP_H
#define AOE_TARGET_ASCEND_CHIP_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace aoe::npu {

/// The cube multiplies blocks of this side, in one cycle for 16-bit types.
constexpr int64_t cubeSide = 16;

/// Changes whenever a prediction does, so that banked ones expire.
constexpr llvm::StringLiteral costModelVersion = "davinci-analytic-1";

/// A Da Vinci chip, as CANN's platform files describe it. Sizes are in bytes,
/// and rates in bytes per cycle per core.
struct Chip {
  llvm::StringRef name;
  int64_t cubeCores;
  int64_t vectorCores;
  double megahertz;
  int64_t l2Bytes;
  int64_t l1Bytes = 512 << 10;
  int64_t l0aBytes = 64 << 10;
  int64_t l0bBytes = 64 << 10;
  int64_t l0cBytes = 128 << 10;
  int64_t ubBytes = 192 << 10;
  double memoryRate = 32;
  double l2ReadRate = 110;
  double l2WriteRate = 86;
  double l1ToL0aRate = 512;
  double l1ToL0bRate = 256;
  /// Whether this has the cores of the 910B family, whose cube and vector cores
  /// are separate. Only those have tilings that were checked on a device.
  bool is910B = true;
  /// A second clock at which the chip has been seen to run, or 0.
  double otherMegahertz = 0;

  double getMemoryBytesPerUs() const {
    return memoryRate * double(cubeCores) * megahertz;
  }

  /// The least time in which all cores together can touch `bytes`, when the
  /// call is repeated, so that L2 keeps whatever fits in it.
  double predictStreamUs(double bytes) const;
};

llvm::ArrayRef<Chip> getChips();

/// Null for an unknown name.
const Chip *findChip(llvm::StringRef name);

} // namespace aoe::npu

#endif // AOE_TARGET_ASCEND_CHIP_H
