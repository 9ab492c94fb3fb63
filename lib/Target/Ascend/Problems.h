// Reads a subgraph as work for the cube or for the vector cores.

#ifndef AOE_LIB_TARGET_ASCEND_PROBLEMS_H
#define AOE_LIB_TARGET_ASCEND_PROBLEMS_H

#include "aoe/Dialect/Ascend/Ascend.h"
#include "aoe/Target/Ascend/Work.h"

namespace aoe::npu {

/// The type that the device runs: the graph's own where it is compiled already,
/// and otherwise that of ATC's default precision, `force_fp16`.
mlir::TensorType getCompiledType(mlir::Value value);

/// The compiled size of a static tensor.
double getCompiledBytes(mlir::Value value);

/// Why the AI cores cannot run a static subgraph, if they cannot.
Error checkRunsOnAiCore(ascend::SubgraphOp subgraph);

/// Absent unless the subgraph is a matrix product or a convolution that the AI
/// cores can run, with static shapes.
std::optional<CubeProblem> readCubeProblem(ascend::SubgraphOp subgraph);

/// Operators that run as one kernel, and the tensors that it reads and writes.
struct KernelView {
  mlir::Operation *main;
  llvm::SmallVector<mlir::Operation *> operators;
  llvm::SmallVector<mlir::Value> inputs, outputs;
};

KernelView viewKernel(ascend::SubgraphOp subgraph);

VectorProblem readVectorProblem(const KernelView &kernel);

/// Whether `op` is in a graph that stands for rows of a profile.
bool isFromProfile(mlir::Operation *op);

} // namespace aoe::npu

#endif // AOE_LIB_TARGET_ASCEND_PROBLEMS_H
