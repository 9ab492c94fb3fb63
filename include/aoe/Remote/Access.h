// Where a server is, and who may use it. Both sides keep these rules.

#ifndef AOE_REMOTE_ACCESS_H
#define AOE_REMOTE_ACCESS_H

#include "aoe/Support/Error.h"

namespace aoe::remote {

constexpr uint16_t defaultPort = 8000;
constexpr const char *tokenVariable = "AOE_SERVER_TOKEN";

struct Address {
  std::string host;
  uint16_t port = defaultPort;

  /// Reads "name", "name:port", "::1" or "[::1]:port".
  static Expected<Address> parse(llvm::StringRef text);

  /// Judges by the text alone, for a name may resolve to anything.
  bool isLoopback() const;

  /// The same, but that "localhost" is 127.0.0.1 and needs no name service.
  Address resolveLocalhost() const;

  std::string str() const;
};

/// The token in `file` or, without one, in the environment. Empty if neither
/// has any.
Expected<std::string> readToken(llvm::StringRef file);

/// Only loopback may be used without TLS and a strong token.
Error checkProtection(const Address &address, bool hasTls,
                      llvm::StringRef token);

} // namespace aoe::remote

#endif // AOE_REMOTE_ACCESS_H
