#include "aoe/Profile/Profile.h"

#include <gtest/gtest.h>

using namespace aoe::profile;

/// Names and arguments hold what looks like the end of an event.
constexpr llvm::StringLiteral trace = R"({"a": [{}], "traceEvents": [
  {"ph": "X", "name": "aten::a}, {\"", "ts": "1700000000000000.001", "dur": 1},
  {"ph": "X", "name": "aten::b\\", "args": {"c": [{}, {}, {"d": NaN}]},
   "ts": 1700000000000002, "dur": "2"}, null,
  {"ph": "X", "name": "aten::c]", "ts": "1700000000000005", "dur": 3}
], "b": [{"ph": "X", "name": "aten::outside", "ts": 1, "dur": 1}, {}]})";

static std::vector<std::string> listCalls(const Profile &profile) {
  std::vector<std::string> calls;
  for (const Span &call : profile.threads.at(0).calls)
    calls.push_back(fmt::format("{} {} {}", profile.names[call.name],
                                call.start % 1'000'000,
                                call.getEnd() - call.start));
  return calls;
}

static const std::vector<std::string> calls{
    "aten::a}, {\" 1 1000", "aten::b\\ 2000 2000", "aten::c] 5000 3000"};

TEST(Trace, IsTheSameWhereverItsChunksEnd) {
  for (size_t bytes = 1; bytes <= trace.size(); ++bytes) {
    auto profile = parseProfile({{FileKind::Trace, trace}}, bytes);
    ASSERT_TRUE(bool(profile)) << bytes << toString(profile.takeError());
    EXPECT_EQ(listCalls(*profile), calls) << bytes;
    EXPECT_TRUE(profile->warnings.empty()) << bytes;
  }
}

TEST(Trace, KeepsTheWholeEventsBeforeACut) {
  constexpr size_t chunkBytes = 64;
  size_t ends[] = {trace.find("1},") + 2, trace.find("\"2\"}") + 4,
                   trace.find("3}") + 2};
  for (size_t size = ends[0]; size <= ends[2]; ++size) {
    auto profile =
        parseProfile({{FileKind::Trace, trace.take_front(size)}}, chunkBytes);
    ASSERT_TRUE(bool(profile)) << size << toString(profile.takeError());
    auto whole = std::ranges::upper_bound(ends, size) - ends;
    EXPECT_EQ(listCalls(*profile),
              std::vector(calls.begin(), calls.begin() + whole));
    EXPECT_NE(profile->warnings.at(0).find("cut off"), std::string::npos);
  }
}
