#ifndef AOE_SUPPORT_NEIGHBOURS_H
#define AOE_SUPPORT_NEIGHBOURS_H

#include "llvm/ADT/STLExtras.h"

namespace aoe {

/// Each element with the one after it. The range may be empty, which
/// `llvm::drop_begin` alone does not allow.
template <typename Range>
auto pairNeighbours(Range &range) {
  return llvm::zip(range, llvm::drop_begin(range, range.empty() ? 0 : 1));
}

} // namespace aoe

#endif // AOE_SUPPORT_NEIGHBOURS_H
