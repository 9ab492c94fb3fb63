#include "Vector/Instructions.h"
#include "Vector/Sweep.h"

namespace aoe::sim {
namespace {

/// In the order of `AscendC::ReduceOrder`.
enum class ResultOrder : uint8_t { ValueIndex, IndexValue, Value, Index };

struct Partial {
  double value;
  Origin origin;
  /// Of a maximum or a minimum.
  int64_t index;
};

/// Combines neighbours until one is left, and rounds each sum, as the hardware
/// does. There must be some.
Partial foldTree(llvm::MutableArrayRef<Partial> parts, Fold fold, Type type) {
  for (size_t step = 1; step < parts.size(); step *= 2) {
    for (size_t first = 0; first + step < parts.size(); first += 2 * step) {
      Partial &left = parts[first];
      const Partial &right = parts[first + step];
      double value = combine(fold, left.value, right.value);
      left = {decode(type, encode(type, value)), mix(left.origin, right.origin),
              value == left.value ? left.index : right.index};
    }
  }
  return parts.front();
}

class Reducer {
public:
  Reducer(Core &core, const Instruction &instruction)
      : core(core), instruction(instruction), type(instruction.a.type),
        fold(Fold(instruction.mode)),
        order(fold == Fold::Sum ? ResultOrder::Value
                                : ResultOrder(instruction.option)),
        sweep(core, instruction, type) {}

  int64_t run();

private:
  /// The result for some lanes of the repeat that was read last.
  std::optional<Partial> foldLanes(LaneMask mask, int first, int count) const;
  void storeResult(int64_t address, const Partial &result);
  int64_t getResultBytes() const;
  void finishWhole(llvm::MutableArrayRef<Partial> repeats);

  Core &core;
  const Instruction &instruction;
  Type type;
  Fold fold;
  ResultOrder order;
  Sweep sweep;
  Lanes values;
};

std::optional<Partial> Reducer::foldLanes(LaneMask mask, int first,
                                          int count) const {
  llvm::SmallVector<Partial, maxLanes> parts;
  for (int lane = first; lane < first + count; ++lane)
    if (hasLane(mask, lane))
      parts.push_back({decode(type, values.bits[lane]),
                       getFirstReader(values.origins[lane]), lane});
  if (parts.empty())
    return std::nullopt;
  return foldTree(parts, fold, type);
}

int64_t Reducer::getResultBytes() const {
  if (order == ResultOrder::Index)
    return 4;
  return getWidth(type) * (order == ResultOrder::Value ? 1 : 2);
}

void Reducer::storeResult(int64_t address, const Partial &result) {
  std::array<uint64_t, 2> words = {encode(type, result.value),
                                   uint64_t(result.index)};
  std::array origins = {result.origin, result.origin};
  Local target = instruction.dst;
  if (order == ResultOrder::IndexValue || order == ResultOrder::Index)
    std::swap(words[0], words[1]);
  if (order == ResultOrder::Index)
    target.type = Type::U32;
  core.ub.store(target, address, getResultBytes() / getWidth(target.type),
                words.data(), origins.data());
}

void Reducer::finishWhole(llvm::MutableArrayRef<Partial> repeats) {
  if (!sumsInRegister(instruction, core.architecture) &&
      core.architecture != Architecture::Ascend310B) {
    core.checkOperand(instruction.work);
    // A maximum keeps its index there in any case.
    core.ub.spoil(instruction.work, int64_t(repeats.size()) * getWidth(type) *
                                        (fold == Fold::Sum ? 1 : 2));
  }
  Partial result = foldTree(repeats, fold, type);
  core.at(Register::Accumulator) = encode(type, result.value);
  storeResult(instruction.dst.address, result);
}

int64_t Reducer::run() {
  Op op = instruction.op;
  // The 310P's header silently writes the index and the value instead.
  if (op == Op::ReduceRepeat && fold != Fold::Sum &&
      core.architecture == Architecture::Ascend310P &&
      (order == ResultOrder::Value || order == ResultOrder::Index))
    core.referee.fail(Rule::UnsupportedCall,
                      message("simulator:reduce-order", core.chip.name,
                              core.referee.getCall()));
  int group = op == Op::ReduceBlock  ? sweep.lanes / 8
              : op == Op::ReducePair ? 2
                                     : sweep.lanes;
  int64_t bytesPerRepeat = sweep.lanes / group * getResultBytes();
  core.checkOperand(instruction.dst, std::min(bytesPerRepeat, blockBytes));
  std::vector<Partial> repeats;
  for (int64_t repeat = 0; repeat < sweep.repeats; ++repeat) {
    sweep.read(instruction.a, instruction.aStride, repeat, values);
    for (int first = 0; first < sweep.lanes; first += group) {
      std::optional<Partial> part =
          foldLanes(sweep.getMask(repeat), first, group);
      if (!part)
        continue;
      if (op != Op::ReduceAll)
        storeResult(instruction.dst.address +
                        repeat * instruction.dstStride.repeat * bytesPerRepeat +
                        first / group * getResultBytes(),
                    *part);
      part->index += repeat * sweep.lanes;
      repeats.push_back(*part);
    }
  }
  if (op == Op::ReduceAll && !repeats.empty())
    finishWhole(repeats);
  return sweep.countElements();
}

} // namespace

int64_t runReduction(Core &core, const Instruction &instruction) {
  return Reducer(core, instruction).run();
}

} // namespace aoe::sim
