#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "fauxlet/kube/events.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::kubelet {

/// A pod as the kubelet's messages name it.
inline std::string describe_pod(const kube::Pod& pod) { return pod.name() + "_" + pod.ns() + "(" + pod.uid() + ")"; }

/// Records events about one container of a pod.
class ContainerEvents {
 public:
  ContainerEvents(kube::EventRecorder& recorder, const kube::Pod& pod, const Json& container)
      : recorder_(recorder), pod_(pod) {
    const std::string& name = container["name"].str();
    for (const char* list : {"containers", "initContainers", "ephemeralContainers"}) {
      if (!pod.spec()[list].item_with("name", name).is_null())
        field_path_ = std::string("spec.") + list + "{" + name + "}";
    }
  }

  void normal(std::string_view reason, std::string message) const {
    recorder_.record(pod_, field_path_, "Normal", reason, std::move(message));
  }
  void warning(std::string_view reason, std::string message) const {
    recorder_.record(pod_, field_path_, "Warning", reason, std::move(message));
  }

 private:
  kube::EventRecorder& recorder_;
  kube::Pod pod_;
  std::string field_path_;
};

}  // namespace fauxlet::fakes::kubelet
