#ifndef AOE_TARGET_ASCEND_ASCENDTARGET_H
#define AOE_TARGET_ASCEND_ASCENDTARGET_H

namespace aoe::npu {

/// Registers one target for each known chip.
void registerAscendTargets();

} // namespace aoe::npu

#endif // AOE_TARGET_ASCEND_ASCENDTARGET_H
