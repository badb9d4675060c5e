#include "sim/views/view.hpp"

#include "fauxlet/core/text.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

Json sketch_schema(const Json& sketch) {
  if (sketch == "any") return Json::map();
  if (sketch.is_list()) return Json::map({{"type", "array"}, {"items", sketch_schema(sketch.item(0))}});
  if (contains(sketch.str(), "|"))
    return Json::map({{"type", "string"}, {"enum", Json::list_from(split(sketch.str(), '|'))}});
  if (sketch.is_string()) return Json::map({{"type", sketch}});

  Json schema = Json::map({{"type", "object"}});
  for (const auto& [key, member] : sketch.members()) {
    (key == "*" ? schema.edit("additionalProperties") : schema.edit_at({"properties", key})) = sketch_schema(member);
  }
  return schema;
}

}  // namespace

Shape sketch_shape(std::string_view sketch) { return Shape::of_openapi(sketch_schema(*parse_yaml(sketch)), false); }

bool leaves_room_for(const Json& pattern, std::string_view key, const std::string& text) {
  return !pattern[key].is_string() || pattern[key] == text;
}

std::vector<kube::Key> ResourceView::subjects(bool all) {
  cluster_.objects().prepare_to_peek(resource_);
  std::vector<kube::Key> keys;
  if (all || !name_.is_string()) {
    for (const kube::Object& object : cluster_.objects().peek_all(resource_)) keys.push_back(object.key());
  } else if (resource_.namespaced) {
    for (const kube::Object& ns : cluster_.objects().peek_all(kube::kNamespaces))
      keys.push_back({ns.name(), name_.str()});
  } else {
    keys.push_back({"", name_.str()});
  }
  return keys;
}

std::vector<Json> ResourceView::documents(const kube::Key& subject) {
  const kube::Object object = cluster_.objects().peek(resource_, subject);
  return object ? documents_of(object) : std::vector<Json>();
}

void ResourceView::affected_by(const TraceEntry& entry, std::vector<kube::Key>& subjects) {
  if (const auto* write = entry.write_to(resource_)) subjects.push_back(subject_of(*write).key());
}

std::vector<kube::Object> ResourceView::concerns(const kube::Key& subject) {
  return {cluster_.objects().peek(resource_, subject)};
}

bool ResourceView::is_newer_than(const kube::Key& subject, std::int64_t version) {
  return parse_integer(cluster_.objects().peek(resource_, subject).resource_version()) > version;
}

}  // namespace fauxlet::sim
