#include "sim/run/chaos_settings.hpp"

#include "fauxlet/core/text.hpp"

namespace fauxlet::sim {

bool IgnoredPart::covers(std::string_view object_kind, std::string_view object_name, std::string_view path) const {
  const std::string_view own_name = contains(name, "/") ? object_name : object_name.substr(object_name.find('/') + 1);
  if (!matches_wildcard(kind, object_kind) || !matches_wildcard(name, own_name)) return false;
  if (field.empty()) return true;
  return !path.empty() && (matches_wildcard(field, path) || matches_wildcard(field + ".*", path) ||
                           matches_wildcard(field + "[*", path));
}

ChaosSettings read_chaos_settings(const Field& chaos) {
  if (!chaos.json().is_map()) return {.allowed = chaos.flag_or(true)};
  chaos.allow({"ignore"});
  ChaosSettings settings;
  for (const Field& part : chaos["ignore"].items()) {
    part.allow({"kind", "name", "field"});
    settings.ignored.push_back({part.required("kind").text(), part["name"].text_or("*"), part["field"].text_or("")});
  }
  return settings;
}

}  // namespace fauxlet::sim
