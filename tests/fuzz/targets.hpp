#pragma once

#include <map>
#include <string>
#include <string_view>

namespace fauxlet::fuzz {

/// Feeds any bytes to a parser and says whether it took them. Throws if what was parsed breaks a rule, such as
/// reading back the same.
using Target = bool (*)(std::string_view input);

/// By the name of their folder in inputs/.
const std::map<std::string, Target>& targets();

}  // namespace fauxlet::fuzz
