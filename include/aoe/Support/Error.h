#ifndef AOE_SUPPORT_ERROR_H
#define AOE_SUPPORT_ERROR_H

#include "llvm/Support/Error.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

template <>
struct fmt::formatter<llvm::StringRef> : fmt::formatter<fmt::string_view> {
  template <typename Context>
  auto format(llvm::StringRef text, Context &context) const {
    return fmt::formatter<fmt::string_view>::format({text.data(), text.size()},
                                                    context);
  }
};

namespace aoe {

using llvm::Error;
using llvm::Expected;

/// An error whose message is meant for the user.
template <typename... Args>
Error makeError(fmt::format_string<Args...> pattern, Args &&...args) {
  return llvm::createStringError(
      fmt::format(pattern, std::forward<Args>(args)...));
}

/// Prefixes `error` with the file, node or option that it concerns.
inline Error inContext(llvm::StringRef context, Error error) {
  return makeError("{}: {}", context, llvm::toString(std::move(error)));
}

} // namespace aoe

#define AOE_JOIN_EXPANDED(left, right) left##right
#define AOE_JOIN(left, right) AOE_JOIN_EXPANDED(left, right)

/// Returns from the enclosing function if `expression` is an error.
#define AOE_CHECK(expression)                                                  \
  do {                                                                         \
    if (::llvm::Error checkedError = (expression))                             \
      return checkedError;                                                     \
  } while (false)

/// Stores the value of an Expected in `target`, or returns its error.
#define AOE_TRY(target, expression)                                            \
  AOE_TRY_NAMED(AOE_JOIN(attempt, __LINE__), target, expression)
// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define AOE_TRY_NAMED(attempt, target, expression)                             \
  auto attempt = (expression);                                                 \
  if (!attempt)                                                                \
    return attempt.takeError();                                                \
  target = std::move(*attempt)
// NOLINTEND(bugprone-macro-parentheses)

#endif // AOE_SUPPORT_ERROR_H
