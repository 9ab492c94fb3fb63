#include "CostModel.h"

namespace aoe::host {

constexpr double memoryBytesPerCycle = 4;
constexpr double l2BytesPerCycle = 32;
constexpr double fmaLatency = 4;
constexpr double portsOfEachKind = 2;
constexpr double itemCycles = 60;

/// The cycles that the formula takes for one vector.
static double formulaCycles(const KernelSpec &spec) {
  double cycles = 0;
  for (const Term &term : spec.formula)
    cycles += term.isTranscendental() ? 12 : 0.5;
  return cycles;
}

/// The time of the busiest thread.
static double spreadUs(double cycles, int64_t items, const Machine &machine) {
  int64_t threads = items == 1 ? 1 : machine.threads;
  // One thread is often slowed, and the others can take over only whole items.
  double share = threads == 1
                     ? 1
                     : (double(ceilDiv(items, threads)) + 0.25) / double(items);
  return (threads == 1 ? 0 : launchUs) + (cycles + itemCycles * double(items)) *
                                             std::min(share, 1.0) / cyclesPerUs;
}

/// The cycles of one register tile for one tap.
static double tapCycles(const Product &product, int64_t rows, int64_t vectors,
                        int64_t unroll) {
  if (rows == 0 || vectors == 0)
    return 0;
  auto sums = double(rows * vectors);
  double loads = double(vectors) +
                 (product.kind == Product::Kind::Dense ? double(rows) : sums);
  // Loads compete with the arithmetic for the front end, even when they hide.
  return std::max(
             {sums / portsOfEachKind, loads / portsOfEachKind, fmaLatency}) +
         0.05 * loads + 0.3 / double(unroll);
}

static double arithmeticCycles(const KernelSpec &spec, const Product &product,
                               const ProductSchedule &schedule,
                               const Machine &machine) {
  int64_t rows = product.rows.count();
  int64_t vectors = ceilDiv(product.columns, machine.lanes);
  auto panelCycles = [&](int64_t width) {
    int64_t fullTiles = rows / schedule.tileRows;
    return double(fullTiles) *
               tapCycles(product, schedule.tileRows, width, schedule.unroll) +
           tapCycles(product, rows % schedule.tileRows, width, schedule.unroll);
  };
  int64_t fullPanels = vectors / schedule.tileVectors;
  double perTap = double(fullPanels) * panelCycles(schedule.tileVectors) +
                  panelCycles(vectors % schedule.tileVectors);
  return perTap * double(product.taps.count()) +
         double(rows * vectors) * formulaCycles(spec);
}

/// What the loads add to the arithmetic, for one member of the batch.
static double memoryCycles(const Product &product,
                           const ProductSchedule &schedule,
                           const ProductGrid &grid, const Machine &machine) {
  auto tapBytes = double(product.taps.count()) * sizeof(float);
  bool isDense = product.kind == Product::Kind::Dense;
  double left = double(product.rows.count()) *
                (isDense ? tapBytes : double(product.columns) * sizeof(float));
  double right = product.weights ? double(product.columns) * tapBytes : 0;
  double leftBlock = left / double(grid.rowBlocks);
  double rightBlock = right / double(grid.columnBlocks);
  double panel = right / double(grid.panels);
  double l2 = 0.7 * double(machine.l2Bytes);

  double leftPasses = 1;
  if (isDense && leftBlock + panel > l2)
    leftPasses = double(grid.panels);
  else if (isDense && schedule.columnsFirst && left + rightBlock > l2)
    leftPasses = double(grid.columnBlocks);
  bool keepsRight =
      (schedule.columnsFirst ? rightBlock : right) + leftBlock <= l2;
  double rightPasses = panel > l2   ? double(grid.tiles)
                       : keepsRight ? 1
                                    : double(grid.rowBlocks);
  double fromL2 = panel > 0.7 * double(machine.l1Bytes)
                      ? right * double(grid.tiles)
                      : right * double(grid.rowBlocks);
  // Threads that split the rows each fetch all of the weights.
  double fetches = schedule.columnsFirst || grid.rowBlocks == 1
                       ? 1
                       : double(machine.threads);
  double exposed = schedule.prefetch
                       ? 1 / double(std::min(schedule.blockTiles, grid.tiles))
                       : 1;
  // Narrow blocks write short pieces of many rows of the result.
  double scattered = schedule.columnsFirst && grid.columnBlocks > 1 ? 1 : 0.5;
  double written =
      double(product.rows.count() * product.columns) * sizeof(float);
  // Hardware prefetch hides most of a steady stream behind the arithmetic.
  constexpr double unhidden = 0.3;
  return exposed * fetches * right / memoryBytesPerCycle +
         scattered * written / farBytesPerCycle +
         unhidden * ((left * leftPasses + right * (rightPasses - 1)) /
                         farBytesPerCycle +
                     0.3 * fromL2 / l2BytesPerCycle);
}

double predictUs(const KernelSpec &spec, const Product &product,
                 const ProductSchedule &schedule, const Machine &machine) {
  ProductGrid grid(product, schedule, machine.lanes);
  constexpr double tileCycles = 30;
  double cycles = arithmeticCycles(spec, product, schedule, machine) +
                  memoryCycles(product, schedule, grid, machine) +
                  tileCycles * double(grid.tiles * grid.panels);
  return spreadUs(cycles * double(product.batch.count()), grid.items, machine);
}

double predictUs(const KernelSpec &spec, const RowSchedule &schedule,
                 const Machine &machine) {
  auto passes = double(
      1 + llvm::count_if(spec.formula, std::mem_fn(&Term::isRowReduction)));
  auto vectors =
      double(spec.countRows() * ceilDiv(spec.domain.back(), machine.lanes));
  double bytes =
      double(llvm::sum_of(spec.operandSizes) + spec.countResultElements()) *
      sizeof(float);
  double cycles = vectors * (formulaCycles(spec) +
                             passes * fmaLatency / double(schedule.vectors)) +
                  bytes / farBytesPerCycle;
  return spreadUs(cycles, ceilDiv(spec.countRows(), schedule.rows), machine);
}

} // namespace aoe::host
