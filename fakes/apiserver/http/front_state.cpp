#include "fakes/apiserver/http/front_state.hpp"

#include <algorithm>
#include <cstddef>
#include <set>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"

namespace fauxlet::fakes::apiserver::http {

namespace {

/// Clients limit a response's headers. Beyond this much, Kubernetes too shortens warnings and then drops them.
constexpr std::size_t kWarningBytes = 4096;
constexpr std::size_t kShortWarning = 256;

void add_warnings(wire::http::Headers& headers, const std::vector<std::string>& warnings) {
  std::size_t total = 0;
  for (const std::string& warning : warnings) total += warning.size();
  const std::size_t longest = total > kWarningBytes ? kShortWarning : kWarningBytes;
  std::set<std::string_view> seen;
  std::size_t sent = 0;
  for (const std::string& warning : warnings) {
    if (sent >= kWarningBytes) return;
    if (!seen.insert(warning).second) continue;
    std::string text = warning.substr(0, longest);
    std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' ' || letter == '\x7f'; }, ' ');
    sent += text.size();
    headers.add("Warning", "299 - \"" + replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"") + "\"");
  }
}

/// The text of a part of a Status, with these members first.
std::string text_in_order(Json value, std::initializer_list<std::string_view> order) {
  std::vector<std::string> parts;
  for (const Json& item : value.items()) parts.push_back(text_in_order(item, {"reason", "message", "field"}));
  if (value.is_list()) return "[" + join(parts, ",") + "]";
  if (!value.is_map()) return value.dump();
  for (const std::string_view key : order) {
    if (value.has(key))
      parts.push_back(quote(key) + ":" + text_in_order(value[key], {"name", "group", "kind", "uid", "causes"}));
    value.erase(key);
  }
  for (const auto& [key, member] : value.members()) parts.push_back(Json(key).dump() + ":" + member.dump());
  return "{" + join(parts, ",") + "}";
}

}  // namespace

std::string status_text(const Json& status) {
  return text_in_order(status, {"kind", "apiVersion", "metadata", "status", "message", "reason", "details", "code"}) +
         "\n";
}

bool Visit::flag(std::string_view name) const {
  return query().has(name) && query().get(name) != "0" && to_lower(query().get(name)) != "false";
}

wire::http::Headers Visit::reply_headers(std::string_view content_type) const {
  wire::http::Headers headers;
  headers.add("Content-Type", std::string(content_type));
  headers.add("Cache-Control", "no-cache, private");
  if (!warnings.empty()) add_warnings(headers, warnings);
  return headers;
}

void Visit::reply(int code, const Json& document) const {
  if (wanted.yaml) return reply(code, kYamlType, to_yaml(document));
  const bool pretty = query().has("pretty") ? flag("pretty") : header("User-Agent").starts_with("curl");
  reply(code, kJsonType, document.dump(pretty ? 2 : -1) + "\n");
}

void Visit::reply(int code, std::string_view content_type, std::string body) const {
  exchange->respond({code, reply_headers(content_type), std::move(body)});
}

void Visit::refuse(const kube::ApiError& error) const {
  if (error.code == 0) return exchange->abort();
  const Json status = error.to_status();
  wire::http::Headers headers = reply_headers(wanted.yaml ? kYamlType : kJsonType);
  if (const auto seconds = error.details["retryAfterSeconds"].integer(); seconds > 0) {
    headers.add("Retry-After", std::to_string(seconds));
  }
  exchange->respond({error.code, std::move(headers), wanted.yaml ? to_yaml(status) : status_text(status)});
}

}  // namespace fauxlet::fakes::apiserver::http
