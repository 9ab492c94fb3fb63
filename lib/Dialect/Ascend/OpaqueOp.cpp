// What we know by name about standard operators that the dialect does not
// model, so that shapes carry on past them.

#include "ShapeRules.h"

#include "aoe/Dialect/Ascend/Operators.h"

#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace aoe::ascend {

static bool isStandard(OpaqueOp op) { return op.getDomain().empty(); }

/// Whether the first result has the first operand's shape and element type.
static bool keepsType(StringRef name) {
  static const llvm::StringSet<> names = {"Acos",
                                          "Acosh",
                                          "Asin",
                                          "Asinh",
                                          "Atan",
                                          "Atanh",
                                          "BatchNormalization",
                                          "BitwiseNot",
                                          "Celu",
                                          "Cosh",
                                          "CumSum",
                                          "Dropout",
                                          "GroupNormalization",
                                          "Hardmax",
                                          "Identity",
                                          "LRN",
                                          "LayerNormalization",
                                          "LpNormalization",
                                          "MeanVarianceNormalization",
                                          "RMSNormalization",
                                          "ReverseSequence",
                                          "RotaryEmbedding",
                                          "Scatter",
                                          "ScatterElements",
                                          "ScatterND",
                                          "Selu",
                                          "Shrink",
                                          "Sinh",
                                          "Softsign",
                                          "Tan",
                                          "ThresholdedRelu"};
  return names.contains(name);
}

static std::optional<int64_t> intAttribute(OpaqueOp op, StringRef name) {
  DictionaryAttr attributes = op.getSourceAttributesAttr();
  auto value = attributes ? attributes.getAs<IntegerAttr>(name) : nullptr;
  return value ? value.getValue().trySExtValue() : std::nullopt;
}

bool hasDataDependentShape(Operation *op) {
  auto opaque = dyn_cast<OpaqueOp>(op);
  if (!opaque)
    return true;
  return isStandard(opaque) &&
         llvm::is_contained<StringRef>(
             {"NonZero", "NonMaxSuppression", "Unique", "Compress", "TopK"},
             opaque.getOpType());
}

static Error inferTopK(OpaqueOp op, ArrayRef<TensorFacts> in,
                       FactsList &results) {
  std::optional<Dims> shape = in[0].shape;
  if (shape) {
    AOE_TRY(size_t axis,
            resolveAxis(intAttribute(op, "axis").value_or(-1), shape->size()));
    std::optional<int64_t> count = intAttribute(op, "k");
    (*shape)[axis] = count ? *count : in.back().getScalar();
  }
  results = {{in[0].element, shape},
             {IntegerType::get(op.getContext(), 64), shape}};
  return Error::success();
}

Expected<FactsList> OpaqueOp::inferResults(ArrayRef<TensorFacts> in) {
  FactsList results(getNumResults(),
                    TensorFacts{getUnknownElement(getContext())});
  if (!isStandard(*this) || in.empty() || results.empty())
    return results;
  StringRef name = getOpType();
  Type index = IntegerType::get(getContext(), 64);
  const std::optional<Dims> &shape = in[0].shape;
  TensorFacts &first = results.front();
  if (keepsType(name))
    first = {in[0].element, shape};
  else if (name == "IsInf")
    first = {IntegerType::get(getContext(), 1), shape};
  else if (name == "DequantizeLinear" && in.size() >= 2)
    first = {in[1].element, shape};
  else if (name == "QuantizeLinear")
    first = {in.size() == 3 ? in[2].element : first.element, shape};
  else if (name == "NonZero" && shape && !shape->empty())
    first = {index, Dims{int64_t(shape->size()), Dim::unknown()}};
  else if (name == "NonMaxSuppression")
    first = {index, Dims{Dim::unknown(), 3}};
  else if (name == "TopK" && results.size() == 2)
    AOE_CHECK(inferTopK(*this, in, results));
  return results;
}

} // namespace aoe::ascend
