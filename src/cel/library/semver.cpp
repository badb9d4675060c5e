#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <optional>
#include <variant>

#include "fauxlet/core/text.hpp"
#include "src/cel/library/libraries.hpp"
#include "src/cel/library/wrapped.hpp"

namespace fauxlet::cel {
namespace {

struct Version {
  std::string text;
  std::array<std::uint64_t, 3> numbers{};
  /// A variant orders numbers before words, as semver.org does.
  std::vector<std::variant<std::uint64_t, std::string>> prerelease = {};

  const std::string& str() const { return text; }
  bool operator==(const Version& other) const { return std::is_eq(*this <=> other); }
  std::strong_ordering operator<=>(const Version& other) const {
    if (numbers != other.numbers) return numbers <=> other.numbers;
    if (prerelease.empty() || other.prerelease.empty()) return prerelease.empty() <=> other.prerelease.empty();
    return prerelease <=> other.prerelease;
  }
};

using VersionValue = Wrapped<Version, kSemverType>;

bool is_numeric(std::string_view part) { return part.find_first_not_of("0123456789") == std::string_view::npos; }

std::optional<std::uint64_t> read_version_number(std::string_view part) {
  std::uint64_t number = 0;
  if (!is_numeric(part) || (part.size() > 1 && part[0] == '0')) return std::nullopt;
  return std::from_chars(part.data(), part.data() + part.size(), number).ec == std::errc() ? std::optional(number)
                                                                                           : std::nullopt;
}

/// Cuts off what follows the mark, as dotted identifiers. Nothing if those are malformed.
std::optional<std::vector<std::string>> cut_identifiers(std::string_view& text, char mark) {
  const std::size_t position = text.find(mark);
  if (position == std::string_view::npos) return std::vector<std::string>();
  const std::vector<std::string> parts = split(text.substr(position + 1), '.');
  text = text.substr(0, position);
  const auto is_identifier = [](const std::string& part) {
    return !part.empty() && std::ranges::all_of(part, [](unsigned char c) { return std::isalnum(c) != 0 || c == '-'; });
  };
  return !parts.empty() && std::ranges::all_of(parts, is_identifier) ? std::optional(parts) : std::nullopt;
}

Result<Version> parse_version(std::string_view text) {
  if (text.empty()) return Error{"Version string empty"};
  Version version{std::string(text)};
  if (!cut_identifiers(text, '+')) return Error{"Invalid build meta data in " + quote(version.text)};
  const auto prerelease = cut_identifiers(text, '-');
  if (!prerelease) return Error{"Invalid prerelease in " + quote(version.text)};
  const std::vector<std::string> parts = split(text, '.');
  if (parts.size() != 3) return Error{"No Major.Minor.Patch elements found"};
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const auto number = read_version_number(parts[index]);
    if (!number) return Error{"Invalid version number " + quote(parts[index])};
    version.numbers.at(index) = *number;
  }
  for (const std::string& part : *prerelease) {
    if (!is_numeric(part)) {
      version.prerelease.emplace_back(part);
    } else if (const auto number = read_version_number(part)) {
      version.prerelease.emplace_back(*number);
    } else {
      return Error{"Invalid numeric prerelease " + quote(part)};
    }
  }
  return version;
}

/// Forgives a leading "v", leading zeros and a missing minor or patch number.
std::string normalize_version(std::string_view text) {
  if (text.starts_with('v')) text.remove_prefix(1);
  const std::size_t suffix = std::min(text.find_first_of("+-"), text.size());
  std::vector<std::string> parts = split(text.substr(0, suffix), '.');
  for (std::string& part : parts) {
    if (!part.empty()) part.erase(0, std::min(part.find_first_not_of('0'), part.size() - 1));
  }
  if (!parts.empty() && parts.size() < 3 && suffix == text.size()) parts.resize(3, "0");
  return join(parts, ".").append(text.substr(suffix));
}

Result<Version> version_argument(Arguments in) {
  return parse_version(in.size() > 1 && in[1].is_true() ? normalize_version(in[0].text()) : in[0].text());
}

template <std::size_t Index>
Value version_number(Arguments in) {
  return Value::of_int(static_cast<std::int64_t>(VersionValue::of(in[0]).numbers[Index]));
}

constexpr Function kVersions[] = {
    {"semver", "(string) semver | (string, bool) semver",
     [](Arguments in) { return VersionValue::wrap_result(version_argument(in)); }, Price::Scan},
    {"isSemver", "(string) bool | (string, bool) bool",
     [](Arguments in) { return Value::of_bool(version_argument(in).ok()); }, Price::Scan},
    {"isLessThan", "semver.(semver) bool", VersionValue::is_less_than},
    {"isGreaterThan", "semver.(semver) bool", VersionValue::is_greater_than},
    {"compareTo", "semver.(semver) int", VersionValue::compare_to},
    {"major", "semver.() int", version_number<0>},
    {"minor", "semver.() int", version_number<1>},
    {"patch", "semver.() int", version_number<2>},
};

}  // namespace

std::span<const Function> semver_functions() { return kVersions; }

Value read_semver(std::string_view text) { return VersionValue::wrap_result(parse_version(text)); }

}  // namespace fauxlet::cel
