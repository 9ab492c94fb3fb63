#ifndef AOE_PASSES_PASSES_H
#define AOE_PASSES_PASSES_H

#include "mlir/Pass/Pass.h"

namespace aoe {

/// The chip that the source shows or, where it shows none, `defaultTarget`.
constexpr const char *automaticTarget = "auto";
constexpr const char *defaultTarget = "Ascend910B2";
constexpr const char *defaultBankFolder = "aoe_workspace/bank";
constexpr const char *defaultReportFolder = "aoe_workspace/report";
constexpr const char *defaultStrategy = "GA";
constexpr const char *defaultCannVersion = "8.0.0";
constexpr double defaultBudgetSeconds = 60;
constexpr const char *automaticDevice = "auto";
constexpr double defaultDeviceTimeoutSeconds = 120;
constexpr uint64_t defaultSeed = 1;
constexpr int64_t defaultGears = 4;

#define GEN_PASS_DECL
#include "aoe/Passes/Passes.h.inc"

} // namespace aoe

#endif // AOE_PASSES_PASSES_H
