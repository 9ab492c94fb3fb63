#include "aoe/Target/Ascend/Chip.h"

namespace aoe::npu {

double Chip::predictStreamUs(double bytes) const {
  double l2BytesPerUs = l2WriteRate * double(cubeCores) * megahertz;
  return bytes /
         (bytes > double(l2Bytes) ? getMemoryBytesPerUs() : l2BytesPerUs);
}

llvm::ArrayRef<Chip> getChips() {
  static const Chip chips[] = {
      {"Ascend910B1", 24, 48, 1850, 192 << 20},
      {"Ascend910B2", 24, 48, 1800, 192 << 20},
      {"Ascend910B3", 20, 40, 1800, 192 << 20},
      {"Ascend910B4", 20, 40, 1500, 96 << 20},
      // Each of the 310P's cube cores has a vector unit of its own.
      {.name = "Ascend310P3",
       .cubeCores = 8,
       .vectorCores = 8,
       .megahertz = 1060,
       .l2Bytes = 16 << 20,
       .l1Bytes = 1024 << 10,
       .l0cBytes = 256 << 10,
       .ubBytes = 256 << 10,
       .memoryRate = 17,
       .l2ReadRate = 114,
       .l2WriteRate = 114,
       .is910B = false}};
  return chips;
}

const Chip *findChip(llvm::StringRef name) {
  for (const Chip &chip : getChips())
    if (chip.name == name)
      return &chip;
  return nullptr;
}

} // namespace aoe::npu
