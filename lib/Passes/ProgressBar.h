#ifndef AOE_LIB_PASSES_PROGRESSBAR_H
#define AOE_LIB_PASSES_PROGRESSBAR_H

#include "aoe/Support/Error.h"
#include "aoe/Support/Stopwatch.h"

#include "llvm/Support/raw_ostream.h"

namespace aoe {

/// One line on standard error, shown only on a terminal and erased at the end.
class ProgressBar {
public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar &) = delete;
  ProgressBar &operator=(const ProgressBar &) = delete;
  ~ProgressBar() {
    if (isShown)
      llvm::errs() << "\r\x1b[K";
  }

  void update(double share, int64_t trials) {
    constexpr size_t width = 30;
    constexpr double secondsPerFrame = 0.1;
    if (!llvm::errs().is_displayed() ||
        (isShown && sinceFrame.seconds() < secondsPerFrame))
      return;
    isShown = true;
    sinceFrame = {};
    llvm::errs() << fmt::format(
        "\rtuning [{:<{}}] {:3.0f}%  {} trials  {:.0f} s\x1b[K",
        std::string(size_t(share * width), '#'), width, 100 * share, trials,
        sinceStart.seconds());
  }

private:
  Stopwatch sinceStart, sinceFrame;
  bool isShown = false;
};

} // namespace aoe

#endif // AOE_LIB_PASSES_PROGRESSBAR_H
