#include "Accuracy.h"

#include "aoe/Dialect/Ascend/Constants.h"
#include "aoe/Dialect/Ascend/Operators.h"
#include "aoe/Support/Progress.h"
#include "aoe/Support/Vectorize.h"
#include "aoe/Tensors/Convert.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::quantize {
namespace {

/// The sums of a cosine similarity. For integers, which are labels, the cosine
/// of their one-hot vectors is the share that agree.
struct Agreement {
  void add(const Agreement &other, double times = 1) {
    products += times * other.products;
    actualSquares += times * other.actualSquares;
    expectedSquares += times * other.expectedSquares;
  }

  double getError() const {
    double norms = std::sqrt(actualSquares) * std::sqrt(expectedSquares);
    if (!(norms > 0) || !std::isfinite(norms))
      return actualSquares == expectedSquares ? 0 : 1;
    // Below this, the error is that of the sums themselves.
    constexpr double negligible = 1e-12;
    double error = 1 - products / norms;
    return error < negligible ? 0 : error;
  }

  double products = 0, actualSquares = 0, expectedSquares = 0;
};

/// One for each output.
using Agreements = SmallVector<Agreement, 2>;

double sumProducts(const Tensor &left, const Tensor &right,
                   const Tensor &expected) {
  return foldElements(
      0.0, expected.size(),
      [a = left.floats(), b = right.floats(),
       wanted = expected.floats()](int64_t index) {
        double term = double(a[index]) * b[index];
        return std::abs(wanted[index]) < INFINITY ? term : 0;
      },
      std::plus());
}

/// If the data decides an output's shape and that changes, nothing agrees.
Expected<Agreement> compareOutput(const Tensor &actual,
                                  const Tensor &expected) {
  bool isComparable = actual.getType() == expected.getType();
  if (!expected.isFloat()) {
    Agreement agreement{0, double(actual.size()), double(expected.size())};
    for (int64_t index = 0; isComparable && index < actual.size(); ++index)
      agreement.products += actual.getInt(index) == expected.getInt(index);
    return agreement;
  }
  Type wide = Float32Type::get(expected.getType().getContext());
  AOE_TRY(Tensor got, convertTensor(actual, wide));
  AOE_TRY(Tensor wanted, convertTensor(expected, wide));
  return Agreement{isComparable ? sumProducts(got, wanted, wanted) : 0,
                   sumProducts(got, got, isComparable ? wanted : got),
                   sumProducts(wanted, wanted, wanted)};
}

Expected<Agreements> compareAll(const Tensors &actual,
                                const Tensors &expected) {
  Agreements agreements;
  for (auto [got, wanted] : llvm::zip(actual, expected)) {
    AOE_TRY(agreements.emplace_back(), compareOutput(got, wanted));
  }
  return agreements;
}

/// The spread is the jackknife's, which leaves out each part in turn.
MeasuredError findWorstOutput(ArrayRef<Agreements> parts) {
  MeasuredError worst;
  auto count = double(parts.size());
  for (size_t output = 0; output < parts.front().size(); ++output) {
    Agreement total;
    for (const Agreements &part : parts)
      total.add(part[output]);
    double error = total.getError(), squares = 0;
    for (const Agreements &part : parts) {
      Agreement others = total;
      others.add(part[output], -1);
      squares += std::pow(others.getError() - error, 2);
    }
    double spread = std::sqrt(squares * (count - 1) / count);
    if (error + spread > worst.error + worst.spread)
      worst = {error, spread};
  }
  return worst;
}

/// The classes are the channels of an image, and otherwise the last axis.
Expected<Tensor> findAnswers(const Tensor &scores) {
  ArrayRef<int64_t> shape = scores.getShape();
  size_t axis = shape.size() >= 4 ? 1 : shape.size() - 1;
  int64_t classes = shape.empty() ? 1 : shape[axis];
  int64_t count = classes < 2 ? 0 : scores.size() / classes;
  AOE_TRY(Tensor answers,
          Tensor::allocate(RankedTensorType::get(
              count, IntegerType::get(scores.getType().getContext(), 32))));
  int64_t run = count > 0 ? product(shape.drop_front(axis + 1)) : 1;
  for (int64_t place = 0; place < count; ++place) {
    int64_t first = place / run * classes * run + place % run;
    int64_t best = 0;
    for (int64_t other = 1; other < classes; ++other)
      if (scores.getFloat(first + other * run) >
          scores.getFloat(first + best * run))
        best = other;
    answers.setInt(place, best);
  }
  return answers;
}

Expected<Tensors> runForMetric(const Runner &runner, const Tensors &inputs,
                               const Choice &choice, Metric metric) {
  auto simulations = llvm::map_to_vector(
      choice, [](const Candidate *each) { return &each->simulation; });
  AOE_TRY(Tensors outputs, runner.run(inputs, simulations));
  for (Tensor &output : outputs)
    if (metric == Metric::Top1 && output.isFloat()) {
      AOE_TRY(output, findAnswers(output));
    }
  return outputs;
}

/// A probability near 0 or 1 hides all but the largest changes, and a label
/// hides more. The scores before them show each change.
Value findScores(Value output) {
  Value value = output;
  for (Operation *op = value.getDefiningOp(); op; op = value.getDefiningOp()) {
    bool saturates =
        isa<SoftmaxOp, ArgOp>(op) || isUnary(op, {UnaryKind::Sigmoid});
    if (!(saturates || isView(op) || isa<CastOp, TransposeOp>(op)) ||
        isFixed(op->getOperand(0)))
      break;
    value = op->getOperand(0);
    if (saturates)
      output = value;
  }
  return output;
}

/// Leaves out the scores that no op computes.
Expected<Tensors> runForScores(const Runner &runner, const Tensors &inputs,
                               ArrayRef<Value> scores,
                               ArrayRef<const Simulation *> simulations,
                               Interceptor compute) {
  Tensors found;
  auto keep = [&](Operation *op, ArrayRef<Tensor> operands,
                  Evaluator evaluate) -> Expected<Tensors> {
    AOE_TRY(Tensors results, compute(op, operands, evaluate));
    for (auto [value, tensor] : llvm::zip(op->getResults(), results))
      if (llvm::is_contained(scores, value))
        found.push_back(tensor);
    return results;
  };
  AOE_CHECK(runner.run(inputs, simulations, keep).takeError());
  return found;
}

} // namespace

Expected<OutputJudge> OutputJudge::create(Graph graph, const Runner &runner,
                                          CalibrationData &data,
                                          std::vector<size_t> parts,
                                          Metric metric) {
  OutputJudge judge;
  judge.graph = graph;
  judge.runner = &runner;
  judge.data = &data;
  judge.metric = metric;
  judge.parts = std::move(parts);
  judge.expected.resize(judge.parts.size());
  AOE_CHECK(forEachPart(graph.getContext(), data, judge.parts,
                        message("quantize:phase.reference"),
                        [&](size_t position, const Tensors &inputs) {
                          return runForMetric(runner, inputs, {}, metric)
                              .moveInto(judge.expected[position]);
                        }));
  if (metric == Metric::Top1 && judge.countAnswers() == 0)
    return makeError("quantize:no-classes");
  return judge;
}

int64_t OutputJudge::countAnswers() const {
  std::vector<int64_t> counts(expected.front().size());
  for (const Tensors &outputs : expected)
    for (auto [count, output] : llvm::zip(counts, outputs))
      count += output.size();
  std::erase(counts, 0);
  return counts.empty() ? 0 : std::ranges::min(counts);
}

Expected<MeasuredError> OutputJudge::measure(const Choice &choice) const {
  std::vector<Agreements> agreements(parts.size());
  AOE_CHECK(forEachPart(
      graph->getContext(), *data, parts,
      message("quantize:phase.checking", choice.size()),
      [&](size_t position, const Tensors &inputs) -> Error {
        AOE_TRY(Tensors outputs, runForMetric(*runner, inputs, choice, metric));
        return compareAll(outputs, expected[position])
            .moveInto(agreements[position]);
      }));
  return findWorstOutput(agreements);
}

Error measureEachAlone(Graph graph, const Runner &runner, CalibrationData &data,
                       ArrayRef<size_t> parts, const Choice &layers) {
  std::vector<std::vector<Agreements>> agreements(layers.size());
  auto scores =
      llvm::map_to_vector(graph.front().back().getOperands(), findScores);
  Phase phase(message("quantize:phase.ranking"),
              int64_t(parts.size() * layers.size()));
  for (size_t part : parts) {
    AOE_TRY(Tensors inputs, data.read(part));
    DenseMap<Operation *, Tensors> floatResults;
    auto remember = [&](Operation *op, ArrayRef<Tensor> operands,
                        Evaluator evaluate) -> Expected<Tensors> {
      AOE_TRY(floatResults[op], evaluate(operands));
      return floatResults[op];
    };
    AOE_TRY(Tensors expected,
            runForScores(runner, inputs, scores, {}, remember));
    auto runRest = [&](size_t index) -> Error {
      const Simulation &simulation = layers[index]->simulation;
      bool isReached = false;
      auto resume = [&](Operation *op, ArrayRef<Tensor> operands,
                        Evaluator evaluate) {
        isReached |= op == simulation.layer.op;
        return isReached ? evaluate(operands)
                         : Expected<Tensors>(floatResults.lookup(op));
      };
      AOE_TRY(Tensors outputs,
              runForScores(runner, inputs, scores, &simulation, resume));
      phase.advance();
      return compareAll(outputs, expected)
          .moveInto(agreements[index].emplace_back());
    };
    AOE_CHECK(forEachInParallel(graph.getContext(), layers.size(), runRest));
  }
  for (auto [layer, own] : llvm::zip(layers, agreements))
    layer->outcome->outputError = findWorstOutput(own).error;
  return Error::success();
}

} // namespace aoe::quantize
