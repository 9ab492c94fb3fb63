// The copies that put a product's operands into the form its kernel reads.

#ifndef AOE_LIB_TARGET_HOST_PACKING_H
#define AOE_LIB_TARGET_HOST_PACKING_H

#include "aoe/Reference/Tensor.h"
#include "aoe/Target/Host/KernelSpec.h"
#include "aoe/Target/Host/ThreadPool.h"

namespace aoe::host {

/// Writes [matrix][panel][tap][column of the panel], with the last panel padded
/// by zeros.
void packWeights(ThreadPool &pool, const Weights &weights, int64_t columns,
                 int64_t panelWidth, const float *source, float *packed);

void stageImage(ThreadPool &pool, const Staging &staging, const float *source,
                float *staged);

inline Expected<Tensor> allocateFloats(int64_t count,
                                       mlir::MLIRContext *context) {
  return Tensor::allocate(
      mlir::RankedTensorType::get({count}, mlir::Float32Type::get(context)));
}

} // namespace aoe::host

#endif // AOE_LIB_TARGET_HOST_PACKING_H
