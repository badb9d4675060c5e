#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "fauxlet/core/yaml.hpp"

namespace fauxlet {

/// Reads a file as `kubectl apply -f` does, which is laxer than `parse_yaml_stream`: of two equal keys the later
/// counts, a merge key overrides the keys before it, and JSON objects may follow each other.
Result<std::vector<YamlDocument>, YamlError> parse_manifests(std::string_view text);

/// The maps and lists of JSON that follow each other in a text, each placed at its first line. None if the text holds
/// anything else, or if `refuses_duplicates` and a key is repeated.
std::optional<std::vector<YamlDocument>> parse_json_stream(std::string_view text, bool refuses_duplicates);

}  // namespace fauxlet
