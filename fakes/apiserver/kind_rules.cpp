#include "fakes/apiserver/kind_rules.hpp"

namespace fauxlet::fakes::apiserver {

std::string KindRules::field_value(const Json& object, std::string_view field) const {
  const Json* value = &object;
  for (std::size_t dot = field.find('.'); dot != std::string_view::npos; dot = field.find('.')) {
    value = &(*value)[field.substr(0, dot)];
    field.remove_prefix(dot + 1);
  }
  const Json& scalar = (*value)[field];
  return scalar.is_bool() || scalar.is_number() ? scalar.dump() : scalar.str();
}

}  // namespace fauxlet::fakes::apiserver
