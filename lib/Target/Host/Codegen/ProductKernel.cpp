// Matrix products, convolutions and pools: a tile of sums stays in registers
// over all taps, and then passes through the formula on its way to memory.

#include "KernelBuilder.h"

#include <cmath>

using namespace mlir;

namespace aoe::host {
namespace {

/// Where one register tile lies.
struct Tile {
  Index batch, firstRow, panel;
  int64_t rows, columns;
  /// The tile's share of the next panel, to prefetch.
  Index prefetchOffset;
};

class ProductEmitter {
public:
  ProductEmitter(KernelBuilder &builder, const KernelSpec &spec,
                 const Product &product, const ProductSchedule &schedule,
                 int64_t lanes)
      : builder(builder), spec(spec), product(product), schedule(schedule),
        lanes(lanes), grid(product, schedule, lanes),
        taps(product.taps.simplified()),
        panelSize(taps.count() * grid.panelWidth),
        prefetchPerTap(ceilDiv(grid.panelWidth,
                               std::min(schedule.blockTiles, grid.tiles))) {}

  void emitItem(Index item) {
    Index batch = item / (grid.rowBlocks * grid.columnBlocks);
    Index rowBlock = (schedule.columnsFirst ? item : item / grid.columnBlocks) %
                     grid.rowBlocks;
    Index columnBlock = (schedule.columnsFirst ? item / grid.rowBlocks : item) %
                        grid.columnBlocks;
    forEachInBlock(
        columnBlock, schedule.blockPanels, grid.panels, [&](Index panel) {
          builder.withTail(
              panel, product.columns, grid.panelWidth, [&](int64_t columns) {
                forEachInBlock(
                    rowBlock, schedule.blockTiles, grid.tiles, [&](Index tile) {
                      builder.withTail(
                          tile, product.rows.count(), schedule.tileRows,
                          [&](int64_t rows) {
                            emitTile({batch, tile * schedule.tileRows, panel,
                                      rows, columns,
                                      tile % schedule.blockTiles *
                                          (taps.count() * prefetchPerTap)});
                          });
                    });
              });
        });
  }

private:
  void forEachInBlock(Index block, int64_t perBlock, int64_t count,
                      function_ref<void(Index)> body) {
    Index first = block * perBlock;
    builder.loop(first, (first + perBlock).atMost(count), 1, body);
  }

  /// Calls `body(column, width)` for each vector across the tile.
  void forEachVector(const Tile &tile,
                     function_ref<void(int64_t, int64_t)> body) const {
    for (int64_t column = 0; column < tile.columns; column += lanes)
      body(column, std::min(lanes, tile.columns - column));
  }

  /// Calls `body(offset in the left operand, tap number, whether it is the
  /// first copy of an unrolled step)`.
  void forEachTap(size_t axis, Index offset, Index tap,
                  function_ref<void(Index, Index, bool)> body) {
    bool isInnermost = axis + 1 == taps.sizes.size();
    builder.loop(taps.sizes[axis], isInnermost ? schedule.unroll : 1,
                 [&](Index step) {
                   Index nextOffset = offset + step * taps.strides[axis];
                   Index nextTap = tap * taps.sizes[axis] + step;
                   if (!isInnermost)
                     return forEachTap(axis + 1, nextOffset, nextTap, body);
                   for (int64_t copy = 0; copy < schedule.unroll; ++copy)
                     body(nextOffset + copy * taps.strides[axis],
                          nextTap + copy, copy == 0);
                 });
  }

  void accumulate(const Tile &tile, Address left, Address right,
                  ArrayRef<Address> sums) {
    auto multiplyAdd = [&](Value a, Value b, Value sum) {
      return emitAdd(builder, emitMul(builder, a, b), sum);
    };
    Value scalar =
        product.kind == Product::Kind::Dense ? builder.load(left) : nullptr;
    forEachVector(tile, [&](int64_t column, int64_t width) {
      Address sum = sums[column / lanes];
      if (scalar)
        // Panels are padded, so a whole vector may be read, and is faster.
        builder.mapLanes(lanes, right + column, sum, [&](ValueRange in) {
          return multiplyAdd(scalar, in[0], in[1]);
        });
      else if (product.weights)
        builder.mapLanes(
            width, {left + column, right + column}, sum,
            [&](ValueRange in) { return multiplyAdd(in[0], in[1], in[2]); });
      else
        builder.mapLanes(width, left + column, sum, [&](ValueRange in) {
          return product.kind == Product::Kind::Max
                     ? emitMax(builder, in[1], in[0])
                     : emitAdd(builder, in[1], in[0]);
        });
    });
  }

  void emitTile(const Tile &tile) {
    Address left = builder.left() + tile.batch.through(product.batch);
    if (product.kind != Product::Kind::Dense)
      left = left + tile.panel * grid.panelWidth;
    Address right = builder.right() + tile.panel * panelSize;
    if (product.weights)
      right = right + tile.batch.through({product.batch.sizes,
                                          product.weights->batchStrides}) *
                          (grid.panels * panelSize);

    std::vector<Address> rowStarts;
    std::vector<SmallVector<Address>> sums(tile.rows);
    for (int64_t row = 0; row < tile.rows; ++row) {
      rowStarts.push_back(left + (tile.firstRow + row).through(product.rows));
      forEachVector(tile, [&](int64_t, int64_t) {
        builder.fillLanes(lanes,
                          sums[row].emplace_back(builder.temporary(lanes)),
                          product.kind == Product::Kind::Max ? -INFINITY : 0);
      });
    }
    forEachTap(0, builder.index(0), builder.index(0),
               [&](Index offset, Index tap, bool isFirstCopy) {
                 constexpr int64_t floatsPerLine = 16;
                 for (int64_t ahead = 0;
                      schedule.prefetch && isFirstCopy &&
                      ahead < prefetchPerTap * schedule.unroll;
                      ahead += floatsPerLine)
                   builder.prefetch(right + tile.prefetchOffset +
                                    tap * prefetchPerTap + (panelSize + ahead));
                 for (int64_t row = 0; row < tile.rows; ++row)
                   accumulate(tile, rowStarts[row] + offset,
                              right + tap * grid.panelWidth, sums[row]);
               });
    emitEpilogue(tile, sums);
  }

  void emitEpilogue(const Tile &tile, ArrayRef<SmallVector<Address>> sums) {
    Index firstRow =
        tile.firstRow +
        tile.batch * (product.batchIsColumns ? 0 : product.rows.count());
    Index firstColumn =
        tile.panel * grid.panelWidth +
        tile.batch * (product.batchIsColumns ? product.columns : 0);
    auto finishRow = [&](Index row, function_ref<Address(int64_t)> sumAt) {
      RowEmitter formula(builder, spec, firstRow + row);
      Address output = builder.result() +
                       (firstRow + row) * spec.domain.back() + firstColumn;
      forEachVector(tile, [&](int64_t column, int64_t width) {
        formula.emit(spec.formula.size() - 1, firstColumn + column, width,
                     sumAt(column), output + column);
      });
    };
    if (llvm::none_of(spec.formula, std::mem_fn(&Term::isTranscendental))) {
      for (int64_t row = 0; row < tile.rows; ++row)
        finishRow(builder.index(row),
                  [&](int64_t column) { return sums[row][column / lanes]; });
      return;
    }
    // A long formula needs the registers itself, and would be slow to compile
    // once for each row, so the sums move to the stack and a loop reads them.
    Address spilled = builder.temporary(tile.rows * grid.panelWidth);
    for (int64_t row = 0; row < tile.rows; ++row)
      forEachVector(tile, [&](int64_t column, int64_t) {
        builder.mapLanes(lanes, sums[row][column / lanes],
                         spilled + (row * grid.panelWidth + column),
                         [](ValueRange in) { return in[0]; });
      });
    builder.loop(tile.rows, 1, [&](Index row) {
      finishRow(row, [&](int64_t column) {
        return spilled + row * grid.panelWidth + column;
      });
    });
  }

  KernelBuilder &builder;
  const KernelSpec &spec;
  const Product &product;
  const ProductSchedule &schedule;
  int64_t lanes;
  ProductGrid grid;
  Walk taps;
  int64_t panelSize;
  /// A block's tiles together prefetch the next panel, this many floats a tap.
  int64_t prefetchPerTap;
};

} // namespace

void emitProductKernel(KernelBuilder &builder, const KernelSpec &spec,
                       const Product &product, const ProductSchedule &schedule,
                       int64_t lanes) {
  ProductEmitter emitter(builder, spec, product, schedule, lanes);
  builder.forEachItem([&](Index item) { emitter.emitItem(item); });
}

} // namespace aoe::host
