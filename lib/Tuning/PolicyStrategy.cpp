#include "Strategies.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace aoe::tuning {
namespace {

/// REINFORCE with one softmax policy for each knob. The reward is the negative
/// logarithm of the cost, against its running mean.
class PolicyStrategy final : public Strategy {
public:
  explicit PolicyStrategy(llvm::ArrayRef<size_t> knobSizes) {
    for (size_t size : knobSizes)
      logits.emplace_back(size, 0.0);
  }

  Point propose(Random &random) override {
    Point point;
    for (const std::vector<double> &knob : logits)
      point.push_back(random.fraction() < exploration
                          ? random.below(knob.size())
                          : sample(knob, random));
    return point;
  }

  void observe(const Point &point, double cost) override {
    double reward = -std::log(cost);
    double surprise = reward - meanReward;
    double weight = std::max(1 / ++observed, forgetting);
    meanReward += weight * surprise;
    if (observed == 1)
      return;
    meanSurprise += std::max(1 / (observed - 1), forgetting) *
                    (std::abs(surprise) - meanSurprise);
    if (meanSurprise == 0)
      return;
    double step = learningRate * std::clamp(surprise / meanSurprise, -2.0, 2.0);
    for (auto [knob, chosen] : llvm::zip(logits, point))
      for (auto [value, probability] : llvm::enumerate(softmax(knob)))
        knob[value] += step * ((value == chosen) - probability);
  }

private:
  static constexpr double learningRate = 0.15;
  static constexpr double exploration = 0.15;
  static constexpr double forgetting = 0.05;

  static std::vector<double> softmax(std::vector<double> values) {
    double largest = *llvm::max_element(values);
    for (double &value : values)
      value = std::exp(value - largest);
    double sum = llvm::sum_of(values);
    for (double &value : values)
      value /= sum;
    return values;
  }

  static size_t sample(const std::vector<double> &knob, Random &random) {
    double remaining = random.fraction();
    for (auto [value, probability] : llvm::enumerate(softmax(knob))) {
      remaining -= probability;
      if (remaining < 0)
        return value;
    }
    return knob.size() - 1;
  }

  std::vector<std::vector<double>> logits;
  double observed = 0;
  double meanReward = 0;
  double meanSurprise = 0;
};

} // namespace

std::unique_ptr<Strategy>
createPolicyStrategy(llvm::ArrayRef<size_t> knobSizes) {
  return std::make_unique<PolicyStrategy>(knobSizes);
}

} // namespace aoe::tuning
