// The knapsack problem, solved for every capacity at once.

#include "aoe/Passes/Quantize/Frontier.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace aoe::quantize {

std::vector<std::vector<size_t>> listBestSets(llvm::ArrayRef<Bargain> layers) {
  constexpr double resolution = 1000;
  double totalUs = 0;
  for (const Bargain &layer : layers)
    totalUs += layer.savingUs;
  // The least error of a set that saves so many units.
  std::vector<double> errors{0};
  std::vector<size_t> units;
  std::vector<llvm::BitVector> isTaken;
  for (const Bargain &layer : layers) {
    size_t own = units.emplace_back(
        std::max(std::lround(resolution * layer.savingUs / totalUs), 1L));
    errors.resize(errors.size() + own, INFINITY);
    isTaken.emplace_back(errors.size());
    for (size_t saved = errors.size() - 1; saved >= own; --saved)
      if (errors[saved - own] + layer.error < errors[saved]) {
        errors[saved] = errors[saved - own] + layer.error;
        isTaken.back().set(saved);
      }
  }
  std::vector<std::vector<size_t>> sets;
  double least = INFINITY;
  for (size_t saved = errors.size(); saved-- > 0;) {
    if (errors[saved] >= least)
      continue;
    least = errors[saved];
    std::vector<size_t> &set = sets.emplace_back();
    for (size_t index = layers.size(), rest = saved; index-- > 0;)
      if (isTaken[index][rest]) {
        set.push_back(index);
        rest -= units[index];
      }
    std::ranges::reverse(set);
  }
  std::ranges::reverse(sets);
  return sets;
}

} // namespace aoe::quantize
