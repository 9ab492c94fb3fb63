#include "TestSupport.h"

#include "aoe/Target/Host/ThreadPool.h"

namespace {

TEST(ThreadPool, CoversEachItemOnce) {
  for (int64_t threads : {1, 2, 5}) {
    aoe::host::ThreadPool pool(threads);
    for (int64_t items = 0; items < 400; items += 1 + items / 8) {
      std::vector<std::atomic<int>> visits(items);
      pool.run(items, [&](int64_t begin, int64_t end, int64_t thread) {
        EXPECT_LT(thread, threads);
        for (int64_t item = begin; item < end; ++item)
          ++visits[item];
      });
      EXPECT_EQ(std::count(visits.begin(), visits.end(), 1), items)
          << threads << " threads";
    }
  }
}

} // namespace
