#include "fakes/apiserver/http/openapi/documents.hpp"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "fakes/apiserver/http/api_path.hpp"
#include "fakes/apiserver/http/bodies.hpp"
#include "fakes/apiserver/http/openapi/definitions.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver::http::openapi {

namespace {

constexpr std::string_view kWriteParameters = "dryRun fieldManager fieldValidation";

struct Action {
  std::string_view verb;
  std::string_view method;
  std::string_view name;
  bool on_collection = false;
  std::string_view parameters;
};

constexpr Action kActions[] = {
    {"create", "post", "post", true, kWriteParameters},
    {"delete", "delete", "delete", false, "dryRun gracePeriodSeconds propagationPolicy"},
    {"deletecollection", "delete", "deletecollection", true,
     "dryRun fieldSelector gracePeriodSeconds labelSelector propagationPolicy"},
    {"get", "get", "get", false, ""},
    {"list", "get", "list", true,
     "allowWatchBookmarks continue fieldSelector labelSelector limit resourceVersion resourceVersionMatch "
     "sendInitialEvents timeoutSeconds watch"},
    {"patch", "patch", "patch", false, "dryRun fieldManager fieldValidation force"},
    {"update", "put", "put", false, kWriteParameters},
};

const char* parameter_type(std::string_view name) {
  if (name == "limit" || name.ends_with("Seconds")) return "integer";
  const bool is_switch =
      name == "allowWatchBookmarks" || name == "sendInitialEvents" || name == "watch" || name == "force";
  return is_switch ? "boolean" : "string";
}

class DocumentBuilder {
 public:
  DocumentBuilder(const Backend& backend, Dialect dialect)
      : backend_(backend), dialect_(dialect), definitions_(backend, dialect) {}

  void add(const GroupVersion& version) {
    for (const ServedPointer& served : version.resources) {
      for (const Offer& offer : offers_of(*served)) add_offer(*served, offer);
    }
  }

  Json document() const {
    Json document = Json::map({{"paths", paths_}});
    document.set("info", Json::map({{"title", "Kubernetes"}, {"version", backend_.platform.features().git_version()}}));
    if (dialect_ == Dialect::V2) return document.set("swagger", "2.0").set("definitions", definitions_.all());
    return document.set("openapi", "3.0.0").set_at({"components", "schemas"}, definitions_.all());
  }

 private:
  void add_offer(const Served& served, const Offer& offer) {
    const kube::Resource& resource = served.resource;
    const std::string root = group_version_path(resource);
    const std::string collection = root + (resource.namespaced ? "/namespaces/{namespace}/" : "/") + resource.plural;
    const bool whole = offer.subresource.empty();
    for (const Action& action : kActions) {
      if (std::ranges::find(offer.verbs, action.verb) == offer.verbs.end()) continue;
      std::string path = collection;
      if (!whole || !action.on_collection) path += "/{name}";
      if (!whole) path += "/" + offer.subresource;
      const Json described = operation(served, offer, action);
      add_operation(path, action.method, described);
      if (action.verb == "list" && resource.namespaced) add_operation(root + "/" + resource.plural, "get", described);
    }
  }

  void add_operation(const std::string& path, std::string_view method, const Json& operation) {
    Json& item = paths_.edit(path).set(method, operation);
    if (item.has("parameters")) return;
    for (const std::string name : {"name", "namespace"}) {
      if (contains(path, "{" + name + "}")) item.edit("parameters").push(parameter(name, "path").set("required", true));
    }
  }

  Json operation(const Served& served, const Offer& offer, const Action& action) {
    Json operation = Json::map(
        {{"x-kubernetes-action", action.name}, {"x-kubernetes-group-version-kind", group_version_kind(offer.form)}});
    for (const std::string& name : split(action.parameters, ' '))
      operation.edit("parameters").push(parameter(name, "query"));

    const Json object = offer.form.kind == served.resource.kind ? definitions_.object_of(served)
                                                                : definitions_.builtin_kind(offer.form);
    Json response = Json::map({{"description", "OK"}});
    if (action.method != "delete" && !object.is_null()) {
      const Json schema = action.verb == "list" ? definitions_.list_of(served) : object;
      (dialect_ == Dialect::V2 ? response : response.edit_at({"content", kJsonType})).set("schema", schema);
      if (action.method == "patch") {
        add_body(operation, patch_types_of(served), Json::map({{"type", "object"}}));
      } else if (action.method != "get") {
        add_body(operation, {"*/*"}, object);
      }
    }
    return operation.set_at({"responses", "200"}, std::move(response));
  }

  void add_body(Json& operation, const std::vector<std::string>& types, const Json& schema) const {
    if (dialect_ == Dialect::V2) {
      operation.set("consumes", Json::list_from(types));
      operation.edit("parameters")
          .push(Json::map({{"name", "body"}, {"in", "body"}, {"required", true}, {"schema", schema}}));
      return;
    }
    for (const std::string& type : types) operation.set_at({"requestBody", "content", type, "schema"}, schema);
    operation.set_at({"requestBody", "required"}, true);
  }

  Json parameter(const std::string& name, const char* place) const {
    Json parameter = Json::map({{"name", name}, {"in", place}});
    (dialect_ == Dialect::V2 ? parameter : parameter.edit("schema")).set("type", parameter_type(name));
    return parameter;
  }

  const Backend& backend_;
  Dialect dialect_;
  Definitions definitions_;
  Json paths_ = Json::map();
};

}  // namespace

Json v3_document(const Backend& backend, const GroupVersion& version) {
  DocumentBuilder builder(backend, Dialect::V3);
  builder.add(version);
  return builder.document();
}

Json v2_document(const Backend& backend) {
  DocumentBuilder builder(backend, Dialect::V2);
  for (const GroupVersion& version : group_versions(backend.catalog)) builder.add(version);
  return builder.document();
}

}  // namespace fauxlet::fakes::apiserver::http::openapi
