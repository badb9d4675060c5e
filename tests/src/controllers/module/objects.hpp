#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "src/controllers/module/api.hpp"
#include "src/controllers/module/plan.hpp"
#include "tests/support/mock_seams.hpp"

namespace fauxlet::controllers::module {

using plugin::from_yaml;

/// In the namespace "default", with its finalizer; its UID is its name.
inline Module module_named(const std::string& name, std::string_view spec) {
  kube::Object made(kModules, {"default", name});
  made.edit().set_at({"metadata", "uid"}, name).set("spec", from_yaml(spec));
  made.add_finalizer(kModuleFinalizer);
  return made;
}

inline kube::Node ready_node() {
  return kube::Object(from_yaml(R"({apiVersion: v1, kind: Node, metadata: {name: n1, uid: n1}, status: {
      conditions: [{type: Ready, status: "True"}], nodeInfo: {kernelVersion: 6.1.0, bootID: first}}})"));
}

/// Such as "update NodeModulesConfig/status".
inline std::vector<std::string> steps_of(const Plan& plan) {
  std::vector<std::string> steps;
  for (const Write& write : plan.writes) {
    const kube::Request& request = write.request;
    steps.push_back(std::string(kube::to_string(request.verb)) + " " + request.resource.kind +
                    (request.subresource.empty() ? "" : "/" + request.subresource));
  }
  return steps;
}

}  // namespace fauxlet::controllers::module
