#pragma once

#include <string>
#include <vector>

#include "sim/explain/evidence.hpp"

namespace fauxlet::sim::explain {

/// Reads files, the YAML and JSON files beneath folders, and standard input for "-". Throws InputError.
Evidence read_dumps(const std::vector<std::string>& paths);

/// Adds the objects and lists in a text, older versions turned into the served ones. `file` is for messages. Throws
/// InputError if anything else is there.
void add_dump(Evidence& evidence, const std::string& file, std::string text);

/// The same for one object or list that is already parsed.
void add_parsed_dump(Evidence& evidence, const std::string& file, const Json& document);

/// The pod that "pod/NAME" or "pod/NAMESPACE/NAME" stands for. Without a namespace it is the one in `usual_ns`, or
/// else the only one of that name. Throws InputError.
kube::Pod pod_named(const Evidence& evidence, const std::string& reference, const std::string& usual_ns = "default");

}  // namespace fauxlet::sim::explain
