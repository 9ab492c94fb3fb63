#include "aoe/Target/Host/Bench.h"

#include "Layouts.h"
#include "Packing.h"

#include "aoe/Support/Stopwatch.h"
#include "aoe/Tuning/Strategy.h"

#include <cmath>
#include <numeric>

using namespace aoe::ascend;
using namespace aoe::tuning;

namespace aoe::host {

/// Values that keep every function of the formula in its well-conditioned,
/// unsaturated range, where a wrong element shows.
static void fillSeeded(Tensor &tensor, unsigned operand, const KernelSpec &spec,
                       Random &random) {
  bool needsPositive = llvm::any_of(spec.formula, [&](const Term &term) {
    using enum UnaryKind;
    if (term.kind == Term::Kind::Binary)
      return term.binary == BinaryKind::Div &&
             spec.formula[term.rhs].kind != Term::Kind::Constant;
    return llvm::is_contained({Sqrt, Log, Reciprocal}, term.unary);
  });
  double centre = needsPositive ? 1.5 : 0;
  double spread = 1;
  if (spec.product && spec.product->operand == operand)
    centre = 0;
  if (spec.product && spec.product->weights &&
      spec.product->weights->operand == operand) {
    centre = 0;
    spread = 3 / std::sqrt(double(spec.product->taps.count()));
  }
  for (int64_t index = 0; index < tensor.size(); ++index)
    tensor.floats()[index] =
        float(centre + spread * (2 * random.fraction() - 1));
}

static Expected<Tensor> toLayout(const Tensor &rowMajor, Layout layout) {
  if (layout == Layout::RowMajor)
    return rowMajor;
  AOE_TRY(Tensor result, Tensor::allocate(rowMajor.getType()));
  Extents strides = getStrides(rowMajor.getShape(), layout);
  for (int64_t index = 0; index < rowMajor.size(); ++index)
    result.floats()[stridedOffset(index, rowMajor.getShape(), strides)] =
        rowMajor.floats()[index];
  return result;
}

Expected<std::unique_ptr<Bench>> Bench::create(SubgraphOp subgraph,
                                               const Machine &machine) {
  AOE_TRY(KernelSpec spec, readKernelSpec(subgraph));
  std::unique_ptr<Bench> bench(new Bench(spec, machine));
  Random random(1);
  Tensors logical;
  for (auto [index, type] : llvm::enumerate(subgraph.getOperandTypes())) {
    AOE_TRY(Tensor input,
            Tensor::allocate(mlir::cast<mlir::RankedTensorType>(type)));
    fillSeeded(input, index, spec, random);
    logical.push_back(input);
    AOE_TRY(bench->inputs.emplace_back(),
            toLayout(input, subgraph.getOperandLayout(index)));
  }
  AOE_TRY(Tensors reference, evaluate(subgraph, logical));
  AOE_TRY(bench->expected, toLayout(reference[0], subgraph.getResultLayout(0)));
  AOE_TRY(bench->result, Tensor::allocate(reference[0].getType()));
  return bench;
}

int64_t Bench::getBytes() const {
  int64_t floats =
      llvm::sum_of(spec.operandSizes) + 2 * result.size() + scratch.size();
  for (const auto &[schedule, candidate] : candidates)
    floats += candidate.packed.size();
  return floats * int64_t(sizeof(float));
}

/// Drops a tensor from every cache. In a real model, the other layers' weights
/// have done so by the time that a layer runs again.
static void evict(const Tensor &tensor, ThreadPool &pool) {
  constexpr int64_t lineBytes = 64;
  pool.run(ceilDiv(int64_t(tensor.bytes().size()), lineBytes),
           [&](int64_t begin, int64_t end) {
             for (int64_t line = begin; line < end; ++line) {
               [[maybe_unused]] const char *address =
                   tensor.data() + line * lineBytes;
#ifdef __x86_64__
               __builtin_ia32_clflush(address);
#elif defined(__aarch64__)
      asm volatile("dc civac, %0" : : "r"(address) : "memory");
#endif
             }
             std::atomic_thread_fence(std::memory_order_seq_cst);
           });
}

double Bench::timeCall(const Candidate &candidate, ThreadPool &pool) {
  auto operands =
      llvm::map_to_vector(inputs, [](const Tensor &input) -> const float * {
        return input.floats();
      });
  evict(candidate.packed, pool);
  Stopwatch stopwatch;
  candidate.kernel->run(pool, operands, candidate.packed.floats(),
                        result.floats(), scratch.floats());
  return stopwatch.microseconds();
}

Error Bench::prepareAndCheck(Candidate &candidate, ThreadPool &pool) {
  mlir::MLIRContext *context = result.getType().getContext();
  const Kernel &kernel = *candidate.kernel;
  if (std::optional<unsigned> operand = kernel.getPrepackedOperand()) {
    AOE_TRY(candidate.packed,
            allocateFloats(kernel.getPackedFloats(), context));
    kernel.pack(pool, inputs[*operand].floats(), candidate.packed.floats());
  }
  if (kernel.getScratchFloats() > scratch.size()) {
    AOE_TRY(scratch, allocateFloats(kernel.getScratchFloats(), context));
  }
  // NaNs show any element that the kernel fails to write.
  std::fill_n(result.floats(), result.size(), NAN);
  std::fill_n(scratch.floats(), scratch.size(), NAN);
  timeCall(candidate, pool);
  Deviation deviation = measureDeviation(result, expected);
  if (!deviation.isWithin(tolerance))
    return makeError("its output is off by {:g}, where the reference's largest "
                     "value is {:g}",
                     deviation.largestError, deviation.magnitude);
  return Error::success();
}

std::vector<std::string> Bench::check(llvm::ArrayRef<Schedule> schedules,
                                      ThreadPool &pool) {
  // A search returns only to its best schedule, which is in every request.
  std::erase_if(candidates, [&](const auto &entry) {
    return !llvm::is_contained(schedules, entry.first);
  });
  std::vector<Kernel::Request> requests;
  for (const Schedule &schedule : schedules)
    if (candidates.try_emplace(schedule).second)
      requests.push_back({&spec, schedule});
  for (auto [request, kernel] :
       llvm::zip(requests, Kernel::compileAll(requests, machine))) {
    Candidate &candidate = candidates[request.schedule];
    Error error = std::move(kernel).moveInto(candidate.kernel);
    candidate.failure = llvm::toString(
        error ? std::move(error) : prepareAndCheck(candidate, pool));
  }
  std::vector<std::string> failures;
  for (const Schedule &schedule : schedules)
    failures.push_back(candidates[schedule].failure);
  return failures;
}

std::vector<Measurement> Bench::measure(llvm::ArrayRef<Schedule> schedules,
                                        Effort effort, ThreadPool &pool) {

  std::vector<Measurement> measurements;
  std::vector<size_t> order;
  for (auto [index, failure] : llvm::enumerate(check(schedules, pool))) {
    measurements.push_back({{}, failure});
    if (failure.empty())
      order.push_back(index);
  }

  bool confirms = effort == Effort::Confirm;
  int leastRounds = confirms ? 15 : 5;
  constexpr int mostRounds = 200;
  double leastSeconds = (confirms ? 0.03 : 0.015) * double(order.size());
  std::mt19937 random(order.size());
  Stopwatch stopwatch;
  for (int round = 0;
       round < mostRounds &&
       (round < leastRounds || stopwatch.seconds() < leastSeconds);
       ++round) {
    // A fixed order would favour whoever runs after a helpful neighbour.
    llvm::shuffle(order.begin(), order.end(), random);
    for (size_t index : order)
      measurements[index].samplesUs.push_back(
          timeCall(candidates[schedules[index]], pool));
  }
  return measurements;
}

} // namespace aoe::host
