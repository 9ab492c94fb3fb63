#ifndef AOE_TARGET_HOST_MACHINE_H
#define AOE_TARGET_HOST_MACHINE_H

#include <cstdint>
#include <string>

namespace aoe::host {

/// What kernels are shaped for. Any shape runs correctly on any processor.
struct Machine {
  /// The processor's model and its vector extension.
  std::string name;
  /// The floats in one vector register.
  int64_t lanes;
  int64_t registers;
  int64_t l1Bytes;
  int64_t l2Bytes;
  int64_t threads;

  /// With 0 threads, takes every processor that this process may use.
  static Machine detect(int64_t threads);

  /// As in "znver3 AVX2, 2 threads".
  std::string describe() const;
};

} // namespace aoe::host

#endif // AOE_TARGET_HOST_MACHINE_H
