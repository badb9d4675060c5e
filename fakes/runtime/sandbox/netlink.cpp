#include "fakes/runtime/sandbox/netlink.hpp"

#include <arpa/inet.h>
#include <linux/rtnetlink.h>
#include <linux/veth.h>
#include <net/if.h>
#include <sys/socket.h>

#include <cstdint>
#include <tuple>

#include "src/wire/io/descriptor.hpp"

namespace fauxlet::fakes::runtime::sandbox::netlink {
namespace {

/// One that is locally administered.
constexpr std::string_view kHardwareAddress{"\x02\x00\x00\x00\x00\x01", 6};

template <class Plain>
std::string bytes_of(const Plain& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string attribute(std::uint16_t type, std::string_view value) {
  std::string encoded = bytes_of(rtattr{static_cast<std::uint16_t>(RTA_LENGTH(value.size())), type});
  encoded += value;
  encoded.resize(RTA_ALIGN(encoded.size()));
  return encoded;
}

std::string address_bytes(const std::string& address) { return bytes_of(inet_addr(address.c_str())); }

/// The kernel answers before `send` returns.
Result<> request(int socket, std::string_view action, std::uint16_t type, int flags, const std::string& body) {
  nlmsghdr header{};
  header.nlmsg_len = static_cast<std::uint32_t>(NLMSG_LENGTH(body.size()));
  header.nlmsg_type = type;
  header.nlmsg_flags = static_cast<std::uint16_t>(NLM_F_REQUEST | NLM_F_ACK | flags);
  const std::string message = bytes_of(header) + body;
  struct {
    nlmsghdr header;
    int error;
  } answer{};
  if (send(socket, message.data(), message.size(), 0) < 0 || recv(socket, &answer, sizeof answer, 0) < 0)
    return wire::system_error(action);
  if (answer.error != 0) return wire::system_error(action, -answer.error);
  return {};
}

std::string link_header(int device, unsigned flags) {
  ifinfomsg link{};
  link.ifi_index = device;
  link.ifi_flags = flags;
  link.ifi_change = flags;
  return bytes_of(link);
}

std::string describe(const LinkEnd& end) {
  return link_header(end.index, IFF_NOARP) + attribute(IFLA_IFNAME, end.name + '\0') +
         attribute(IFLA_ADDRESS, kHardwareAddress);
}

}  // namespace

Result<> add_link(int socket, const LinkEnd& near, const LinkEnd& far, int far_namespace) {
  const std::string peer =
      attribute(VETH_INFO_PEER, describe(far) + attribute(IFLA_NET_NS_FD, bytes_of(far_namespace)));
  const std::string kind = attribute(IFLA_INFO_KIND, "veth") + attribute(IFLA_INFO_DATA, peer);
  return request(socket, "make a veth device", RTM_NEWLINK, NLM_F_CREATE | NLM_F_EXCL,
                 describe(near) + attribute(IFLA_LINKINFO, kind));
}

Result<> bring_up(int socket, int device) {
  return request(socket, "bring up a network device", RTM_NEWLINK, 0, link_header(device, IFF_UP));
}

// The description of the device takes the place of an error here, and the acknowledgement follows it.
Result<> await_carrier(int socket, int device) {
  std::ignore = request(socket, "read a network device", RTM_GETLINK, 0, link_header(device, 0));
  nlmsghdr acknowledgement{};
  if (recv(socket, &acknowledgement, sizeof acknowledgement, MSG_DONTWAIT) < 0)
    return wire::system_error("read a network device");
  return {};
}

Result<> add_address(int socket, int device, const std::string& address) {
  const ifaddrmsg header{AF_INET, 32, 0, RT_SCOPE_UNIVERSE, static_cast<std::uint32_t>(device)};
  return request(socket, "add the address " + address, RTM_NEWADDR, NLM_F_CREATE,
                 bytes_of(header) + attribute(IFA_LOCAL, address_bytes(address)));
}

Result<> add_route(int socket, int device, const std::string& address, int prefix_length) {
  const bool local = device == kLoopback;
  rtmsg header{};
  header.rtm_family = AF_INET;
  header.rtm_dst_len = static_cast<std::uint8_t>(prefix_length);
  header.rtm_table = local ? RT_TABLE_LOCAL : RT_TABLE_MAIN;
  header.rtm_protocol = RTPROT_STATIC;
  header.rtm_scope = local ? RT_SCOPE_HOST : RT_SCOPE_LINK;
  header.rtm_type = local ? RTN_LOCAL : RTN_UNICAST;
  return request(socket, "add a route to " + address, RTM_NEWROUTE, NLM_F_CREATE | NLM_F_REPLACE,
                 bytes_of(header) + attribute(RTA_DST, address_bytes(address)) + attribute(RTA_OIF, bytes_of(device)));
}

}  // namespace fauxlet::fakes::runtime::sandbox::netlink
