#include "TestSupport.h"

#include "aoe/Support/Files.h"
#include "aoe/Target/Host/Machine.h"

using namespace aoe;
using namespace aoe::test;

namespace {

class Quota : public testing::Test {
protected:
  void write(const std::string &group, llvm::StringRef name,
             llvm::StringRef text) {
    ASSERT_EQ(messageOf(createFolder(root / group)), "");
    ASSERT_EQ(messageOf(writeFile(joinPath(root / group, name), text)), "");
  }
  std::optional<int64_t> find(llvm::StringRef membership) {
    return host::findProcessorQuota(membership, root / "groups");
  }

  TemporaryFolder root;
};

TEST_F(Quota, IsTheLeastOfAllAncestors) {
  write("groups/jobs/mine", "cpu.max", "max 100000\n");
  EXPECT_EQ(find("0::/jobs/mine\n"), std::nullopt);
  write("groups/jobs", "cpu.max", "250000 100000\n");
  EXPECT_EQ(find("0::/jobs/mine\n"), 3);
  write("groups", "cpu.max", "50000 100000\n");
  EXPECT_EQ(find("0::/jobs/mine\n"), 1);
}

TEST_F(Quota, IsReadFromVersionOne) {
  write("groups/cpu,cpuacct", "cpu.cfs_period_us", "100000\n");
  write("groups/cpu,cpuacct", "cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(find("4:memory:/a\n1:cpu,cpuacct:/docker/1\n"), std::nullopt);
  write("groups/cpu,cpuacct", "cpu.cfs_quota_us", "400000\n");
  EXPECT_EQ(find("4:memory:/a\n1:cpu,cpuacct:/docker/1\n"), 4);
}

} // namespace
