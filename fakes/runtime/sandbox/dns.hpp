#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fauxlet::fakes::runtime::sandbox {

/// The IPv4 addresses of a name, which is in lower case and has no dot at its end; none if there is no such name.
using NameLookup = std::function<std::optional<std::vector<std::string>>(const std::string& name)>;

/// The answer to a DNS query over UDP; empty for a datagram that deserves none.
std::string answer_dns_query(std::string_view query, const NameLookup& look_up);

}  // namespace fauxlet::fakes::runtime::sandbox
