#include "fakes/kubelet/containers/security_context.hpp"

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "fakes/kubelet/containers/container_events.hpp"
#include "fakes/platform/finding_kinds.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

runtime::ImageUser user_of_image(Context& context, const std::string& image, bool non_root) {
  if (const auto known = context.runtime.image_user(image)) return *known;
  if (!non_root) return {};
  context.platform.record(Noticed{
      &kUnknownImageUser,
      fmt::format("runAsNonRoot holds only if the image {0} has a numeric USER that is not 0; say which it has, as in "
                  "programs: {{{1}: {{user: {2}}}}}",
                  image, quote(image), runtime::kUsualNonRootUser)});
  return {.user = runtime::kUsualNonRootUser};
}

/// Empty if the user is surely not root.
std::string objection_to(const runtime::ImageUser& user, bool of_image) {
  if (!user.name.empty()) {
    return fmt::format("container has runAsNonRoot and image has non-numeric user ({}), cannot verify user is non-root",
                       user.name);
  }
  if (user.user != 0) return "";
  return of_image ? "container has runAsNonRoot and image will run as root"
                  : "container's runAsUser breaks non-root policy";
}

}  // namespace

Result<> apply_security_context(Context& context, const kube::Pod& pod, const Json& container,
                                runtime::ContainerConfig& config) {
  const auto setting = [&](std::string_view key) -> const Json& {
    const Json& own = container["securityContext"][key];
    return own.is_null() ? pod.spec()["securityContext"][key] : own;
  };
  const bool non_root = setting("runAsNonRoot").boolean();
  const bool of_image = setting("runAsUser").is_null();
  const runtime::ImageUser user = of_image ? user_of_image(context, config.image, non_root)
                                           : runtime::ImageUser{.user = setting("runAsUser").integer()};
  if (const std::string objection = non_root ? objection_to(user, of_image) : ""; !objection.empty())
    return Error{fmt::format("{} (pod: {}, container: {})", objection, quote(describe_pod(pod)), config.name)};

  config.user = user.user;
  config.group = setting("runAsGroup").integer(user.group);
  config.read_only_root = setting("readOnlyRootFilesystem").boolean();
  config.privileged = setting("privileged").boolean();
  for (const std::string& name : setting("capabilities")["add"].strings())
    config.capabilities.insert(name.starts_with("CAP_") ? name.substr(name.find('_') + 1) : name);
  for (const Json& group : setting("supplementalGroups").items()) config.other_groups.push_back(group.integer());
  if (const Json& group = setting("fsGroup"); !group.is_null()) config.other_groups.push_back(group.integer());
  return {};
}

}  // namespace fauxlet::fakes::kubelet
