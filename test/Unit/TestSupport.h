#ifndef AOE_TEST_UNIT_TESTSUPPORT_H
#define AOE_TEST_UNIT_TESTSUPPORT_H

#include "aoe/Support/Files.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace aoe::test {

using testing::HasSubstr;

/// The error's message, which is empty on success.
inline std::string messageOf(Error error) {
  return llvm::toString(std::move(error));
}

template <typename Value>
std::string messageOf(Expected<Value> result) {
  return messageOf(result.takeError());
}

/// The value, where the rest of the test makes no sense without one.
template <typename Value>
Value must(Expected<Value> result) {
  return llvm::ExitOnError("unexpected error: ")(std::move(result));
}

inline std::string contentsOf(llvm::StringRef path) {
  return must(readFile(path))->getBuffer().str();
}

class TemporaryFolder {
public:
  TemporaryFolder() {
    EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("aoe-test", folder));
  }
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;
  ~TemporaryFolder() {
    EXPECT_FALSE(llvm::sys::fs::remove_directories(folder));
  }

  std::string operator/(llvm::StringRef name) const {
    return joinPath(folder, name);
  }

private:
  llvm::SmallString<128> folder;
};

} // namespace aoe::test

#endif // AOE_TEST_UNIT_TESTSUPPORT_H
