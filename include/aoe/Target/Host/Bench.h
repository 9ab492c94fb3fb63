#ifndef AOE_TARGET_HOST_BENCH_H
#define AOE_TARGET_HOST_BENCH_H

#include "aoe/Reference/Interpreter.h"
#include "aoe/Target/Host/Kernel.h"

namespace aoe::host {

/// Checks and times schedules of one subgraph in this process, on seeded
/// inputs.
class Bench {
public:
  /// A result is right if it is this close to the reference's, as a share of
  /// the reference's largest magnitude.
  static constexpr double tolerance = 1e-4;

  /// Makes the inputs, and runs the reference interpreter on them. `placement`
  /// is that of every buffer that a kernel gets.
  static Expected<std::unique_ptr<Bench>>
  create(ascend::SubgraphOp subgraph, const Machine &machine,
         Placement placement = Placement::Fast);

  /// For each schedule, why it does not compile or is wrong; empty if it is
  /// right.
  std::vector<std::string> check(llvm::ArrayRef<tuning::Schedule> schedules,
                                 ThreadPool &pool);

  /// As `tuning::Runner::measure`.
  std::vector<tuning::Measurement>
  measure(llvm::ArrayRef<tuning::Schedule> schedules, tuning::Effort effort,
          ThreadPool &pool);

  /// About the memory that this bench holds.
  int64_t getBytes() const;

private:
  struct Candidate {
    std::shared_ptr<Kernel> kernel;
    std::shared_ptr<char> packed;
    Kernel::Workspace workspace;
    std::string failure;
  };

  Bench(KernelSpec spec, Machine machine, Placement placement)
      : spec(std::move(spec)), machine(std::move(machine)),
        placement(placement) {}

  Error prepareAndCheck(Candidate &candidate, ThreadPool &pool);
  void imitateModel(const Candidate &candidate, ThreadPool &pool);
  double timeCall(const Candidate &candidate, ThreadPool &pool);

  KernelSpec spec;
  Machine machine;
  Placement placement;
  /// These two are in the kernel's layouts.
  Tensors inputs;
  Tensor expected;
  Tensor result;
  std::map<tuning::Schedule, Candidate> candidates;
};

} // namespace aoe::host

#endif // AOE_TARGET_HOST_BENCH_H
