#include "CostModel.h"

using namespace aoe::tuning;

namespace aoe::host {

llvm::ArrayRef<ScheduleField<ProductSchedule>> ProductSchedule::fields() {
  static constexpr ScheduleField<ProductSchedule> all[] = {
      {"tileRows", &ProductSchedule::tileRows},
      {"tileVectors", &ProductSchedule::tileVectors},
      {"blockTiles", &ProductSchedule::blockTiles},
      {"blockPanels", &ProductSchedule::blockPanels},
      {"columnsFirst", &ProductSchedule::columnsFirst},
      {"unroll", &ProductSchedule::unroll},
      {"prefetch", &ProductSchedule::prefetch}};
  return all;
}

llvm::ArrayRef<ScheduleField<RowSchedule>> RowSchedule::fields() {
  static constexpr ScheduleField<RowSchedule> all[] = {
      {"rows", &RowSchedule::rows}, {"vectors", &RowSchedule::vectors}};
  return all;
}

namespace {

constexpr int64_t maxTileRows = 14;
constexpr int64_t maxVectors = 4;
constexpr int64_t maxUnroll = 8;

Knob upTo(int64_t most) {
  auto values = llvm::seq_inclusive<int64_t>(1, most);
  return {values.begin(), values.end()};
}

/// Powers of `base`, up to the first that reaches `count`.
Knob powersCovering(int64_t count, int64_t base) {
  Knob values{1};
  while (values.back() < count)
    values.push_back(values.back() * base);
  return values;
}

Error requireRange(llvm::StringRef name, int64_t value, int64_t least,
                   int64_t most) {
  if (value >= least && value <= most)
    return Error::success();
  return makeError("{} must be between {} and {}, but is {}", name, least, most,
                   value);
}

/// What differs between the two kinds of kernel. `knobs` has one entry for each
/// of the schedule's fields.
struct ProductFamily {
  using Struct = ProductSchedule;

  std::vector<Knob> knobs() const {
    int64_t vectors = ceilDiv(product.columns, machine.lanes);
    Knob unrolls{1, 2, 4};
    std::erase_if(unrolls,
                  [&](int64_t unroll) { return innerTaps() % unroll != 0; });
    bool streamsWeights = product.kind == Product::Kind::Dense &&
                          product.weights && product.weights->isFixed;
    return {upTo(std::min(maxTileRows, product.rows.count())),
            upTo(std::min(maxVectors, vectors)),
            powersCovering(std::min<int64_t>(product.rows.count(), 256), 2),
            powersCovering(std::min<int64_t>(vectors, 256), 4),
            {0, 1},
            unrolls,
            streamsWeights ? Knob{0, 1} : Knob{0}};
  }

  /// Leaves out what is legal but spills registers, or repeats another
  /// schedule.
  bool isWorthTrying(const Struct &schedule) const {
    ProductGrid grid(product, schedule, machine.lanes);
    return (schedule.tileRows + 1) * schedule.tileVectors + 1 <=
               machine.registers &&
           schedule.blockTiles / 2 < grid.tiles &&
           schedule.blockPanels / 4 < grid.panels &&
           (!schedule.columnsFirst ||
            (grid.rowBlocks > 1 && grid.columnBlocks > 1));
  }

  Error check(const Struct &schedule) const {
    AOE_CHECK(requireRange("tileRows", schedule.tileRows, 1, maxTileRows));
    AOE_CHECK(requireRange("tileVectors", schedule.tileVectors, 1, maxVectors));
    AOE_CHECK(requireRange("blockTiles", schedule.blockTiles, 1, INT32_MAX));
    AOE_CHECK(requireRange("blockPanels", schedule.blockPanels, 1, INT32_MAX));
    AOE_CHECK(requireRange("columnsFirst", schedule.columnsFirst, 0, 1));
    AOE_CHECK(requireRange("unroll", schedule.unroll, 1, maxUnroll));
    AOE_CHECK(requireRange("prefetch", schedule.prefetch, 0, 1));
    if (innerTaps() % schedule.unroll != 0)
      return makeError("unroll must divide {}, but is {}", innerTaps(),
                       schedule.unroll);
    return Error::success();
  }

  double predict(const Struct &schedule) const {
    return predictUs(spec, product, schedule, machine);
  }
  int64_t innerTaps() const { return product.taps.simplified().sizes.back(); }

  KernelSpec spec;
  Product product;
  Machine machine;
};

struct RowFamily {
  using Struct = RowSchedule;

  std::vector<Knob> knobs() const {
    return {powersCovering(spec.countRows(), 4),
            powersCovering(
                std::min(maxVectors, spec.domain.back() / machine.lanes), 2)};
  }
  static bool isWorthTrying(const Struct &) { return true; }
  static Error check(const Struct &schedule) {
    AOE_CHECK(
        requireRange("rows", schedule.rows, 1, 4 * ascend::maxTensorElements));
    return requireRange("vectors", schedule.vectors, 1, maxVectors);
  }
  double predict(const Struct &schedule) const {
    return predictUs(spec, schedule, machine);
  }

  KernelSpec spec;
  Machine machine;
};

template <typename Family>
class KernelSpace final : public Space {
public:
  using Struct = typename Family::Struct;

  explicit KernelSpace(Family family) : family(std::move(family)) {}

  std::vector<Knob> getKnobs() const override { return family.knobs(); }

  std::optional<Schedule>
  decode(llvm::ArrayRef<int64_t> values) const override {
    Struct schedule;
    for (auto [field, value] : llvm::zip(Struct::fields(), values))
      schedule.*field.member = value;
    return family.isWorthTrying(schedule) ? std::optional(toSchedule(schedule))
                                          : std::nullopt;
  }

  /// The cost model's choice among all schedules, so that a tuned gain is one
  /// that only measurement could find.
  Schedule getDefault() const override {
    if (!choice) {
      Struct best;
      double bestUs = family.predict(best);
      chooseBest(getKnobs(), 0, best, best, bestUs);
      choice = toSchedule(best);
    }
    return *choice;
  }

  Error check(const Schedule &schedule) const override {
    AOE_TRY(Struct fields, fromSchedule<Struct>(schedule));
    return family.check(fields);
  }

private:
  void chooseBest(llvm::ArrayRef<Knob> knobs, size_t knob, Struct schedule,
                  Struct &best, double &bestUs) const {
    if (knob < knobs.size()) {
      for (int64_t value : knobs[knob]) {
        schedule.*Struct::fields()[knob].member = value;
        chooseBest(knobs, knob + 1, schedule, best, bestUs);
      }
    } else if (family.isWorthTrying(schedule) &&
               family.predict(schedule) < bestUs) {
      best = schedule;
      bestUs = family.predict(schedule);
    }
  }

  Family family;
  mutable std::optional<Schedule> choice;
};

template <typename Family>
class KernelModel final : public CostModel {
public:
  explicit KernelModel(Family family) : family(std::move(family)) {}
  double predictUs(const Schedule &schedule) const override {
    return family.predict(
        llvm::cantFail(fromSchedule<typename Family::Struct>(schedule)));
  }
  std::string getVersion() const override { return "host-analytic-1"; }

private:
  Family family;
};

template <typename Family>
Task taskOf(const Family &family) {
  return {.space = std::make_unique<KernelSpace<Family>>(family),
          .model = std::make_unique<KernelModel<Family>>(family)};
}

} // namespace

Task createKernelTask(const KernelSpec &spec, const Machine &machine) {
  return spec.product ? taskOf(ProductFamily{spec, *spec.product, machine})
                      : taskOf(RowFamily{spec, machine});
}

} // namespace aoe::host
