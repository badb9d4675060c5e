#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "src/cel/library/libraries.hpp"
#include "src/cel/library/wrapped.hpp"
#include "src/cel/values/spelling.hpp"
#include "src/kube/name_syntax.hpp"

namespace fauxlet::cel {
namespace {

struct NamedFormat {
  std::string_view function;
  kube::NameFaults (*faults)(std::string_view);

  bool operator==(const NamedFormat& other) const { return function == other.function; }
  std::string str() const { return std::string(function.substr(function.find('.') + 1)); }
};

using NamedFormatValue = Wrapped<NamedFormat, kNamedFormatType>;

/// A prefix may end in a dash, since more will follow.
template <kube::NameFaults (*FaultsOf)(std::string_view)>
kube::NameFaults prefix_faults(std::string_view text) {
  return text.size() > 1 && text.ends_with('-') ? FaultsOf(std::string(text.substr(0, text.size() - 1)) + "a")
                                                : FaultsOf(text);
}

kube::NameFaults fault_unless(bool right, const char* fault) {
  return right ? kube::NameFaults() : kube::NameFaults{fault};
}

bool is_uuid(std::string_view text) {
  static const RE2 syntax("(?i)[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}");
  return RE2::FullMatch({text.data(), text.size()}, syntax);
}

bool is_date_time(std::string_view text) { return !read_timestamp(text).is(Value::Kind::Error); }

constexpr std::array kNamedFormats = std::to_array<NamedFormat>({
    {"format.dns1123Label", kube::dns_label_faults},
    {"format.dns1123LabelPrefix", prefix_faults<kube::dns_label_faults>},
    {"format.dns1123Subdomain", kube::dns_subdomain_faults},
    {"format.dns1123SubdomainPrefix", prefix_faults<kube::dns_subdomain_faults>},
    {"format.dns1035Label", kube::dns_1035_label_faults},
    {"format.dns1035LabelPrefix", prefix_faults<kube::dns_1035_label_faults>},
    {"format.qualifiedName", kube::qualified_name_faults},
    {"format.labelValue", kube::label_value_faults},
    {"format.uri", [](std::string_view text) { return fault_unless(is_url(text), "invalid URI for request"); }},
    {"format.uuid",
     [](std::string_view text) { return fault_unless(is_uuid(text), "does not match the UUID format"); }},
    {"format.byte",
     [](std::string_view text) { return fault_unless(decode_base64(text).has_value(), "invalid base64"); }},
    {"format.date",
     [](std::string_view text) {
       return fault_unless(is_date_time(std::string(text) + "T00:00:00Z"), "invalid date");
     }},
    {"format.datetime", [](std::string_view text) { return fault_unless(is_date_time(text), "invalid datetime"); }},
});

Value format_named(Arguments in) {
  const auto found = std::ranges::find(kNamedFormats, in[0].text(), &NamedFormat::str);
  return found == kNamedFormats.end() ? Value::none() : Value::of_optional(NamedFormatValue::wrap(*found));
}

Value validate_format(Arguments in) {
  std::vector<Value> faults;
  for (std::string& fault : NamedFormatValue::of(in[0]).faults(in[1].text()))
    faults.push_back(Value::of_string(std::move(fault)));
  return faults.empty() ? Value::none() : Value::of_optional(Value::of_list(std::move(faults)));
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
