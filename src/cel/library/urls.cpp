#include <fmt/format.h>
#include <re2/re2.h>

#include <cctype>
#include <map>
#include <optional>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "src/cel/library/libraries.hpp"
#include "src/cel/library/wrapped.hpp"

namespace fauxlet::cel {
namespace {

struct Url {
  std::string text;
  std::string scheme = {};
  /// An IPv6 address has its brackets.
  std::string hostname = {};
  /// With its colon.
  std::string port = {};
  std::string path = {};
  std::string query = {};

  bool operator==(const Url&) const = default;
  const std::string& str() const { return text; }
};

using UrlValue = Wrapped<Url, kUrlType>;

std::optional<std::string> percent_decode(std::string_view text) {
  std::string decoded;
  for (std::size_t index = 0; index < text.size(); ++index) {
    if (text[index] != '%') {
      decoded += text[index];
      continue;
    }
    const auto is_hex_at = [&](std::size_t at) {
      return at < text.size() && std::isxdigit(static_cast<unsigned char>(text[at])) != 0;
    };
    if (!is_hex_at(index + 1) || !is_hex_at(index + 2)) return std::nullopt;
    decoded += static_cast<char>(std::stoi(std::string(text.substr(index + 1, 2)), nullptr, 16));
    index += 2;
  }
  return decoded;
}

/// An absolute URL or an absolute path.
Result<Url> parse_url(std::string_view text) {
  static const RE2 outline(R"((?:([A-Za-z][A-Za-z0-9+.-]*):)?(?://([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#.*)?)");
  static const RE2 host(R"((?:[^ ]*@)?(\[[^\] ]*\]|[^ :\[\]\\^`{|}]*)(:\d*)?)");
  static const RE2 control(R"([\x00-\x1f\x7f])");
  Url url{std::string(text)};
  std::string authority;
  const bool valid =
      !RE2::PartialMatch({text.data(), text.size()}, control) &&
      RE2::FullMatch({text.data(), text.size()}, outline, &url.scheme, &authority, &url.path, &url.query) &&
      (!url.scheme.empty() || text.starts_with('/')) && RE2::FullMatch(authority, host, &url.hostname, &url.port) &&
      percent_decode(url.path);
  if (!valid)
    return Error{"URL parse error during conversion from string: parse " + quote(text) + ": invalid URI for request"};
  url.scheme = to_lower(url.scheme);
  if (!url.path.starts_with('/')) url.path.clear();
  return url;
}

Value url_hostname(Arguments in) {
  const std::string& name = UrlValue::of(in[0]).hostname;
  return Value::of_string(name.starts_with('[') ? name.substr(1, name.size() - 2) : name);
}

Value url_escaped_path(Arguments in) {
  constexpr std::string_view kPlain = "-_.~!$&'()*+,;=:@[]/%";
  std::string escaped;
  for (const char c : UrlValue::of(in[0]).path) {
    const auto byte = static_cast<unsigned char>(c);
    escaped += std::isalnum(byte) != 0 || kPlain.find(c) != std::string_view::npos ? std::string(1, c)
                                                                                   : fmt::format("%{:02X}", byte);
  }
  return Value::of_string(std::move(escaped));
}

/// Malformed pairs are left out.
Value url_query(Arguments in) {
  std::map<std::string, std::vector<Value>> grouped;
  for (const std::string& pair : split(replace_all(UrlValue::of(in[0]).query, "+", " "), '&')) {
    const std::size_t sign = pair.find('=');
    const auto key = percent_decode(pair.substr(0, sign));
    const auto value = percent_decode(sign == std::string::npos ? "" : pair.substr(sign + 1));
    if (!pair.empty() && !contains(pair, ";") && key && value) grouped[*key].push_back(Value::of_string(*value));
  }
  std::vector<std::pair<Value, Value>> entries;
  for (auto& [key, values] : grouped) entries.emplace_back(Value::of_string(key), Value::of_list(std::move(values)));
  return Value::of_map(std::move(entries));
}

constexpr Function kUrls[] = {
    {"url", "(string) url", [](Arguments in) { return UrlValue::wrap_result(parse_url(in[0].text())); },
     Price::Rewrite},
    {"isURL", "(string) bool", [](Arguments in) { return Value::of_bool(is_url(in[0].text())); }},
    {"getScheme", "url.() string", [](Arguments in) { return Value::of_string(UrlValue::of(in[0]).scheme); }},
    {"getHost", "url.() string",
     [](Arguments in) { return Value::of_string(UrlValue::of(in[0]).hostname + UrlValue::of(in[0]).port); }},
    {"getHostname", "url.() string", url_hostname},
    {"getPort", "url.() string",
     [](Arguments in) { return Value::of_string(replace_all(UrlValue::of(in[0]).port, ":", "")); }},
    {"getEscapedPath", "url.() string", url_escaped_path, Price::Walk},
    {"getQuery", "url.() map(string, list(string))", url_query, Price::Walk},
};

}  // namespace

std::span<const Function> url_functions() { return kUrls; }

bool is_url(std::string_view text) { return parse_url(text).ok(); }

}  // namespace fauxlet::cel
