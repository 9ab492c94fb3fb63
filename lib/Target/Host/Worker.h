// Kernels are timed in another process, so that one that crashes or hangs costs
// a record rather than the run. Each request and answer is one line of JSON.

#ifndef AOE_LIB_TARGET_HOST_WORKER_H
#define AOE_LIB_TARGET_HOST_WORKER_H

#include "aoe/Dialect/Ascend/Ascend.h"
#include "aoe/Support/ChildProcess.h"
#include "aoe/Target/Host/Machine.h"
#include "aoe/Tuning/Task.h"

namespace aoe::host {

/// A runner for `subgraph`, which has about that many `operations`. It starts
/// `worker` when that is null, so the runners of one target can share one.
std::unique_ptr<tuning::Runner>
createRunner(ascend::SubgraphOp subgraph, const Machine &machine,
             double operations, std::unique_ptr<ChildProcess> &worker);

} // namespace aoe::host

#endif // AOE_LIB_TARGET_HOST_WORKER_H
