#ifndef AOE_TARGET_HOST_SCHEDULES_H
#define AOE_TARGET_HOST_SCHEDULES_H

#include "aoe/Target/Host/KernelSpec.h"
#include "aoe/Target/Host/Machine.h"
#include "aoe/Tuning/Task.h"

namespace aoe::host {

/// The space and the cost model of a kernel. The task has no runner yet.
/// docs/host.md explains the fields of its schedules.
tuning::Task createKernelTask(const KernelSpec &spec, const Machine &machine);

} // namespace aoe::host

#endif // AOE_TARGET_HOST_SCHEDULES_H
