#pragma once

#include <string_view>

namespace fauxlet::kube {

/// Lower-case letters, digits and inner hyphens; at most 63 characters.
bool is_dns_label(std::string_view text);
/// Labels of that form, of any length, joined by dots; at most 253 characters.
bool is_dns_subdomain(std::string_view text);
/// A label's key: a name of at most 63 characters, after an optional subdomain and a slash.
bool is_qualified_name(std::string_view text);
bool is_label_value(std::string_view text);

/// A resource without a domain, such as `cpu`, or within `kubernetes.io`.
bool is_native_resource(std::string_view name);
/// A resource that a device plugin or a DeviceClass can offer, such as `example.com/gpu`.
bool is_extended_resource(std::string_view name);

/// With a DeviceClass's name appended, the resource that the class offers without being told to.
inline constexpr std::string_view kDeviceClassResourcePrefix = "deviceclass.resource.kubernetes.io/";

}  // namespace fauxlet::kube
