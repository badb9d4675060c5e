#pragma once

#include <map>
#include <set>
#include <string>

#include "fakes/kubelet/containers/pod_inputs.hpp"

namespace fauxlet::fakes::kubelet {

inline constexpr int kUsualMode = 0644;

struct VolumeFile {
  std::string text;
  int mode = kUsualMode;

  bool operator==(const VolumeFile&) const = default;
};
/// By relative path.
using VolumeFiles = std::map<std::string, VolumeFile>;

/// True for a configMap, secret, downwardAPI or projected volume, whose files the kubelet writes.
bool has_content(const Json& volume);
bool has_token(const Json& volume);
/// `token` is that of the pod's service account.
Result<VolumeFiles> content_of(const Json& volume, const PodInputs& around, const std::string& token);

/// Adds the ConfigMaps and Secrets that `content_of` reads.
void add_volume_sources(const Json& volume, std::set<DataName>& names);

}  // namespace fauxlet::fakes::kubelet
