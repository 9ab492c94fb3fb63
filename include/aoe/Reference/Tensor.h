#ifndef AOE_REFERENCE_TENSOR_H
#define AOE_REFERENCE_TENSOR_H

#include "aoe/Dialect/Ascend/Ascend.h"

namespace aoe {

/// A row-major array of numbers. Copies share their elements.
class Tensor {
public:
  Tensor() = default;
  /// `storage` must be large enough, and `type` supported.
  Tensor(mlir::RankedTensorType type, std::shared_ptr<char> storage);

  /// Whether a tensor can hold elements of this type.
  static bool supports(mlir::Type element);

  /// A tensor of zeros, aligned for any vector unit.
  static Expected<Tensor> allocate(mlir::RankedTensorType type);
  static Expected<Tensor> fromElements(mlir::DenseElementsAttr elements);

  /// Maps the weight's file. The tensor must not be written.
  static Expected<Tensor> fromWeight(ascend::WeightOp weight);

  explicit operator bool() const { return bool(type); }
  mlir::RankedTensorType getType() const { return type; }
  llvm::ArrayRef<int64_t> getShape() const { return type.getShape(); }
  int64_t size() const { return count; }
  int64_t getElementBytes() const { return width; }
  bool isFloat() const { return format >= Format::F16; }

  char *data() const { return storage.get(); }
  float *floats() const { return reinterpret_cast<float *>(data()); }
  llvm::StringRef bytes() const { return {data(), size_t(count * width)}; }

  /// These convert as C++ casts do, and round to a narrower float.
  double getFloat(int64_t index) const;
  int64_t getInt(int64_t index) const;
  void setFloat(int64_t index, double value);
  void setInt(int64_t index, int64_t value);

  /// The first bytes of this tensor as another type, which must not be larger.
  Tensor viewAs(mlir::RankedTensorType other) const { return {other, storage}; }
  Expected<Tensor> clone() const;
  std::vector<double> toDoubles() const;
  mlir::DenseElementsAttr toElements() const;
  ascend::TensorFacts toFacts() const;

private:
  enum class Format : uint8_t { Bool, Signed, Unsigned, F16, BF16, F32, F64 };

  mlir::RankedTensorType type;
  std::shared_ptr<char> storage;
  int64_t count = 0;
  int64_t width = 0;
  Format format = Format::Bool;
};

/// How far a result is from the expected one.
struct Deviation {
  /// The largest difference, which is infinite where only one side is finite.
  double largestError = 0;
  /// The largest finite magnitude of the expected tensor.
  double magnitude = 0;
  int64_t differingElements = 0;

  /// Whether the error is at most `share` of the magnitude.
  bool isWithin(double share) const {
    return largestError <= share * magnitude;
  }
};

/// The tensors must have one size.
Deviation measureDeviation(const Tensor &actual, const Tensor &expected);

} // namespace aoe

#endif // AOE_REFERENCE_TENSOR_H
