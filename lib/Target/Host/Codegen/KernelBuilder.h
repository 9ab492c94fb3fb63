#ifndef AOE_LIB_TARGET_HOST_CODEGEN_KERNELBUILDER_H
#define AOE_LIB_TARGET_HOST_CODEGEN_KERNELBUILDER_H

#include "aoe/Target/Host/Schedules.h"

#include "mlir/IR/Builders.h"

namespace aoe::host {

constexpr llvm::StringLiteral kernelSymbol = "kernel";

/// An index in the generated code, with the arithmetic of addresses.
class Index {
public:
  Index(mlir::ImplicitLocOpBuilder &builder, mlir::Value value)
      : builder(&builder), value(value) {}
  Index(mlir::ImplicitLocOpBuilder &builder, int64_t constant);

  Index operator+(Index other) const;
  Index operator+(int64_t constant) const {
    return *this + Index(*builder, constant);
  }
  Index operator*(int64_t constant) const;
  Index operator/(int64_t constant) const;
  Index operator%(int64_t constant) const;
  Index atMost(int64_t constant) const;

  /// The offset of step number `*this` of `walk`.
  Index through(const Walk &walk) const;

  operator mlir::Value() const { return value; }

private:
  mlir::ImplicitLocOpBuilder *builder;
  mlir::Value value;
};

/// A place in an array of floats.
struct Address {
  mlir::Value array;
  Index offset;

  Address operator+(Index more) const { return {array, offset + more}; }
  Address operator+(int64_t more) const { return {array, offset + more}; }
};

/// Builds the function of one kernel. Its arguments are an array for each
/// operand, the product's two sides, the result, and a range of work items.
///
/// Loops are SCF ops. All arithmetic on tensors is in Linalg ops of one vector
/// register's width, which lowering vectorises.
class KernelBuilder : public mlir::ImplicitLocOpBuilder {
public:
  KernelBuilder(mlir::ModuleOp module, const KernelSpec &spec, int64_t leftSize,
                int64_t rightSize);

  Index index(int64_t constant) { return {*this, constant}; }
  mlir::Value number(double value);

  Address operand(unsigned number) {
    return {function.getArgument(number), index(0)};
  }
  Address left() { return operand(operandCount); }
  Address right() { return operand(operandCount + 1); }
  Address result() { return operand(operandCount + 2); }

  /// Storage that LLVM keeps in a register if all of its offsets are constant.
  Address temporary(int64_t floats);

  void loop(Index begin, Index end, int64_t step,
            llvm::function_ref<void(Index)> body);
  void loop(int64_t count, int64_t step, llvm::function_ref<void(Index)> body);
  void forEachItem(llvm::function_ref<void(Index)> body);

  /// Calls `body(part)` for the code of a whole part, and `body(count % part)`
  /// for the code of the last one, where `position` is the part's number.
  void withTail(Index position, int64_t count, int64_t part,
                llvm::function_ref<void(int64_t)> body);

  mlir::Value load(Address address);
  void store(mlir::Value value, Address address);
  void prefetch(Address address);

  /// A `linalg.generic` over `width` consecutive floats. `body` gets an element
  /// of each input and then the output's, and returns the output's new value.
  void mapLanes(int64_t width, llvm::ArrayRef<Address> inputs, Address output,
                llvm::function_ref<mlir::Value(mlir::ValueRange)> body);
  void fillLanes(int64_t width, Address output, double value);

  /// The sum or the maximum of `width` consecutive floats.
  mlir::Value reduceLanes(int64_t width, Address input, bool isMax);

private:
  mlir::func::FuncOp function;
  unsigned operandCount;
};

mlir::Value emitAdd(mlir::ImplicitLocOpBuilder &builder, mlir::Value lhs,
                    mlir::Value rhs);
mlir::Value emitMul(mlir::ImplicitLocOpBuilder &builder, mlir::Value lhs,
                    mlir::Value rhs);
mlir::Value emitMax(mlir::ImplicitLocOpBuilder &builder, mlir::Value lhs,
                    mlir::Value rhs);

/// Evaluates the terms of a formula along one row of the domain.
class RowEmitter {
public:
  RowEmitter(KernelBuilder &builder, const KernelSpec &spec, Index row);

  /// Sets `width` floats at `output` to `update(value of term last, old
  /// value)`, for the columns from `column` on. `sums` holds the product's
  /// values for them.
  void emit(size_t last, Index column, int64_t width,
            std::optional<Address> sums, Address output,
            llvm::function_ref<mlir::Value(mlir::Value, mlir::Value)> update =
                nullptr);

  /// Gives a row reduction its value, for the terms that follow it.
  void setReduction(size_t term, mlir::Value value) {
    reductions[term] = value;
  }

private:
  KernelBuilder &builder;
  const KernelSpec &spec;
  std::vector<Address> rowStarts;
  std::vector<mlir::Value> reductions;
};

void emitProductKernel(KernelBuilder &builder, const KernelSpec &spec,
                       const Product &product, const ProductSchedule &schedule,
                       int64_t lanes);
void emitRowKernel(KernelBuilder &builder, const KernelSpec &spec,
                   const RowSchedule &schedule, int64_t lanes);

} // namespace aoe::host

#endif // AOE_LIB_TARGET_HOST_CODEGEN_KERNELBUILDER_H
