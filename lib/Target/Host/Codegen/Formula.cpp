#include "KernelBuilder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

#include <numbers>

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::host {

// `contract` lets LLVM fuse a multiplication and an addition where it can.
Value emitAdd(ImplicitLocOpBuilder &builder, Value lhs, Value rhs) {
  return arith::AddFOp::create(builder, lhs, rhs,
                               arith::FastMathFlags::contract);
}

Value emitMul(ImplicitLocOpBuilder &builder, Value lhs, Value rhs) {
  return arith::MulFOp::create(builder, lhs, rhs,
                               arith::FastMathFlags::contract);
}

/// `ifLess` where `lhs < rhs`, which is false for a NaN, and else `otherwise`.
static Value selectLess(ImplicitLocOpBuilder &builder, Value lhs, Value rhs,
                        Value ifLess, Value otherwise) {
  return arith::SelectOp::create(
      builder,
      arith::CmpFOp::create(builder, arith::CmpFPredicate::OLT, lhs, rhs),
      ifLess, otherwise);
}

// One instruction on x86, unlike IEEE's maximum. It keeps a NaN in `lhs`.
Value emitMax(ImplicitLocOpBuilder &builder, Value lhs, Value rhs) {
  return selectLess(builder, lhs, rhs, rhs, lhs);
}

static Value emitUnary(KernelBuilder &builder, const Term &term, Value x) {
  auto times = [&](Value value, double factor) {
    return emitMul(builder, value, builder.number(factor));
  };
  auto plus = [&](Value value, double offset) {
    return emitAdd(builder, value, builder.number(offset));
  };
  auto reciprocal = [&](Value value) {
    return arith::DivFOp::create(builder, builder.number(1), value);
  };
  auto clip = [&](Value value, double low, double high) {
    Value raised = emitMax(builder, value, builder.number(low));
    Value ceiling = builder.number(high);
    return selectLess(builder, ceiling, raised, ceiling, raised);
  };
  auto gate = [&](Value curve) {
    return emitMul(builder, times(x, 0.5), plus(curve, 1));
  };
  using enum UnaryKind;
  switch (term.unary) {
  case Identity:
    return x;
  case Abs:
    return math::AbsFOp::create(builder, x);
  case Neg:
    return arith::NegFOp::create(builder, x);
  case Reciprocal:
    return reciprocal(x);
  case Sqrt:
    return math::SqrtOp::create(builder, x);
  case Exp:
    return math::ExpOp::create(builder, x);
  case Log:
    return math::LogOp::create(builder, x);
  case Erf:
    return math::ErfOp::create(builder, x);
  case Tanh:
    return math::TanhOp::create(builder, x);
  case Floor:
    return math::FloorOp::create(builder, x);
  case Ceil:
    return math::CeilOp::create(builder, x);
  case Relu:
    return emitMax(builder, x, builder.number(0));
  case LeakyRelu:
    return selectLess(builder, x, builder.number(0), times(x, term.alpha), x);
  case Sigmoid:
    return reciprocal(plus(
        math::ExpOp::create(builder, arith::NegFOp::create(builder, x)), 1));
  case HardSigmoid:
    return clip(plus(times(x, term.alpha), term.beta), 0, 1);
  case HardSwish:
    return emitMul(builder, x, clip(plus(times(x, 1.0 / 6), 0.5), 0, 1));
  case Gelu:
    return gate(
        math::ErfOp::create(builder, times(x, 1 / std::numbers::sqrt2)));
  case GeluTanh: {
    Value cubic =
        emitMul(builder, x, plus(times(emitMul(builder, x, x), 0.044715), 1));
    return gate(math::TanhOp::create(
        builder, times(cubic, std::sqrt(2 / std::numbers::pi))));
  }
  case Clip:
    return clip(x, term.alpha, term.beta);
  default:
    llvm_unreachable("checkCompilable admits no other function");
  }
}

static Value emitBinary(KernelBuilder &builder, BinaryKind kind, Value x,
                        Value y) {
  using enum BinaryKind;
  switch (kind) {
  case Add:
    return emitAdd(builder, x, y);
  case Sub:
    return arith::SubFOp::create(builder, x, y);
  case Mul:
    return emitMul(builder, x, y);
  case Div:
    return arith::DivFOp::create(builder, x, y);
  case Max:
    return arith::MaximumFOp::create(builder, x, y);
  case Min:
    return arith::MinimumFOp::create(builder, x, y);
  case Prelu:
    return selectLess(builder, x, builder.number(0), emitMul(builder, x, y), x);
  default:
    llvm_unreachable("checkCompilable admits no other function");
  }
}

RowEmitter::RowEmitter(KernelBuilder &builder, const KernelSpec &spec,
                       Index row)
    : builder(builder), spec(spec), reductions(spec.formula.size()) {
  for (const Stream &stream : spec.streams)
    rowStarts.push_back(
        builder.operand(stream.operand) +
        row.through({Extents(ArrayRef(spec.domain).drop_back()),
                     Extents(ArrayRef(stream.strides).drop_back())}));
}

/// Which terms up to `last` it needs, given the values of the row reductions.
static std::vector<bool> findNeededTerms(ArrayRef<Term> formula, size_t last) {
  std::vector<bool> isNeeded(last + 1);
  isNeeded[last] = true;
  for (size_t index = last + 1; index-- > 0;) {
    const Term &term = formula[index];
    if (isNeeded[index] &&
        (term.kind == Term::Kind::Unary || term.kind == Term::Kind::Binary))
      isNeeded[term.lhs] = true;
    if (isNeeded[index] && term.kind == Term::Kind::Binary)
      isNeeded[term.rhs] = true;
  }
  return isNeeded;
}

void RowEmitter::emit(size_t last, Index column, int64_t width,
                      std::optional<Address> sums, Address output,
                      function_ref<Value(Value, Value)> update) {
  std::vector<bool> isNeeded = findNeededTerms(spec.formula, last);
  std::vector<Value> values = reductions;
  SmallVector<Address> inputs;
  SmallVector<size_t> inputTerms;
  for (size_t index = 0; index <= last; ++index) {
    const Term &term = spec.formula[index];
    if (isNeeded[index] && term.kind == Term::Kind::Accumulator && sums) {
      inputs.push_back(*sums);
      inputTerms.push_back(index);
    }
    if (!isNeeded[index] || term.kind != Term::Kind::Stream)
      continue;
    int64_t stride = spec.streams[term.lhs].strides.back();
    Address start = rowStarts[term.lhs] + column * stride;
    if (stride == 0) {
      values[index] = builder.load(start);
      continue;
    }
    inputs.push_back(stride == 1 ? start : builder.temporary(width));
    inputTerms.push_back(index);
    for (int64_t lane = 0; lane < width && stride != 1; ++lane)
      builder.store(builder.load(start + lane * stride), inputs.back() + lane);
  }

  builder.mapLanes(width, inputs, output, [&](ValueRange elements) {
    for (auto [index, element] : llvm::zip(inputTerms, elements))
      values[index] = element;
    for (size_t index = 0; index <= last; ++index) {
      const Term &term = spec.formula[index];
      if (!isNeeded[index] || values[index])
        continue;
      if (term.kind == Term::Kind::Constant)
        values[index] = builder.number(term.alpha);
      else if (term.kind == Term::Kind::Unary)
        values[index] = emitUnary(builder, term, values[term.lhs]);
      else
        values[index] = emitBinary(builder, term.binary, values[term.lhs],
                                   values[term.rhs]);
    }
    return update ? update(values[last], elements.back()) : values[last];
  });
}

} // namespace aoe::host
