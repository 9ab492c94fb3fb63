#ifndef AOE_TARGET_HOST_KERNEL_H
#define AOE_TARGET_HOST_KERNEL_H

#include "aoe/Target/Host/Schedules.h"
#include "aoe/Target/Host/ThreadPool.h"

namespace aoe::host {

/// One task, compiled under one schedule.
class Kernel {
public:
  struct Request {
    const KernelSpec *spec;
    tuning::Schedule schedule;
  };

  /// Compiles the requests in parallel. An illegal schedule is an error.
  static std::vector<Expected<std::shared_ptr<Kernel>>>
  compileAll(llvm::ArrayRef<Request> requests, const Machine &machine);

  /// The operand that the caller packs once with `pack`, and passes in that
  /// form.
  std::optional<unsigned> getPrepackedOperand() const;
  int64_t getPackedFloats() const { return packedFloats; }
  void pack(ThreadPool &pool, const float *source, float *packed) const;

  int64_t getScratchFloats() const;

  /// `packed` is null unless there is a prepacked operand, and that operand's
  /// own entry is then read only if the formula streams it too.
  void run(ThreadPool &pool, llvm::ArrayRef<const float *> operands,
           const float *packed, float *result, float *scratch) const;

private:
  explicit Kernel(KernelSpec spec) : spec(std::move(spec)) {}
  Error compile(const tuning::Schedule &schedule, const Machine &machine);

  KernelSpec spec;
  int64_t items = 0;
  int64_t panelWidth = 0;
  int64_t packedFloats = 0;
  int64_t stagedFloats = 0;
  void (*entry)(void **) = nullptr;
  std::shared_ptr<void> code;
};

} // namespace aoe::host

#endif // AOE_TARGET_HOST_KERNEL_H
