#include "tests/reference/api_replay/step_request.hpp"

#include <map>

#include "fakes/apiserver/catalog.hpp"
#include "fakes/apiserver/http/api_path.hpp"
#include "fauxlet/core/text.hpp"
#include "tests/reference/api_replay/notation.hpp"

namespace fauxlet::api_replay {

namespace {

std::string method_of(const Json& step) {
  for (const char* method : {"GET", "POST", "PUT", "PATCH", "DELETE", "WATCH", "kubectl"}) {
    if (step.has(method)) return method;
  }
  return "read";
}

std::string full_path(const std::string& path) {
  if (path.starts_with('/')) return path;
  const std::string ns(kNamespace);
  const kube::Resource resource =
      fakes::apiserver::find_builtin_resource(path.substr(0, path.find_first_of("/?")), fakes::Features())
          .value_or(kube::Resource{ns + ".example.com", "v1", "", "", true});
  return fakes::apiserver::http::group_version_path(resource) + (resource.namespaced ? "/namespaces/" + ns : "") + "/" +
         path;
}

std::string content_type_of(const Json& step) {
  static const std::map<std::string, std::string> kTypes = {{"", "application/json"},
                                                            {"json", "application/json-patch+json"},
                                                            {"merge", "application/merge-patch+json"},
                                                            {"strategic", "application/strategic-merge-patch+json"},
                                                            {"apply", "application/apply-patch+yaml"},
                                                            {"protobuf", "application/vnd.kubernetes.protobuf"}};
  const auto known = kTypes.find(step["type"].str());
  return known != kTypes.end() ? known->second : step["type"].str();
}

std::string payload_of(const Json& step, const Json& body) {
  if (step.has("base64"))
    return replace_all(decode_base64(step["base64"].str()).value_or(""), "check-00000000", kNamespace);
  if (step.has("raw")) return join(step["raw"].strings(), "");
  return body.is_null() ? "" : body.dump();
}

}  // namespace

std::string describe_step(const Json& step) { return method_of(step) + " " + step[method_of(step)].str(); }

wire::http::Request to_request(const Json& step, const Json& body) {
  const std::string method = method_of(step);
  wire::http::Request request{
      .method = method == "WATCH" ? "GET" : method,
      .target = replace_all(replace_all(full_path(step[method].str()), " ", "%20"), "+", "%2B"),
      .headers = {{"Accept", "application/json"}, {"Content-Type", content_type_of(step)}, {"User-Agent", "api-check"}},
      .body = payload_of(step, body)};
  if (method == "WATCH") request.target += contains(request.target, "?") ? "&watch=true" : "?watch=true";
  if (step.has("token"))
    request.headers.add("Authorization", step["token"].empty() ? "" : "Bearer " + step["token"].str());
  for (const auto& [name, value] : step["headers"].members()) request.headers.set(name, value.str());
  return request;
}

}  // namespace fauxlet::api_replay
