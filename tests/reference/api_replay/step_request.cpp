#include "tests/reference/api_replay/step_request.hpp"

#include <cstddef>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "tests/reference/api_replay/notation.hpp"

namespace fauxlet::api_replay {

namespace {

using kube::Verb;

constexpr std::size_t kLargestBody = 3 << 20;

std::string method_of(const Json& step) {
  for (const char* method : {"GET", "POST", "PUT", "PATCH", "DELETE", "WATCH", "kubectl"}) {
    if (step.has(method)) return method;
  }
  return "read";
}

std::string full_path(const std::string& path) {
  if (path.starts_with('/')) return path;
  const std::string ns(kNamespace);
  const kube::Resource resource = fakes::apiserver::find_builtin_resource(path.substr(0, path.find('/')))
                                      .value_or(kube::Resource{ns + ".example.com", "v1", "", "", true});
  return (resource.group.empty() ? "/api/" : "/apis/") + resource.api_version() +
         (resource.namespaced ? "/namespaces/" + ns : "") + "/" + path;
}

Result<> read_path(const std::string& path, const fakes::apiserver::ApiServer& server, kube::Request& request) {
  std::vector<std::string> parts = split(full_path(path).substr(1), '/');
  if (parts.front() == "api") parts.insert(parts.begin() + 1, "");
  if (!parts.front().starts_with("api") || parts.size() < 4) return Error{"HTTP: discovery, health and OpenAPI"};
  if (parts[3] == "namespaces" && parts.size() > 5 && parts[5] != "status" && parts[5] != "finalize") {
    request.key.ns = parts[4];
    parts.erase(parts.begin() + 3, parts.begin() + 5);
  }
  parts.resize(6);
  request.resource =
      server.find_resource(parts[3] + "." + parts[1]).value_or(kube::Resource{parts[1], "", parts[3], ""});
  request.resource.version = parts[2];
  request.key.name = parts[4];
  request.subresource = parts[5];
  return {};
}

Result<> read_option(const std::string& name, const std::string& value, StepRequest& step) {
  kube::Request& request = step.request;
  const std::map<std::string, std::string*> texts = {{"labelSelector", &request.selection.labels},
                                                     {"fieldSelector", &request.selection.fields},
                                                     {"fieldManager", &request.field_manager},
                                                     {"resourceVersion", &request.resource_version},
                                                     {"continue", &request.continue_token}};
  const auto number = parse_integer(value);
  if (texts.contains(name)) {
    *texts.at(name) = value;
  } else if (name == "dryRun" && value == "All") {
    request.dry_run = true;
  } else if (name == "force") {
    request.force = value == "true";
  } else if (name == "fieldValidation" && (value == "Strict" || value == "Ignore")) {
    request.field_validation = value == "Strict" ? kube::FieldValidation::Strict : kube::FieldValidation::Ignore;
  } else if (name == "limit" && number) {
    request.limit = *number;
  } else if (name == "gracePeriodSeconds" && number) {
    request.body.set(name, *number);
  } else if (name == "timeoutSeconds") {
    step.times_out = true;
  } else if (name != "allowWatchBookmarks") {
    return Error{"HTTP: the query option " + name};
  }
  return {};
}

Result<> read_verb(const std::string& method, const std::string& type, kube::Request& request) {
  static const std::map<std::string, kube::PatchType> kPatchTypes = {{"merge", kube::PatchType::Merge},
                                                                     {"strategic", kube::PatchType::Strategic},
                                                                     {"json", kube::PatchType::JsonPatch},
                                                                     {"apply", kube::PatchType::Apply}};
  const bool named = !request.key.name.empty();
  if (method == "PATCH" ? !kPatchTypes.contains(type) : !type.empty()) return Error{"HTTP: content types"};
  if ((method == "POST" && named && request.subresource.empty()) || (method == "PUT" && !named)) {
    return Error{"HTTP: methods"};
  }
  if (method == "GET") request.verb = named ? Verb::Get : Verb::List;
  if (method == "WATCH") request.verb = Verb::Watch;
  if (method == "POST") request.verb = Verb::Create;
  if (method == "PUT") request.verb = Verb::Update;
  if (method == "DELETE") request.verb = named ? Verb::Delete : Verb::DeleteCollection;
  if (method == "PATCH") {
    request.verb = Verb::Patch;
    request.patch_type = kPatchTypes.at(type);
  }
  if (type != "apply") request.field_manager = "api-check";
  return {};
}

Result<Json> read_raw_body(const Json& step) {
  const std::string text = join(step["raw"].strings(), "");
  std::vector<std::string> duplicates;
  const Result<Json> body = step.has("type") ? parse_yaml(text) : parse_json(text, &duplicates);
  if (!body || !duplicates.empty()) return Error{"HTTP: reading a body"};
  return body;
}

/// A stand-in for a token is the JSON of its account and node.
Result<kube::User> user_of(const Json& step) {
  const std::vector<std::string> impersonated = split(step["headers"]["Impersonate-User"].str(), ':');
  if (impersonated.size() == 4) return kube::User::service_account(impersonated[2], impersonated[3]);
  if (step.has("headers")) return Error{"HTTP: forms of a reply"};
  if (!step.has("token")) return kube::User::privileged("admin");
  if (step["token"].empty()) return kube::User{"system:anonymous", {"system:unauthenticated"}, {}};
  const Result<Json> holder = parse_json(step["token"].str());
  if (!holder) return Error{"tokens"};
  kube::User user = kube::User::service_account(kNamespace, (*holder)["account"].str());
  if (holder->has("node")) user.extra.edit("authentication.kubernetes.io/node-name").push((*holder)["node"]);
  return user;
}

}  // namespace

std::string describe_step(const Json& step) { return method_of(step) + " " + step[method_of(step)].str(); }

Result<StepRequest> to_request(const Json& step, const Json& body, const fakes::apiserver::ApiServer& server) {
  const std::string method = method_of(step);
  if (method == "kubectl") return Error{"kubectl"};
  if (step.has("base64")) return Error{"protobuf"};
  const Result<kube::User> user = user_of(step);
  if (!user) return user.error();
  const Result<Json> content = step.has("raw") ? read_raw_body(step) : body;
  if (!content) return content.error();
  if (content->dump().size() > kLargestBody) return Error{"HTTP: the size of a body"};

  StepRequest result{{.body = *content, .managed_fields = true}, *user};
  const std::string& target = step[method].str();
  const std::string path = target.substr(0, target.find('?'));
  Result<> read = read_path(path, server, result.request);
  if (read) read = read_verb(method, step["type"].str(), result.request);
  const std::string query = path == target ? "" : target.substr(path.size() + 1);
  for (const std::string& option : split(query, '&')) {
    const std::size_t equals = option.find('=');
    if (read) read = read_option(option.substr(0, equals), option.substr(equals + 1), result);
  }
  if (!read) return read.error();
  return result;
}

}  // namespace fauxlet::api_replay
