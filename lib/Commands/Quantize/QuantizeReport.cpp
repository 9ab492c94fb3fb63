#include "QuantizeReport.h"

#include "aoe/Support/Rank.h"

using llvm::StringRef;

namespace aoe::commands {
namespace {

using quantize::Decision;
using quantize::LayerOutcome;
using quantize::Outcome;
using report::Kind;
using Cell = report::Value;

constexpr report::HeadingMaker makeHeading{"quantize-command:label."};

Cell toCell(std::optional<double> number) { return number ? *number : Cell(); }

/// Errors are often too small for a fixed number of places.
Cell toErrorCell(std::optional<double> error) {
  return error ? Cell::formatted(*error, fmt::format("{:.2g}", *error))
               : Cell();
}

Cell describeDecision(const LayerOutcome &layer) {
  constexpr StringRef names[] = {"int8", "unsupported", "skipped", "slower",
                                 "over_budget"};
  StringRef name = names[size_t(layer.decision)];
  return Cell::enumerated(
      name.str(),
      message(fmt::format("quantize-command:decision.{}", name), layer.reason));
}

report::Table listLayerOutcomes(StringRef title,
                                llvm::ArrayRef<LayerOutcome> layers) {
  report::Table table{
      .title = message(fmt::format("quantize-command:table.{}", title)),
      .columns = {makeHeading("name"),
                  makeHeading("op"),
                  makeHeading("error", Kind::Share),
                  makeHeading("output_error", Kind::Number),
                  makeHeading("saving_us", Kind::Microseconds),
                  makeHeading("method"),
                  makeHeading("smoothing", Kind::Number),
                  makeHeading("decision"),
                  {"reason"},
                  {"multiply_adds", "", Kind::Count}},
      .briefRows = 5,
      .briefWidth = 48};
  for (const LayerOutcome &layer : layers)
    table.rows.push_back(
        {layer.name, layer.op, toCell(layer.error),
         toErrorCell(layer.outputError), toCell(layer.savingUs), layer.method,
         layer.smoothing > 0 ? layer.smoothing : Cell(),
         describeDecision(layer), layer.reason, layer.multiplyAdds});
  return table;
}

void addLayerTables(const Outcome &outcome, report::Page &page) {
  std::vector<LayerOutcome> ranked = outcome.layers;
  std::erase_if(ranked, [](const LayerOutcome &each) { return !each.error; });
  rankBy(ranked, [](const LayerOutcome &layer) {
    return std::pair(layer.outputError, layer.error);
  });
  report::Table byError = listLayerOutcomes("by-error", ranked);
  byError.note = message("quantize-command:error-note");
  rankBy(ranked, &LayerOutcome::savingUs);
  report::Table all = listLayerOutcomes("all", outcome.layers);
  all.key = "layers";
  all.isFolded = !ranked.empty();
  all.briefRows = ranked.empty() ? all.briefRows : 0;
  page.sections.insert(page.sections.end(),
                       {byError, listLayerOutcomes("by-saving", ranked), all});
}

StringRef nameBudget(const QuantizeOptions &options) {
  return !options.evaluator.empty() ? "evaluator"
         : StringRef(options.metric).starts_with_insensitive("top") ? "top1"
                                                                    : "cosine";
}

report::Table listTradeoffs(const Outcome &outcome) {
  report::Table table{.key = "tradeoffs",
                      .title = message("quantize-command:table.tradeoffs"),
                      .columns = {makeHeading("int8_layers", Kind::Count),
                                  makeHeading("time_us", Kind::Microseconds),
                                  makeHeading("model_error", Kind::Number),
                                  makeHeading("error_source")},
                      .briefRows = 0,
                      .isFolded = true};
  for (auto [source, choices] : {std::pair("measured", &outcome.measured),
                                 {"estimated", &outcome.estimated}})
    for (const quantize::Tradeoff &choice : *choices)
      table.rows.push_back(
          {choice.int8Layers, choice.timeUs, toErrorCell(choice.error),
           Cell::enumerated(
               source,
               message(fmt::format("quantize-command:series.{}", source)))});
  return table;
}

report::Figure plotTradeoffs(const Outcome &outcome,
                             const QuantizeOptions &options) {
  report::Figure figure{
      "tradeoff",
      message("quantize-command:plot"),
      message("quantize-command:plot-note"),
      {.xTitle = message("quantize-command:plot-x"),
       .yTitle = message(
           fmt::format("quantize-command:plot-y.{}", nameBudget(options))),
       .isLinear = true}};
  if (outcome.measured.empty())
    return figure;
  auto add = [&](StringRef name, llvm::ArrayRef<quantize::Tradeoff> choices) {
    report::Series series{
        message(fmt::format("quantize-command:series.{}", name))};
    for (auto [layers, timeUs, error] : choices)
      series.points.push_back(
          {timeUs, std::max(error, 0.0),
           message("quantize-command:point", layers, error, timeUs)});
    if (!choices.empty())
      figure.plot.series.push_back(std::move(series));
  };
  add("measured", outcome.measured);
  add("estimated", outcome.estimated);
  add("float", {{0, *outcome.floatUs, 0}});
  add("written", {{outcome.countLayers(Decision::Int8),
                   outcome.int8Us.value_or(0), *outcome.error}});
  // The axis needs a height even if no error was found.
  constexpr double leastHeight = 1e-6, farRight = 1e3;
  bool showsBudget = !options.allLayers && options.maxError < 1;
  figure.plot.anchor = {
      *outcome.floatUs,
      std::max(showsBudget ? options.maxError : 0, leastHeight)};
  if (!options.allLayers)
    figure.plot.line = {{0, options.maxError},
                        {*outcome.floatUs * farRight, options.maxError}};
  return figure;
}

double findInt8Share(const Outcome &outcome) {
  double all = 0, int8 = 0;
  for (const LayerOutcome &layer : outcome.layers) {
    all += layer.multiplyAdds;
    int8 += layer.decision == Decision::Int8 ? layer.multiplyAdds : 0;
  }
  return all > 0 ? int8 / all : 0;
}

std::vector<std::string> summarizeQuantization(const Outcome &outcome,
                                               const QuantizeOptions &options) {
  std::vector<std::string> lines;
  bool hasInt8 = outcome.countLayers(Decision::Int8) > 0;
  auto formatTime = [](double us) {
    return report::formatValue(us, Kind::Microseconds);
  };
  if (hasInt8 && outcome.floatUs && outcome.int8Us > 0)
    lines.push_back(message(
        "quantize-command:times", outcome.shapes, formatTime(*outcome.floatUs),
        formatTime(*outcome.int8Us), *outcome.floatUs / *outcome.int8Us));
  if (hasInt8 && outcome.error) {
    StringRef budget = nameBudget(options);
    lines.push_back(
        message(fmt::format("quantize-command:accuracy.{}", budget),
                budget == "evaluator" ? *outcome.error : 1 - *outcome.error));
    if (budget != "evaluator")
      lines.push_back(outcome.heldOutSamples > 0
                          ? message("quantize-command:held-out",
                                    outcome.heldOutSamples,
                                    outcome.calibrationSamples)
                          : message("quantize-command:in-sample",
                                    outcome.calibrationSamples));
  }
  for (auto [decision, key] :
       {std::pair(Decision::OverBudget, "quantize-command:left.over-budget"),
        {Decision::Slower, "quantize-command:left.slower"},
        {Decision::Unsupported, "quantize-command:left.unsupported"},
        {Decision::Skipped, "quantize-command:left.skipped"}})
    if (int64_t count = outcome.countLayers(decision); count > 0)
      lines.push_back(message(key, count));
  return lines;
}

std::vector<report::Field> listQuantizationFacts(const Outcome &outcome,
                                                 const QuantizeOptions &options,
                                                 StringRef chip) {
  constexpr const char *sources[] = {"calibration", "record", "qdq"};
  auto number = [](const char *key, Cell value, Kind kind = Kind::Number) {
    return report::Field{{key, "", kind}, std::move(value)};
  };
  return {{{"soc_version"}, chip},
          {{"source"}, sources[size_t(outcome.source)]},
          {{"input_shape"}, outcome.shapes},
          {{"time_source"}, "predicted"},
          {{"metric"}, nameBudget(options)},
          number("int8_layers", outcome.countLayers(Decision::Int8)),
          number("int8_multiply_add_share", findInt8Share(outcome)),
          number("float_us", toCell(outcome.floatUs), Kind::Microseconds),
          number("int8_us", toCell(outcome.int8Us), Kind::Microseconds),
          number("max_error", options.allLayers ? Cell() : options.maxError),
          number("error", toCell(outcome.error)),
          number("calibration_samples", outcome.calibrationSamples),
          number("held_out_samples", outcome.heldOutSamples)};
}

} // namespace

report::Page describeQuantization(const QuantizeRequest &request,
                                  StringRef chip, const Outcome &outcome) {
  const QuantizeOptions &options = request.options;
  int64_t count = outcome.countLayers(Decision::Int8);
  report::Page page{
      .title = message("quantize-command:title", request.model, chip),
      .headline = count == 0 ? message("quantize-command:headline-none")
                             : message("quantize-command:headline", count,
                                       outcome.layers.size(),
                                       100 * findInt8Share(outcome)),
      .summary = summarizeQuantization(outcome, options),
      .facts = listQuantizationFacts(outcome, options, chip),
      .warnings = outcome.warnings,
      .sections = {plotTradeoffs(outcome, options)},
      .notes = {message("quantize-command:not-validated"),
                message("quantize-command:precision-modes")}};
  if (options.allLayers && outcome.error > options.maxError)
    page.warnings.push_back(message("quantize-command:no-fallback",
                                    *outcome.error, options.maxError));
  addLayerTables(outcome, page);
  page.sections.emplace_back(listTradeoffs(outcome));
  return page;
}

} // namespace aoe::commands
