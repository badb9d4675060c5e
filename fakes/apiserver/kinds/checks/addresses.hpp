#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace fauxlet::fakes::apiserver {

struct IpAddress {
  /// An IPv4 address has only the first four.
  std::array<std::uint8_t, 16> bytes{};
  bool is_v6 = false;

  /// Takes leading zeros, as Kubernetes's older fields do.
  static std::optional<IpAddress> parse(std::string_view text);
  /// The canonical spelling.
  std::string str() const;
  int bits() const { return is_v6 ? 128 : 32; }
  bool operator==(const IpAddress&) const = default;
};

struct IpRange {
  /// As it was written, so perhaps with bits beyond the prefix.
  IpAddress address;
  int prefix = 0;

  static std::optional<IpRange> parse(std::string_view text);
  /// The canonical spelling.
  std::string str() const;
  bool contains(const IpAddress& other) const;
  /// The address that lies this far after the first of the range.
  IpAddress at(std::uint32_t offset) const;
};

}  // namespace fauxlet::fakes::apiserver
