#ifndef AOE_LIB_TUNING_MODELCORRECTION_H
#define AOE_LIB_TUNING_MODELCORRECTION_H

#include "aoe/Tuning/Strategy.h"

#include <map>

namespace aoe::tuning {

/// Learns where a cost model is wrong, as one factor for each knob's value.
class ModelCorrection {
public:
  /// `error` is the measured time over the predicted one.
  void learn(const Point &point, double error);

  /// What to multiply the prediction by, up to a factor that all points share.
  double getFactor(const Point &point) const;

private:
  double sumEffects(const Point &point) const;

  std::vector<std::pair<Point, double>> logErrors;
  /// By knob, and then by the index of its value.
  std::vector<std::map<size_t, double>> effects;
};

} // namespace aoe::tuning

#endif // AOE_LIB_TUNING_MODELCORRECTION_H
