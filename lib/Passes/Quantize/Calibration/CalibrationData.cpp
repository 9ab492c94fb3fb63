#include "aoe/Passes/Quantize/CalibrationData.h"

#include "BatchFiles.h"

#include "aoe/Dialect/Ascend/Operators.h"
#include "aoe/Support/Progress.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::quantize {

static Error checkDeclaredTypes(Graph graph, StringRef types) {
  SmallVector<StringRef> given;
  llvm::SplitString(types, given, ";, ");
  auto wanted = llvm::map_to_vector(graph.getArguments(), [](Value input) {
    return nameElementType(typeOf(input).getElementType());
  });
  if (!given.empty() &&
      !std::ranges::equal(given, wanted, &StringRef::equals_insensitive))
    return makeError("quantize:wrong-data-types", types,
                     fmt::join(wanted, ";"));
  return Error::success();
}

/// Sequence models may have the time first and the batch second.
static bool startsWithBatch(Graph graph, BlockArgument input) {
  TensorType type = typeOf(input);
  if (!type.hasRank() || type.getRank() < 2 || !type.isDynamicDim(0))
    return false;
  std::string symbol =
      StringRef(getInputSymbol(graph, input.getArgNumber(), 0)).lower();
  return type.getRank() != 3 || StringRef(symbol).contains("batch") ||
         symbol == "n" || symbol == "b" || type.getDimSize(1) > 1;
}

static bool repeatsOneValue(const Tensor &tensor) {
  if (tensor.size() < 2)
    return false;
  StringRef bytes = tensor.bytes();
  size_t width = bytes.size() / tensor.size();
  return bytes.drop_front(width) == bytes.drop_back(width);
}

Error CalibrationData::load(size_t batch) {
  if (batch == loadedBatch)
    return Error::success();
  loaded.clear();
  loadedBatch = SIZE_MAX;
  AOE_TRY(loaded, readBatch(graph, batches[batch], request.shapes));
  loadedBatch = batch;
  return Error::success();
}

Error CalibrationData::addParts(size_t batch) {
  constexpr int64_t partElements = 1 << 15, mostPartSamples = 8;
  AOE_CHECK(load(batch));
  hasVariedTensor |= !llvm::all_of(loaded, repeatsOneValue);
  int64_t samples =
      loaded.front().getShape().empty() ? 1 : loaded.front().getShape()[0];
  bool isDivisible = llvm::all_of(graph.getArguments(), [&](BlockArgument in) {
    return startsWithBatch(graph, in) &&
           loaded[in.getArgNumber()].getShape()[0] == samples;
  });
  int64_t step = samples;
  if (isDivisible)
    step = std::clamp<int64_t>(
        std::min(partElements * samples / loaded.front().size(),
                 samples * int64_t(batches.size()) / mostPartSamples),
        1, mostPartSamples);
  for (auto [input, tensor] : llvm::zip(graph.getArguments(), loaded)) {
    TensorType type = typeOf(input);
    if (type.hasRank() && type.getRank() > 1 && !type.isDynamicDim(0) &&
        type.getDimSize(0) != tensor.getShape()[0])
      step = type.getDimSize(0);
  }
  for (const Tensor &tensor : loaded)
    if (step < samples &&
        (tensor.getShape().empty() || tensor.getShape()[0] != samples))
      return makeError("quantize:cannot-divide",
                       llvm::join(batches[batch], "', '"), step);
  for (int64_t first = 0; first < samples; first += step)
    parts.push_back(
        {batch, first, std::min(step, samples - first), step >= samples});
  SmallVector<Type> types;
  for (const Tensor &tensor : loaded) {
    Extents shape(tensor.getShape());
    if (!isDivisible && step < samples)
      shape[0] = step;
    types.push_back(tensor.getType().clone(shape));
  }
  auto countFirst = [](ArrayRef<Type> list) {
    return list.empty() ? 0 : cast<TensorType>(list.front()).getNumElements();
  };
  if (countFirst(types) > countFirst(largestTypes)) {
    largestTypes = types;
    largestPart = parts.size() - 1;
  }
  return Error::success();
}

Expected<CalibrationData> CalibrationData::open(Graph graph,
                                                DataRequest request) {
  if (graph.getNumArguments() == 0)
    return makeError("quantize:no-inputs");
  AOE_CHECK(checkDeclaredTypes(graph, request.types));
  CalibrationData data;
  AOE_TRY(data.batches, findBatches(graph, request.folders));
  if (request.mostBatches > 0 &&
      int64_t(data.batches.size()) > request.mostBatches)
    data.batches.resize(request.mostBatches);
  data.graph = graph;
  data.request = std::move(request);
  Phase phase(message("quantize:phase.reading"), int64_t(data.batches.size()));
  for (size_t batch = 0; batch < data.batches.size(); ++batch) {
    AOE_CHECK(data.addParts(batch));
    phase.advance();
  }
  return data;
}

Expected<Tensors> CalibrationData::read(size_t part) {
  auto [batch, firstSample, samples, isWhole] = parts[part];
  AOE_CHECK(load(batch));
  if (isWhole)
    return loaded;
  Tensors inputs;
  for (const Tensor &tensor : loaded) {
    Extents shape(tensor.getShape());
    size_t stride = tensor.bytes().size() / std::exchange(shape[0], samples);
    AOE_TRY(inputs.emplace_back(),
            Tensor::fromBytes(
                tensor.getType().clone(shape),
                tensor.bytes().substr(firstSample * stride, samples * stride)));
  }
  return inputs;
}

std::string CalibrationData::describe(size_t part) const {
  return fmt::format("'{}'", fmt::join(batches[parts[part].batch], "', '"));
}

} // namespace aoe::quantize
