#ifndef AOE_SUPPORT_FILES_H
#define AOE_SUPPORT_FILES_H

#include "aoe/Support/Error.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <optional>

namespace aoe {

std::string joinPath(llvm::StringRef folder, llvm::StringRef name);

/// Links are not followed, and so ".." stays in the path.
std::string makeAbsolute(llvm::StringRef path);

/// Maps a file, or reads standard input for "-". The buffer has no terminator.
Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(llvm::StringRef path);

/// Maps part of a file, and fails if the file ends before the part does.
Expected<std::unique_ptr<llvm::MemoryBuffer>>
readFileRange(llvm::StringRef path, uint64_t offset, uint64_t length);

/// The regular files in `folder` and below it, relative to it and sorted. Links
/// to folders are not followed.
Expected<std::vector<std::string>> listFiles(llvm::StringRef folder);

Error createFolder(llvm::StringRef path);

/// Replaces `path` in one step, so that a failure leaves the old file whole.
/// "-" is standard output.
Error writeFile(llvm::StringRef path, llvm::StringRef contents,
                std::optional<llvm::sys::fs::perms> permissions = {});

/// The same, and the contents are on the disk before they replace anything. It
/// removes what a killed writer left, so writers must take turns.
Error writeFileDurably(llvm::StringRef path, llvm::StringRef contents,
                       llvm::sys::fs::perms permissions);

/// Makes a write past the file-size limit an error, where it would end the
/// process.
void surviveFileSizeLimit();

/// Runs `action` while no other process holds the lock on `folder`.
Error withFolderLocked(llvm::StringRef folder,
                       llvm::function_ref<Error()> action);

/// The path of another of our programs, which lies beside the running one.
std::string findSiblingProgram(llvm::StringRef name);

/// An exclusive lock, which ends with this object or with the process.
class FileLock {
public:
  /// Null if another process holds it. Any user may lock a file made here.
  static Expected<std::unique_ptr<FileLock>> tryToTake(llvm::StringRef path);

  FileLock(const FileLock &) = delete;
  FileLock &operator=(const FileLock &) = delete;
  ~FileLock();

private:
  explicit FileLock(int descriptor) : descriptor(descriptor) {}

  int descriptor;
};

} // namespace aoe

#endif // AOE_SUPPORT_FILES_H
