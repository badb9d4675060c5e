#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "src/wire/tls/certificates.hpp"

namespace fauxlet::wire::http {

/// In the order given. Names match in any case.
class Headers {
 public:
  using Field = std::pair<std::string, std::string>;

  Headers() = default;
  Headers(std::initializer_list<Field> fields) : fields_(fields) {}

  bool has(std::string_view name) const;
  /// The first value; empty if there is none.
  std::string_view get(std::string_view name) const;
  std::vector<std::string> all(std::string_view name) const;
  /// The comma-separated items of all its values, trimmed.
  std::vector<std::string> items(std::string_view name) const;

  void add(std::string name, std::string value) { fields_.emplace_back(std::move(name), std::move(value)); }
  void set(std::string name, std::string value);
  void remove(std::string_view name);

  auto begin() const { return fields_.begin(); }
  auto end() const { return fields_.end(); }

 private:
  std::vector<Field> fields_;
};

/// Content-Length, Transfer-Encoding and Connection are the server's and the client's business: do not set them.
struct Request {
  std::string method = "GET";
  /// The path and query, still escaped.
  std::string target = "/";
  Headers headers;
  std::string body;
  /// At a server: whom the client's verified certificate names, and the client's address and port.
  std::optional<tls::Subject> client;
  std::string remote_address;
};

struct Response {
  int status = 200;
  Headers headers;
  std::string body;
};

}  // namespace fauxlet::wire::http
