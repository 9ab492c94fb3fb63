// Rough times from a generic out-of-order core. They only rank candidates for
// measurement and choose the default, so they are never reported as gains.

#ifndef AOE_LIB_TARGET_HOST_COSTMODEL_H
#define AOE_LIB_TARGET_HOST_COSTMODEL_H

#include "aoe/Target/Host/Schedules.h"

namespace aoe::host {

constexpr double cyclesPerUs = 3000;
constexpr double launchUs = 1;
/// From a cache that is farther than L2.
constexpr double farBytesPerCycle = 12;

double predictUs(const KernelSpec &spec, const Product &product,
                 const ProductSchedule &schedule, const Machine &machine);
double predictUs(const KernelSpec &spec, const RowSchedule &schedule,
                 const Machine &machine);

} // namespace aoe::host

#endif // AOE_LIB_TARGET_HOST_COSTMODEL_H
