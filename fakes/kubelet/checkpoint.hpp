#pragma once

#include <string_view>

#include "fakes/kubelet/context.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/core/json_text.hpp"

namespace fauxlet::fakes::kubelet {

/// Null if there is none, or if it is damaged, which the kubelet's log then says.
inline Json read_checkpoint(Context& context, std::string_view path) {
  const auto text = context.host.files().read(path);
  if (!text) return {};
  const auto content = parse_json(*text);
  if (!content) context.executor.log("ignoring the checkpoint " + std::string(path) + ": " + content.error().message);
  return content.value_or({});
}

inline Result<> write_checkpoint(Context& context, std::string_view path, const Json& content) {
  return write_atomically(context.host.files(), path, content.dump());
}

}  // namespace fauxlet::fakes::kubelet
