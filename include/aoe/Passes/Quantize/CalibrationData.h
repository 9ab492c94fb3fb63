// The user's folder of real inputs. docs/quantize.md lists its forms.

#ifndef AOE_PASSES_QUANTIZE_CALIBRATIONDATA_H
#define AOE_PASSES_QUANTIZE_CALIBRATIONDATA_H

#include "aoe/Dialect/Ascend/Specialize.h"
#include "aoe/Tensors/Tensor.h"

namespace aoe::quantize {

struct DataRequest {
  /// One folder, or one for each input, separated by semicolons.
  std::string folders;
  /// The types and the shapes of raw files. Both may be empty.
  std::string types;
  std::vector<ascend::InputShape> shapes;
  /// 0 takes all.
  int64_t mostBatches = 0;
};

/// Holds one file's batch in memory at a time. A large batch is handed out in
/// parts, so that some can be held out and a run needs little memory.
class CalibrationData {
public:
  /// Reads and checks every file. An error names the file.
  static Expected<CalibrationData> open(ascend::Graph graph,
                                        DataRequest request);

  size_t countBatches() const { return batches.size(); }
  size_t countParts() const { return parts.size(); }
  int64_t countSamples(size_t part) const { return parts[part].samples; }

  /// One tensor for each input. They must not be written.
  Expected<Tensors> read(size_t part);

  /// The file or files that hold a part, for messages.
  std::string describe(size_t part) const;

  /// The types of the largest batch, as the graph would take it.
  llvm::ArrayRef<mlir::Type> getLargestTypes() const { return largestTypes; }

  /// A part of that batch.
  size_t getLargestPart() const { return largestPart; }

  /// Whether each tensor is one repeated value, as zeros or ones are.
  bool isUniform() const { return !hasVariedTensor; }

private:
  struct Part {
    size_t batch;
    int64_t firstSample, samples;
    bool isWhole;
  };

  Error addParts(size_t batch);
  Error load(size_t batch);

  ascend::Graph graph;
  DataRequest request;
  /// The files of each batch.
  std::vector<std::vector<std::string>> batches;
  std::vector<Part> parts;
  llvm::SmallVector<mlir::Type> largestTypes;
  size_t largestPart = 0;
  size_t loadedBatch = SIZE_MAX;
  Tensors loaded;
  bool hasVariedTensor = false;
};

} // namespace aoe::quantize

#endif // AOE_PASSES_QUANTIZE_CALIBRATIONDATA_H
