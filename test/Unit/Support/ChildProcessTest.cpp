#include "TestSupport.h"

#include "aoe/Support/ChildProcess.h"

using namespace aoe;
using namespace aoe::test;

namespace {

std::unique_ptr<ChildProcess> runScript(const char *script) {
  return must(ChildProcess::spawn({"/bin/sh", "-c", script}));
}

TEST(ChildProcess, AnswersManyLinesOfAnyLength) {
  auto child = runScript("while read -r line; do echo ${#line}; done");
  EXPECT_EQ(must(child->ask("abc", 60)), "3");
  EXPECT_EQ(must(child->ask(std::string(400000, 'x'), 60)), "400000");
}

TEST(ChildProcess, ReportsACrash) {
  EXPECT_EQ(messageOf(runScript("read line; kill -SEGV $$")->ask("go", 60)),
            "the worker died (Segmentation fault)");
}

TEST(ChildProcess, EndsAHang) {
  EXPECT_EQ(messageOf(runScript("exec sleep 600")->ask("go", 0.05)),
            "the worker gave no answer in 0.05 s");
}

TEST(ChildProcess, NamesAMissingProgram) {
  EXPECT_THAT(messageOf(ChildProcess::spawn({"/no/such/program"})),
              HasSubstr("'/no/such/program'"));
}

} // namespace
