#include "fakes/apiserver/store/filter.hpp"

#include <algorithm>
#include <utility>

#include "fakes/apiserver/refusals.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

constexpr std::string_view kNamespaceField = "metadata.namespace";

bool is_selectable(std::string_view field, const KindRules& rules) {
  if (field == kNameField || field == kNamespaceField) return true;
  const std::vector<std::string_view> fields = rules.selectable_fields();
  return std::ranges::find(fields, field) != fields.end();
}

}  // namespace

kube::ApiResult<Filter> Filter::parse(std::string ns, const kube::Selection& selection, const KindRules& rules) {
  auto labels = kube::LabelSelector::parse(selection.labels);
  if (!labels) return refusal::bad_request(labels.error().message);
  auto fields = kube::parse_field_selector(selection.fields);
  if (!fields) return refusal::bad_request(fields.error().message);
  for (const kube::FieldTerm& term : *fields) {
    if (!is_selectable(term.field, rules)) return refusal::bad_request("field label not supported: " + term.field);
  }

  Filter filter;
  filter.ns_ = std::move(ns);
  filter.labels_ = *std::move(labels);
  filter.fields_ = *std::move(fields);
  filter.rules_ = &rules;
  return filter;
}

bool Filter::matches(const kube::Object& object) const {
  if (!object || (!ns_.empty() && object.ns() != ns_)) return false;
  if (!labels_.selects_everything() && !labels_.matches(object.labels())) return false;
  return std::ranges::all_of(fields_, [&](const kube::FieldTerm& term) {
    return (selectable_value(object, term.field, *rules_) == term.value) != term.negated;
  });
}

const kube::FieldTerm* Filter::narrowest_term() const {
  static constexpr std::string_view kNarrowFields[] = {kNameField, "spec.nodeName", "involvedObject.name"};
  for (const std::string_view field : kNarrowFields) {
    for (const kube::FieldTerm& term : fields_) {
      if (term.field == field && !term.negated) return &term;
    }
  }
  return nullptr;
}

std::string selectable_value(const kube::Object& object, std::string_view field, const KindRules& rules) {
  if (field == kNameField) return object.name();
  if (field == kNamespaceField) return object.ns();
  return rules.field_value(object.json(), field);
}

}  // namespace fauxlet::fakes::apiserver
