// Which devices a run uses, and which of the tasks are its own.

#ifndef AOE_TUNING_CHOICES_H
#define AOE_TUNING_CHOICES_H

#include "aoe/Support/Error.h"

#include <vector>

namespace aoe::tuning {

struct DeviceChoice {
  /// Distinct, and device 0 alone where the choice is automatic.
  std::vector<int64_t> numbers;
  bool isAutomatic = false;

  /// Reads "auto", "none", or a list such as "0,1".
  static Expected<DeviceChoice> parse(llvm::StringRef text);

  bool isNone() const { return numbers.empty(); }
};

/// One of the parts into which all possible tasks are divided.
struct Shard {
  uint64_t index = 0, count = 1;

  /// Reads "I/N". An empty text is the one shard that holds everything.
  static Expected<Shard> parse(llvm::StringRef text);

  /// Depends on nothing but the key, so that a task which several models share
  /// is searched once, and machines agree without talking.
  uint64_t findOwner(llvm::StringRef key) const;
};

} // namespace aoe::tuning

#endif // AOE_TUNING_CHOICES_H
