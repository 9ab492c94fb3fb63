#ifndef AOE_SUPPORT_CHILDPROCESS_H
#define AOE_SUPPORT_CHILDPROCESS_H

#include "aoe/Support/Error.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <sys/types.h>

namespace aoe {

/// A spawned program that answers each line of its input with one line.
/// It is killed when this object dies.
class ChildProcess {
public:
  /// `command` is the program's path and its arguments. No shell is involved.
  static Expected<std::unique_ptr<ChildProcess>>
  spawn(llvm::ArrayRef<std::string> command);

  ChildProcess(const ChildProcess &) = delete;
  ChildProcess &operator=(const ChildProcess &) = delete;
  ~ChildProcess();

  /// After a failure, which is a crash or a timeout, the child is gone. The
  /// time is also up once `isOverdue` returns true.
  Expected<std::string> ask(llvm::StringRef line, double timeoutSeconds,
                            llvm::function_ref<bool()> isOverdue = nullptr);

private:
  ChildProcess(pid_t pid, int socket) : pid(pid), socket(socket) {}

  /// Ends the child and says how it ended.
  std::string stop();

  pid_t pid;
  int socket;
};

} // namespace aoe

#endif // AOE_SUPPORT_CHILDPROCESS_H
