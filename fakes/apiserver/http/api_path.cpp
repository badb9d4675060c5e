#include "fakes/apiserver/http/api_path.hpp"

#include <span>
#include <utility>
#include <vector>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver::http {

std::optional<ApiPath> ApiPath::parse(std::string_view path) {
  const bool grouped = path.starts_with("/apis/");
  if (!grouped && !path.starts_with("/api/")) return std::nullopt;
  std::vector<std::string> segments = split(path, '/');
  std::erase(segments, "");
  std::span<std::string> rest = std::span(segments).subspan(1);
  const auto take = [&rest] {
    if (rest.empty()) return std::string();
    return std::move(std::exchange(rest, rest.subspan(1)).front());
  };

  ApiPath parsed;
  if (grouped) parsed.resource.group = take();
  parsed.resource.version = take();
  if (rest.empty()) return std::nullopt;
  parsed.watches = rest.size() > 1 && rest.front() == "watch";
  if (parsed.watches) take();
  if (rest.size() > 2 && rest[0] == "namespaces" && (grouped || (rest[2] != "status" && rest[2] != "finalize"))) {
    take();
    parsed.key.ns = take();
  }
  parsed.resource.plural = take();
  parsed.key.name = take();
  parsed.subresource = take();
  parsed.has_tail = !rest.empty();
  return parsed;
}

std::string group_version_path(const kube::Resource& resource) {
  return (resource.group.empty() ? "/api/" : "/apis/") + resource.api_version();
}

}  // namespace fauxlet::fakes::apiserver::http
