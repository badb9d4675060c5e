#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes {

/// Says which part of a cluster is meant. Its text is the name that traces, faults and steps use, and is written and
/// read only here.
class ComponentId {
 public:
  enum class Kind : std::uint8_t {
    /// There is one of it in a cluster: "scheduler", "controller-manager", "scenario", "world".
    Single,
    /// "node/NODE"
    Node,
    /// "kubelet/NODE"
    Kubelet,
    /// "driver/NAME@NODE", or "driver/NAME" for those of all nodes.
    Driver,
    /// "devicePlugin/RESOURCE@NODE", or "devicePlugin/RESOURCE" for those of all nodes.
    DevicePlugin,
    /// "admission/SYSTEM"
    Admission,
    /// "container/NAMESPACE/POD/NAME"
    Container,
  };

  ComponentId() = default;
  /// A text that has none of the other forms is the name of a Single.
  explicit ComponentId(std::string_view text);
  ComponentId(const char* text) : ComponentId(std::string_view(text)) {}

  static ComponentId of_node(std::string node) { return {Kind::Node, "", std::move(node), {}}; }
  static ComponentId of_kubelet(std::string node) { return {Kind::Kubelet, "", std::move(node), {}}; }
  /// The kind is Driver or DevicePlugin, and the node may be empty.
  static ComponentId of_plugin(Kind kind, std::string name, std::string node) {
    return {kind, std::move(name), std::move(node), {}};
  }
  static ComponentId of_admission(std::string system) { return {Kind::Admission, std::move(system), "", {}}; }
  static ComponentId of_container(kube::Key pod, std::string name) {
    return {Kind::Container, std::move(name), "", std::move(pod)};
  }

  Kind kind() const { return kind_; }
  bool is(Kind kind) const { return kind_ == kind; }
  bool is_container() const { return is(Kind::Container); }
  /// Each of these three is empty where the form has no such part.
  const std::string& name() const { return name_; }
  const std::string& node() const { return node_; }
  const kube::Key& pod() const { return pod_; }
  const std::string& str() const { return text_; }

  /// True if the word is this name, matches it as a wildcard, or is its start, as "kubelet" is of "kubelet/n1".
  bool answers_to(std::string_view word) const;

  bool operator==(const ComponentId& other) const { return text_ == other.text_; }
  std::strong_ordering operator<=>(const ComponentId& other) const { return text_ <=> other.text_; }

 private:
  ComponentId(Kind kind, std::string name, std::string node, kube::Key pod);

  Kind kind_ = Kind::Single;
  std::string name_;
  std::string node_;
  kube::Key pod_;
  std::string text_;
};

}  // namespace fauxlet::fakes
