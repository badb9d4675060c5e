#pragma once

#include "fakes/apiserver/kinds/checks/part.hpp"

namespace fauxlet::fakes::apiserver {

/// An address to which traffic can be sent from another machine.
void check_endpoint_ip(const Part& ip);
void check_is_no_address(const Part& host);
/// The `ip` and `hostname` of a load balancer in a status.
void check_balancer_address(const Part& entry);
/// That a list names at most one address of each family. `member` holds an item's address, unless it is empty.
void check_one_ip_per_family(const Part& list, std::string_view member = "");

}  // namespace fauxlet::fakes::apiserver
