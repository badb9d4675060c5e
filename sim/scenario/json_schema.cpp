#include "sim/scenario/json_schema.hpp"

#include <string_view>

#include "fauxlet/core/yaml.hpp"
#include "sim/invariants/monitor.hpp"
#include "sim/views/view.hpp"

namespace fauxlet::sim {

std::string_view schema_source();

namespace {

/// An operator or a reference may stand for any value, so a field's own type is only offered, never demanded.
Json schema_of_view(const ViewType& view, Json described) {
  described.set("type", "object");
  if (view.shape == nullptr) return described;
  const Shape shape = view.shape();
  for (const auto& [name, type] : shape.openapi()["properties"].members())
    described.set_at({"properties", name, "anyOf"}, Json::list({type, true}));
  described.set_at({"patternProperties", "^[$]"}, true);
  return described.set("additionalProperties", false);
}

}  // namespace

Json scenario_json_schema() {
  Json schema = *parse_yaml(schema_source());
  schema.erase("anchors");
  schema.set_at({"properties", "violates", "items", "enum"}, Json::list_from(invariant_names()));
  const Json names = Json::map({{"enum", Json::list_from(allowable_names())}});
  const Json with_text = Json::map({{"type", "object"}, {"additionalProperties", Json::map({{"type", "string"}})}});
  schema.set_at({"properties", "allows", "items", "anyOf"}, Json::list({names, with_text}));
  for (const ViewType* view : view_types()) {
    const Json described = schema.at({"definitions", "views", "properties", view->name});
    schema.set_at({"definitions", "views", "properties", view->name}, schema_of_view(*view, described));
  }
  return schema;
}

}  // namespace fauxlet::sim
