#include "KernelBuilder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace aoe::host {

Index::Index(ImplicitLocOpBuilder &builder, int64_t constant)
    : Index(builder, arith::ConstantIndexOp::create(builder, constant)) {}

template <typename Op>
static Index combine(ImplicitLocOpBuilder &builder, Value lhs, Value rhs) {
  return {builder, builder.createOrFold<Op>(lhs, rhs)};
}

Index Index::operator+(Index other) const {
  return combine<arith::AddIOp>(*builder, value, other);
}
Index Index::operator*(int64_t constant) const {
  return combine<arith::MulIOp>(*builder, value, Index(*builder, constant));
}
Index Index::operator/(int64_t constant) const {
  return combine<arith::DivUIOp>(*builder, value, Index(*builder, constant));
}
Index Index::operator%(int64_t constant) const {
  return combine<arith::RemUIOp>(*builder, value, Index(*builder, constant));
}
Index Index::atMost(int64_t constant) const {
  return combine<arith::MinSIOp>(*builder, value, Index(*builder, constant));
}

Index Index::through(const Walk &walk) const {
  Walk loops = walk.simplified();
  Index offset(*builder, int64_t{0});
  Index rest = *this;
  for (size_t axis = loops.sizes.size() - 1; axis > 0; --axis) {
    offset = offset + rest % loops.sizes[axis] * loops.strides[axis];
    rest = rest / loops.sizes[axis];
  }
  return offset + rest * loops.strides[0];
}

KernelBuilder::KernelBuilder(ModuleOp module, const KernelSpec &spec,
                             int64_t leftSize, int64_t rightSize)
    : ImplicitLocOpBuilder(module.getLoc(), module.getContext()),
      operandCount(spec.operandSizes.size()) {
  Extents sizes = spec.operandSizes;
  sizes.append({leftSize, rightSize, spec.countResultElements()});
  SmallVector<Type> types;
  for (int64_t size : sizes)
    types.push_back(MemRefType::get({size}, getF32Type()));
  types.append(2, getIndexType());
  setInsertionPointToEnd(module.getBody());
  function =
      func::FuncOp::create(*this, kernelSymbol, getFunctionType(types, {}));
  // Only the result is written, and it shares memory with no operand.
  function.setArgAttr(operandCount + 2, "llvm.noalias", getUnitAttr());
  setInsertionPointToEnd(function.addEntryBlock());
  setInsertionPoint(func::ReturnOp::create(*this));
}

Value KernelBuilder::number(double value) {
  return arith::ConstantOp::create(*this, getF32FloatAttr(float(value)));
}

Address KernelBuilder::temporary(int64_t floats) {
  Index start = index(0);
  InsertionGuard guard(*this);
  setInsertionPointToStart(&function.front());
  return {
      memref::AllocaOp::create(*this, MemRefType::get({floats}, getF32Type())),
      start};
}

void KernelBuilder::loop(Index begin, Index end, int64_t step,
                         function_ref<void(Index)> body) {
  auto op = scf::ForOp::create(*this, begin, end, index(step));
  InsertionGuard guard(*this);
  setInsertionPointToStart(op.getBody());
  body({*this, op.getInductionVar()});
}

void KernelBuilder::loop(int64_t count, int64_t step,
                         function_ref<void(Index)> body) {
  if (count > step)
    loop(index(0), index(count), step, body);
  else if (count > 0)
    body(index(0));
}

void KernelBuilder::forEachItem(function_ref<void(Index)> body) {
  loop({*this, function.getArgument(operandCount + 3)},
       {*this, function.getArgument(operandCount + 4)}, 1, body);
}

void KernelBuilder::withTail(Index position, int64_t count, int64_t part,
                             function_ref<void(int64_t)> body) {
  if (count <= part || count % part == 0)
    return body(std::min(count, part));
  Value isWhole = arith::CmpIOp::create(*this, arith::CmpIPredicate::ult,
                                        position, index(count / part));
  auto branch = scf::IfOp::create(*this, isWhole, /*withElseRegion=*/true);
  InsertionGuard guard(*this);
  setInsertionPointToStart(branch.thenBlock());
  body(part);
  setInsertionPointToStart(branch.elseBlock());
  body(count % part);
}

Value KernelBuilder::load(Address address) {
  return memref::LoadOp::create(*this, address.array, Value(address.offset));
}

void KernelBuilder::store(Value value, Address address) {
  memref::StoreOp::create(*this, value, address.array, Value(address.offset));
}

void KernelBuilder::prefetch(Address address) {
  constexpr unsigned intoL2 = 2;
  memref::PrefetchOp::create(*this, address.array, Value(address.offset),
                             /*isWrite=*/false, intoL2, /*isDataCache=*/true);
}

void KernelBuilder::mapLanes(int64_t width, ArrayRef<Address> inputs,
                             Address output,
                             function_ref<Value(ValueRange)> body) {
  auto view = [&](Address address) -> Value {
    return memref::SubViewOp::create(
        *this, address.array, OpFoldResult(Value(address.offset)),
        OpFoldResult(getIndexAttr(width)), OpFoldResult(getIndexAttr(1)));
  };
  SmallVector<Value> views = llvm::map_to_vector(inputs, view);
  SmallVector<AffineMap> maps(inputs.size() + 1, getDimIdentityMap());
  linalg::GenericOp::create(
      *this, views, view(output), maps, utils::IteratorType::parallel,
      [&](OpBuilder &inner, Location, ValueRange elements) {
        InsertionGuard guard(*this);
        restoreInsertionPoint(inner.saveInsertionPoint());
        linalg::YieldOp::create(*this, body(elements));
      });
}

void KernelBuilder::fillLanes(int64_t width, Address output, double value) {
  Value constant = number(value);
  mapLanes(width, {}, output, [&](ValueRange) { return constant; });
}

Value KernelBuilder::reduceLanes(int64_t width, Address input, bool isMax) {
  Value lanes =
      vector::LoadOp::create(*this, VectorType::get({width}, getF32Type()),
                             input.array, Value(input.offset));
  return vector::ReductionOp::create(*this,
                                     isMax ? vector::CombiningKind::MAXNUMF
                                           : vector::CombiningKind::ADD,
                                     lanes, arith::FastMathFlags::reassoc);
}

} // namespace aoe::host
