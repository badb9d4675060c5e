#include "fakes/apiserver/kinds/checks/webhook_client.hpp"

#include <fmt/format.h>

#include <set>

#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_webhook_url(const Part& url) {
  const auto refuse = [&](std::string_view why) {
    url.invalid(fmt::format("{}; desired format: https://host[/path]", why));
  };
  constexpr std::string_view kScheme = "https://";
  if (!to_lower(url.str()).starts_with(kScheme)) return refuse("'https' is the only allowed URL scheme");
  const std::string rest = url.str().substr(kScheme.size());
  const std::string host = rest.substr(0, rest.find_first_of("/?#"));
  static const Regex kUnreadable = Regex::of(R"([[:cntrl:]]|%(.?$|[^[:xdigit:]]|.[^[:xdigit:]]))");
  static const Regex kHost = Regex::of(R"(^(.*@)?(\[.*\]|[^\[ :\\^`{|}]*)(:\d*)?$)");
  if (kUnreadable.search(rest) || !kHost.search(host))
    return url.required("url must be a valid URL; desired format: https://host[/path]");
  if (host.empty()) refuse("host must be specified");
  if (contains(host, "@")) refuse("user information is not permitted in the URL");
  if (contains(rest, "#")) refuse("fragments are not permitted in the URL");
  if (contains(rest, "?")) refuse("query parameters are not permitted in the URL");
}

void check_webhook_path(const Part& path) {
  std::string_view text = path.str();
  if (text.empty() || text == "/") return;
  if (!text.starts_with('/')) path.invalid("must start with a '/'");
  text.remove_prefix(1);
  if (text.ends_with('/')) text.remove_suffix(1);
  const std::vector<std::string> segments = split(text, '/');
  for (std::size_t i = 0; i < segments.size(); ++i) {
    for (const std::string& fault : formats::dns_subdomain(segments[i]))
      path.invalid(fmt::format("segment[{}]: {}", i, fault));
  }
}

}  // namespace

void check_webhook_client(const Part& client) {
  if (client.has("url") == client.has("service")) return client.required("exactly one of url or service is required");
  if (client.has("url")) return check_webhook_url(client["url"]);
  const Part service = client["service"];
  service["name"].require();
  service["namespace"].require();
  service["port"].between(1, 65535);
  check_webhook_path(service["path"]);
}

void check_review_versions(const Part& versions) {
  if (!versions.require("must specify one of v1, v1beta1")) return;
  std::set<std::string_view> seen;
  for (const Part version : versions.items()) {
    if (seen.insert(version.str()).second) {
      version.must_be(formats::dns_1035_label);
    } else {
      version.invalid("duplicate version");
    }
  }
  if (!versions.json().contains("v1") && !versions.json().contains("v1beta1"))
    versions.invalid("must include at least one of v1, v1beta1");
}

}  // namespace fauxlet::fakes::apiserver
