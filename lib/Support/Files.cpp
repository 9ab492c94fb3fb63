#include "aoe/Support/Files.h"

#include "aoe/Support/FileWriter.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

using llvm::MemoryBuffer;
using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace aoe {

static Error cannot(StringRef key, StringRef path, std::error_code cause) {
  return makeError(key, path, cause.message());
}

static std::error_code writeAndClear(llvm::raw_fd_ostream &stream,
                                     StringRef contents) {
  stream << contents;
  stream.flush();
  std::error_code code = stream.error();
  stream.clear_error();
  return code;
}

using Filler = llvm::function_ref<Error(FileWriter &)>;

/// `path` is the name for errors.
static Error fillAndClear(llvm::raw_fd_ostream &stream, StringRef path,
                          bool isNew, Filler fill) {
  FileWriter writer(stream, path, isNew);
  Error error = fill(writer);
  std::error_code code = writeAndClear(stream, "");
  return !error && code ? cannot("support:cannot-write", path, code)
                        : std::move(error);
}

constexpr llvm::StringLiteral temporaryMark = ".tmp-";
constexpr llvm::StringLiteral randomPart = "%%%%%%";

/// `resolved` is the file that `path` leads to.
static Error writeAndRename(StringRef path, StringRef resolved, Filler fill,
                            std::optional<fs::perms> permissions,
                            bool isDurable = false) {
  int descriptor = -1;
  llvm::SmallString<256> temporary;
  if (auto code = fs::createUniqueFile(resolved + temporaryMark + randomPart,
                                       descriptor, temporary))
    return cannot("support:cannot-write", path, code);
  llvm::FileRemover remover(temporary);
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  AOE_CHECK(fillAndClear(stream, path, /*isNew=*/true, fill));
  std::error_code code;
  if (permissions)
    code = fs::setPermissions(descriptor, *permissions);
  // Some file systems report a full disk no sooner than this.
  if (!code && isDurable && ::fsync(descriptor) != 0 && errno != EINVAL)
    code = llvm::errnoAsErrorCode();
  if (!code)
    code = fs::rename(temporary, resolved);
  if (code)
    return cannot("support:cannot-write", path, code);
  remover.releaseFile();
  return Error::success();
}

/// Names the file only when it is whole, so that a kill leaves no part of one.
/// Some file systems cannot do that.
static bool writeNameless(const std::string &folder, StringRef path,
                          StringRef contents, fs::perms permissions) {
  int descriptor =
      ::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
  if (descriptor < 0)
    return false;
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  std::string temporary = (path + temporaryMark + "linked").str();
  return !writeAndClear(stream, contents) &&
         !fs::setPermissions(descriptor, permissions) &&
         ::fsync(descriptor) == 0 &&
         ::linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", descriptor).c_str(),
                  AT_FDCWD, temporary.c_str(), AT_SYMLINK_FOLLOW) == 0 &&
         !fs::rename(temporary, path);
}

std::string joinPath(StringRef folder, StringRef name) {
  llvm::SmallString<256> path(folder);
  llvm::sys::path::append(path, name);
  return std::string(path);
}

std::string makeAbsolute(StringRef path) {
  llvm::SmallString<256> absolute(path);
  std::ignore = fs::make_absolute(absolute);
  llvm::sys::path::remove_dots(absolute);
  return std::string(absolute);
}

Expected<std::unique_ptr<MemoryBuffer>> readFile(StringRef path) {
  auto buffer = MemoryBuffer::getFileOrSTDIN(path, /*IsText=*/false,
                                             /*RequiresNullTerminator=*/false);
  if (!buffer)
    return cannot("support:cannot-read", path, buffer.getError());
  return std::move(*buffer);
}

Expected<std::unique_ptr<MemoryBuffer>>
readFileRange(StringRef path, uint64_t offset, uint64_t length) {
  uint64_t size = 0;
  if (auto code = fs::file_size(path, size))
    return cannot("support:cannot-read", path, code);
  if (offset > size || length > size - offset)
    return makeError("support:truncated", path, size, offset + length);
  auto buffer = MemoryBuffer::getFileSlice(path, length, offset);
  if (!buffer)
    return cannot("support:cannot-read", path, buffer.getError());
  return std::move(*buffer);
}

Expected<std::vector<std::string>> listFiles(StringRef folder) {
  constexpr size_t maxFiles = 1'000'000;
  std::vector<std::string> names;
  std::error_code code;
  fs::recursive_directory_iterator entry(folder, code,
                                         /*follow_symlinks=*/false),
      end;
  if (code)
    return cannot("support:cannot-read", folder, code);
  // A folder inside that cannot be opened must not hide the others.
  for (; entry != end; entry.increment(code)) {
    if (code)
      entry.no_push();
    else if (entry->type() == fs::file_type::regular_file ||
             fs::is_regular_file(entry->path()))
      names.push_back(
          StringRef(entry->path()).drop_front(folder.size()).ltrim('/').str());
    if (names.size() > maxFiles)
      return makeError("support:too-many-files", folder, maxFiles);
  }
  llvm::sort(names);
  return names;
}

Error createFolder(StringRef path) {
  std::error_code code =
      fs::create_directories(path, /*IgnoreExisting=*/true, fs::all_all);
  if (!code && !fs::is_directory(path))
    code = std::make_error_code(std::errc::not_a_directory);
  return code ? cannot("support:cannot-create-folder", path, code)
              : Error::success();
}

static Error replaceFile(StringRef path, Filler fill,
                         std::optional<fs::perms> permissions) {
  surviveFileSizeLimit();
  // A rename would replace a device, a pipe or a link instead of writing to it.
  if (path == "-" || (fs::exists(path) && !fs::is_regular_file(path))) {
    std::error_code code;
    llvm::raw_fd_ostream stream(path, code);
    return code ? cannot("support:cannot-write", path, code)
                : fillAndClear(stream, path, /*isNew=*/false, fill);
  }
  llvm::SmallString<256> resolved;
  if (fs::real_path(path, resolved))
    resolved = path;
  return writeAndRename(path, resolved, fill, permissions);
}

Error writeFile(StringRef path, StringRef contents,
                std::optional<fs::perms> permissions) {
  return replaceFile(
      path, [&](FileWriter &file) { return file.write(contents); },
      permissions);
}

Error writeFileInParts(StringRef path, Filler fill) {
  return replaceFile(path, fill, std::nullopt);
}

Error writeFileDurably(StringRef path, StringRef contents,
                       fs::perms permissions) {
  surviveFileSizeLimit();
  llvm::SmallString<256> resolved;
  if (fs::real_path(path, resolved))
    resolved = makeAbsolute(path);
  std::string folder = llvm::sys::path::parent_path(resolved).str();
  std::error_code code;
  for (fs::directory_iterator entry(folder, code), end; !code && entry != end;
       entry.increment(code))
    if (StringRef rest = entry->path(); rest.consume_front(resolved) &&
                                        rest.consume_front(temporaryMark) &&
                                        rest.size() == randomPart.size())
      std::ignore = fs::remove(entry->path());
  if (!writeNameless(folder, resolved, contents, permissions))
    AOE_CHECK(writeAndRename(
        path, resolved, [&](FileWriter &file) { return file.write(contents); },
        permissions, /*isDurable=*/true));
  // The new name lasts only once the folder is on the disk too.
  if (int descriptor = ::open(folder.c_str(), O_RDONLY | O_CLOEXEC);
      descriptor >= 0) {
    ::fsync(descriptor);
    ::close(descriptor);
  }
  return Error::success();
}

void surviveFileSizeLimit() { std::ignore = std::signal(SIGXFSZ, SIG_IGN); }

Error withFolderLocked(StringRef folder, llvm::function_ref<Error()> action) {
  int descriptor = ::open(folder.str().c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return cannot("support:cannot-open", folder, llvm::errnoAsErrorCode());
  // Some network file systems refuse locks; a lone writer is safe without one.
  llvm::sys::RetryAfterSignal(-1, ::flock, descriptor, LOCK_EX);
  Error result = action();
  ::close(descriptor);
  return result;
}

std::string findSiblingProgram(StringRef name) {
  return joinPath(
      llvm::sys::path::parent_path(fs::getMainExecutable(nullptr, nullptr)),
      name);
}

Expected<std::unique_ptr<FileLock>> FileLock::tryToTake(StringRef path) {
  constexpr int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW;
  constexpr mode_t readableByAll = 0444;
  int descriptor =
      ::open(path.str().c_str(), flags | O_CREAT | O_EXCL, readableByAll);
  if (descriptor >= 0)
    ::fchmod(descriptor, readableByAll);
  else if (errno == EEXIST)
    descriptor = ::open(path.str().c_str(), flags);
  if (descriptor < 0)
    return cannot("support:cannot-open-lock", path, llvm::errnoAsErrorCode());
  std::unique_ptr<FileLock> lock(new FileLock(descriptor));
  if (::flock(descriptor, LOCK_EX | LOCK_NB) == 0)
    return lock;
  if (errno == EWOULDBLOCK)
    return nullptr;
  return cannot("support:cannot-lock", path, llvm::errnoAsErrorCode());
}

FileLock::~FileLock() { ::close(descriptor); }

} // namespace aoe
