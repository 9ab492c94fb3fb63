#include "Kernels.h"

#include <cmath>
#include <numbers>

using namespace aoe::ascend;

namespace aoe::reference {

static double softplus(double x) {
  return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x)));
}

/// Unlike std::clamp, this allows `low` above `high`, and then gives `high`.
static double clip(double x, double low, double high) {
  return std::min(std::max(x, low), high);
}

static double apply(UnaryKind kind, double x, double alpha, double beta) {
  using enum UnaryKind;
  switch (kind) {
  case Identity:
    return x;
  case Abs:
    return std::abs(x);
  case Neg:
    return -x;
  case Reciprocal:
    return 1 / x;
  case Sqrt:
    return std::sqrt(x);
  case Exp:
    return std::exp(x);
  case Log:
    return std::log(x);
  case Erf:
    return std::erf(x);
  case Tanh:
    return std::tanh(x);
  case Sin:
    return std::sin(x);
  case Cos:
    return std::cos(x);
  case Floor:
    return std::floor(x);
  case Ceil:
    return std::ceil(x);
  case Round:
    return std::nearbyint(x);
  case Sign:
    return x == 0 || std::isnan(x) ? x : std::copysign(1.0, x);
  case Not:
    return x == 0;
  case IsNan:
    return std::isnan(x);
  case Relu:
    return x < 0 ? 0 : x;
  case LeakyRelu:
    return x < 0 ? alpha * x : x;
  case Elu:
    return x < 0 ? alpha * std::expm1(x) : x;
  case Sigmoid:
    return 1 / (1 + std::exp(-x));
  case HardSigmoid:
    return clip(alpha * x + beta, 0, 1);
  case HardSwish:
    return x * clip(x / 6 + 0.5, 0, 1);
  case Softplus:
    return softplus(x);
  case Mish:
    return x * std::tanh(softplus(x));
  case Gelu:
    return x / 2 * (1 + std::erf(x / std::numbers::sqrt2));
  case GeluTanh:
    return x / 2 *
           (1 + std::tanh(std::sqrt(2 / std::numbers::pi) *
                          (x + 0.044715 * x * x * x)));
  case Clip:
    return clip(x, alpha, beta);
  }
  llvm_unreachable("unhandled unary kind");
}

/// Negation that wraps around, as the hardware's does.
static int64_t negate(int64_t x) { return int64_t(-uint64_t(x)); }

/// For the functions that a double could not compute exactly on 64 bits.
static std::optional<int64_t> applyExactly(UnaryKind kind, int64_t x) {
  switch (kind) {
  case UnaryKind::Identity:
    return x;
  case UnaryKind::Abs:
    return x < 0 ? negate(x) : x;
  case UnaryKind::Neg:
    return negate(x);
  case UnaryKind::Relu:
    return std::max<int64_t>(x, 0);
  default:
    return std::nullopt;
  }
}

Error compute(UnaryOp op, Operands in, Tensor &out) {
  UnaryKind kind = op.getKind();
  double alpha = op.getAlpha();
  double beta = op.getBeta();
  for (int64_t index = 0; index < out.size(); ++index) {
    std::optional<int64_t> exact =
        in[0].isFloat() ? std::nullopt
                        : applyExactly(kind, in[0].getInt(index));
    if (exact)
      out.setInt(index, *exact);
    else
      out.setFloat(index, apply(kind, in[0].getFloat(index), alpha, beta));
  }
  return Error::success();
}

template <typename Number>
static Number remainderOf(Number x, Number y) {
  if constexpr (std::is_floating_point_v<Number>)
    return std::fmod(x, y);
  else
    return std::is_signed_v<Number> && y == Number(-1) ? 0 : x % y;
}

template <typename Number>
static Number apply(BinaryKind kind, Number x, Number y) {
  // Signed overflow is undefined, so integers wrap around as unsigned ones.
  using Wrapping =
      std::conditional_t<std::is_integral_v<Number>, uint64_t, Number>;
  using enum BinaryKind;
  switch (kind) {
  case Add:
    return Number(Wrapping(x) + Wrapping(y));
  case Sub:
    return Number(Wrapping(x) - Wrapping(y));
  case Mul:
    return Number(Wrapping(x) * Wrapping(y));
  case Div:
    return std::is_signed_v<Number> && y == Number(-1) ? Number(-Wrapping(x))
                                                       : x / y;
  case Max:
    return x > y || std::isnan(x) ? x : y;
  case Min:
    return x < y || std::isnan(x) ? x : y;
  case Mod: {
    Number rest = remainderOf(x, y);
    return rest != 0 && (rest > 0) != (y > 0) ? rest + y : rest;
  }
  case Fmod:
    return remainderOf(x, y);
  case Prelu:
    return x > 0 ? x : Number(Wrapping(x) * Wrapping(y));
  case And:
    return x != 0 && y != 0;
  case Or:
    return x != 0 || y != 0;
  case Xor:
    return (x != 0) != (y != 0);
  case Equal:
    return x == y;
  case Less:
    return x < y;
  case LessOrEqual:
    return x <= y;
  case Greater:
    return x > y;
  case GreaterOrEqual:
    return x >= y;
  case Pow:
    break;
  }
  llvm_unreachable("powers are computed in floating point");
}

Error compute(BinaryOp op, Operands in, Tensor &out) {
  using enum BinaryKind;
  BinaryKind kind = op.getKind();
  bool divides = kind == Div || kind == Mod || kind == Fmod;
  bool isUnsigned = in[0].getType().getElementType().isUnsignedInteger();
  Cursor lhs(out.getShape(), in[0]);
  Cursor rhs(out.getShape(), in[1]);
  for (int64_t index = 0; index < out.size(); ++index) {
    int64_t left = lhs.next();
    int64_t right = rhs.next();
    if (in[0].isFloat() || kind == Pow) {
      double x = in[0].getFloat(left);
      double y = in[1].getFloat(right);
      out.setFloat(index, applyBinary(kind, x, y));
      continue;
    }
    int64_t x = in[0].getInt(left);
    int64_t y = in[1].getInt(right);
    if (divides && y == 0)
      return makeError("an integer is divided by zero");
    out.setInt(index, isUnsigned ? int64_t(apply<uint64_t>(kind, x, y))
                                 : apply(kind, x, y));
  }
  return Error::success();
}

Error compute(WhereOp, Operands in, Tensor &out) {
  Cursor condition(out.getShape(), in[0]);
  Cursor onTrue(out.getShape(), in[1]);
  Cursor onFalse(out.getShape(), in[2]);
  for (int64_t index = 0; index < out.size(); ++index) {
    int64_t first = onTrue.next();
    int64_t second = onFalse.next();
    if (in[0].getInt(condition.next()))
      copyElements(in[1], first, out, index);
    else
      copyElements(in[2], second, out, index);
  }
  return Error::success();
}

Error compute(CastOp, Operands in, Tensor &out) {
  for (int64_t index = 0; index < out.size(); ++index) {
    if (in[0].isFloat() || out.isFloat())
      out.setFloat(index, in[0].getFloat(index));
    else
      out.setInt(index, in[0].getInt(index));
  }
  return Error::success();
}

} // namespace aoe::reference

double aoe::applyUnary(UnaryKind kind, double x, double alpha, double beta) {
  return reference::apply(kind, x, alpha, beta);
}

double aoe::applyBinary(BinaryKind kind, double x, double y) {
  return kind == BinaryKind::Pow ? std::pow(x, y)
                                 : reference::apply(kind, x, y);
}
