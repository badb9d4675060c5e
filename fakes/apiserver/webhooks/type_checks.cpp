#include "fakes/apiserver/webhooks/type_checks.hpp"
#include <fmt/format.h>
#include <algorithm>
#include <map>
#include <string>
#include <tuple>
#include "fakes/apiserver/served.hpp"
#include "fakes/apiserver/webhooks/expression_types.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

constexpr std::size_t kMostCheckedKinds = 10;

struct KnownType {
  kube::Resource resource;
  /// Null for a custom resource, which has `openapi` instead.
  const Schema* builtin = nullptr;
  Json openapi = {};
};

std::vector<KnownType> known_types(const std::vector<kube::Object>& definitions, const Features& features) {
  std::vector<KnownType> known;
  for (const Served& served : builtin_resources(features.minor_version())) {
    // The schema of a definition contains itself, and so has no type in CEL.
    if (served.is_switched_on(features) && served.resource != kube::kCustomResourceDefinitions)
      known.push_back({served.resource, served.schema});
  }
  for (const kube::Object& definition : definitions) {
    const Json& spec = definition.spec();
    for (const Json& version : spec["versions"].items()) {
      if (!version["served"].boolean()) continue;
      const kube::Resource resource{spec["group"].str(), version["name"].str(), spec["names"]["plural"].str(),
                                    spec["names"]["kind"].str(), false};
      known.push_back({resource, nullptr, version["schema"]["openAPIV3Schema"]});
    }
  }
  return known;
}

/// A quantity is published without a type, so expressions are warned off it, as in Kubernetes.
Json as_openapi(const Schema& schema, int minor_version) {
  using Shape = Schema::Type;
  switch (schema.type) {
    case Shape::Bool:
      return Json::map({{"type", "boolean"}});
    case Shape::Int32:
    case Shape::Int64:
      return Json::map({{"type", "integer"}});
    case Shape::Number:
      return Json::map({{"type", "number"}});
    case Shape::String:
      return Json::map({{"type", "string"}});
    case Shape::Bytes:
      return Json::map({{"type", "string"}, {"format", "byte"}});
    case Shape::Time:
    case Shape::MicroTime:
      return Json::map({{"type", "string"}, {"format", "date-time"}});
    case Shape::IntOrString:
      return Json::map({{"x-kubernetes-int-or-string", true}});
    case Shape::Quantity:
      return Json::map();
    case Shape::List:
      return Json::map({{"type", "array"}, {"items", as_openapi(*schema.item, minor_version)}});
    case Shape::Map:
      return Json::map({{"type", "object"}, {"additionalProperties", as_openapi(*schema.item, minor_version)}});
    default:
      break;
  }
  Json object = Json::map({{"type", "object"}});
  for (const Field& field : schema.fields) {
    if (field.exists_in(minor_version))
      object.set_at({"properties", field.name}, as_openapi(*field.schema, minor_version));
  }
  return object;
}

cel::Type cel_type_of(const KnownType& type, const Features& features) {
  const int minor = features.minor_version();
  Json openapi = type.builtin != nullptr ? as_openapi(*type.builtin, minor) : type.openapi;
  openapi.set_at({"properties", "metadata"}, as_openapi(*builtin_schema("v1", "Pod")->member("metadata"), minor));
  return cel::Type::from_schema(openapi, cel::Type::Root::Yes);
}

}  // namespace

Json type_check_policy(const Json& spec, const std::vector<kube::Object>& definitions, const Features& features) {
  const std::vector<KnownType> known = known_types(definitions, features);
  std::optional<cel::Type> params;
  std::map<std::tuple<std::string, std::string, std::string>, const KnownType*> matched;
  for (const KnownType& type : known) {
    const kube::Resource& resource = type.resource;
    if (spec["paramKind"]["kind"] == resource.kind && spec["paramKind"]["apiVersion"] == resource.api_version())
      params = cel_type_of(type, features);
    const auto names_it = [&](const Json& rule) {
      return rule["apiGroups"].contains(resource.group) && rule["apiVersions"].contains(resource.version) &&
             rule["resources"].contains(resource.plural);
    };
    if (std::ranges::any_of(spec["matchConstraints"]["resourceRules"].items(), names_it))
      matched[{resource.group, resource.version, resource.kind}] = &type;
  }

  std::vector<std::pair<std::string, ExpressionScope>> scopes;
  for (const auto& [key, type] : matched) {
    if (scopes.size() == kMostCheckedKinds) break;
    ExpressionScope scope(cel_type_of(*type, features), params);
    for (const Json& variable : spec["variables"].items())
      std::ignore = scope.declare(variable["name"].str(), variable["expression"].str());
    scopes.emplace_back(
        fmt::format("{}/{}, Kind={}", type->resource.group, type->resource.version, type->resource.kind),
        std::move(scope));
  }

  Json checking = Json::map();
  for (std::size_t index = 0; index < spec["validations"].size(); ++index) {
    for (const std::string_view field : {"expression", "messageExpression"}) {
      const Json& expression = spec["validations"].item(index)[field];
      if (expression.empty()) continue;
      std::vector<std::string> complaints;
      for (const auto& [kind, scope] : scopes) {
        if (const Result<cel::Program> program = scope.compile(expression.str()); !program)
          complaints.push_back(fmt::format("{}: compilation failed: {}\n", kind, program.error().message));
      }
      if (complaints.empty()) continue;
      checking.edit("expressionWarnings")
          .push(Json::map({{"fieldRef", fmt::format("spec.validations[{}].{}", index, field)},
                           {"warning", join(complaints, "\n")}}));
    }
  }
  return checking;
}

}  // namespace fauxlet::fakes::apiserver
