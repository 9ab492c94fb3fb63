// Jobs that wait for the device after most launches.

#include "../../Evidence/HostCalls.h"
#include "../Rule.h"

#include "aoe/Support/Neighbours.h"

using namespace aoe::profile;

namespace aoe::advisor {

static void checkSynchronize(Context &context) {
  constexpr int64_t leastLaunches = 5;
  auto waits = [](StringRef name) {
    return name.starts_with("aclrtSynchronizeStream");
  };
  auto launches = [](StringRef name) { return name == "Node@launch"; };
  int64_t launched = sumApiCalls(context, launches).calls;
  int64_t followed = std::min(launched, sumApiCalls(context, waits).calls);
  double most = context.rules["synchronized_launch_share"] * double(launched);
  if (launched < leastLaunches || double(followed) <= most)
    return;
  std::vector<std::pair<int64_t, bool>> order;
  context.forEachSpan(
      &Thread::apis,
      [&](StringRef name) { return waits(name) || launches(name); },
      [&](uint32_t, const Span &call) {
        order.emplace_back(call.start, waits(context.nameOf(call)));
      });
  llvm::sort(order);
  followed = order.empty() ? followed : 0;
  for (auto [before, after] : pairNeighbours(order))
    followed += !before.second && after.second;
  if (double(followed) <= most)
    return;
  Advice advice(message("advisor-rules:synchronize.title"));
  saveWaits(context, advice, waits);
  if (order.empty())
    saveApiCalls(context, advice, waits, [](const Span &) { return 1.0; });
  advice.finding = message("advisor-rules:synchronize.finding", followed,
                           launched, context.describeTime(advice.cost));
  advice.action = message("advisor-rules:synchronize.action");
  advice.code = "unset ASCEND_LAUNCH_BLOCKING";
  context.addAdvice(std::move(advice));
}

Rule defineSynchronize() {
  return {.name = "synchronize",
          .scope = Scope::Timeline,
          .order = 220,
          .check = checkSynchronize};
}

} // namespace aoe::advisor
