#include "fakes/apiserver/kinds/checks/metadata.hpp"

#include <fmt/format.h>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

constexpr std::size_t kMaxAnnotationBytes = std::size_t{256} * 1024;

void check_name_prefix(const Part& prefix, Format format) {
  if (prefix.empty()) return;
  // Characters will follow, so a last hyphen does no harm.
  std::string completed = prefix.str();
  if (completed.size() > 1 && completed.back() == '-') completed.replace(completed.size() - 2, 2, "a");
  for (const std::string& fault : format(completed)) prefix.invalid(fault);
}

void check_name(const Part& name, Format format) {
  if (name.require("name or generateName is required") && name.must_be(format)) name.must_be(formats::path_segment);
}

void check_owners(const Part& owners) {
  const Json* controller = nullptr;
  for (const Json& owner : owners.json().items()) {
    const std::string& api_version = owner["apiVersion"].str();
    if (api_version.empty() || api_version.ends_with('/') || std::ranges::count(api_version, '/') > 1) {
      owners["apiVersion"].invalid(api_version, "version must not be empty");
    }
    for (const std::string_view field : {"kind", "name", "uid"}) {
      if (owner[field].empty()) owners[field].invalid("", "must not be empty");
    }
    if (api_version == "v1" && owner["kind"] == "Event")
      owners.invalid(owner, "/v1, Kind=Event is disallowed from being an owner");
    if (!owner["controller"].boolean()) continue;
    if (controller == nullptr) {
      controller = &owner;
      continue;
    }
    owners.invalid(fmt::format(
        R"(Only one reference can have Controller set to true. Found "true" in references for {}/{} and {}/{})",
        (*controller)["kind"].str(), (*controller)["name"].str(), owner["kind"].str(), owner["name"].str()));
  }
}

void check_finalizers(const Part& finalizers, const Json& old_metadata) {
  std::vector<std::string> added;
  for (const Json& finalizer : finalizers.json().items()) {
    finalizers.must_be(formats::qualified_name, finalizer.str());
    if (!old_metadata["finalizers"].contains(finalizer)) added.push_back(quote(finalizer.str()));
  }
  if (finalizers.json().contains("orphan") && finalizers.json().contains("foregroundDeletion")) {
    finalizers.invalid("finalizer orphan and foregroundDeletion cannot be both set");
  }
  if (old_metadata.has("deletionTimestamp") && !added.empty()) {
    std::ranges::sort(added);
    finalizers.forbidden(fmt::format(
        "no new finalizers can be added if the object is being deleted, found new finalizers []string{{{}}}",
        join(added, ", ")));
  }
}

bool is_condition_reason(std::string_view text) {
  const std::string identifier = replace_all(replace_all(text, ",", "_"), ":", "_");
  return formats::c_identifier(identifier).empty() && identifier.front() != '_' && !text.ends_with(',') &&
         !text.ends_with(':');
}

}  // namespace

void check_labels(const Part& labels) {
  for (const auto& [key, value] : labels.json().members()) {
    labels.must_be(formats::qualified_name, key);
    labels.must_be(formats::label_value, value.str());
  }
}

void check_annotations(const Part& annotations) {
  std::size_t bytes = 0;
  for (const auto& [key, value] : annotations.json().members()) {
    for (const std::string& fault : formats::annotation_key(key)) annotations.invalid(key, fault);
    bytes += key.size() + value.str().size();
  }
  if (bytes > kMaxAnnotationBytes) annotations.too_long(kMaxAnnotationBytes);
}

void check_template_metadata(const Part& metadata) {
  check_labels(metadata["labels"]);
  check_annotations(metadata["annotations"]);
  for (const auto& [name, value] : metadata.json().members()) {
    if (!value.empty() && !is_one_of(name, {"labels", "annotations"})) metadata[name].forbidden("cannot be set");
  }
}

void check_finalizer_name(const Part& place, const std::string& finalizer) {
  if (contains(finalizer, "/") || is_one_of(finalizer, {"kubernetes", "orphan", "foregroundDeletion"})) return;
  place.invalid(finalizer, "name is neither a standard finalizer name nor is it fully qualified");
}

void check_metadata(const Part& metadata, const Json& old, Format name_format) {
  const auto changed = [&](std::string_view field) { return !metadata.json()[field].shares(old[field]); };
  if (changed("generateName")) check_name_prefix(metadata["generateName"], name_format);
  if (old.is_null()) {
    check_name(metadata["name"], name_format);
  } else {
    for (const std::string_view field :
         {"name", "namespace", "uid", "deletionTimestamp", "deletionGracePeriodSeconds"}) {
      if (changed(field)) metadata[field].unchanged_from(old[field]);
    }
  }
  if (changed("labels")) check_labels(metadata["labels"]);
  if (changed("annotations")) check_annotations(metadata["annotations"]);
  if (changed("ownerReferences")) check_owners(metadata["ownerReferences"]);
  if (changed("finalizers")) check_finalizers(metadata["finalizers"], old);
}

void check_conditions(const Part& conditions) {
  conditions.unique("type");
  for (const Part condition : conditions.items()) {
    condition["type"].must_be(formats::qualified_name);
    condition["status"].one_of({"False", "True", "Unknown"});
    condition["observedGeneration"].non_negative();
    condition["lastTransitionTime"].require();
    const Part reason = condition["reason"];
    if (reason.require() && !is_condition_reason(reason.str())) {
      reason.invalid(
          "a condition reason must start with alphabetic character, optionally followed by a string of alphanumeric "
          "characters or "
          "'_,:', and must end with an alphanumeric character or '_'");
    }
    reason.at_most_bytes(1024);
    condition["message"].at_most_bytes(32768);
  }
}

}  // namespace fauxlet::fakes::apiserver
