#pragma once

#include <string>
#include <vector>

namespace fauxlet::sim {

/// Makes `etcd` and `kube-apiserver` in a folder: scripts that run `fauxlet envtest` with these options. It links
/// the `kubectl` of PATH there too. Without a `folder`, it takes one in the user's cache that belongs to this program
/// and these options. Gives the folder's absolute path, and throws InputError.
std::string write_envtest_assets(const std::string& folder, const std::vector<std::string>& options);

}  // namespace fauxlet::sim
