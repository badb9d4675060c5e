#include "fakes/apiserver/kinds/checks/addresses.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

std::optional<int> unsigned_up_to(std::string_view digits, int most) {
  const std::optional<std::int64_t> number = parse_integer(digits);
  if (!number || *number > most || digits.find_first_not_of("0123456789") != std::string_view::npos)
    return std::nullopt;
  return static_cast<int>(*number);
}

}  // namespace

std::optional<IpAddress> IpAddress::parse(std::string_view text) {
  IpAddress address{.is_v6 = contains(text, ":")};
  if (address.is_v6) {
    return inet_pton(AF_INET6, std::string(text).c_str(), address.bytes.data()) == 1 ? std::optional(address)
                                                                                     : std::nullopt;
  }
  const std::vector<std::string> octets = split(text, '.');
  if (octets.size() != 4) return std::nullopt;
  for (std::size_t i = 0; i < octets.size(); ++i) {
    const std::optional<int> octet = unsigned_up_to(octets[i], 255);
    if (!octet) return std::nullopt;
    address.bytes.at(i) = static_cast<std::uint8_t>(*octet);
  }
  return address;
}

std::string IpAddress::str() const {
  std::array<char, INET6_ADDRSTRLEN> text{};
  return inet_ntop(is_v6 ? AF_INET6 : AF_INET, bytes.data(), text.data(), text.size());
}

std::optional<IpRange> IpRange::parse(std::string_view text) {
  const std::size_t slash = text.find('/');
  const std::optional<IpAddress> address = IpAddress::parse(text.substr(0, slash));
  if (!address || slash == std::string_view::npos) return std::nullopt;
  const std::optional<int> prefix = unsigned_up_to(text.substr(slash + 1), address->bits());
  return prefix ? std::optional(IpRange{*address, *prefix}) : std::nullopt;
}

std::string IpRange::str() const { return fmt::format("{}/{}", at(0).str(), prefix); }

bool IpRange::contains(const IpAddress& other) const { return IpRange{other, prefix}.at(0) == at(0); }

IpAddress IpRange::at(std::uint32_t offset) const {
  IpAddress found = address;
  for (int end = address.bits(); end > 0; end -= 8, offset >>= 8U) {
    const auto free_bits = static_cast<unsigned>(std::clamp(end - prefix, 0, 8));
    std::uint8_t& byte = found.bytes.at(static_cast<std::size_t>(end / 8 - 1));
    byte = static_cast<std::uint8_t>((byte & (0xFFU << free_bits)) | (offset & 0xFFU));
  }
  return found;
}

}  // namespace fauxlet::fakes::apiserver
