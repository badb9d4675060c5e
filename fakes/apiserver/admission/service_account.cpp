#include <fmt/format.h>

#include <algorithm>
#include "fakes/apiserver/admission/plugins.hpp"
#include "fakes/apiserver/kinds/pod/containers.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

constexpr std::string_view kTokenVolumePrefix = "kube-api-access-";
constexpr std::string_view kTokenMountPath = "/var/run/secrets/kubernetes.io/serviceaccount";

// One for each thread, since a Json stays on its own; all pods share it.
const Json& token_projection() {
  thread_local const Json projection = [] {
    const Json token = Json::map({{"expirationSeconds", 3607}, {"path", "token"}});
    const Json authority = Json::map(
        {{"name", "kube-root-ca.crt"}, {"items", Json::list({Json::map({{"key", "ca.crt"}, {"path", "ca.crt"}})})}});
    const Json field = Json::map({{"apiVersion", "v1"}, {"fieldPath", "metadata.namespace"}});
    const Json home = Json::map({{"items", Json::list({Json::map({{"path", "namespace"}, {"fieldRef", field}})})}});
    const Json sources = Json::list({Json::map({{"serviceAccountToken", token}}), Json::map({{"configMap", authority}}),
                                     Json::map({{"downwardAPI", home}})});
    return Json::map({{"defaultMode", 0644}, {"sources", sources}});
  }();
  return projection;
}

Json name_of_token_volume(const Json& spec) {
  for (const Json& volume : spec["volumes"].items()) {
    if (volume["name"].str().starts_with(kTokenVolumePrefix)) return volume["name"];
  }
  return {};
}

void mount_token(Json& spec, Random& random) {
  const Json existing = name_of_token_volume(spec);
  const Json name = existing.is_null() ? Json(std::string(kTokenVolumePrefix) + random.name_suffix(5)) : existing;
  const Json mount = Json::map({{"mountPath", kTokenMountPath}, {"name", name}, {"readOnly", true}});
  bool mounted = false;
  edit_containers(spec, [&](Json& container) {
    if (!container["volumeMounts"].item_with("mountPath", kTokenMountPath).is_null()) return;
    container.edit("volumeMounts").push(mount);
    mounted = true;
  });
  if (mounted && existing.is_null())
    spec.edit("volumes").push(Json::map({{"name", name}, {"projected", token_projection()}}));
}

/// Every reference to a Secret in a pod's spec has one of a few names.
bool refers_to_secret(const Json& value) {
  const auto is_reference = [](const Json::Member& member) {
    const bool named = member.value.is_map() && (member.value.has("name") || member.value.has("secretName"));
    return (named &&
            is_one_of(member.key, {"secret", "secretRef", "secretKeyRef", "nodePublishSecretRef", "azureFile"})) ||
           refers_to_secret(member.value);
  };
  return std::ranges::any_of(value.items(), refers_to_secret) || std::ranges::any_of(value.members(), is_reference);
}

/// Empty if the spec needs nothing that a static pod cannot have.
std::string_view barred_reference_of_mirror(const Json& spec) {
  if (!spec["serviceAccountName"].empty()) return "reference service accounts";
  if (!spec["imagePullSecrets"].empty() || refers_to_secret(spec)) return "reference secrets";
  for (const Json& volume : spec["volumes"].items()) {
    for (const Json& source : volume["projected"]["sources"].items()) {
      if (source.has("serviceAccountToken")) return "use ServiceAccountToken volume projections";
    }
  }
  return "";
}

}  // namespace

kube::ApiResult<> admit_service_account(admission::Attributes& write, WriteContext& context) {
  if (!creates(write, kube::kPods)) return {};
  if (write.object.annotations().has(kMirrorPodAnnotation)) {
    const std::string_view barred = barred_reference_of_mirror(write.object.spec());
    if (barred.empty()) return {};
    return forbid(write, fmt::format("a mirror pod may not {}", barred));
  }
  Json spec = write.object.spec();
  default_if_zero(spec, "serviceAccountName", "default");
  const Json name = spec["serviceAccountName"];
  spec.set("serviceAccount", name);
  const kube::Object account = context.objects.find(kube::kServiceAccounts, {write.key.ns, name.str()});
  // Kubernetes waits up to two seconds for the default account of a new namespace, which is as good as having it.
  if (!account && (name != "default" || context.settings.stands_alone)) {
    return forbid(write, fmt::format(R"(error looking up service account {0}/{1}: serviceaccount "{1}" not found)",
                                     write.key.ns, name.str()));
  }

  constexpr std::string_view kAutomount = "automountServiceAccountToken";
  if (spec[kAutomount].boolean(account.json()[kAutomount].boolean(true)))
    mount_token(spec, context.executor().random());
  if (spec["imagePullSecrets"].empty()) copy_member(spec, account.json(), "imagePullSecrets");
  write.object.edit().set("spec", std::move(spec));
  return {};
}

}  // namespace fauxlet::fakes::apiserver
