#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "fauxlet/core/result.hpp"
#include "src/wire/http/message.hpp"

// HTTP/1.1 as bytes, for the server and the client.
namespace fauxlet::wire::http {

/// What has been read of a request or a response. Its owner may take the parts away.
struct Message {
  std::string method;
  std::string target;
  int status = 0;
  /// Before HTTP/1.1 there are no chunks.
  bool old_version = false;
  Headers headers;
  std::string body;
};

struct SyntaxError {
  /// What a server would answer.
  int status = 400;
  std::string message;
};

/// Reads one message.
class Parser {
 public:
  static std::unique_ptr<Parser> for_request(std::size_t header_bytes, std::size_t body_bytes);
  static std::unique_ptr<Parser> for_response(std::string_view method);
  virtual ~Parser() = default;

  /// Takes from the front of `bytes` what it can use, and nothing of a later message.
  virtual Result<void, SyntaxError> take(std::string& bytes) = 0;
  /// There are no more bytes, which completes a body that has no length.
  virtual void take_end() = 0;

  virtual bool has_head() const = 0;
  virtual bool complete() const = 0;
  /// Whether another message may follow on this connection.
  virtual bool keep_alive() const = 0;
  virtual Message& message() = 0;
};

/// Each with the blank line that ends it.
std::string request_head(const Request& request);
std::string response_head(int status, const Headers& headers);

}  // namespace fauxlet::wire::http
