#pragma once

#include <string>
#include <string_view>

#include "fauxlet/core/result.hpp"

// What `ip` does, each through a routing socket of the network namespace that it is to change.
namespace fauxlet::fakes::runtime::sandbox::netlink {

inline constexpr int kLoopback = 1;

/// One end of a pair of virtual Ethernet devices.
struct LinkEnd {
  std::string name;
  int index = 0;
};

/// Both ends have one hardware address and do without ARP, so whatever is sent into one comes out of the other.
Result<> add_link(int socket, const LinkEnd& near, const LinkEnd& far, int far_namespace);
Result<> bring_up(int socket, int device);
/// A device drops packets until the kernel gets round to noticing that its peer is up. Asking for it does that at once.
Result<> await_carrier(int socket, int device);
Result<> add_address(int socket, int device, const std::string& address);
/// Replaces any route to the same addresses. Those that are routed to loopback become the namespace's own.
Result<> add_route(int socket, int device, const std::string& address, int prefix_length);

}  // namespace fauxlet::fakes::runtime::sandbox::netlink
