#include "aoe/Support/TextFile.h"

#include "aoe/Support/Files.h"
#include "aoe/Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

#include <array>
#include <iconv.h>

using llvm::MemoryBuffer;
using llvm::StringRef;

namespace aoe {

constexpr size_t probedBytes = 1024;

static bool isControl(char byte) {
  return static_cast<unsigned char>(byte) < ' ' && !llvm::isSpace(byte);
}

/// iconv's name for the encoding, if it is UTF-16. Without a mark, it must
/// start in ASCII, as all our formats do.
static const char *findUtf16(StringRef bytes) {
  auto startsInAscii = [&](size_t low) {
    constexpr size_t probedUnits = 4;
    for (size_t unit = 0; unit < probedUnits; ++unit)
      if (2 * unit + 1 >= bytes.size() || bytes[2 * unit + 1 - low] != 0 ||
          isControl(bytes[2 * unit + low]))
        return false;
    return true;
  };
  if (bytes.starts_with("\xFF\xFE") || startsInAscii(0))
    return "UTF-16LE";
  return bytes.starts_with("\xFE\xFF") || startsInAscii(1) ? "UTF-16BE"
                                                           : nullptr;
}

/// Appends to `text` as much as is valid, and returns whether that was all.
static bool convert(StringRef bytes, const char *encoding, std::string &text) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(converter) == -1)
    return false;
  char *source = const_cast<char *>(bytes.data());
  size_t unread = bytes.size();
  for (bool isValid = true; unread > 0 && isValid;) {
    std::array<char, 1 << 14> chunk;
    char *target = chunk.data();
    size_t room = chunk.size();
    isValid =
        iconv(converter, &source, &unread, &target, &room) != size_t(-1) ||
        errno == E2BIG;
    text.append(chunk.data(), target);
  }
  iconv_close(converter);
  return unread == 0;
}

bool isText(StringRef bytes) {
  return findUtf16(bytes) ||
         llvm::none_of(bytes.take_front(probedBytes), isControl);
}

Expected<std::unique_ptr<MemoryBuffer>> decodeText(StringRef bytes) {
  if (bytes.size() > maxTextBytes)
    return makeError("the text has {} bytes, and the limit is 2 GiB",
                     bytes.size());
  std::string text;
  if (const char *encoding = findUtf16(bytes)) {
    if (!convert(bytes, encoding, text))
      return makeError("its UTF-16 text is damaged or cut off");
  } else if (llvm::json::isUTF8(bytes)) {
    return MemoryBuffer::getMemBuffer(dropByteOrderMark(bytes), "",
                                      /*RequiresNullTerminator=*/false);
  } else if (dropByteOrderMark(bytes) != bytes ||
             llvm::none_of(std::array{"GB18030", "CP1252"},
                           [&](const char *legacy) {
                             text.clear();
                             return convert(bytes, legacy, text);
                           })) {
    text = toValidUtf8(bytes);
  }
  return MemoryBuffer::getMemBufferCopy(dropByteOrderMark(text));
}

std::string decodeStart(StringRef bytes) {
  constexpr size_t startBytes = 1 << 16;
  StringRef start = bytes.take_front(startBytes);
  std::string text;
  if (const char *encoding = findUtf16(bytes)) {
    convert(start, encoding, text);
    start = text;
  }
  return dropByteOrderMark(start).str();
}

Expected<std::string> readTextFile(StringRef path) {
  AOE_TRY(auto file, readFile(path));
  auto text = isText(file->getBuffer()) ? decodeText(file->getBuffer())
                                        : makeError("it is not text");
  if (!text)
    return inContext(fmt::format("'{}'", path), text.takeError());
  return (*text)->getBuffer().str();
}

} // namespace aoe
