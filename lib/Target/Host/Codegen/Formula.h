#ifndef AOE_LIB_TARGET_HOST_CODEGEN_FORMULA_H
#define AOE_LIB_TARGET_HOST_CODEGEN_FORMULA_H

#include "KernelBuilder.h"

namespace aoe::host {

/// Evaluates the terms of a formula along one row of the domain.
class RowEmitter {
public:
  using Update = llvm::function_ref<mlir::Value(mlir::Value, mlir::Value)>;

  RowEmitter(KernelBuilder &builder, Index row);

  /// Sets `width` floats at `output` to `update(value of term last, old
  /// value)`, for the columns from `column` on. `sums` holds the product's
  /// values for them.
  void emit(size_t last, Index column, int64_t width,
            std::optional<Address> sums, Address output,
            Update update = nullptr);

  /// Writes the whole row, after a pass for each of its reductions. `sums` is
  /// the product's row, and each step takes `vectors`.
  void emitRow(std::optional<Address> sums, Address output, int64_t vectors);

  /// Starts to fetch `width` columns of the streams that differ from row to
  /// row.
  void prefetch(Index column, int64_t width);

private:
  std::vector<bool> findNeededTerms(size_t last) const;
  mlir::Value reduce(size_t reduction, std::optional<Address> sums,
                     Address output, int64_t vectors);
  void forEachVector(int64_t length, int64_t vectors,
                     llvm::function_ref<void(Index, int64_t, int64_t)> body);

  KernelBuilder &builder;
  const KernelSpec &spec;
  std::vector<Address> rowStarts;
  std::vector<mlir::Value> reductions;
  /// A term that an earlier pass left in the output, for the next to read back.
  std::optional<std::pair<size_t, Address>> kept;
};

} // namespace aoe::host

#endif // AOE_LIB_TARGET_HOST_CODEGEN_FORMULA_H
