#include "Kernels.h"

#include <cmath>

using namespace aoe::ascend;

namespace aoe::reference {

/// The input coordinate that an output index samples. ONNX's runtimes compute
/// it in single precision, which decides the ties of nearest rounding.
static float sourceOf(Coordinates mode, int64_t index, int64_t from, int64_t to,
                      float scale) {
  auto place = float(index);
  switch (mode) {
  case Coordinates::Asymmetric:
    return place / scale;
  case Coordinates::AlignCorners:
    // ONNX aligns with the length that the scale gives before it is rounded.
    return to == 1 ? 0 : place * float(from - 1) / (scale * float(from) - 1);
  case Coordinates::PytorchHalfPixel:
    if (to == 1)
      return 0;
    [[fallthrough]];
  case Coordinates::HalfPixel:
    return (place + 0.5F) / scale - 0.5F;
  }
  llvm_unreachable("unhandled coordinates");
}

static float roundToNearest(Rounding mode, float source) {
  switch (mode) {
  case Rounding::RoundPreferFloor:
    return std::ceil(source - 0.5F);
  case Rounding::RoundPreferCeil:
    return std::floor(source + 0.5F);
  case Rounding::Floor:
    return std::floor(source);
  case Rounding::Ceil:
    return std::ceil(source);
  }
  llvm_unreachable("unhandled rounding");
}

static std::vector<double> resizeAxis(ResizeOp op,
                                      const std::vector<double> &values,
                                      AroundAxis shape, int64_t to,
                                      float scale) {
  std::vector<double> result(shape.outer * to * shape.inner);
  for (int64_t index = 0; index < to; ++index) {
    float source =
        sourceOf(op.getCoordinates(), index, shape.length, to, scale);
    if (op.getKind() == ResizeKind::Nearest)
      source = roundToNearest(op.getRounding(), source);
    double clamped = std::clamp<double>(source, 0, double(shape.length - 1));
    auto below = int64_t(clamped);
    double weight = clamped - double(below);
    for (int64_t outer = 0; outer < shape.outer; ++outer) {
      const double *low = &values[(outer * shape.length + below) * shape.inner];
      double *target = &result[(outer * to + index) * shape.inner];
      for (int64_t inner = 0; inner < shape.inner; ++inner)
        target[inner] = weight == 0 ? low[inner]
                                    : (1 - weight) * low[inner] +
                                          weight * low[inner + shape.inner];
    }
  }
  return result;
}

Error compute(ResizeOp op, Operands in, Tensor &out) {
  if (in[0].size() == 0)
    return makeError("the input is empty");
  // Interpolation is separable, so one axis is resized at a time.
  std::vector<double> values = in[0].toDoubles();
  Extents shape(in[0].getShape());
  for (int64_t axis = int64_t(shape.size()) - 1; axis >= 0; --axis) {
    int64_t to = out.getShape()[axis];
    auto scale =
        float(in[1].isFloat() ? in[1].getFloat(axis) : ratio(to, shape[axis]));
    if (scale != 1)
      values = resizeAxis(op, values, AroundAxis(shape, axis), to, scale);
    shape[axis] = to;
  }
  for (int64_t index = 0; index < out.size(); ++index)
    out.setFloat(index, values[index]);
  return Error::success();
}

} // namespace aoe::reference
