#include "ModelCorrection.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace aoe::tuning {

/// Imagined observations of no error, which keep one noisy sample from
/// condemning a value.
constexpr double priorWeight = 1;
constexpr int sweeps = 8;

double ModelCorrection::sumEffects(const Point &point) const {
  double sum = 0;
  for (auto [values, index] : llvm::zip(effects, point))
    if (auto found = values.find(index); found != values.end())
      sum += found->second;
  return sum;
}

double ModelCorrection::getFactor(const Point &point) const {
  return std::exp(sumEffects(point));
}

// Ridge regression by backfitting: each knob in turn explains what the others
// leave over.
void ModelCorrection::learn(const Point &point, double error) {
  logErrors.emplace_back(point, std::log(error));
  double mean = 0;
  for (const auto &[tried, logError] : logErrors)
    mean += logError / double(logErrors.size());
  effects.assign(point.size(), {});
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (size_t knob = 0; knob < effects.size(); ++knob) {
      effects[knob].clear();
      std::map<size_t, std::vector<double>> residuals;
      for (const auto &[tried, logError] : logErrors)
        residuals[tried[knob]].push_back(logError - mean - sumEffects(tried));
      for (const auto &[index, values] : residuals)
        effects[knob][index] =
            llvm::sum_of(values) / (double(values.size()) + priorWeight);
    }
  }
}

} // namespace aoe::tuning
