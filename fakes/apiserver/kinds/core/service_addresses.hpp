#pragma once

#include "fakes/apiserver/kind_rules.hpp"
#include "fakes/apiserver/kinds/checks/part.hpp"

namespace fauxlet::fakes::apiserver {

/// Gives a Service the cluster IP and the node ports that it needs: those that it had, or free ones.
void assign_service_addresses(Json& spec, const Json& old_spec, const WriteContext& context);
/// That those which it chose itself are in range and free.
void check_service_addresses(const Part& service, const Json& old_spec, const WriteContext& context);

}  // namespace fauxlet::fakes::apiserver
