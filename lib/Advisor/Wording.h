// The headings and cells that all reports share.

#ifndef AOE_LIB_ADVISOR_WORDING_H
#define AOE_LIB_ADVISOR_WORDING_H

#include "aoe/Advisor/Advisor.h"

namespace aoe::advisor {

using llvm::StringRef;
using report::Page;
using report::Table;
using report::Value;
using Keys = std::initializer_list<const char *>;

/// A key has one label and one kind, wherever it appears.
report::Heading getHeading(Language say, StringRef key);
report::Field makeField(Language say, StringRef key, Value value);
Table makeTable(Language say, Keys columns, std::string key = "",
                std::string title = "");
Page makePage(Language say, std::string title);

std::string formatUs(double microseconds);
std::string formatShare(double share);

/// The innermost frame of the user's own code, with all frames as details.
Value describeStack(const profile::Profile &profile, profile::StackId stack);

/// Nothing for an amount that was not recorded.
inline Value unlessZero(double amount) {
  return amount == 0 ? Value() : Value(amount);
}

} // namespace aoe::advisor

#endif // AOE_LIB_ADVISOR_WORDING_H
