#pragma once

#include "fakes/apiserver/kind_rules.hpp"
#include "fakes/apiserver/kinds/checks/part.hpp"

namespace fauxlet::fakes::apiserver {

/// Gives a Service the cluster IP and the node ports that it needs: those that it had, or free ones.
void assign_service_addresses(Json& spec, const Json& old_spec, const WriteContext& context);
bool needs_health_check_port(const Json& spec);

// The first two are true if nothing is wrong.

/// That the cluster IPs, their families and the policy fit one another and this cluster.
bool check_ip_families(const Part& spec, const Json& old_spec);
/// That the addresses and ports which a Service chose itself are in range and free.
bool check_service_addresses(const Part& service, const Json& old_spec, const WriteContext& context);
void check_address_changes(const Part& spec, const Json& old_spec);

}  // namespace fauxlet::fakes::apiserver
