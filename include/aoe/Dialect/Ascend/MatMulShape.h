#ifndef AOE_DIALECT_ASCEND_MATMULSHAPE_H
#define AOE_DIALECT_ASCEND_MATMULSHAPE_H

#include "aoe/Dialect/Ascend/Ascend.h"

namespace aoe::ascend {

/// A matmul of known sizes, as a batch of m×k by k×n products.
struct MatMulShape {
  MatMulShape(MatMulOp op, llvm::ArrayRef<int64_t> a,
              llvm::ArrayRef<int64_t> b);

  int64_t m, n, k;
  bool transposeA, transposeB;
  /// The broadcast batch axes, and each operand's strides over them, counted in
  /// matrices.
  Extents batch, aBatchStrides, bBatchStrides;
  int64_t bMatrices;

  /// Stacks a batch that shares one right-hand matrix into more rows.
  void mergeBatchIntoRows();
};

} // namespace aoe::ascend

#endif // AOE_DIALECT_ASCEND_MATMULSHAPE_H
