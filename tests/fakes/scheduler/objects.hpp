#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "fauxlet/core/json.hpp"
#include "fauxlet/core/yaml.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes::scheduler {

inline Json yaml(std::string_view text) {
  const Result<Json> parsed = parse_yaml(text);
  if (!parsed) throw std::invalid_argument(parsed.error().message);
  return *parsed;
}

/// An object in the default namespace whose UID is its name. `body` is the rest of it.
inline kube::Object object_named(const std::string& name, Json body) {
  body.edit("metadata").set("name", name).set("uid", name).set("namespace", "default");
  return kube::Object(body);
}

inline kube::Object node_named(const std::string& name, Json body = {}) {
  body.set_at({"metadata", "labels", "kubernetes.io/hostname"}, name);
  body.set_at({"status", "allocatable"}, Json::map({{"pods", "110"}, {"cpu", "8"}, {"memory", "32Gi"}}));
  return object_named(name, body);
}

}  // namespace fauxlet::fakes::scheduler
