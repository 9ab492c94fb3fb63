// The conditions of rules.json. docs/extending.md describes their syntax.

#ifndef AOE_LIB_TARGET_ASCEND_ATC_CONDITION_H
#define AOE_LIB_TARGET_ASCEND_ATC_CONDITION_H

#include "Outline.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace aoe::npu::atc {

/// What the file says about the tensors around a node.
struct Surroundings {
  llvm::DenseMap<llvm::StringRef, const TensorOutline *> tensors;
  /// The names that are an input of some node or an output of some graph.
  llvm::DenseSet<llvm::StringRef> usedNames;
  /// The operator that gives each tensor, and those that use it.
  llvm::DenseMap<llvm::StringRef, llvm::StringRef> producers;
  llvm::DenseMap<llvm::StringRef, llvm::SmallVector<llvm::StringRef, 1>> users;
};

/// Whether `node` meets `condition`, such as "inputs() is 2, alpha not 1".
bool meetsCondition(const NodeOutline &node, llvm::StringRef condition,
                    const Surroundings &surroundings);

} // namespace aoe::npu::atc

#endif // AOE_LIB_TARGET_ASCEND_ATC_CONDITION_H
