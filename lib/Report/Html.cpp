#include "Document.h"

#include "aoe/Report/Plot.h"

#include "aoe/Support/Error.h"
#include "aoe/Support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace aoe::report {

constexpr const char *head = R"html(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --rule: #8884; --quiet: light-dark(#555, #aaa); }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.4rem; margin-bottom: 0; }
h2 { font-size: 1.1rem; margin: 2rem 0 0; }
.headline { font-size: 1.7rem; font-weight: 600; margin: .5rem 0; }
section > p, details p { color: var(--quiet); margin: .2rem 0 .5rem; }
section { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; vertical-align: top; padding: .3rem .6rem; border-bottom: 1px solid var(--rule); }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
svg { max-width: 100%; height: auto; }
tr:has(+ .drawing) td { border-bottom: none; }
.drawing p { color: var(--quiet); margin: 0 0 .4rem; }
.change { display: flex; flex-wrap: wrap; align-items: center; gap: 1rem; font-size: 11px; }
.change text { fill: currentColor; text-anchor: middle; }
.change .type { fill: var(--quiet); font-size: 9px; }
.change path { fill: none; stroke: var(--quiet); }
.before rect { fill: #e4572e30; stroke: #e4572e; }
.after rect { fill: #2a9d8f30; stroke: #2a9d8f; }
.change rect.input { fill: Canvas; stroke: var(--quiet); stroke-dasharray: 3; }
td { overflow-wrap: break-word; }
summary { cursor: pointer; }
details p { font-size: .85rem; max-width: 40rem; overflow-wrap: anywhere; }
</style>
)html";

static std::string element(llvm::StringRef tag, llvm::StringRef markup,
                           bool isNumeric = false) {
  return fmt::format("<{0}{1}>{2}</{0}>", tag,
                     isNumeric ? R"( class="number")" : "", markup);
}

static std::string renderRow(const Section &section, const Row &row) {
  std::string details;
  for (const std::string &line : row.details)
    details += element("p", escapeForHtml(line));
  std::string cells;
  for (auto [column, cell] : llvm::zip(section.columns, row.cells)) {
    std::string markup = escapeForHtml(cell);
    if (cells.empty() && !details.empty())
      markup = element("details", element("summary", markup).append(details));
    cells += element("td", markup, column.isNumeric);
  }
  std::string markup = element("tr", cells) + "\n";
  if (row.drawn)
    markup += fmt::format(R"(<tr class="drawing"><td colspan="{}">{}</td></tr>)"
                          "\n",
                          section.columns.size(), renderChange(*row.drawn));
  return markup;
}

static std::string renderSection(const Section &section) {
  std::string header;
  for (const Column &column : section.columns)
    header += element("th", escapeForHtml(column.title), column.isNumeric);
  std::string rows = element("tr", header) + "\n";
  for (const Row &row : section.rows)
    rows += renderRow(section, row);
  return element("section",
                 element("h2", escapeForHtml(section.title)) +
                     element("p", escapeForHtml(section.explanation)) +
                     element("table", rows)) +
         "\n";
}

/// Each product's speed against its arithmetic per byte, under the chip's
/// limits.
static std::string renderRoofline(const Result &result) {
  constexpr double teraflopsPerFlopPerUs = 1e-6;
  Plot plot{"Operations per byte of the tensors", "TFLOPS"};
  std::map<std::string, Series> bySource;
  for (const TaskResult &task : result.tasks)
    if (task.flops > 0 && task.bytes > 0 && task.bestUs > 0)
      bySource[task.source].points.push_back(
          {task.flops / task.bytes,
           task.flops / task.bestUs * teraflopsPerFlopPerUs,
           fmt::format("{}({}): {}", task.op, fmt::join(task.inputs, ", "),
                       task.bottleneck)});
  if (bySource.empty() || result.peakFlopsPerUs == 0)
    return "";
  for (auto &[source, series] : bySource) {
    series.name = source;
    plot.series.push_back(series);
  }
  double ridge = result.peakFlopsPerUs / result.memoryBytesPerUs;
  double peak = result.peakFlopsPerUs * teraflopsPerFlopPerUs;
  constexpr double reach = 1e4;
  plot.line = {
      {ridge / reach, peak / reach}, {ridge, peak}, {ridge * reach, peak}};
  plot.anchor = plot.line[1];
  return element("section",
                 element("h2", "Roofline") +
                     element("p", "Each point is a product. The roof is HBM's "
                                  "bandwidth and the cube's "
                                  "16-bit peak; data that stays in L2 can rise "
                                  "above its slope.") +
                     renderSvg(plot)) +
         "\n";
}

/// The best time against the trials, for the tasks that take most of the time.
static std::string renderProgress(const Result &result) {
  constexpr size_t mostTasks = 6;
  std::vector<const TaskResult *> tasks;
  for (const TaskResult &task : result.tasks)
    if (!task.progress.empty() && task.progress.front().second > 0 &&
        task.trials > 0)
      tasks.push_back(&task);
  if (tasks.empty())
    return "";
  std::ranges::sort(tasks, std::greater(), [](const TaskResult *task) {
    return task->baselineUs * double(task->count);
  });
  tasks.resize(std::min(tasks.size(), mostTasks));
  Plot plot{.xTitle = "Trials",
            .yTitle = "Best measured time, % of the default's",
            .anchor = Point{1, 100},
            .isLinear = true};
  for (const TaskResult *task : tasks) {
    Series series{
        fmt::format("{}({})", task->op, fmt::join(task->inputs, ", ")),
        {},
        /*isStaircase=*/true};
    for (auto [trial, us] : task->progress)
      series.points.push_back(
          {double(trial), 100 * us / task->progress.front().second});
    series.points.push_back({double(task->trials), series.points.back().y});
    plot.series.push_back(series);
  }
  return element(
             "section",
             element("h2", "Search") +
                 element("p",
                         "These are the times from screening, which flatter a "
                         "winner. The tables have its second measurement.") +
                 renderSvg(plot)) +
         "\n";
}

std::string renderHtml(const Result &result) {
  Document document = describe(result);
  std::string facts;
  for (const std::string &fact : document.facts)
    facts += element("li", escapeForHtml(fact));
  for (const std::string &warning : document.warnings)
    facts +=
        element("li", element("strong", "Warning: ") + escapeForHtml(warning));
  for (const auto &[label, text] : document.nextSteps)
    facts += element("li", label + ": " + element("code", escapeForHtml(text)));
  std::string page =
      fmt::format("{0}<title>{1}</title>\n</head>\n<body>\n<h1>{1}</h1>\n<p "
                  "class=\"headline\">{2}</p>\n<ul>{3}</ul>\n",
                  head, escapeForHtml(document.title),
                  escapeForHtml(document.headline), facts);
  for (const Section &section : document.sections)
    page += renderSection(section);
  return page + renderRoofline(result) + renderProgress(result) +
         "</body>\n</html>\n";
}

} // namespace aoe::report
