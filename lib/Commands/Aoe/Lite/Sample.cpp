#include "Lite/Sample.h"

#include "aoe/Import/GraphFile.h"
#include "aoe/Passes/Shapes/ShapePlan.h"
#include "aoe/Reference/HalfPrecision.h"
#include "aoe/Reference/TestData.h"
#include "aoe/Tensors/Convert.h"

#include <cfloat>

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::commands {
namespace {

Graph getOnlyGraph(ModuleOp module) { return *module.getOps<Graph>().begin(); }

/// The model's input shapes, with the sizes that `given` fixes.
std::vector<InputShape> fixInputShapes(Graph graph,
                                       ArrayRef<InputShape> given) {
  std::vector<InputShape> shapes;
  for (BlockArgument input : graph.getArguments()) {
    InputShape &shape = shapes.emplace_back();
    shape.name = getInputName(graph, input.getArgNumber());
    if (typeOf(input).hasRank())
      shape.sizes = Extents(shapeOf(input));
    const auto *found = std::ranges::find(given, shape.name, &InputShape::name);
    if (found == given.end())
      continue;
    shape.sizes.resize(found->sizes.size(), ShapedType::kDynamic);
    for (auto [size, wanted] : llvm::zip(shape.sizes, found->sizes))
      if (!ShapedType::isDynamic(wanted))
        size = wanted;
  }
  return shapes;
}

bool fitsShapes(ArrayRef<Tensor> inputs, ArrayRef<InputShape> shapes) {
  return llvm::all_of_zip(
      inputs, shapes, [](const Tensor &input, const InputShape &shape) {
        return succeeded(verifyCompatibleShape(input.getShape(), shape.sizes));
      });
}

/// Takes the user's test data, or else the last gear.
Error chooseSampleShapes(const Job &job, Graph graph, LiteSample &sample) {
  AOE_TRY(ShapePlan plan, planShapes(graph, ShapeFlags::from(job.tuning)));
  std::vector<std::vector<InputShape>> gears;
  for (const Extents &gear : plan.gears)
    gears.push_back(fixInputShapes(graph, plan.fillIn(gear)));
  std::vector<InputShape> open = fixInputShapes(graph, plan.inputs);
  sample.shapes = gears.empty() ? open : gears.back();
  if (!plan.isPadded)
    gears = {open};
  sample.isDynamic = llvm::any_of(open, [](const InputShape &shape) {
    return ShapedType::isDynamicShape(shape.sizes);
  });
  for (InputShape &shape : sample.shapes)
    llvm::replace(shape.sizes, ShapedType::kDynamic, int64_t{1});
  if (job.tuning.testData.empty())
    return Error::success();
  AOE_TRY(sample.inputs, readInputs(graph, job.tuning.testData));
  if (llvm::none_of(gears, [&](ArrayRef<InputShape> shapes) {
        return fitsShapes(sample.inputs, shapes);
      }))
    return makeError("lite:test-data-shapes", job.tuning.testData);
  for (auto [shape, input] : llvm::zip(sample.shapes, sample.inputs))
    shape.sizes = Extents(input.getShape());
  return Error::success();
}

/// The mean relative error of those elements that differ, as in the benchmark.
double measureMeanBias(const Tensor &actual, const Tensor &expected) {
  double sum = 0;
  int64_t count = 0;
  for (int64_t index = 0; index < std::min(actual.size(), expected.size());
       ++index) {
    double size = std::abs(expected.getFloat(index));
    double error = std::abs(actual.getFloat(index) - expected.getFloat(index));
    bool isZero = size < FLT_EPSILON;
    if (error > (isZero ? 1e-5 : 1e-8 + 1e-5 * size)) {
      sum += isZero ? error : error / size;
      ++count;
    }
  }
  return count > 0 ? sum / double(count) : 0;
}

Error computeSample(Graph source, Graph converted, LiteSample &sample) {
  AOE_CHECK(checkRunnable(source));
  if (sample.inputs.empty()) {
    SmallVector<Type> types;
    for (auto [shape, input] : llvm::zip(sample.shapes, source.getArguments()))
      types.push_back(
          RankedTensorType::get(shape.sizes, typeOf(input).getElementType()));
    AOE_TRY(sample.inputs, seedTensors(types, {}));
  }
  AOE_TRY(sample.expected, runGraph(source, sample.inputs));
  AOE_TRY(Tensors actual, runInHalfPrecision(converted, sample.inputs));
  sample.error = measureOutputError(actual, sample.expected);
  for (auto [index, output] : llvm::enumerate(actual)) {
    sample.outputNames.push_back(getOutputName(source, index));
    sample.meanBias +=
        measureMeanBias(output, sample.expected[index]) / double(actual.size());
  }
  return Error::success();
}

void dropUnusedFromSample(Graph converted, LiteSample &sample) {
  for (BlockArgument input : llvm::reverse(converted.getArguments())) {
    if (!input.use_empty())
      continue;
    unsigned index = input.getArgNumber();
    sample.unusedInputs.push_back(sample.shapes[index].name);
    sample.shapes.erase(sample.shapes.begin() + index);
    if (!sample.inputs.empty())
      sample.inputs.erase(sample.inputs.begin() + index);
  }
}

/// The converter narrows the model's 64-bit types.
Type getLiteType(const Tensor &tensor) {
  Type element = tensor.getType().getElementType();
  Builder builder(element.getContext());
  if (element.isF64())
    return builder.getF32Type();
  if (element.isSignlessInteger(64) && !keepsWideIntegers())
    return builder.getI32Type();
  return element;
}

/// Beside these, the benchmark takes int64 inputs and int16 outputs.
bool isBenchmarkType(Type type, unsigned furtherWidth) {
  return type.isF32() || type.isF16() || type.isInteger(1) ||
         type.isInteger(8) || type.isSignlessInteger(32) ||
         type.isSignlessInteger(furtherWidth);
}

/// Each output has a line with its name, rank and sizes, and a line of values.
std::string printExpectedOutputs(const LiteSample &sample) {
  std::string text;
  for (auto [name, output] : llvm::zip(sample.outputNames, sample.expected)) {
    text += fmt::format("{} {}", name, output.getShape().size());
    for (int64_t size : output.getShape())
      text += fmt::format(" {}", size);
    for (int64_t index = 0; index < output.size(); ++index)
      fmt::format_to(std::back_inserter(text), "{}{}", index ? ' ' : '\n',
                     float(output.getFloat(index)));
    text += '\n';
  }
  return text;
}

} // namespace

bool keepsWideIntegers() { return getVariable("KEEP_ORIGIN_DTYPE") == "1"; }

Expected<LiteSample> runLiteSample(const Job &job, TunedModel &tuned,
                                   StringRef model) {
  MLIRContext &context = tuned.session->getContext();
  // Tuning has given these warnings.
  ScopedDiagnosticHandler quiet(&context, [](Diagnostic &diagnostic) {
    return success(diagnostic.getSeverity() != DiagnosticSeverity::Error);
  });
  // The files are read again, so that a fault of the export shows too.
  OwningOpRef<ModuleOp> source = importGraphFile(job.source, context);
  OwningOpRef<ModuleOp> converted = importGraphFile(model, context);
  if (!source || !converted)
    return makeError("lite:not-onnx", source ? model : StringRef(job.source));
  if (Attribute mode = getOnlyGraph(*tuned.prepared)->getAttr(attr::precision))
    getOnlyGraph(*converted)->setAttr(attr::precision, mode);
  LiteSample sample;
  AOE_CHECK(chooseSampleShapes(job, getOnlyGraph(*source), sample));
  if (Error error = computeSample(getOnlyGraph(*source),
                                  getOnlyGraph(*converted), sample))
    sample = {sample.shapes, sample.isDynamic, {}, toString(std::move(error))};
  else
    sample.isAccurate = sample.error <= tuned.tolerance;
  dropUnusedFromSample(getOnlyGraph(*converted), sample);
  return sample;
}

void addSampleShapes(const LiteSample &sample, ShellCommand &benchmark) {
  if (!sample.isDynamic)
    return;
  // The newer flag takes only such names, and the older one takes none.
  bool isByName = llvm::all_of(sample.shapes, [](const InputShape &shape) {
    return llvm::all_of(shape.name,
                        [](char letter) {
                          return llvm::isAlnum(letter) || letter == '_' ||
                                 letter == '.';
                        }) &&
           !shape.sizes.empty();
  });
  std::vector<std::string> entries;
  for (const InputShape &shape : sample.shapes)
    entries.push_back((isByName ? shape.name + ":" : "") +
                      formatGear(shape.sizes));
  benchmark.add(isByName ? "inputShape" : "inputShapes",
                llvm::join(entries, isByName ? ";" : ":"));
}

Error checkComparable(const LiteSample &sample, const FlagList &flags) {
  if (!flags.get("insert_op_conf").empty())
    return makeError("lite:aipp");
  if (StringRef type = flags.get("output_type");
      !llvm::is_contained({"", "FP32", "FP16"}, type))
    return makeError("lite:output.converted", type);
  for (auto [shape, input] : llvm::zip(sample.shapes, sample.inputs))
    if (!isBenchmarkType(getLiteType(input), 64))
      return makeError("lite:bad-type", shape.name);
  for (auto [name, output] : llvm::zip(sample.outputNames, sample.expected)) {
    if (!isBenchmarkType(getLiteType(output), 16))
      return makeError("lite:bad-type", name);
    if (llvm::any_of(name, llvm::isSpace))
      return makeError("lite:output.space", name);
    if (output.size() == 0 ||
        !llvm::all_of(output.toDoubles(),
                      [](double value) { return std::isfinite(float(value)); }))
      return makeError("lite:output.not-finite", name);
  }
  return Error::success();
}

Error writeSampleFiles(const LiteSample &sample, const FlagList &flags,
                       StringRef folder, ShellCommand &benchmark) {
  std::vector<std::string> files;
  for (const Tensor &input : sample.inputs) {
    files.push_back(
        joinPath(folder, fmt::format("input_{}.bin", files.size())));
    AOE_TRY(Tensor narrow, convertTensor(input, getLiteType(input)));
    AOE_CHECK(writeFile(files.back(), narrow.bytes()));
  }
  std::string expected = joinPath(folder, "expected.txt");
  AOE_CHECK(writeFile(expected, printExpectedOutputs(sample)));
  benchmark.add("inDataFile", llvm::join(files, ","));
  benchmark.add("benchmarkDataFile", expected);
  // Outputs near zero dominate the mean bias, so a device that rounds
  // differently needs a margin. The cosine does not depend on them.
  constexpr double leastPercent = 5, margin = 4;
  double percent = sample.isAccurate ? 100 * margin * sample.meanBias : 0;
  benchmark.add("accuracyThreshold",
                fmt::format("{:.0f}", std::max(leastPercent, percent)));
  // For an fp16 output, the benchmark's cosine writes past its buffer.
  StringRef type = flags.get("output_type");
  auto isHalf = [](const Tensor &output) {
    return getLiteType(output).isF16();
  };
  if (type.empty() ? llvm::none_of(sample.expected, isHalf) : type != "FP16")
    benchmark.add("cosineDistanceThreshold", "0.99");
  return Error::success();
}

} // namespace aoe::commands
