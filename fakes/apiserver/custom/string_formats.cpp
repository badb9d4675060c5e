#include "fakes/apiserver/custom/string_formats.hpp"

#include <map>
#include <utility>

#include "fakes/apiserver/kinds/checks/formats.hpp"
#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/time.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

constexpr std::pair<std::string_view, std::string_view> kFormatPatterns[] = {
    {"bsonobjectid", "^[[:xdigit:]]{24}$"},
    {"duration",
     R"((?i)^0$|\d+\s*(ns|us|µs|ms|s|m|h|hr|d|w|wk|(nano|micro|milli|sec|min|hour|day|week)[a-z]*)([^a-z]|$))"},
    {"email", R"(^([^<>]*<)?[^@\s<>]+@[^@\s<>]+>?$)"},
    {"hexcolor", "^#?([[:xdigit:]]{3}){1,2}$"},
    {"hostname", R"(^([\pL\d]([\pL\d-]{0,61}[\pL\d])?\.)*[\pL\d]([\pL\d-]{0,61}[\pL\d])?$)"},
    {"mac", R"(^[[:xdigit:]]{2}([:-][[:xdigit:]]{2}){5,19}$|^[[:xdigit:]]{4}(\.[[:xdigit:]]{4}){2,9}$)"},
    {"uri", R"(^(/|[[:alpha:]][[:alnum:]+.-]*:)[^[:cntrl:]]*$)"},
    {"uuid", "^[[:xdigit:]]{8}(-?[[:xdigit:]]{4}){3}-?[[:xdigit:]]{12}$"},
};

bool matches_format_pattern(const std::string& text, std::string_view format) {
  thread_local std::map<std::string_view, Regex> compiled;
  for (const auto& [name, pattern] : kFormatPatterns) {
    if (name != format) continue;
    if (!compiled.contains(name)) compiled.emplace(name, *Regex::compile(pattern));
    return compiled.at(name).search(text);
  }
  return true;
}

}  // namespace

bool fits_format(const std::string& text, std::string_view format) {
  if (format.empty()) return true;
  if (format == "date-time" || format == "datetime") return parse_time(text).has_value();
  if (format == "date") return parse_time(text + "T00:00:00Z").has_value();
  if (format == "byte") return decode_base64(text).has_value();
  if (format == "cidr") return formats::cidr(text).empty();
  if (format == "ipv4") return contains(text, ".") && formats::ip_address(text).empty();
  if (format == "ipv6") return contains(text, ":") && formats::ip_address(text).empty();
  return matches_format_pattern(text, format);
}

}  // namespace fauxlet::fakes::apiserver
