// Kernels without a product: one pass along a row for each reduction of the
// formula, and one for the result.

#include "KernelBuilder.h"

#include <cmath>

using namespace mlir;

namespace aoe::host {
namespace {

class RowKernelEmitter {
public:
  RowKernelEmitter(KernelBuilder &builder, const KernelSpec &spec,
                   const RowSchedule &schedule, int64_t lanes)
      : builder(builder), spec(spec), vectors(schedule.vectors), lanes(lanes) {}

  void emitRow(Index row) {
    RowEmitter formula(builder, spec, row);
    for (auto [index, term] : llvm::enumerate(spec.formula))
      if (term.isRowReduction())
        formula.setReduction(index, reduce(formula, term));
    int64_t length = spec.isResultPerRow ? 1 : spec.domain.back();
    Address output = builder.result() + row * length;
    forEachVector(length, [&](Index column, int64_t width, int64_t) {
      formula.emit(spec.formula.size() - 1, column, width, std::nullopt,
                   output + column);
    });
  }

private:
  /// Calls `body(column, width, place in the unrolled step)` to cover `length`.
  void forEachVector(int64_t length,
                     function_ref<void(Index, int64_t, int64_t)> body) {
    int64_t whole = roundDown(length, vectors * lanes);
    builder.loop(whole, vectors * lanes, [&](Index column) {
      for (int64_t place = 0; place < vectors; ++place)
        body(column + place * lanes, lanes, place);
    });
    for (int64_t column = whole; column < length; column += lanes)
      body(builder.index(column), std::min(lanes, length - column),
           (column - whole) / lanes);
  }

  Value reduce(RowEmitter &formula, const Term &term) {
    bool isMax = term.kind == Term::Kind::RowMax;
    auto combine = [&](Value value, Value total) {
      return isMax ? emitMax(builder, total, value)
                   : emitAdd(builder, total, value);
    };
    // Separate totals let the additions overlap.
    SmallVector<Address> totals;
    for (int64_t place = 0; place < vectors; ++place)
      builder.fillLanes(lanes, totals.emplace_back(builder.temporary(lanes)),
                        isMax ? -INFINITY : 0);
    forEachVector(spec.domain.back(),
                  [&](Index column, int64_t width, int64_t place) {
                    formula.emit(term.lhs, column, width, std::nullopt,
                                 totals[place], combine);
                  });
    for (Address total : llvm::drop_begin(totals))
      builder.mapLanes(lanes, total, totals[0], [&](ValueRange elements) {
        return combine(elements[0], elements[1]);
      });
    return builder.reduceLanes(lanes, totals[0], isMax);
  }

  KernelBuilder &builder;
  const KernelSpec &spec;
  int64_t vectors, lanes;
};

} // namespace

void emitRowKernel(KernelBuilder &builder, const KernelSpec &spec,
                   const RowSchedule &schedule, int64_t lanes) {
  RowKernelEmitter emitter(builder, spec, schedule, lanes);
  builder.forEachItem([&](Index item) {
    Index first = item * schedule.rows;
    builder.loop(first, (first + schedule.rows).atMost(spec.countRows()), 1,
                 [&](Index row) { emitter.emitRow(row); });
  });
}

} // namespace aoe::host
