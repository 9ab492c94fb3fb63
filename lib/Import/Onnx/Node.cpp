#include "Node.h"

#include "aoe/Dialect/Ascend/Constants.h"
#include "aoe/Dialect/Ascend/Operators.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::onnx_import {

SmallVector<Value> Node::presentInputs() const {
  return llvm::filter_to_vector(inputs,
                                [](Value input) { return bool(input); });
}

const onnx::AttributeProto *Node::find(StringRef name) const {
  for (const onnx::AttributeProto &attribute : proto.attribute())
    if (attribute.name() == name)
      return &attribute;
  return nullptr;
}

int64_t Node::getInt(StringRef name, int64_t fallback) const {
  const onnx::AttributeProto *attribute = find(name);
  return attribute ? attribute->i() : fallback;
}

float Node::getFloat(StringRef name, float fallback) const {
  const onnx::AttributeProto *attribute = find(name);
  return attribute ? attribute->f() : fallback;
}

StringRef Node::getString(StringRef name, StringRef fallback) const {
  const onnx::AttributeProto *attribute = find(name);
  return attribute ? attribute->s() : fallback;
}

Extents Node::getInts(StringRef name) const {
  const onnx::AttributeProto *attribute = find(name);
  return attribute ? Extents(attribute->ints().begin(), attribute->ints().end())
                   : Extents();
}

std::optional<Extents> Node::getConstantList(StringRef name,
                                             size_t inputIndex) const {
  if (!input(inputIndex))
    return getInts(name);
  if (factsOf(inputIndex).getList() == Dims())
    return Extents();
  return factsOf(inputIndex).getConstantValues();
}

Value Node::getListValue(StringRef name, size_t inputIndex) {
  return find(name) ? constantList(getInts(name)) : input(inputIndex);
}

Value Node::constant(DenseElementsAttr elements) {
  return ConstantOp::create(builder, location, elements.getType(), elements);
}

Value Node::constantList(ArrayRef<int64_t> values) {
  return constant(builder.getI64TensorAttr(values));
}

Value Node::constantScalar(double value, Type element) {
  auto type = RankedTensorType::get({}, element);
  return constant(DenseElementsAttr::get(type, FloatAttr::get(element, value)));
}

Operation *Node::create(StringRef name, ArrayRef<Value> operands,
                        size_t results, size_t regions) {
  OperationState state(location, name);
  for (Value operand : operands)
    if (operand)
      state.addOperands(operand);
  state.types.assign(results, UnrankedTensorType::get(
                                  getUnknownElement(builder.getContext())));
  while (state.regions.size() < regions)
    state.addRegion();
  Operation *op = builder.create(state);
  outputs = op->getResults();
  return created.emplace_back(op);
}

Value Node::binary(BinaryKind kind, Value lhs, Value rhs) {
  auto op = create<BinaryOp>({lhs, rhs});
  op.setKind(kind);
  return op;
}

} // namespace aoe::onnx_import
