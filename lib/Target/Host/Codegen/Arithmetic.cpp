#include "Arithmetic.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

#include <numbers>

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::host {

// `contract` lets LLVM fuse a multiplication and an addition where it can.
Value emitAdd(KernelBuilder &builder, Value lhs, Value rhs) {
  return arith::AddFOp::create(builder, lhs, rhs,
                               arith::FastMathFlags::contract);
}

Value emitSub(KernelBuilder &builder, Value lhs, Value rhs) {
  return arith::SubFOp::create(builder, lhs, rhs);
}

Value emitMul(KernelBuilder &builder, Value lhs, Value rhs) {
  return arith::MulFOp::create(builder, lhs, rhs,
                               arith::FastMathFlags::contract);
}

/// `ifLess` where `lhs < rhs`, which is false for a NaN, and else `otherwise`.
static Value selectLess(KernelBuilder &builder, Value lhs, Value rhs,
                        Value ifLess, Value otherwise) {
  return arith::SelectOp::create(
      builder,
      arith::CmpFOp::create(builder, arith::CmpFPredicate::OLT, lhs, rhs),
      ifLess, otherwise);
}

// One instruction on x86, unlike IEEE's maximum. It keeps a NaN in `lhs`.
Value emitMax(KernelBuilder &builder, Value lhs, Value rhs) {
  return selectLess(builder, lhs, rhs, rhs, lhs);
}

static Value emitAtMost(KernelBuilder &builder, Value value, double limit) {
  Value ceiling = builder.number(limit);
  return selectLess(builder, ceiling, value, ceiling, value);
}

static Value emitClip(KernelBuilder &builder, Value value, double low,
                      double high) {
  return emitAtMost(builder, emitMax(builder, value, builder.number(low)),
                    high);
}

/// `terms` has the lowest power's first.
static Value emitPolynomial(KernelBuilder &builder, Value x,
                            ArrayRef<double> terms) {
  Value sum = builder.number(terms.back());
  for (double term : llvm::reverse(terms.drop_back()))
    sum = emitAdd(builder, emitMul(builder, sum, x), builder.number(term));
  return sum;
}

/// Half the instructions of MLIR's. It is 0 below -87.7 and infinite
/// above 88.4, and `x` must not exceed 89.
static Value emitQuickExp(KernelBuilder &builder, Value x) {
  // Adding this rounds to an integer, and leaves it in the low bits as a biased
  // exponent.
  constexpr double shifter = 0x1.8p23 + 127;
  constexpr int fractionBits = 23;
  x = emitMax(builder, x, builder.number(-88));
  Value shifted = emitPolynomial(builder, x, {shifter, std::numbers::log2e});
  Value halvings = emitSub(builder, shifted, builder.number(shifter));
  Value rest = emitAdd(
      builder, emitMul(builder, halvings, builder.number(-std::numbers::ln2)),
      x);
  Value bits = arith::ShLIOp::create(
      builder, arith::BitcastOp::create(builder, builder.getI32Type(), shifted),
      arith::ConstantIntOp::create(builder, fractionBits, 32));
  // A minimax fit for |rest| up to ln(2) / 2, with a relative error of 1e-7.
  return emitMul(builder,
                 emitPolynomial(builder, rest,
                                {1, 0.999999706, 0.499991481, 0.166676376,
                                 0.0418981204, 0.00829029306}),
                 arith::BitcastOp::create(builder, builder.getF32Type(), bits));
}

/// A minimax fit up to 3.9, with a relative error of 2e-8. It passes 1 soon
/// after.
static Value emitErf(KernelBuilder &builder, Value x) {
  x = emitClip(builder, x, -4.25, 4.25);
  Value square = emitMul(builder, x, x);
  Value above = emitPolynomial(builder, square,
                               {1.12837915, 0.189668628, 0.0526682803,
                                0.00373841457, 0.000285062117, 2.06643614e-06});
  Value below = emitPolynomial(builder, square,
                               {1, 0.501422227, 0.113819667, 0.0149144125,
                                0.00115738996, 3.82696369e-05});
  return emitClip(
      builder,
      arith::DivFOp::create(builder, emitMul(builder, x, above), below), -1, 1);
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
    return emitErf(builder, x);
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
    return reciprocal(
        plus(emitQuickExp(
                 builder,
                 emitAtMost(builder, arith::NegFOp::create(builder, x), 89)),
             1));
  case HardSigmoid:
    return emitClip(builder, plus(times(x, term.alpha), term.beta), 0, 1);
  case HardSwish:
    return emitMul(builder, x,
                   emitClip(builder, plus(times(x, 1.0 / 6), 0.5), 0, 1));
  case Gelu:
    return gate(emitErf(builder, times(x, 1 / std::numbers::sqrt2)));
  case GeluTanh: {
    Value cubic =
        emitMul(builder, x, plus(times(emitMul(builder, x, x), 0.044715), 1));
    return gate(math::TanhOp::create(
        builder, times(cubic, std::sqrt(2 / std::numbers::pi))));
  }
  case Clip:
    return emitClip(builder, x, term.alpha, term.beta);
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
    return emitSub(builder, x, y);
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

Value emitTerm(KernelBuilder &builder, const Term &term,
               ArrayRef<Value> values) {
  if (term.kind == Term::Kind::Constant)
    return builder.number(term.alpha);
  if (term.kind == Term::Kind::Decay)
    return emitQuickExp(builder, values[term.lhs]);
  if (term.kind == Term::Kind::Unary)
    return emitUnary(builder, term, values[term.lhs]);
  return emitBinary(builder, term.binary, values[term.lhs], values[term.rhs]);
}

} // namespace aoe::host
