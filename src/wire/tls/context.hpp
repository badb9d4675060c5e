#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "fauxlet/core/result.hpp"
#include "src/wire/io/stream.hpp"
#include "src/wire/tls/certificates.hpp"

namespace fauxlet::wire::tls {

struct ServerSettings {
  KeyPair identity;
  /// PEM. If set, clients may show a certificate. One that it did not sign counts as none.
  std::string client_authority;
};

struct ClientSettings {
  /// PEM. Empty: the system's authorities.
  std::string authority;
  /// The name to ask for and to verify. Empty: the host.
  std::string server_name;
  std::optional<KeyPair> identity;
  bool skip_verify = false;
  /// Tells the time at which a certificate must be valid. Empty: the system's clock.
  std::function<Time()> clock;
};

/// One connection's TLS, for a Stream. The handshake happens with the first reads and writes.
class Session : public Transport {
 public:
  /// Whom the peer's verified certificate names.
  virtual std::optional<Subject> peer() const = 0;
};

/// What the connections of one server or client share. TLS 1.2 and later.
class Context {
 public:
  static Result<std::shared_ptr<Context>> for_server(const ServerSettings& settings);
  static Result<std::shared_ptr<Context>> for_client(const ClientSettings& settings, const std::string& host);
  virtual ~Context() = default;

  /// Does not own the socket. May outlive the context.
  virtual std::unique_ptr<Session> open(int socket) const = 0;
};

}  // namespace fauxlet::wire::tls
