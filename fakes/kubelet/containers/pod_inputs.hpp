#pragma once

#include <compare>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "fauxlet/core/result.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::kubelet {

using Variables = std::map<std::string, std::string>;

/// The two kinds of object whose keys become variables and files.
enum class DataKind : bool { ConfigMap, Secret };

struct DataName {
  DataKind kind = DataKind::ConfigMap;
  std::string name;

  auto operator<=>(const DataName&) const = default;
};

/// The Services that a pod saw. They are the first of a list that only grows, and that the pods of a node share.
struct ServicesSeen {
  std::shared_ptr<const std::vector<kube::Object>> list;
  std::size_t count = 0;
};

/// All that a pod's variables and files are made of.
struct PodInputs {
  kube::Pod pod;
  std::string host_ip;
  std::string pod_ip;
  /// The node's; stands in for a limit that a container does not set.
  Json allocatable;
  /// A missing object is none, or absent.
  std::map<DataName, kube::Object> data;
  std::vector<ServicesSeen> services;
  /// Each is none if it is missing, or if the pod does not need it.
  kube::Object service_account;
  kube::Object runtime_class;

  /// The decoded keys of a ConfigMap or Secret; none of a missing one that is optional.
  Result<Variables> keys_of(const DataName& source, bool optional) const;
  /// Those of them that can become variables, which a ConfigMap's `binaryData` cannot.
  Result<Variables> variables_of(const DataName& source, bool optional) const;
  /// The names of the pod's pull secrets that do not exist.
  std::vector<std::string> missing_pull_secrets() const;
  /// The value of a `fieldRef`.
  std::string field(const Json& selector) const;
  /// The value of a `resourceFieldRef`, which is about `container` unless it names another.
  Result<std::string> resource(const Json& selector, const Json& container) const;
};

}  // namespace fauxlet::fakes::kubelet
