// The schedules of host kernels. docs/host.md explains each field.

#ifndef AOE_TARGET_HOST_SCHEDULES_H
#define AOE_TARGET_HOST_SCHEDULES_H

#include "aoe/Target/Host/KernelSpec.h"
#include "aoe/Target/Host/Machine.h"
#include "aoe/Tuning/Task.h"

namespace aoe::host {

/// A register tile is `tileRows` rows of one panel, which is `tileVectors`
/// vectors wide. A thread takes a block of tiles at a time.
struct ProductSchedule {
  int64_t tileRows = 1;
  int64_t tileVectors = 1;
  int64_t blockTiles = 1;
  int64_t blockPanels = 1;
  int64_t columnsFirst = 0;
  int64_t unroll = 1;
  int64_t prefetch = 0;

  static llvm::ArrayRef<tuning::ScheduleField<ProductSchedule>> fields();
};

/// The counts that follow from a product and its schedule.
struct ProductGrid {
  ProductGrid(const Product &product, const ProductSchedule &schedule,
              int64_t lanes)
      : panelWidth(schedule.tileVectors * lanes),
        tiles(ceilDiv(product.rows.count(), schedule.tileRows)),
        panels(ceilDiv(product.columns, panelWidth)),
        rowBlocks(ceilDiv(tiles, schedule.blockTiles)),
        columnBlocks(ceilDiv(panels, schedule.blockPanels)),
        items(product.batch.count() * rowBlocks * columnBlocks) {}

  int64_t panelWidth, tiles, panels, rowBlocks, columnBlocks, items;
};

/// For a kernel without a product.
struct RowSchedule {
  int64_t rows = 1;
  int64_t vectors = 1;

  static llvm::ArrayRef<tuning::ScheduleField<RowSchedule>> fields();
};

/// The space and the cost model of a kernel. The task has no runner yet.
tuning::Task createKernelTask(const KernelSpec &spec, const Machine &machine);

} // namespace aoe::host

#endif // AOE_TARGET_HOST_SCHEDULES_H
