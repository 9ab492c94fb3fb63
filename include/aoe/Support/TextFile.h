#ifndef AOE_SUPPORT_TEXTFILE_H
#define AOE_SUPPORT_TEXTFILE_H

#include "aoe/Support/Error.h"

#include "llvm/Support/MemoryBuffer.h"

namespace aoe {

/// Larger text is refused before any of it is parsed.
constexpr uint64_t maxTextBytes = uint64_t{2} << 30;

/// Whether the start of `bytes` is text in an encoding that `decodeText` knows.
bool isText(llvm::StringRef bytes);

/// `bytes` as UTF-8 without a byte order mark, from UTF-8, UTF-16, GBK or,
/// failing those, Windows-1252. The result may refer to `bytes`.
Expected<std::unique_ptr<llvm::MemoryBuffer>> decodeText(llvm::StringRef bytes);

/// The start of a text as UTF-8, which is enough to tell its format.
std::string decodeStart(llvm::StringRef bytes);

/// Reads and decodes a file. Errors name it.
Expected<std::string> readTextFile(llvm::StringRef path);

} // namespace aoe

#endif // AOE_SUPPORT_TEXTFILE_H
