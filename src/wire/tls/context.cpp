#include "src/wire/tls/context.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <sys/socket.h>

#include <cerrno>

#include "src/wire/io/sockets.hpp"
#include "src/wire/tls/openssl.hpp"

namespace fauxlet::wire::tls {

namespace {

using NativeContext = Owned<SSL_CTX, SSL_CTX_free>;

class OpenSession final : public Session {
 public:
  OpenSession(SSL_CTX* context, int socket) : ssl_(SSL_new(context)) { SSL_set_fd(ssl_.get(), socket); }

  SSL* native() const { return ssl_.get(); }

  Step read(std::span<char> into) override {
    std::size_t count = 0;
    ERR_clear_error();
    return SSL_read_ex(native(), into.data(), into.size(), &count) == 1 ? Step{.bytes = count} : setback("read");
  }

  Step write(std::string_view bytes) override {
    std::size_t count = 0;
    ERR_clear_error();
    return SSL_write_ex(native(), bytes.data(), bytes.size(), &count) == 1 ? Step{.bytes = count} : setback("write");
  }

  void end() override {
    if (SSL_is_init_finished(native()) == 1) SSL_shutdown(native());
    ERR_clear_error();
  }

  std::optional<Subject> peer() const override {
    const X509* certificate = SSL_get0_peer_certificate(native());
    if (certificate == nullptr || SSL_get_verify_result(native()) != X509_V_OK) return std::nullopt;
    return subject_named(X509_get_subject_name(certificate));
  }

 private:
  Step setback(std::string_view action) const {
    const int number = errno;
    switch (SSL_get_error(native(), 0)) {
      case SSL_ERROR_WANT_READ:
        return {.state = State::WantsRead};
      case SSL_ERROR_WANT_WRITE:
        return {.state = State::WantsWrite};
      case SSL_ERROR_ZERO_RETURN:
        return {.state = State::Ended};
      case SSL_ERROR_SYSCALL:
        return {.state = State::Failed, .failure = system_error(action, number != 0 ? number : ECONNRESET).message};
      default:
        return {.state = State::Failed, .failure = "tls: " + protocol_failure()};
    }
  }

  std::string protocol_failure() const {
    const int reason = ERR_GET_REASON(ERR_peek_error());
    if (reason == SSL_R_HTTP_REQUEST) {
      constexpr std::string_view kHint = "HTTP/1.0 400 Bad Request\r\n\r\nThis port speaks HTTPS, not plain HTTP.\n";
      ::send(SSL_get_fd(native()), kHint.data(), kHint.size(), MSG_NOSIGNAL);
    }
    if (reason == SSL_R_WRONG_VERSION_NUMBER) return "the other side does not speak TLS";
    const auto verdict = SSL_get_verify_result(native());
    if (verdict == X509_V_OK || SSL_get_verify_mode(native()) == SSL_VERIFY_NONE) return last_reason();
    return std::string("failed to verify certificate: ") + X509_verify_cert_error_string(verdict);
  }

  Owned<SSL, SSL_free> ssl_;
};

class OpenContext final : public Context {
 public:
  /// A server has no `server_name`.
  OpenContext(NativeContext native, std::optional<std::string> server_name, std::function<Time()> clock = {})
      : native_(std::move(native)), server_name_(std::move(server_name)), clock_(std::move(clock)) {}

  std::unique_ptr<Session> open(int socket) const override {
    auto session = std::make_unique<OpenSession>(native_.get(), socket);
    if (!server_name_) {
      SSL_set_accept_state(session->native());
      return session;
    }
    SSL_set_connect_state(session->native());
    if (clock_) X509_VERIFY_PARAM_set_time(SSL_get0_param(session->native()), clock_().time_since_epoch() / 1s);
    if (!is_ip_address(*server_name_)) {
      std::string name = *server_name_;
      SSL_ctrl(session->native(), SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, name.data());
    }
    return session;
  }

 private:
  NativeContext native_;
  std::optional<std::string> server_name_;
  std::function<Time()> clock_;
};

NativeContext make_native(const SSL_METHOD* method) {
  NativeContext context(SSL_CTX_new(method));
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  // HTTP's own framing tells whether a message was cut short.
  SSL_CTX_set_options(context.get(), SSL_OP_IGNORE_UNEXPECTED_EOF | SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
  SSL_CTX_set_mode(context.get(), SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER |
                                      SSL_MODE_RELEASE_BUFFERS | SSL_MODE_NO_AUTO_CHAIN);
  SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context.get(), 0);
  SSL_CTX_set_read_ahead(context.get(), 1);
  return context;
}

Result<> present(SSL_CTX* context, const KeyPair& pair) {
  const auto identity = read_identity(pair);
  if (!identity) return identity.error();
  bool taken = SSL_CTX_use_certificate(context, identity->chain.front().get()) == 1 &&
               SSL_CTX_use_PrivateKey(context, identity->key.get()) == 1;
  for (const Certificate& link : std::span(identity->chain).subspan(1)) {
    taken = taken && SSL_CTX_add1_chain_cert(context, link.get()) == 1;
  }
  if (!taken) return Error{"the certificate cannot be used: " + last_reason()};
  return {};
}

Result<> trust(SSL_CTX* context, std::string_view pem) {
  const auto authorities = read_certificates(pem, "the certificate authority");
  if (!authorities) return authorities.error();
  for (const Certificate& one : *authorities) X509_STORE_add_cert(SSL_CTX_get_cert_store(context), one.get());
  // As in Go, whatever is trusted ends a chain, be it a root or not.
  X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context), X509_V_FLAG_PARTIAL_CHAIN);
  return {};
}

Result<> verify_server(SSL_CTX* context, const std::string& authority, const std::string& name) {
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  X509_VERIFY_PARAM* rules = SSL_CTX_get0_param(context);
  X509_VERIFY_PARAM_set_hostflags(rules, X509_CHECK_FLAG_NEVER_CHECK_SUBJECT | X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
  const int named = is_ip_address(name) ? X509_VERIFY_PARAM_set1_ip_asc(rules, name.c_str())
                                        : X509_VERIFY_PARAM_set1_host(rules, name.data(), name.size());
  if (name.empty() || named != 1) return Error{"there is no server name to verify"};
  if (!authority.empty()) return trust(context, authority);
  SSL_CTX_set_default_verify_paths(context);
  return {};
}

}  // namespace

Result<std::shared_ptr<Context>> Context::for_server(const ServerSettings& settings) {
  NativeContext context = make_native(TLS_server_method());
  if (const auto presented = present(context.get(), settings.identity); !presented) return presented.error();
  if (!settings.client_authority.empty()) {
    if (const auto trusted = trust(context.get(), settings.client_authority); !trusted) return trusted.error();
    // The handshake goes on whatever the verdict, so that a stranger gets a 401. `peer` reads the verdict.
    SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, [](int /*valid*/, X509_STORE_CTX* /*chain*/) { return 1; });
  }
  return std::make_shared<OpenContext>(std::move(context), std::nullopt);
}

Result<std::shared_ptr<Context>> Context::for_client(const ClientSettings& settings, const std::string& host) {
  NativeContext context = make_native(TLS_client_method());
  const std::string& name = settings.server_name.empty() ? host : settings.server_name;
  if (settings.identity) {
    if (const auto presented = present(context.get(), *settings.identity); !presented) return presented.error();
  }
  if (!settings.skip_verify) {
    if (const auto verified = verify_server(context.get(), settings.authority, name); !verified)
      return verified.error();
  }
  return std::make_shared<OpenContext>(std::move(context), name, settings.clock);
}

}  // namespace fauxlet::wire::tls
