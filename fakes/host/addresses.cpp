#include "fakes/host/addresses.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace fauxlet::fakes::host {
namespace {

constexpr std::uint32_t kFirstNodeAddress = 0xC0000201;
constexpr std::uint32_t kServiceNetwork = 0x0A600000;
constexpr std::uint32_t kPodNetwork = 0x0A800000;
constexpr std::uint32_t kNodeBlock = kPodAddresses + 3;
/// The blocks of so many fill 10.128.0.0/9.
constexpr std::uint32_t kMostNodes = 8192;

std::string format_ipv4(std::uint32_t address) {
  return fmt::format("{}.{}.{}.{}", address >> 24U, (address >> 16U) & 0xFFU, (address >> 8U) & 0xFFU, address & 0xFFU);
}

struct Range {
  std::uint32_t first;
  std::uint32_t size;
};

/// They are no wider than the nodes need, since the addresses beyond may be those of the user's own network.
std::vector<Range> ranges_of(int nodes) {
  constexpr std::uint32_t kSubnet = 256;
  const auto count = static_cast<std::uint32_t>(nodes);
  std::vector<Range> ranges{{kServiceNetwork, kSubnet * kSubnet}, {kPodNetwork, std::bit_ceil(count) * kNodeBlock}};
  for (std::uint32_t taken = 0; taken <= count; taken += kSubnet)
    ranges.push_back({kFirstNodeAddress - 1 + taken, kSubnet});
  return ranges;
}

}  // namespace

std::string node_address(int node) { return format_ipv4(kFirstNodeAddress + static_cast<std::uint32_t>(node - 1)); }

std::string pod_address(int node, std::uint32_t index) {
  return format_ipv4(kPodNetwork + (static_cast<std::uint32_t>(node - 1) * kNodeBlock) + 2 + (index % kPodAddresses));
}

int node_number_of(const std::string& address) {
  const std::uint32_t bits = ntohl(inet_addr(address.c_str()));
  for (const std::uint32_t earlier_nodes : {bits - kFirstNodeAddress, (bits - kPodNetwork) / kNodeBlock}) {
    if (earlier_nodes < kMostNodes) return static_cast<int>(earlier_nodes) + 1;
  }
  return 0;
}

std::vector<std::string> cluster_ranges(int nodes) {
  std::vector<std::string> texts;
  for (const auto& [first, size] : ranges_of(nodes))
    texts.push_back(fmt::format("{}/{}", format_ipv4(first), std::countl_zero(size) + 1));
  return texts;
}

bool is_cluster_address(const std::string& address, int nodes) {
  const std::uint32_t bits = ntohl(inet_addr(address.c_str()));
  return std::ranges::any_of(ranges_of(nodes), [bits](const Range& range) { return bits - range.first < range.size; });
}

}  // namespace fauxlet::fakes::host
