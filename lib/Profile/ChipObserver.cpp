// A kernel with more blocks than cores runs in waves, and then its cycles and
// its time give a fraction of the clock. So only the rows that agree on the
// clock are evidence of the cores.

#include "aoe/Profile/KernelTable.h"

#include <cmath>

namespace aoe::profile {

void ChipObserver::observe(const KernelRow &row) {
  // Chips' clocks are multiples of this, or nearly.
  constexpr int64_t step = 50;
  if (row.unit != Unit::Cube && row.unit != Unit::Vector)
    return;
  int64_t clock = std::llround(row.megahertz / step) * step;
  Tally &tally = byClock[clock];
  tally.durationUs += row.durationUs;
  tally.evidence.megahertz = clock;
  int64_t &cores = row.unit == Unit::Cube ? tally.evidence.cubeCores
                                          : tally.evidence.vectorCores;
  cores = std::max(cores, row.blocks);
}

ChipEvidence ChipObserver::conclude() const {
  double timedUs = 0;
  for (const auto &[clock, tally] : byClock)
    timedUs += clock > 0 ? tally.durationUs : 0;
  // The fastest clock that is more than a rounding error in a few rows.
  constexpr double leastShare = 0.1;
  for (const auto &[clock, tally] : llvm::reverse(byClock))
    if (tally.durationUs >= leastShare * timedUs)
      return tally.evidence;
  return {};
}

} // namespace aoe::profile
