#include "fakes/apiserver/schema/schema.hpp"

#include <algorithm>

#include "fakes/apiserver/schema/table.hpp"

namespace fauxlet::fakes::apiserver {

constinit const Schema kFreeForm{.type = Schema::Type::Any, .ownership = Schema::Ownership::Members};

const Field* Schema::field(std::string_view field_name) const {
  // Lengths tell most names apart, so a scan beats a binary search.
  const auto found = std::ranges::find(fields, field_name, &Field::name);
  return found != fields.end() ? &*found : nullptr;
}

const Field* Schema::field(std::string_view field_name, int minor_version) const {
  for (const Field& form : fields) {
    if (form.name.size() != field_name.size() || (!field_name.empty() && form.name.back() != field_name.back()))
      continue;
    if (form.name == field_name && form.exists_in(minor_version)) return &form;
  }
  return nullptr;
}

const Schema* Schema::member(std::string_view key) const {
  if (is_free_form()) return &kFreeForm;
  if (const Field* named = field(key)) return named->schema;
  return is_list() ? nullptr : item;
}

const Schema* Schema::list_item() const {
  if (is_free_form()) return &kFreeForm;
  return is_list() ? item : nullptr;
}

std::vector<std::string> Schema::field_names() const {
  std::vector<std::string> names;
  for (const Field& named : fields) names.emplace_back(named.name);
  return names;
}

const Schema* builtin_schema(std::string_view api_version, std::string_view kind) {
  for (const table::Kind& row : table::kKinds) {
    if (row.kind == kind && row.api_version == api_version) return row.schema;
  }
  return nullptr;
}

}  // namespace fauxlet::fakes::apiserver
