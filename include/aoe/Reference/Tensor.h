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

/// What seeded tensors hold.
struct Seeding {
  /// Floats are spread evenly between this and its negative.
  double magnitude = 1;
  /// Integers may be indices or masks, so they are small. The first of a tensor
  /// is the largest, so that no mask hides everything.
  int64_t leastInteger = 0, largestInteger = 1;
  /// Whether a few floats are NaN or infinite.
  bool hasSpecials = false;
  uint64_t seed = 1;
};

/// One tensor for each of `types`, which must be static.
Expected<llvm::SmallVector<Tensor, 2>> seedTensors(mlir::TypeRange types,
                                                   const Seeding &seeding);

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

/// The cosine similarity of the finite elements. The tensors must have one
/// size.
double measureCosine(const Tensor &actual, const Tensor &expected);

/// The distance from 1 to the next number of this type; 0 for an integer.
double getRoundingStep(mlir::Type element);

/// Whether the types are equal and no float is off by more than `tolerance` of
/// the largest. With any tolerance, one integer in a thousand may differ.
bool agrees(const Tensor &actual, const Tensor &expected, double tolerance);

/// How far apart the two are, as a clause.
std::string describeDeviation(const Tensor &actual, const Tensor &expected);

} // namespace aoe

#endif // AOE_REFERENCE_TENSOR_H
