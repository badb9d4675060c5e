#include "src/cel/library/time_zone.hpp"

#include <re2/re2.h>

#include <chrono>
#include <fstream>
#include <iterator>
#include <map>
#include <string_view>

namespace fauxlet::cel {
namespace {

constexpr std::int64_t kSecondsPerHour = 3600;

/// "-3:30" and the like.
std::int64_t clock_seconds(const std::string& text) {
  const std::size_t colon = text.find(':');
  const std::int64_t minutes = colon == std::string::npos ? 0 : std::stoi(text.substr(colon + 1));
  return std::stoi(text) * kSecondsPerHour + (text[0] == '-' ? -minutes : minutes) * 60;
}

/// When a rule such as "M3.5.0/2" falls in a year, on the local clock.
std::int64_t change_of_clocks(const std::string& rule, std::chrono::year year) {
  static const RE2 syntax(R"(M(\d+)\.(\d)\.(\d)/?(.*))");
  unsigned month = 0;
  unsigned week = 0;
  unsigned day = 0;
  std::string time;
  RE2::FullMatch(rule, syntax, &month, &week, &day, &time);
  const std::chrono::weekday weekday(day);
  const auto in_month = year / std::chrono::month(month);
  const std::chrono::sys_seconds date = week == 5 ? std::chrono::sys_days(in_month / weekday[std::chrono::last])
                                                  : std::chrono::sys_days(in_month / weekday[week]);
  return date.time_since_epoch().count() + clock_seconds(time.empty() ? "2" : time);
}

/// By a POSIX rule such as "CET-1CEST,M3.5.0,M10.5.0/3", whose offsets count westwards.
std::optional<std::int64_t> offset_by_rule(const std::string& rule, std::int64_t moment) {
  static const RE2 syntax(
      R"((?:<[^>]*>|[A-Za-z]+)([-+]?\d[\d:]*)(?:(?:<[^>]*>|[A-Za-z]+)([-+]?\d[\d:]*)?,(M[^,]+),(M[^,]+))?)");
  std::string standard_text;
  std::string summer_text;
  std::string start_rule;
  std::string end_rule;
  if (!RE2::FullMatch(rule, syntax, &standard_text, &summer_text, &start_rule, &end_rule)) return std::nullopt;
  const std::int64_t standard = -clock_seconds(standard_text);
  if (start_rule.empty()) return standard;

  const std::int64_t summer = summer_text.empty() ? standard + kSecondsPerHour : -clock_seconds(summer_text);
  const std::chrono::year_month_day date(
      std::chrono::floor<std::chrono::days>(std::chrono::sys_seconds(std::chrono::seconds(moment))));
  const std::int64_t start = change_of_clocks(start_rule, date.year()) - standard;
  const std::int64_t end = change_of_clocks(end_rule, date.year()) - summer;
  const bool is_summer = start < end ? moment >= start && moment < end : moment >= start || moment < end;
  return is_summer ? summer : standard;
}

/// A zone's history, from a file as RFC 8536 describes it.
class Zone {
 public:
  static std::optional<Zone> parse(std::string_view file) {
    if (!file.starts_with("TZif")) return std::nullopt;
    // The first block has 32-bit times; the second, which is read here, 64-bit ones.
    const std::size_t second_block = block_size(file, 4);
    if (second_block > file.size() || block_size(file.substr(second_block), 8) + 2 > file.size() - second_block)
      return std::nullopt;
    file.remove_prefix(second_block);
    const std::size_t changes = count(file, 3);
    const std::size_t types = kHeaderSize + changes * 9;
    Zone zone;
    zone.first_offset_ = number(file, types, 4);
    for (std::size_t index = 0; index < changes; ++index) {
      const auto type = static_cast<unsigned char>(file[kHeaderSize + changes * 8 + index]);
      zone.offsets_from_[number(file, kHeaderSize + index * 8, 8)] = number(file, types + std::size_t{type} * 6, 4);
    }
    file.remove_prefix(block_size(file, 8) + 1);
    zone.rule_ = file.substr(0, file.size() - 1);
    return zone;
  }

  std::int64_t offset_at(std::int64_t moment) const {
    const auto next = offsets_from_.upper_bound(moment);
    const std::int64_t listed = next == offsets_from_.begin() ? first_offset_ : std::prev(next)->second;
    return next == offsets_from_.end() ? offset_by_rule(rule_, moment).value_or(listed) : listed;
  }

 private:
  static constexpr std::size_t kHeaderSize = 44;

  /// Signed and big-endian; 0 beyond the end.
  static std::int64_t number(std::string_view bytes, std::size_t offset, std::size_t size) {
    if (offset + size > bytes.size()) return 0;
    std::int64_t value = static_cast<signed char>(bytes[offset]);
    for (const char byte : bytes.substr(offset + 1, size - 1)) value = value * 256 + static_cast<unsigned char>(byte);
    return value;
  }

  static std::size_t count(std::string_view block, std::size_t index) {
    return static_cast<std::uint32_t>(number(block, 20 + index * 4, 4));
  }

  static std::size_t block_size(std::string_view block, std::size_t time_size) {
    return kHeaderSize + count(block, 0) + count(block, 1) + count(block, 2) * (time_size + 4) +
           count(block, 3) * (time_size + 1) + count(block, 4) * 6 + count(block, 5);
  }

  std::int64_t first_offset_ = 0;
  std::map<std::int64_t, std::int64_t> offsets_from_;
  std::string rule_;
};

const Zone* find_zone(const std::string& name) {
  thread_local std::map<std::string, Zone> known;
  if (const auto found = known.find(name); found != known.end()) return &found->second;

  // Without dots, a name cannot lead out of the folder.
  static const RE2 syntax(R"([\w+-]+(/[\w+-]+)*)");
  if (!RE2::FullMatch(name, syntax)) return nullptr;
  std::ifstream file("/usr/share/zoneinfo/" + name, std::ios::binary);
  constexpr std::size_t kLargestFile = 65'536;
  std::string content(kLargestFile, '\0');
  content.resize(static_cast<std::size_t>(file.read(content.data(), std::ssize(content)).gcount()));
  const auto zone = Zone::parse(content);
  return zone ? &known.emplace(name, *zone).first->second : nullptr;
}

}  // namespace

std::optional<std::int64_t> utc_offset(const std::string& zone, std::int64_t unix_seconds) {
  static const RE2 fixed(R"([-+]?\d\d?:\d\d?)");
  if (zone.empty() || zone == "UTC") return 0;
  if (RE2::FullMatch(zone, fixed)) return clock_seconds(zone);
  const Zone* found = find_zone(zone);
  return found != nullptr ? std::optional(found->offset_at(unix_seconds)) : std::nullopt;
}

}  // namespace fauxlet::cel
