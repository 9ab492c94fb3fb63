#ifndef AOE_REPORT_PLOT_H
#define AOE_REPORT_PLOT_H

#include <optional>
#include <string>
#include <vector>

namespace aoe::report {

struct Point {
  double x = 1, y = 1;
  /// Shown when the pointer is over it.
  std::string label;
};

struct Series {
  std::string name;
  std::vector<Point> points;
  /// Whether each point's y holds until the next one.
  bool isStaircase = false;
};

/// A scatter plot on logarithmic axes, which span its points. All are positive.
struct Plot {
  std::string xTitle, yTitle;
  std::vector<Series> series;
  /// Drawn where it crosses the plot.
  std::vector<Point> line;
  /// One more point that the axes must span.
  std::optional<Point> anchor;
  /// Makes both axes linear, and start at 0.
  bool isLinear = false;
};

/// Stands alone as a file, and inside a page.
std::string renderSvg(const Plot &plot);

} // namespace aoe::report

#endif // AOE_REPORT_PLOT_H
