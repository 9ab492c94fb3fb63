#include "aoe/Support/Error.h"

namespace aoe {

Error errorFromText(std::string text) {
  return llvm::createStringError(std::move(text),
                                 llvm::inconvertibleErrorCode());
}

Error inContext(llvm::StringRef context, Error error) {
  if (!error)
    return Error::success();
  return errorFromText(
      fmt::format("{}: {}", context, llvm::toString(std::move(error))));
}

} // namespace aoe
