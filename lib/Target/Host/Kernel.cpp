#include "aoe/Target/Host/Kernel.h"

#include "Codegen/Jit.h"
#include "Codegen/KernelBuilder.h"
#include "Packing.h"

#include "llvm/Support/Parallel.h"

namespace aoe::host {

Error Kernel::compile(const tuning::Schedule &schedule,
                      const Machine &machine) {
  AOE_CHECK(createKernelTask(spec, machine).space->check(schedule));
  std::function<void(KernelBuilder &)> emit;
  int64_t leftFloats = 0;
  if (spec.product) {
    const Product &product = *spec.product;
    AOE_TRY(auto fields, tuning::fromSchedule<ProductSchedule>(schedule));
    ProductGrid grid(product, fields, machine.lanes);
    items = grid.items;
    panelWidth = grid.panelWidth;
    if (product.weights)
      packedFloats = product.weights->matrices.count() * grid.panels *
                     product.taps.count() * panelWidth;
    if (product.staging)
      stagedFloats =
          roundUp(aoe::product(product.staging->paddedSizes), machine.lanes);
    leftFloats =
        product.staging ? stagedFloats : spec.operandSizes[product.operand];
    emit = [&, fields](KernelBuilder &builder) {
      emitProductKernel(builder, spec, product, fields, machine.lanes);
    };
  } else {
    AOE_TRY(auto fields, tuning::fromSchedule<RowSchedule>(schedule));
    items = ceilDiv(spec.countRows(), fields.rows);
    emit = [&, fields](KernelBuilder &builder) {
      emitRowKernel(builder, spec, fields, machine.lanes);
    };
  }
  AOE_TRY(JitFunction function, compileKernel([&](mlir::ModuleOp module) {
            KernelBuilder builder(module, spec, leftFloats, packedFloats);
            emit(builder);
          }));
  entry = function.entry;
  code = function.owner;
  return Error::success();
}

std::vector<Expected<std::shared_ptr<Kernel>>>
Kernel::compileAll(llvm::ArrayRef<Request> requests, const Machine &machine) {
  std::vector<std::shared_ptr<Kernel>> kernels(requests.size());
  std::vector<std::string> failures(requests.size());
  llvm::parallelFor(0, requests.size(), [&](size_t index) {
    kernels[index].reset(new Kernel(*requests[index].spec));
    failures[index] = llvm::toString(
        kernels[index]->compile(requests[index].schedule, machine));
  });
  std::vector<Expected<std::shared_ptr<Kernel>>> results;
  for (auto [kernel, failure] : llvm::zip(kernels, failures)) {
    if (failure.empty())
      results.emplace_back(kernel);
    else
      results.emplace_back(makeError("{}", failure));
  }
  return results;
}

std::optional<unsigned> Kernel::getPrepackedOperand() const {
  if (spec.product && spec.product->weights && spec.product->weights->isFixed)
    return spec.product->weights->operand;
  return std::nullopt;
}

void Kernel::pack(ThreadPool &pool, const float *source, float *packed) const {
  if (spec.product && spec.product->weights)
    packWeights(pool, *spec.product->weights, spec.product->columns, panelWidth,
                source, packed);
}

int64_t Kernel::getScratchFloats() const {
  return stagedFloats + (getPrepackedOperand() ? 0 : packedFloats);
}

void Kernel::run(ThreadPool &pool, llvm::ArrayRef<const float *> operands,
                 const float *packed, float *result, float *scratch) const {
  const float *left = spec.product ? operands[spec.product->operand] : nullptr;
  if (spec.product && spec.product->staging) {
    stageImage(pool, *spec.product->staging, left, scratch);
    left = scratch;
  }
  if (spec.product && spec.product->weights && !packed) {
    pack(pool, operands[spec.product->weights->operand],
         scratch + stagedFloats);
    packed = scratch + stagedFloats;
  }
  llvm::SmallVector<const float *, 16> arrays(operands);
  arrays.append({left, packed, result});
  pool.run(items, [&](int64_t begin, int64_t end) {
    llvm::SmallVector<void *, 18> arguments;
    for (const float *&array : arrays)
      arguments.push_back(static_cast<void *>(&array));
    arguments.append({&begin, &end});
    entry(arguments.data());
  });
}

} // namespace aoe::host
