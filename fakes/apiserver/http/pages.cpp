#include "fakes/apiserver/http/pages.hpp"

#include <fmt/format.h>

#include <span>
#include <string>
#include <vector>

#include "fakes/apiserver/http/api_path.hpp"
#include "fakes/apiserver/http/discovery.hpp"
#include "fakes/apiserver/http/offers.hpp"
#include "fakes/apiserver/http/openapi/documents.hpp"
#include "fakes/apiserver/rbac/authorizer.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver::http {

namespace {

Json version_page(const Features& features) {
  const std::string minor = std::to_string(features.minor_version());
  return Json::map({{"major", "1"},
                    {"minor", minor},
                    {"emulationMajor", "1"},
                    {"emulationMinor", minor},
                    {"minCompatibilityMajor", "1"},
                    {"minCompatibilityMinor", std::to_string(features.minor_version() - 1)},
                    {"gitVersion", features.git_version()},
                    {"gitCommit", ""},
                    {"gitTreeState", ""},
                    {"buildDate", ""},
                    {"goVersion", ""},
                    {"compiler", "fauxlet"},
                    {"platform", "linux/amd64"}});
}

Json index_page(const Catalog& catalog) {
  Json paths = Json::list({"/api", "/apis", "/healthz", "/livez", "/openapi/v2", "/openapi/v3", "/readyz", "/version"});
  for (const GroupVersion& version : group_versions(catalog)) {
    paths.push(group_version_path(version.resources.front()->resource));
  }
  return Json::map({{"paths", paths}});
}

kube::ApiResult<> serve_openapi(const Visit& visit, std::span<const std::string> segments) {
  const Backend& backend = visit.front.backend;
  if (segments.size() == 1 && segments.front() == "v2") {
    const Json document = openapi::v2_document(backend);
    if (contains(visit.header("Accept"), "protobuf")) {
      visit.reply(200, "application/com.github.proto-openapi.spec.v2.v1.0+protobuf", openapi::v2_protobuf(document));
    } else {
      visit.reply(200, document);
    }
    return {};
  }
  if (segments.empty() || segments.front() != "v3") return refusal::no_such_path();

  const std::string wanted = "/" + join(segments.subspan(1), "/");
  Json index;
  for (const GroupVersion& version : group_versions(backend.catalog)) {
    const std::string path = group_version_path(version.resources.front()->resource);
    if (path == wanted) {
      visit.reply(200, openapi::v3_document(backend, version));
      return {};
    }
    index.set_at({"paths", path.substr(1), "serverRelativeURL"}, "/openapi/v3" + path);
  }
  if (segments.size() > 1) return refusal::no_such_path();
  visit.reply(200, index);
  return {};
}

}  // namespace

kube::ApiResult<> serve_page(Visit& visit) {
  const Backend& backend = visit.front.backend;
  const std::string& method = visit.http().method;
  const Access access{.verb = method == "HEAD" ? "get" : to_lower(method), .url = visit.target.path};
  if (auto allowed = authorize(backend.store, visit.user, access); !allowed) return allowed;
  if (access.verb != "get") return refusal::wrong_method();

  std::vector<std::string> segments = split(visit.target.path, '/');
  std::erase(segments, "");
  const std::string first = segments.empty() ? "" : segments.front();
  if (first == "api" || first == "apis") return serve_discovery(visit, segments);
  if (first == "openapi") return serve_openapi(visit, std::span(segments).subspan(1));
  if (first.empty()) {
    visit.reply(200, index_page(backend.catalog));
  } else if (first == "version" && segments.size() == 1) {
    visit.reply(200, version_page(backend.platform.features()));
  } else if ((first == "healthz" || first == "livez" || first == "readyz") &&
             (segments.size() == 1 || segments[1] == "ping" || segments[1] == "etcd")) {
    const bool verbose = visit.query().has("verbose") && segments.size() == 1;
    visit.reply(200, kTextType, verbose ? fmt::format("[+]ping ok\n[+]etcd ok\n{} check passed\n", first) : "ok");
  } else {
    return refusal::no_such_path();
  }
  return {};
}

}  // namespace fauxlet::fakes::apiserver::http
