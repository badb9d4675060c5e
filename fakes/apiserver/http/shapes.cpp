#include "fakes/apiserver/http/shapes.hpp"

#include <utility>
#include <vector>

#include "fakes/apiserver/http/offers.hpp"
#include "fakes/apiserver/http/tables/columns.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver::http {

kube::ApiResult<> check_shape(const Visit& visit, kube::Verb verb) {
  const Wanted::Shape shape = visit.wanted.shape;
  if (verb == kube::Verb::Watch && visit.wanted.yaml) return not_acceptable("a watch is not served as YAML");
  if (shape == Wanted::Shape::Metadata && verb == kube::Verb::List) {
    return not_acceptable("you requested PartialObjectMetadata, but the requested object is a list");
  }
  if (shape == Wanted::Shape::MetadataList && verb != kube::Verb::List && verb != kube::Verb::DeleteCollection) {
    return not_acceptable("you requested PartialObjectMetadataList, but the requested object is not a list");
  }
  const std::string_view included = visit.query().get("includeObject");
  if (shape != Wanted::Shape::Table || included.empty() || included == "None" || included == "Metadata" ||
      included == "Object") {
    return {};
  }
  return refusal::bad_request("includeObject must be 'Metadata', 'Object', 'None', or empty, not " + quote(included));
}

Shaper::Shaper(const Visit& visit, ServedPointer served)
    : front_(visit.front),
      served_(std::move(served)),
      wanted_(visit.wanted),
      include_object_(visit.query().get("includeObject")) {}

Json Shaper::object(const Json& object) const {
  if (keeps_objects_whole() || (object["kind"] == "Status" && object["apiVersion"] == "v1")) return object;
  if (wanted_.shape != Wanted::Shape::Table) return metadata_of(object);
  return table(std::span(&object, 1), Json::map({{"resourceVersion", object["metadata"]["resourceVersion"].str()}}));
}

Json Shaper::list(Json list) const {
  if (wanted_.shape == Wanted::Shape::Table) return table(list["items"].items(), list["metadata"]);
  if (!keeps_objects_whole()) {
    for (Json& item : list.edit("items").edit_items()) item = metadata_of(item);
    if (list["items"].empty()) list.set("items", nullptr);
    return list.set("apiVersion", wanted_.api_version).set("kind", "PartialObjectMetadataList");
  }
  if (served_->custom) {
    if (!list["metadata"].has("continue")) list.set_at({"metadata", "continue"}, "");
    return list.set("kind", list_kind_of(front_.backend, *served_));
  }
  for (Json& item : list.edit("items").edit_items()) {
    item.erase("apiVersion");
    item.erase("kind");
  }
  return list;
}

Json Shaper::bookmark(const Json& object) const {
  return wanted_.shape == Wanted::Shape::Table ? table({}, object["metadata"]) : this->object(object);
}

Json Shaper::metadata_of(const Json& object) const {
  return Json::map(
      {{"apiVersion", wanted_.api_version}, {"kind", "PartialObjectMetadata"}, {"metadata", object["metadata"]}});
}

Json Shaper::table(std::span<const Json> objects, Json metadata) const {
  const bool of_scale =
      !objects.empty() && objects.front()["apiVersion"] == "autoscaling/v1" && objects.front()["kind"] == "Scale";
  const tables::Columns columns =
      served_->custom && !of_scale
          ? tables::custom_columns(defined_version(front_.backend, *served_)["additionalPrinterColumns"])
          : tables::builtin_columns(of_scale ? "Scale" : served_->resource.kind);
  const Time now = front_.executor().now();
  std::vector<Json> rows;
  for (const Json& object : objects) {
    Json row = Json::map({{"cells", tables::cells_of(columns, {object, now})}, {"object", nullptr}});
    if (include_object_ != "None") row.set("object", include_object_ == "Object" ? object : metadata_of(object));
    rows.push_back(std::move(row));
  }
  return Json::map({{"apiVersion", wanted_.api_version},
                    {"kind", "Table"},
                    {"metadata", std::move(metadata)},
                    {"columnDefinitions", tables::definitions_of(columns)},
                    {"rows", std::move(rows)}});
}

}  // namespace fauxlet::fakes::apiserver::http
