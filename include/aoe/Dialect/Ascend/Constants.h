#ifndef AOE_DIALECT_ASCEND_CONSTANTS_H
#define AOE_DIALECT_ASCEND_CONSTANTS_H

#include "aoe/Dialect/Ascend/Ascend.h"

namespace aoe::ascend {

/// The elements of an `ascend.constant`, or null for any other value.
mlir::DenseElementsAttr getConstantElements(mlir::Value value);

/// The value of a constant whose elements are all one number.
std::optional<double> getSplatValue(mlir::Value value);

/// Whether `value` is the same in every run: a constant, a weight, or computed
/// from those alone, within a few operators.
bool isFixed(mlir::Value value);

/// Whether the model file holds `value`, and no input can override it.
bool isStored(mlir::Value value);

/// The bytes of one element in files and buffers, where an i1 takes a byte.
int64_t getElementBytes(mlir::Type element);

inline int64_t getTensorBytes(mlir::TensorType type) {
  return type.getNumElements() * getElementBytes(type.getElementType());
}

/// Converts between attributes and little-endian, row-major bytes.
mlir::DenseElementsAttr elementsFromBytes(mlir::RankedTensorType type,
                                          llvm::StringRef bytes);
std::string bytesFromElements(mlir::DenseElementsAttr elements);

/// A constant of integer type with `values` as its elements.
mlir::DenseElementsAttr elementsFromIntegers(mlir::RankedTensorType type,
                                             llvm::ArrayRef<int64_t> values);

} // namespace aoe::ascend

#endif // AOE_DIALECT_ASCEND_CONSTANTS_H
