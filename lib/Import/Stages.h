// One compile dumps a graph at many stages, and its partitions too.

#ifndef AOE_LIB_IMPORT_STAGES_H
#define AOE_LIB_IMPORT_STAGES_H

#include "Ge/Model.h"

namespace aoe {

/// Enough of a dump to tell whether another is the same graph.
struct DumpSummary {
  DumpSummary(std::string path, const ge::Model &model);

  struct Operator {
    /// Of the node's names, now and before fusion, each together with its
    /// shapes.
    llvm::SmallVector<uint64_t, 1> shapedHashes;
    uint64_t nameHash;
  };

  std::string path;
  std::vector<Operator> operators;
  bool hasShapes = false, isPartition = false;
};

/// Whether the file's name is that of a stage, rather than of an operator.
bool isNamedAfterStage(llvm::StringRef path);

/// For each dump, the number of the one that stands for it, which is its own if
/// it is to be read. That is the latest stage that has shapes.
std::vector<size_t> chooseStages(llvm::ArrayRef<DumpSummary> dumps);

} // namespace aoe

#endif // AOE_LIB_IMPORT_STAGES_H
