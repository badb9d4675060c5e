#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/names.hpp"
#include "src/cel/library/libraries.hpp"
#include "src/cel/library/wrapped.hpp"
#include "src/cel/values/spelling.hpp"

namespace fauxlet::cel {
namespace {

struct NamedFormat {
  std::string_view function;
  bool (*accepts)(std::string_view);
  std::string_view complaint;

  bool operator==(const NamedFormat& other) const { return function == other.function; }
  std::string str() const { return std::string(function.substr(function.find('.') + 1)); }
};

using NamedFormatValue = Wrapped<NamedFormat, kNamedFormatType>;

bool is_rfc1035_label(std::string_view text) { return kube::is_dns_label(text) && text[0] >= 'a'; }

/// A prefix may end in a dash, since more will follow.
template <bool (*Accepts)(std::string_view)>
bool is_prefix_of(std::string_view text) {
  return text.size() > 1 && text.ends_with('-') ? Accepts(std::string(text.substr(0, text.size() - 1)) + "a")
                                                : Accepts(text);
}

bool is_uuid(std::string_view text) {
  static const RE2 syntax("(?i)[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}");
  return RE2::FullMatch(text, syntax);
}

bool is_date_time(std::string_view text) { return !read_timestamp(text).is(Value::Kind::Error); }

constexpr std::string_view kNoLabel =
    "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-'";
constexpr std::string_view kNoSubdomain =
    "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.'";
constexpr std::string_view kNoRfc1035Label =
    "a DNS-1035 label must consist of lower case alphanumeric characters or '-'";

constexpr std::array kNamedFormats = std::to_array<NamedFormat>({
    {"format.dns1123Label", kube::is_dns_label, kNoLabel},
    {"format.dns1123LabelPrefix", is_prefix_of<kube::is_dns_label>, kNoLabel},
    {"format.dns1123Subdomain", kube::is_dns_subdomain, kNoSubdomain},
    {"format.dns1123SubdomainPrefix", is_prefix_of<kube::is_dns_subdomain>, kNoSubdomain},
    {"format.dns1035Label", is_rfc1035_label, kNoRfc1035Label},
    {"format.dns1035LabelPrefix", is_prefix_of<is_rfc1035_label>, kNoRfc1035Label},
    {"format.qualifiedName", kube::is_qualified_name,
     "name part must consist of alphanumeric characters, '-', '_' or '.'"},
    {"format.labelValue", kube::is_label_value,
     "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.'"},
    {"format.uri", is_url, "invalid URI for request"},
    {"format.uuid", is_uuid, "does not match the UUID format"},
    {"format.byte", [](std::string_view text) { return decode_base64(text).has_value(); }, "invalid base64"},
    {"format.date", [](std::string_view text) { return is_date_time(std::string(text) + "T00:00:00Z"); },
     "invalid date"},
    {"format.datetime", is_date_time, "invalid datetime"},
});

Value format_named(Arguments in) {
  const auto found = std::ranges::find(kNamedFormats, in[0].text(), &NamedFormat::str);
  return found == kNamedFormats.end() ? Value::none() : Value::of_optional(NamedFormatValue::wrap(*found));
}

Value validate_format(Arguments in) {
  const NamedFormat& format = NamedFormatValue::of(in[0]);
  if (format.accepts(in[1].text())) return Value::none();
  return Value::of_optional(Value::of_list({Value::of_string(std::string(format.complaint))}));
}

template <std::size_t Index>
Value format_at(Arguments) {
  return NamedFormatValue::wrap(kNamedFormats[Index]);
}

template <std::size_t... Index>
constexpr auto named_format_table(std::index_sequence<Index...>) {
  return std::array{Function{"format.named", "(string) optional(format)", format_named},
                    Function{"validate", "format.(string) optional(list(string))", validate_format, Price::Validate},
                    Function{kNamedFormats[Index].function, "() format", format_at<Index>}...};
}

constexpr auto kNamedFormatFunctions = named_format_table(std::make_index_sequence<kNamedFormats.size()>());

}  // namespace

std::span<const Function> named_format_functions() { return kNamedFormatFunctions; }

}  // namespace fauxlet::cel
