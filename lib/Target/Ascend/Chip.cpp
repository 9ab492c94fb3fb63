#include "aoe/Target/Ascend/Chip.h"

namespace aoe::npu {

double Chip::predictStreamUs(double bytes) const {
  double l2BytesPerUs = l2WriteRate * double(cubeCores) * megahertz;
  return bytes /
         (bytes > double(l2Bytes) ? getMemoryBytesPerUs() : l2BytesPerUs);
}

/// Before the 910B family, each cube core had a vector unit of its own.
static Chip makeCoupledChip(llvm::StringRef name, int64_t cores,
                            double megahertz, int64_t l2Bytes) {
  return {.name = name,
          .cubeCores = cores,
          .vectorCores = cores,
          .megahertz = megahertz,
          .l2Bytes = l2Bytes,
          .l1Bytes = 1024 << 10,
          .l0cBytes = 256 << 10,
          .ubBytes = 256 << 10,
          .is910B = false};
}

static Chip make310P3() {
  Chip chip = makeCoupledChip("Ascend310P3", 8, 1060, 16 << 20);
  chip.memoryRate = 17;
  chip.l2ReadRate = chip.l2WriteRate = 114;
  return chip;
}

llvm::ArrayRef<Chip> getChips() {
  static const Chip chips[] = {
      {"Ascend910B1", 24, 48, 1850, 192 << 20},
      {"Ascend910B2", 24, 48, 1800, 192 << 20},
      {"Ascend910B3", 20, 40, 1800, 192 << 20},
      {.name = "Ascend910B4",
       .cubeCores = 20,
       .vectorCores = 40,
       .megahertz = 1500,
       .l2Bytes = 96 << 20,
       .otherMegahertz = 1650},
      {"Ascend910_9382", 24, 48, 1800, 192 << 20},
      {"Ascend910_9392", 24, 48, 1850, 192 << 20},
      makeCoupledChip("Ascend910A", 32, 1000, 32 << 20),
      makeCoupledChip("Ascend910B", 30, 900, 32 << 20),
      make310P3()};
  return chips;
}

const Chip *findChip(llvm::StringRef name) {
  for (const Chip &chip : getChips())
    if (chip.name == name)
      return &chip;
  return nullptr;
}

} // namespace aoe::npu
