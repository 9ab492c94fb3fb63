#include "Statistics.h"

#include "aoe/Support/Neighbours.h"
#include "aoe/Support/Vectorize.h"
#include "aoe/Tensors/Convert.h"

#include <numbers>

using namespace mlir;

namespace aoe::quantize {
namespace {

/// A tensor as blocks, each of which has a run of elements for each channel.
struct ChannelRuns {
  const float *values;
  int64_t blocks, channels, run;
};

/// Returns whether all values are finite.
bool findExtremes(ChannelRuns input, float *lows, float *highs) {
  bool isFinite = true;
  runWithLanes([&]<int lanes>() {
    using Lanes [[gnu::vector_size(4 * lanes), gnu::aligned(4)]] = float;
    // A product with 0 is NaN unless the value is finite.
    Lanes zeros = {};
    float zero = 0;
    auto include = [&](float value, int64_t channel) {
      lows[channel] = std::min(lows[channel], value);
      highs[channel] = std::max(highs[channel], value);
      zero += value * 0;
    };
    const float *next = input.values;
    for (int64_t block = 0; block < input.blocks; ++block) {
      int64_t channel = 0;
      for (; input.run == 1 && channel + lanes <= input.channels;
           channel += lanes, next += lanes) {
        Lanes x = *reinterpret_cast<const Lanes *>(next);
        auto *low = reinterpret_cast<Lanes *>(lows + channel);
        auto *high = reinterpret_cast<Lanes *>(highs + channel);
        *low = x < *low ? x : *low;
        *high = x > *high ? x : *high;
        zeros += x * 0.0F;
      }
      for (; channel < input.channels; ++channel) {
        const float *end = next + input.run;
        Lanes low = {}, high = {};
        for (; end - next >= lanes; next += lanes) {
          Lanes x = *reinterpret_cast<const Lanes *>(next);
          low = x < low ? x : low;
          high = x > high ? x : high;
          zeros += x * 0.0F;
        }
        lows[channel] = std::min(lows[channel], __builtin_reduce_min(low));
        highs[channel] = std::max(highs[channel], __builtin_reduce_max(high));
        while (next < end)
          include(*next++, channel);
      }
    }
    for (int lane = 0; lane < lanes; ++lane)
      zero += zeros[lane];
    isFinite = zero == 0;
  });
  return isFinite;
}

/// Multiples of the golden ratio spread the rows evenly over the positions.
std::vector<float> sampleRow(ChannelRuns input, size_t row) {
  auto position = int64_t(std::fmod(double(row + 1) * std::numbers::phi, 1.0) *
                          double(input.blocks * input.run));
  const float *first = input.values +
                       position / input.run * input.channels * input.run +
                       position % input.run;
  std::vector<float> values(input.channels);
  for (auto [channel, value] : llvm::enumerate(values))
    value = first[channel * input.run];
  return values;
}

} // namespace

Expected<bool> Statistics::add(size_t part, const Tensor &input) {
  constexpr int64_t keptValues = 1 << 17, leastRows = 256, mostRows = 4096;
  if (input.size() == 0)
    return true;
  AOE_TRY(Tensor wide,
          convertTensor(input, Float32Type::get(input.getType().getContext())));
  ArrayRef<int64_t> sizes = wide.getShape();
  size_t axis = isChannelLast ? sizes.size() - 1 : 1;
  ChannelRuns runs{wide.floats(), product(sizes.take_front(axis)), sizes[axis],
                   product(sizes.drop_front(axis + 1))};
  std::vector<float> newLows(runs.channels), newHighs(runs.channels);
  if (!findExtremes(runs, newLows.data(), newHighs.data()))
    return false;

  std::lock_guard lock(mutex);
  positions += runs.blocks * runs.run;
  lows.resize(runs.channels);
  highs.resize(runs.channels);
  for (int64_t channel = 0; channel < runs.channels; ++channel) {
    lows[channel] = std::min(lows[channel], newLows[channel]);
    highs[channel] = std::max(highs[channel], newHighs[channel]);
  }
  rows.resize(std::clamp(keptValues / runs.channels, leastRows, mostRows));
  for (size_t row = rows.size() * part / parts;
       row < rows.size() * (part + 1) / parts; ++row)
    rows[row] = sampleRow(runs, row);
  histogram->add({wide.floats(), size_t(wide.size())},
                 std::ranges::min(newLows), std::ranges::max(newHighs));
  if (part < shapePart) {
    shapePart = part;
    shape = Extents(sizes);
  }
  return true;
}

std::vector<float> Statistics::findCommonValues() const {
  constexpr double leastShare = 0.1;
  std::vector<float> values(countChannels());
  std::vector<int64_t> votes(values.size()), counts(values.size());
  // Boyer and Moore's majority vote, among the values that repeat at once.
  for (auto [before, row] : pairNeighbours(rows))
    for (auto [earlier, value, leader, lead] :
         llvm::zip(before, row, values, votes))
      if (value == earlier) {
        leader = lead == 0 ? value : leader;
        lead += leader == value ? 1 : -1;
      }
  for (const std::vector<float> &row : rows)
    for (auto [value, leader, count] : llvm::zip(row, values, counts))
      count += value == leader;
  for (auto [value, count] : llvm::zip(values, counts))
    if (double(count) < leastShare * double(rows.size()) ||
        positions < int64_t(rows.size()))
      value = 0;
  return values;
}

void Statistics::divide(ArrayRef<float> divisors) {
  auto apply = [&](std::vector<float> &values) {
    for (auto [value, divisor] : llvm::zip(values, divisors))
      value /= divisor;
  };
  apply(lows);
  apply(highs);
  llvm::for_each(rows, apply);
  histogram.reset();
}

} // namespace aoe::quantize
