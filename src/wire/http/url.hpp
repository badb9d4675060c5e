#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fauxlet/core/result.hpp"

// As lenient as Go's net/url, which takes `?x=[1]` where stricter parsers do not.
namespace fauxlet::wire::http {

/// Unescaped parameters, in the order given.
class Query {
 public:
  using Parameter = std::pair<std::string, std::string>;

  /// Leaves out a parameter with a bad escape or a semicolon, as a Go server does.
  static Query parse(std::string_view text);

  bool has(std::string_view name) const;
  /// The first value; empty if there is none.
  std::string_view get(std::string_view name) const;
  std::vector<std::string> all(std::string_view name) const;
  void add(std::string name, std::string value) { parameters_.emplace_back(std::move(name), std::move(value)); }
  /// Escaped, without the question mark.
  std::string text() const;

  bool empty() const { return parameters_.empty(); }
  auto begin() const { return parameters_.begin(); }
  auto end() const { return parameters_.end(); }

 private:
  std::vector<Parameter> parameters_;
};

struct Target {
  /// Unescaped.
  std::string path;
  Query query;
};

/// A request's target: "/a%20b?c=d", or a whole URL.
Result<Target> parse_target(std::string_view text);

struct Url {
  /// "http" or "https".
  std::string scheme;
  /// Without the brackets of an IPv6 address.
  std::string host;
  /// The scheme's, if none is given.
  int port = 0;
  /// The path and query, still escaped; at least "/".
  std::string target;
};

Result<Url> parse_url(std::string_view text);

/// For one segment of a path, or one name or value of a query.
std::string escape(std::string_view text);
/// Nothing if an escape is bad. A plus stays a plus.
std::optional<std::string> unescape(std::string_view text);

}  // namespace fauxlet::wire::http
