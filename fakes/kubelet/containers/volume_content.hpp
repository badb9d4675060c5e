#pragma once

#include <map>
#include <set>
#include <string>

#include "fakes/kubelet/containers/surroundings.hpp"

namespace fauxlet::fakes::kubelet {

/// From a relative path to the file's text.
using VolumeFiles = std::map<std::string, std::string>;

/// True for a configMap, secret, downwardAPI or projected volume, whose files the kubelet writes.
bool has_content(const Json& volume);
Result<VolumeFiles> content_of(const Json& volume, const Surroundings& around);

/// Adds the ConfigMaps and Secrets that `content_of` reads.
void add_volume_sources(const Json& volume, std::set<DataName>& names);

}  // namespace fauxlet::fakes::kubelet
