#include "fakes/runtime/sandbox/networks.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/netlink.h>
#include <linux/sockios.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <string_view>
#include <utility>

#include "fakes/runtime/sandbox/netlink.hpp"
#include "src/wire/io/sockets.hpp"
#include "src/wire/io/spawn.hpp"

namespace fauxlet::fakes::runtime::sandbox {
namespace {

/// No pod is given it.
constexpr const char* kHubAddress = "10.128.0.1";
constexpr const char* kServiceRange = "10.96.0.0";
constexpr int kServicePrefixLength = 16;
/// Beyond the tunnel devices that some kernels put into every namespace.
constexpr int kPodDevice = 100;

bool write_setting(const char* path, std::string_view value) {
  const wire::Descriptor file(open(path, O_WRONLY | O_CLOEXEC));
  return file && write(file.get(), value.data(), value.size()) >= 0;
}

struct FreshNetwork {
  wire::Descriptor space;
  wire::Descriptor routing;

  /// In a helper.
  wire::CallFailure enter(const char* setting, std::string_view value) {
    if (unshare(CLONE_NEWNET) != 0) return wire::CallFailure::of("make a network namespace");
    space = wire::Descriptor(open("/proc/self/ns/net", O_RDONLY | O_CLOEXEC));
    routing = wire::Descriptor(::socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE));
    if (!space || !routing) return wire::CallFailure::of("open a network namespace");
    return write_setting(setting, value) ? wire::CallFailure() : wire::CallFailure::of(setting);
  }
};

}  // namespace

Result<wire::Descriptor> RealNetwork::socket(int type, int family, int protocol) const {
  wire::Descriptor made;
  const Result<> helped = wire::run_helper({users_, space_.get()}, [&] {
    made = wire::Descriptor(::socket(family, type | SOCK_CLOEXEC | SOCK_NONBLOCK, protocol));
    return made ? wire::CallFailure() : wire::CallFailure::of("socket");
  });
  if (!helped) return helped.error();
  return made;
}

bool RealNetwork::holds(const wire::Descriptor& socket) const {
  return is_same_file(wire::Descriptor(ioctl(socket.get(), SIOCGSKNS)), space_);
}

Result<wire::Descriptor> RealNetwork::connect(const std::string& address, int port) const {
  auto made = socket(SOCK_STREAM);
  if (!made) return made;
  return wire::connect_tcp(address, port, std::move(*made));
}

Result<wire::Descriptor> RealNetwork::listen(const std::string& address, int port) const {
  auto made = socket(SOCK_STREAM);
  if (!made) return made;
  return wire::listen_tcp(address, port, std::move(*made));
}

Result<Hub> Hub::make() {
  const std::string user = fmt::format("0 {} 1", geteuid());
  const std::string group = fmt::format("0 {} 1", getegid());
  wire::Descriptor users;
  FreshNetwork fresh;
  Result<> done = wire::run_helper({}, [&] {
    if (unshare(CLONE_NEWUSER) != 0) return wire::CallFailure::of("make a user namespace");
    if (!write_setting("/proc/self/setgroups", "deny") || !write_setting("/proc/self/uid_map", user) ||
        !write_setting("/proc/self/gid_map", group)) {
      return wire::CallFailure::of("become root in a user namespace");
    }
    users = wire::Descriptor(open("/proc/self/ns/user", O_RDONLY | O_CLOEXEC));
    return users ? fresh.enter("/proc/sys/net/ipv4/ip_forward", "1") : wire::CallFailure::of("open a user namespace");
  });
  const int routing = fresh.routing.get();
  if (done) done = netlink::bring_up(routing, netlink::kLoopback);
  if (done) done = netlink::add_address(routing, netlink::kLoopback, kHubAddress);
  if (done) done = netlink::add_route(routing, netlink::kLoopback, kServiceRange, kServicePrefixLength);
  if (!done) return done.error();
  return Hub(std::move(users), std::move(fresh.space), std::move(fresh.routing));
}

Result<RealNetwork> Hub::attach(const std::string& address) {
  FreshNetwork fresh;
  Result<> done = wire::run_helper({users_.get()},
                                   [&] { return fresh.enter("/proc/sys/net/ipv4/ip_unprivileged_port_start", "0"); });
  const int device = ++last_device_;
  const netlink::LinkEnd near{fmt::format("veth{}", device), device};
  const int far = fresh.routing.get();
  if (done) done = netlink::add_link(routing_.get(), near, {"eth0", kPodDevice}, fresh.space.get());
  if (done) done = netlink::bring_up(routing_.get(), device);
  if (done) done = netlink::bring_up(far, netlink::kLoopback);
  if (done) done = netlink::bring_up(far, kPodDevice);
  if (done) done = netlink::await_carrier(routing_.get(), device);
  if (done) done = netlink::add_address(far, kPodDevice, address);
  if (done) done = netlink::add_route(far, kPodDevice, "0.0.0.0", 0);
  if (done) done = netlink::add_route(routing_.get(), device, address, 32);
  if (!done) return done.error();
  return RealNetwork(users_.get(), std::move(fresh.space));
}

}  // namespace fauxlet::fakes::runtime::sandbox
