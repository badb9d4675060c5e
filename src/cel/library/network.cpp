#include <arpa/inet.h>

#include <array>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "src/cel/library/libraries.hpp"
#include "src/cel/library/wrapped.hpp"

namespace fauxlet::cel {
namespace {

struct Address {
  bool is_v4 = false;
  /// An IPv4 address takes the first four.
  std::array<std::uint8_t, 16> bytes{};

  bool operator==(const Address&) const = default;

  std::int64_t bits() const { return is_v4 ? 32 : 128; }

  Address masked(std::int64_t length) const {
    Address result = *this;
    for (auto bit = static_cast<std::size_t>(length); bit < 128; ++bit)
      result.bytes.at(bit / 8) &= static_cast<std::uint8_t>(~(0x80U >> bit % 8));
    return result;
  }

  std::string str() const {
    std::array<char, INET6_ADDRSTRLEN> text{};
    return ::inet_ntop(is_v4 ? AF_INET : AF_INET6, bytes.data(), text.data(), text.size());
  }

  bool is_unspecified() const { return *this == masked(0); }
  bool is_loopback() const { return is_v4 ? bytes[0] == 127 : bytes[15] == 1 && masked(127).is_unspecified(); }
  bool is_multicast() const { return is_v4 ? bytes[0] >> 4U == 0xE : bytes[0] == 0xFF; }
  bool is_link_local_multicast() const {
    return is_v4 ? bytes[0] == 224 && bytes[1] == 0 && bytes[2] == 0 : is_multicast() && (bytes[1] & 0xFU) == 2;
  }
  bool is_link_local_unicast() const {
    return is_v4 ? bytes[0] == 169 && bytes[1] == 254 : bytes[0] == 0xFE && bytes[1] >> 6U == 2;
  }
  bool is_global_unicast() const {
    const bool is_broadcast = is_v4 && (bytes[0] & bytes[1] & bytes[2] & bytes[3]) == 0xFF;
    return !is_unspecified() && !is_loopback() && !is_multicast() && !is_link_local_unicast() && !is_broadcast;
  }
};

struct Network {
  Address address;
  std::int64_t length = 0;

  bool operator==(const Network&) const = default;
  std::string str() const { return address.str() + "/" + std::to_string(length); }
  bool covers(const Network& other) const {
    return length <= other.length && address.masked(length) == other.address.masked(length);
  }
};

using AddressValue = Wrapped<Address, kIpType>;
using NetworkValue = Wrapped<Network, kCidrType>;

Result<Address> parse_address(const std::string& text) {
  Address address{.is_v4 = !contains(text, ":")};
  if (text.find('\0') != std::string::npos ||
      ::inet_pton(address.is_v4 ? AF_INET : AF_INET6, text.c_str(), address.bytes.data()) != 1) {
    return Error{"IP Address " + quote(text) + " parse error during conversion from string"};
  }
  const bool is_mapped = address.masked(80).is_unspecified() && address.bytes[10] == 0xFF && address.bytes[11] == 0xFF;
  if (is_mapped) return Error{"IPv4-mapped IPv6 address " + quote(text) + " is not allowed"};
  return address;
}

Result<Network> parse_network(const std::string& text) {
  const std::size_t slash = text.find('/');
  const Result<Address> address = parse_address(text.substr(0, slash));
  const std::string digits = text.substr(slash + 1);
  const std::int64_t length = parse_integer(digits).value_or(-1);
  if (!address || length < 0 || length > address->bits() || std::to_string(length) != digits) {
    return Error{"network address parse error during conversion from string: " + quote(text)};
  }
  return Network{*address, length};
}

template <bool (Address::*Test)() const>
Value test_address(Arguments in) {
  return Value::of_bool((AddressValue::of(in[0]).*Test)());
}

Value is_canonical_address(Arguments in) {
  const Result<Address> address = parse_address(in[0].text());
  return address ? Value::of_bool(address->str() == in[0].text()) : Value::of_error(address.error().message);
}

Value contains_address(Arguments in) {
  const Result<Address> address = in[1].is(Value::Kind::String) ? parse_address(in[1].text()) : AddressValue::of(in[1]);
  return address ? Value::of_bool(NetworkValue::of(in[0]).covers({*address, address->bits()}))
                 : Value::of_error(address.error().message);
}

Value contains_network(Arguments in) {
  const Result<Network> other = in[1].is(Value::Kind::String) ? parse_network(in[1].text()) : NetworkValue::of(in[1]);
  return other ? Value::of_bool(NetworkValue::of(in[0]).covers(*other)) : Value::of_error(other.error().message);
}

Value masked_network(Arguments in) {
  const Network& network = NetworkValue::of(in[0]);
  return NetworkValue::wrap({network.address.masked(network.length), network.length});
}

constexpr Function kNetworks[] = {
    {"ip", "(string) ip", [](Arguments in) { return AddressValue::wrap_result(parse_address(in[0].text())); },
     Price::Scan},
    {"isIP", "(string) bool", [](Arguments in) { return Value::of_bool(parse_address(in[0].text()).ok()); },
     Price::Scan},
    {"ip.isCanonical", "(string) bool", is_canonical_address, Price::ScanTwice},
    {"family", "ip.() int", [](Arguments in) { return Value::of_int(AddressValue::of(in[0]).is_v4 ? 4 : 6); }},
    {"isUnspecified", "ip.() bool", test_address<&Address::is_unspecified>},
    {"isLoopback", "ip.() bool", test_address<&Address::is_loopback>},
    {"isLinkLocalMulticast", "ip.() bool", test_address<&Address::is_link_local_multicast>},
    {"isLinkLocalUnicast", "ip.() bool", test_address<&Address::is_link_local_unicast>},
    {"isGlobalUnicast", "ip.() bool", test_address<&Address::is_global_unicast>},
    {"cidr", "(string) cidr", [](Arguments in) { return NetworkValue::wrap_result(parse_network(in[0].text())); },
     Price::Scan},
    {"isCIDR", "(string) bool", [](Arguments in) { return Value::of_bool(parse_network(in[0].text()).ok()); },
     Price::Scan},
    {"containsIP", "cidr.(string) bool | cidr.(ip) bool", contains_address, Price::ContainsAddress},
    {"containsCIDR", "cidr.(string) bool | cidr.(cidr) bool", contains_network, Price::ContainsNetwork},
    {"ip", "cidr.() ip", [](Arguments in) { return AddressValue::wrap(NetworkValue::of(in[0]).address); }},
    {"prefixLength", "cidr.() int", [](Arguments in) { return Value::of_int(NetworkValue::of(in[0]).length); }},
    {"masked", "cidr.() cidr", masked_network},
};

}  // namespace

std::span<const Function> network_functions() { return kNetworks; }

}  // namespace fauxlet::cel
