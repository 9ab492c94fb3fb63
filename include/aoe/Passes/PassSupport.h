#ifndef AOE_PASSES_PASSSUPPORT_H
#define AOE_PASSES_PASSSUPPORT_H

#include "aoe/Passes/Passes.h"
#include "aoe/Target/Target.h"

#include <cmath>

namespace aoe {

/// Turns an error that concerns no particular node into a diagnostic.
inline mlir::LogicalResult diagnose(mlir::MLIRContext &context, Error error) {
  if (!error)
    return mlir::success();
  return mlir::emitError(mlir::UnknownLoc::get(&context),
                         llvm::toString(std::move(error)));
}

/// The servers' target and, for the host, their hardware. Empty without any.
inline std::pair<llvm::StringRef, llvm::StringRef>
getRemoteHost(mlir::ModuleOp module) {
  auto text = module->getAttrOfType<mlir::StringAttr>(ascend::attr::remoteHost);
  return (text ? text.getValue() : "").split(' ');
}

inline std::string resolveTargetName(mlir::ModuleOp module,
                                     llvm::StringRef name) {
  if (!name.equals_insensitive(automaticTarget))
    return name.str();
  if (llvm::StringRef remote = getRemoteHost(module).first; !remote.empty())
    return remote.str();
  if (auto search =
          module->getAttrOfType<ascend::SearchAttr>(ascend::attr::search))
    return search.getTarget().str();
  std::vector<std::string> fitting = findTargets(
      module->getAttrOfType<ascend::DeviceAttr>(ascend::attr::device));
  return fitting.empty() || llvm::is_contained(fitting, defaultTarget)
             ? defaultTarget
             : fitting.front();
}

/// Calls `action` with the named target and the module's active graphs.
inline mlir::LogicalResult withTarget(
    mlir::ModuleOp module, llvm::StringRef name, TargetOptions options,
    llvm::function_ref<Error(Target &, llvm::ArrayRef<ascend::Graph>)> action) {
  options.isNameAutomatic = name.equals_insensitive(automaticTarget);
  options.observed =
      module->getAttrOfType<ascend::DeviceAttr>(ascend::attr::device);
  if (auto cores =
          module->getAttrOfType<mlir::IntegerAttr>(ascend::attr::aiCores))
    options.aiCores = cores.getInt();
  options.remoteHost = getRemoteHost(module).second;
  Expected<std::unique_ptr<Target>> target =
      createTarget(resolveTargetName(module, name), options);
  if (!target)
    return diagnose(*module.getContext(), target.takeError());
  std::optional<llvm::SmallVector<ascend::Graph>> graphs =
      ascend::getActiveGraphs(module);
  return graphs ? diagnose(*module.getContext(), action(**target, *graphs))
                : mlir::failure();
}

/// The folder that the option `name` gives, unless it is "none".
inline Expected<std::optional<llvm::StringRef>>
parseFolder(llvm::StringRef name, llvm::StringRef value) {
  if (value.empty())
    return makeError("'{}' must be a folder or 'none', but is empty", name);
  return value == "none" ? std::nullopt : std::optional(value);
}

inline int64_t toNanoseconds(double microseconds) {
  constexpr double longest = 1e18;
  return std::llround(std::min(microseconds * 1e3, longest));
}

inline double toMicroseconds(int64_t nanoseconds) {
  return double(nanoseconds) / 1e3;
}

/// What it costs to hand `value` from one kernel to the next; 0 if it is
/// dynamic.
inline double predictHandoverUs(const Target &target, mlir::Value value) {
  auto type = mlir::cast<mlir::TensorType>(value.getType());
  return type.hasStaticShape() ? 2 * target.predictTransferUs(value) : 0;
}

} // namespace aoe

#endif // AOE_PASSES_PASSSUPPORT_H
