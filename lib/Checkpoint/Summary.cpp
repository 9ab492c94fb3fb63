#include "Summary.h"

#include "Description.h"
#include "Shards.h"

#include "aoe/Support/Files.h"
#include "aoe/Support/Rank.h"
#include "aoe/Support/Text.h"

#include <map>

using llvm::ArrayRef;
using llvm::StringRef;

namespace aoe::checkpoint {

using report::Kind;
using report::Value;

static Value spellReason(Verdict verdict) {
  // In the order of Verdict, without the two that need no reason.
  constexpr StringRef names[] = {"",
                                 "",
                                 "head",
                                 "router",
                                 "tower",
                                 "draft",
                                 "read-as-float",
                                 "stacked-experts",
                                 "unknown-kind",
                                 "name-clash",
                                 "disabled",
                                 "outlier",
                                 "partner"};
  StringRef name = names[size_t(verdict)];
  if (name.empty())
    return {};
  return Value::enumerated(name.str(),
                           message(fmt::format("checkpoint:reason.{}", name)));
}

constexpr report::HeadingMaker makeHeading{"checkpoint:label."};

static report::Table rankLayers(std::vector<const Layer *> layers) {
  rankBy(layers, [](const Layer *layer) {
    return layer->error ? layer->error->byRow : -1;
  });
  report::Table table{.key = "layers",
                      .title = message("checkpoint:layers"),
                      .note = message("checkpoint:layers-note"),
                      .columns = {makeHeading("name"), makeHeading("type"),
                                  makeHeading("row_error", Kind::Share),
                                  makeHeading("error", Kind::Share),
                                  makeHeading("reason")}};
  for (const Layer *layer : layers)
    table.rows.push_back(
        {layer->getName(), spellQuantType(*layer),
         layer->error ? Value(layer->error->byRow) : Value(),
         layer->error ? Value(layer->error->relative) : Value(),
         spellReason(layer->verdict)});
  return table;
}

static report::Table countFloatLayers(ArrayRef<const Layer *> layers) {
  struct Total {
    int64_t layers = 0;
    uint64_t bytes = 0;
  };
  std::map<Verdict, Total> totals;
  for (const Layer *layer : layers)
    if (layer->verdict != Verdict::Int8) {
      ++totals[layer->verdict].layers;
      totals[layer->verdict].bytes += layer->weight->bytes;
    }
  report::Table table{.key = "float_layers",
                      .title = message("checkpoint:float-layers"),
                      .columns = {makeHeading("reason"),
                                  makeHeading("count", Kind::Count),
                                  makeHeading("bytes", Kind::Bytes)},
                      .briefRows = totals.size()};
  for (const auto &[verdict, total] : totals)
    table.rows.push_back({spellReason(verdict), total.layers, total.bytes});
  return table;
}

report::Page summarize(const Source &source, ArrayRef<Group> groups,
                       const ConvertOptions &options) {
  std::vector<const Layer *> layers;
  int64_t quantised = 0;
  uint64_t before = 0, after = countWrittenBytes(groups);
  for (const Group &group : groups)
    for (const Layer &layer : group.layers) {
      before += layer.weight->bytes;
      quantised += layer.verdict == Verdict::Int8;
      if (layer.verdict != Verdict::NotMatrix)
        layers.push_back(&layer);
    }
  // Not translated: it is a command.
  std::string command = fmt::format("vllm serve {} --quantization ascend",
                                    quoteForShell(options.output));
  return {.title = message("checkpoint:title", source.folder),
          .headline = message("checkpoint:headline", quantised, layers.size(),
                              report::formatValue(before, Kind::Bytes),
                              report::formatValue(after, Kind::Bytes)),
          .summary = {message("checkpoint:not-served")},
          .facts = {{{"source_bytes", "", Kind::Bytes}, before},
                    {{"output_bytes", "", Kind::Bytes}, after},
                    {{"int8_layers", "", Kind::Count}, quantised},
                    {{"max_error", "", Kind::Share}, options.maxError}},
          .warnings = options.warnings,
          .nextSteps = {{makeHeading("report"),
                         joinPath(options.output, reportName)},
                        {makeHeading("serve", Kind::Code), command}},
          .sections = {countFloatLayers(layers), rankLayers(layers)}};
}

} // namespace aoe::checkpoint
