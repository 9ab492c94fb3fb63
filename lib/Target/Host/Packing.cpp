#include "Packing.h"

namespace aoe::host {

static void copyStrided(const float *source, int64_t stride, int64_t count,
                        float *target) {
  if (stride == 1) {
    std::copy_n(source, count, target);
    return;
  }
  for (int64_t index = 0; index < count; ++index)
    target[index] = source[index * stride];
}

void packWeights(ThreadPool &pool, const Weights &weights, int64_t columns,
                 int64_t panelWidth, const float *source, float *packed) {
  int64_t panels = ceilDiv(columns, panelWidth);
  Walk taps = weights.taps.simplified();
  int64_t innerTaps = taps.sizes.pop_back_val();
  int64_t innerStride = taps.strides.pop_back_val();
  pool.run(weights.matrices.count() * panels, [&](int64_t begin, int64_t end) {
    float *target = packed + begin * weights.taps.count() * panelWidth;
    for (int64_t item = begin; item < end; ++item) {
      int64_t firstColumn = item % panels * panelWidth;
      int64_t width = std::min(panelWidth, columns - firstColumn);
      const float *panel = source + firstColumn * weights.columnStride +
                           stridedOffset(item / panels, weights.matrices.sizes,
                                         weights.matrices.strides);
      for (int64_t outer = 0; outer < taps.count(); ++outer) {
        const float *run =
            panel + stridedOffset(outer, taps.sizes, taps.strides);
        for (int64_t inner = 0; inner < innerTaps;
             ++inner, target += panelWidth) {
          copyStrided(run + inner * innerStride, weights.columnStride, width,
                      target);
          std::fill(target + width, target + panelWidth, 0.0F);
        }
      }
    }
  });
}

/// Where a line of the padded image starts in the source, unless it is padding.
static std::optional<int64_t> findSourceLine(const Staging &staging,
                                             int64_t line) {
  int64_t offset = 0;
  for (size_t axis = staging.paddedSizes.size() - 2; axis-- > 0;
       line /= staging.paddedSizes[axis]) {
    int64_t place = line % staging.paddedSizes[axis] - staging.padBefore[axis];
    if (place < 0 || place >= staging.source.sizes[axis])
      return std::nullopt;
    offset += place * staging.source.strides[axis];
  }
  return offset;
}

void stageImage(ThreadPool &pool, const Staging &staging, const float *source,
                float *staged) {
  // A line is the last spatial axis, with its channels.
  size_t pixelAxis = staging.paddedSizes.size() - 2;
  int64_t channels = staging.paddedSizes.back();
  int64_t channelStride = staging.source.strides.back();
  int64_t pixels = staging.source.sizes[pixelAxis];
  int64_t pixelStride = staging.source.strides[pixelAxis];
  int64_t lineFloats = staging.paddedSizes[pixelAxis] * channels;
  pool.run(product(staging.paddedSizes) / lineFloats, [&](int64_t begin,
                                                          int64_t end) {
    for (int64_t line = begin; line < end; ++line) {
      float *target = staged + line * lineFloats;
      float *lineEnd = target + lineFloats;
      if (std::optional<int64_t> offset = findSourceLine(staging, line)) {
        target = std::fill_n(target, staging.padBefore[pixelAxis] * channels,
                             staging.fill);
        for (int64_t pixel = 0; pixel < pixels; ++pixel, target += channels)
          copyStrided(source + *offset + pixel * pixelStride, channelStride,
                      channels, target);
      }
      std::fill(target, lineEnd, staging.fill);
    }
  });
}

} // namespace aoe::host
