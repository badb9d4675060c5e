#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/kube/quantity.hpp"
#include "src/cel/library/overload.hpp"

namespace fauxlet::cel {

std::span<const Function> operator_functions();
std::span<const Function> conversion_functions();
std::span<const Function> optional_functions();
std::span<const Function> string_functions();
std::span<const Function> format_functions();
std::span<const Function> regex_functions();
std::span<const Function> list_functions();
std::span<const Function> time_functions();
std::span<const Function> quantity_functions();
std::span<const Function> semver_functions();
std::span<const Function> network_functions();
std::span<const Function> url_functions();
std::span<const Function> named_format_functions();
std::span<const Function> authorizer_functions();

inline constexpr std::string_view kQuantityType = "kubernetes.Quantity";
inline constexpr std::string_view kSemverType = "kubernetes.Semver";
inline constexpr std::string_view kUrlType = "kubernetes.URL";
inline constexpr std::string_view kNamedFormatType = "kubernetes.NamedFormat";
inline constexpr std::string_view kAuthorizerType = "kubernetes.authorization.Authorizer";
inline constexpr std::string_view kIpType = "net.IP";
inline constexpr std::string_view kCidrType = "net.CIDR";

/// No function builds a longer string or list. Kubernetes has no such bounds, but lets such values cost little.
inline constexpr std::size_t kLongestString = std::size_t{16} << 20U;
inline constexpr std::size_t kLongestList = std::size_t{2} << 20U;

inline Value too_large() { return Value::of_error("value too large"); }
inline Value no_such_overload() { return Value::of_error("no such overload"); }

Value quantity_value(const kube::Quantity& quantity);

// Each of these gives an error value for a malformed text.
Value read_semver(std::string_view text);
Value check_regex(const std::string& pattern);

/// Of two numbers or two durations.
Value sum_of(const Value& left, const Value& right);
/// The items in the order of their keys, of which there are as many.
Value sort_by_keys(const std::vector<Value>& items, const std::vector<Value>& keys);

bool is_url(std::string_view text);

/// Why Kubernetes's `format` cannot apply the template to arguments of these types, if it cannot.
Result<> check_format(std::string_view pattern, const std::vector<Type>& arguments);

}  // namespace fauxlet::cel
