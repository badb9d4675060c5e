#pragma once

#include <stdexcept>
#include <string_view>

#include "fauxlet/core/yaml.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes::kubelet {

inline Json yaml(std::string_view text) {
  const auto value = parse_yaml(text);
  if (!value) throw std::invalid_argument(value.error().message);
  return *value;
}

inline kube::Object object(std::string_view text) { return kube::Object(yaml(text)); }

}  // namespace fauxlet::fakes::kubelet
