#include "src/controllers/module/names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"

namespace fauxlet::controllers::module {
namespace {

constexpr std::string_view kStable = "kmm.node.kubernetes.io/";
constexpr std::string_view kBeta = "beta.kmm.node.kubernetes.io/";

}  // namespace

std::string LabelKeys::ready() const { return fmt::format("{}{}.ready", kStable, module_); }
std::string LabelKeys::version_ready() const { return fmt::format("{}{}.version.ready", kStable, module_); }
std::string LabelKeys::unloading() const { return fmt::format("{}{}.unloading", kStable, module_); }
std::string LabelKeys::worker_version() const { return fmt::format("{}version-worker-pod.{}", kBeta, module_); }
std::string LabelKeys::plugin_version() const { return fmt::format("{}version-schedule-pod.{}", kBeta, module_); }
std::string LabelKeys::asked_version() const { return fmt::format("{}version-module.{}", kStable, module_); }
std::string LabelKeys::configured() const { return fmt::format("{}{}.module-configured", kBeta, module_); }
std::string LabelKeys::in_use() const { return fmt::format("{}{}.module-in-use", kBeta, module_); }

std::string LabelKeys::plugin_target(const Role& role) const {
  return fmt::format("{}{}.{}-target", kStable, module_, role.name);
}

std::string LabelKeys::plugin_ready(const Role& role) const {
  return fmt::format("{}{}.{}-ready", kStable, module_, role.name);
}

std::vector<std::string> LabelKeys::kept_on_nodes() const {
  std::vector<std::string> keys = {ready(), version_ready(), unloading(), worker_version(), plugin_version()};
  for (const Role& role : kRoles) keys.insert(keys.end(), {plugin_target(role), plugin_ready(role)});
  return keys;
}

bool is_kept_label(std::string_view key) {
  if (!contains(key, kStable)) return false;
  static const LabelKeys kAnyModule({"*", "*"});
  static const std::vector<std::string> kPatterns = [] {
    std::vector<std::string> patterns = kAnyModule.kept_on_nodes();
    patterns.insert(patterns.end(), {kAnyModule.configured(), kAnyModule.in_use()});
    return patterns;
  }();
  const auto fits = [key](const std::string& pattern) { return matches_wildcard(pattern, key); };
  return std::ranges::any_of(kPatterns, fits) && !fits(kAnyModule.asked_version());
}

std::string fingerprint(const Json& value) { return fmt::format("{:08x}", stable_hash(value.dump()) & 0xFFFFFFFFU); }

}  // namespace fauxlet::controllers::module
