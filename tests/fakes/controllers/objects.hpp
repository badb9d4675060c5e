#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/yaml.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::controllers {

/// 2026-01-01T01:00:00Z.
inline constexpr Time kNow{1'767'229'200s};

inline Json yaml(std::string_view text) { return *parse_yaml(text); }

inline kube::Object object(std::string_view text) { return kube::Object(yaml(text)); }

/// A running pod, ready since it was created an hour ago, whose UID is its name.
class TestPod : public kube::Pod {
 public:
  explicit TestPod(const std::string& name, std::string_view node = "n1")
      : kube::Pod(kube::Object(kube::kPods, {"default", name})) {
    with({"metadata", "uid"}, name).with({"spec", "nodeName"}, node).with({"status", "phase"}, "Running").aged(1h);
  }

  TestPod& with(Json::Path path, const Json& value) {
    edit().set_at(path, value);
    return *this;
  }
  TestPod& aged(Duration age) {
    const std::string then = format_time(kNow - age);
    const Json condition = Json::map({{"type", "Ready"}, {"status", "True"}, {"lastTransitionTime", then}});
    return with({"metadata", "creationTimestamp"}, then).with({"status", "conditions"}, Json::list({condition}));
  }
  TestPod& unready() { return with({"status", "conditions"}, nullptr); }
  TestPod& terminating() { return with({"metadata", "deletionTimestamp"}, format_time(kNow)); }
  TestPod& exited(int code) {
    Json container = Json::map({{"name", "main"}});
    container.set_at({"state", "terminated"}, Json::map({{"exitCode", code}, {"finishedAt", format_time(kNow)}}));
    return unready()
        .with({"status", "phase"}, code == 0 ? "Succeeded" : "Failed")
        .with({"status", "containerStatuses"}, Json::list({container}));
  }
};

template <class Objects>
std::vector<std::string> names_of(const Objects& objects) {
  std::vector<std::string> names;
  for (const kube::Object& each : objects) names.push_back(each.name());
  return names;
}

}  // namespace fauxlet::fakes::controllers
