#include "aoe/Tuning/Schedule.h"

namespace aoe::tuning {

llvm::json::Object toJson(const Schedule &schedule) {
  llvm::json::Object object;
  for (const auto &[name, value] : schedule)
    object[name] = value;
  return object;
}

} // namespace aoe::tuning
