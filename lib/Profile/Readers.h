// The reader of each file, and the builder that they all feed.

#ifndef AOE_LIB_PROFILE_READERS_H
#define AOE_LIB_PROFILE_READERS_H

#include "aoe/Profile/Profile.h"

#include "llvm/ADT/DenseMap.h"

namespace aoe::profile {

/// Within these, no sum of a start and a duration overflows.
constexpr int64_t latestStart = 4'000'000'000'000'000'000;
constexpr int64_t longestDuration = 1'000'000'000'000'000;

/// Microseconds as nanoseconds, if they lie between 0 and `most`. Text keeps
/// all its digits, which a double would not.
std::optional<int64_t> toNanoseconds(double microseconds, int64_t most);
std::optional<int64_t> toNanoseconds(llvm::StringRef microseconds,
                                     int64_t most);

/// The pipe of a counter such as `aic_mac_ratio`.
std::optional<Pipe> findPipe(llvm::StringRef counter);

class ProfileBuilder {
public:
  Profile profile;
  /// The file that is being read.
  std::string path;

  void warn(llvm::StringRef message);
  /// One warning stands for all the records that a file loses.
  void skip(llvm::StringRef place, llvm::StringRef cause);
  void endFile();

  /// `op` may refer to passing text.
  Kernel &addKernel(Operator op, int64_t start, int64_t duration);
  void setPipes(Kernel &kernel, const PipeRatios &ratios);

  uint32_t getThread(int64_t id);
  StackId addStack(llvm::StringRef text, StackId caller = 0);
  void addCall(int64_t thread, llvm::StringRef name, int64_t start,
               int64_t duration, StackId stack);
  void addApi(int64_t thread, llvm::StringRef name, int64_t start,
              int64_t duration);
  void addFrame(int64_t thread, llvm::StringRef name, int64_t start,
                int64_t duration);
  void addAllocation(int64_t thread, int64_t time, double bytes);

  /// The two ends of the arrow from a call to its kernel.
  void addFlowStart(uint64_t id, int64_t thread, int64_t time);
  void addFlowEnd(uint64_t id, int64_t time);

  Expected<Profile> finish();

private:
  struct Flow {
    uint64_t id;
    int64_t time;
    uint32_t thread;
  };
  struct Allocation {
    uint32_t thread;
    int64_t time;
    double bytes;
  };

  StackId internStack(NameId text, StackId caller);
  void linkLaunches();
  void assignSteps();
  void totalApis();

  llvm::StringMap<uint32_t> operatorIds;
  std::map<int64_t, uint32_t> threadIds;
  llvm::DenseMap<std::pair<NameId, StackId>, StackId> stackIds;
  size_t stackBytes = 0;
  std::deque<Flow> flowStarts, flowEnds;
  std::deque<Allocation> allocations;
  int64_t skipped = 0;
  std::string firstSkipped;
};

/// Fills a buffer, and returns how much it filled: 0 at the end.
using ByteSource = llvm::function_ref<Expected<size_t>(char *, size_t)>;

Error readTrace(ByteSource source, size_t chunkBytes, ProfileBuilder &builder);
Error readDatabase(llvm::StringRef path, ProfileBuilder &builder);

Error readKernels(llvm::StringRef text, ProfileBuilder &builder);
Error readStepTimes(llvm::StringRef text, ProfileBuilder &builder);
Error readApiTotals(llvm::StringRef text, ProfileBuilder &builder);
Error readMemory(llvm::StringRef text, ProfileBuilder &builder);

Error readCommunication(llvm::StringRef text, ProfileBuilder &builder);
Error readMatrix(llvm::StringRef text, ProfileBuilder &builder);
Error readSettings(llvm::StringRef text, ProfileBuilder &builder);

} // namespace aoe::profile

#endif // AOE_LIB_PROFILE_READERS_H
