#include "src/wire/http/url.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "fauxlet/core/text.hpp"

namespace fauxlet::wire::http {

namespace {

/// What stands before the first separator, and what after it.
std::pair<std::string_view, std::string_view> cut_at(std::string_view text, char separator) {
  const std::size_t at = text.find(separator);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

bool has_space_or_control(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char letter) { return letter <= ' ' || letter == 0x7f; });
}

}  // namespace

Query Query::parse(std::string_view text) {
  Query query;
  for (const std::string& pair : split(replace_all(text, "+", " "), '&')) {
    if (pair.empty() || contains(pair, ";")) continue;
    const auto [escaped_name, escaped_value] = cut_at(pair, '=');
    auto name = unescape(escaped_name);
    auto value = unescape(escaped_value);
    if (name && value) query.add(std::move(*name), std::move(*value));
  }
  return query;
}

bool Query::has(std::string_view name) const {
  return std::ranges::find(parameters_, name, &Parameter::first) != parameters_.end();
}

std::string_view Query::get(std::string_view name) const {
  const auto found = std::ranges::find(parameters_, name, &Parameter::first);
  return found == parameters_.end() ? std::string_view() : found->second;
}

std::vector<std::string> Query::all(std::string_view name) const {
  std::vector<std::string> values;
  for (const auto& [its_name, value] : parameters_) {
    if (its_name == name) values.push_back(value);
  }
  return values;
}

std::string Query::text() const {
  std::vector<std::string> pairs;
  pairs.reserve(parameters_.size());
  for (const auto& [name, value] : parameters_) pairs.push_back(escape(name) + "=" + escape(value));
  return join(pairs, "&");
}

Result<Target> parse_target(std::string_view text) {
  if (!text.starts_with('/')) {
    const auto url = parse_url(text);
    return url ? parse_target(url->target) : url.error();
  }
  const auto [escaped_path, query] = cut_at(text, '?');
  auto path = unescape(escaped_path);
  if (!path) return Error{fmt::format("invalid URL escape in {}", quote(escaped_path))};
  return Target{.path = std::move(*path), .query = Query::parse(query)};
}

Result<Url> parse_url(std::string_view text) {
  const auto refuse = [text](std::string_view cause) { return Error{fmt::format("URL {} {}", quote(text), cause)}; };
  if (has_space_or_control(text)) return refuse("has a space or a control character");
  const auto [scheme, after_scheme] = cut_at(cut_at(text, '#').first, ':');
  Url url{.scheme = to_lower(scheme)};
  if ((url.scheme != "http" && url.scheme != "https") || !after_scheme.starts_with("//")) {
    return refuse("must begin with http:// or https://");
  }
  const std::string_view rest = after_scheme.substr(2);
  const std::string_view authority = rest.substr(0, rest.find_first_of("/?"));
  if (contains(authority, "@")) return Error{"a URL with a user name or a password is not supported"};
  url.target = rest.substr(authority.size());
  if (!url.target.starts_with('/')) url.target.insert(0, "/");

  auto [host, port] = cut_at(authority, ':');
  if (authority.starts_with('[')) {
    const auto [inside, after] = cut_at(authority.substr(1), ']');
    if (!contains(authority, "]") || (!after.empty() && !after.starts_with(':'))) return refuse("has a bad IPv6 host");
    host = inside;
    port = cut_at(after, ':').second;
  }
  if (host.empty()) return refuse("has no host");
  const std::int64_t usual_port = url.scheme == "https" ? 443 : 80;
  const std::int64_t number = port.empty() ? usual_port : parse_integer(port).value_or(0);
  if (number < 1 || number > 65535) return refuse("has an invalid port");
  url.host = host;
  url.port = static_cast<int>(number);
  return url;
}

std::string escape(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (std::isalnum(byte) != 0 || letter == '-' || letter == '_' || letter == '.' || letter == '~') {
      escaped += letter;
    } else {
      escaped += fmt::format("%{:02X}", byte);
    }
  }
  return escaped;
}

std::optional<std::string> unescape(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '%') {
      plain += text[at];
      continue;
    }
    if (at + 2 >= text.size()) return std::nullopt;
    unsigned char byte = 0;
    const char* digits = &text[at + 1];
    if (std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) return std::nullopt;
    plain += static_cast<char>(byte);
    at += 2;
  }
  return plain;
}

}  // namespace fauxlet::wire::http
