#pragma once

#include <string>
#include <vector>

#include "sim/explain/reading/collection.hpp"

namespace fauxlet::sim::explain {

/// Reads files, the files beneath folders, and standard input for "-". Errors that name no pod are taken to be about
/// the one that `pod` refers to, which may be empty. Throws InputError.
Reading read_dumps(const std::vector<std::string>& paths, const std::string& pod);

/// The same for one text. `file` is for messages.
Reading read_dump_text(const std::string& file, const std::string& text, const std::string& pod);

/// The pod that "pod/NAME" or "pod/NAMESPACE/NAME" stands for. Without a namespace it is the one in `usual_ns`, or
/// else the only one of that name. Throws InputError.
kube::Pod pod_named(const Evidence& evidence, const std::string& reference, const std::string& usual_ns = "default");

}  // namespace fauxlet::sim::explain
