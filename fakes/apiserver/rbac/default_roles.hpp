#pragma once

#include <string_view>

#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes::apiserver {

/// The ClusterRole "view", "edit" or "admin", which can be bound without being stored; none for another name.
kube::Object user_facing_role(std::string_view name);

}  // namespace fauxlet::fakes::apiserver
