#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "fakes/apiserver/admission/plugins.hpp"
#include "fakes/apiserver/admission/pod_security_standards.hpp"
#include "fakes/apiserver/kinds/checks/part.hpp"
#include "fakes/apiserver/kinds/pod/containers.hpp"
#include "fauxlet/core/probe.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

const Probe kPodSecurityRefusal("admission/pod-security-refusal",
                                "A pod was refused by its namespace's Pod Security level");

struct SecurityPolicy {
  SecurityStandard enforce;
  SecurityStandard warn;
};

SecurityStandard::Level read_level(const Part& label) {
  if (label.json() == "baseline") return SecurityStandard::Level::Baseline;
  if (label.json() == "restricted") return SecurityStandard::Level::Restricted;
  if (label.present() && label.json() != "privileged") label.invalid("must be one of privileged, baseline, restricted");
  return SecurityStandard::Level::Privileged;
}

int read_version(const Part& label) {
  if (!label.present() || label.json() == "latest") return SecurityStandard::kLatest;
  const std::int64_t minor = label.str().starts_with("v1.") ? parse_integer(label.str().substr(3)).value_or(-1) : -1;
  if (minor >= 0 && minor < SecurityStandard::kLatest && label.str() == fmt::format("v1.{}", minor))
    return static_cast<int>(minor);
  label.invalid(R"(must be "latest" or "v1.x")");
  return SecurityStandard::kLatest;
}

SecurityStandard read_standard(const Part& labels, std::string_view level_label, std::string_view version_label) {
  return {read_level(labels.entry(level_label)), read_version(labels.entry(version_label))};
}

SecurityPolicy read_policy(const kube::Object& home, FieldErrors& errors) {
  constexpr std::string_view kWarn = "pod-security.kubernetes.io/warn";
  constexpr std::string_view kWarnVersion = "pod-security.kubernetes.io/warn-version";
  const Part labels = Part(home.json(), errors)["metadata"]["labels"];
  SecurityPolicy policy;
  policy.enforce =
      read_standard(labels, "pod-security.kubernetes.io/enforce", "pod-security.kubernetes.io/enforce-version");
  // There is no audit log, so these are read only for their faults.
  read_standard(labels, "pod-security.kubernetes.io/audit", "pod-security.kubernetes.io/audit-version");
  policy.warn = read_standard(labels, kWarn, kWarnVersion);
  if (!labels.has(kWarn)) {
    policy.warn.level = policy.enforce.level;
    if (!labels.has(kWarnVersion)) policy.warn.minor_version = policy.enforce.minor_version;
  }
  return policy;
}

SecurityPolicy stored_policy(const kube::Object& home) {
  FieldErrors none;
  return read_policy(home, none);
}

// `PodSecurity "baseline:latest": reason (detail), ...`
std::optional<std::string> describe_violations(const SecurityStandard& standard, const Json& pod) {
  std::vector<std::string> texts;
  for (const auto& [reason, detail] : find_violations(standard, pod))
    texts.push_back(fmt::format("{} ({})", reason, detail));
  if (texts.empty()) return std::nullopt;
  return fmt::format(R"(PodSecurity "{}": {})", standard.str(), join(texts, ", "));
}

void warn_of_existing_pods(const std::string& ns, const SecurityStandard& standard, WriteContext& context) {
  std::map<std::string, std::vector<std::string>> pods_by_reasons;
  for (const kube::Object& pod : context.objects.all(kube::kPods, ns)) {
    std::vector<std::string> reasons;
    for (const Violation& violation : find_violations(standard, pod.json())) reasons.push_back(violation.reason);
    if (!reasons.empty()) pods_by_reasons[join(reasons, ", ")].push_back(pod.name());
  }
  if (pods_by_reasons.empty()) return;

  std::vector<std::string> lines;
  for (const auto& [reasons, pods] : pods_by_reasons) {
    const std::size_t others = pods.size() - 1;
    const std::string company = others == 0 ? "" : fmt::format(" (and {} other pod{})", others, others == 1 ? "" : "s");
    lines.push_back(fmt::format("{}{}: {}", pods.front(), company, reasons));
  }
  std::ranges::sort(lines);
  context.warnings.push_back(fmt::format(
      R"(existing pods in namespace "{}" violate the new PodSecurity enforce level "{}")", ns, standard.str()));
  context.warnings.insert(context.warnings.end(), lines.begin(), lines.end());
}

kube::ApiResult<> review_namespace(const admission::Attributes& write, WriteContext& context) {
  FieldErrors errors;
  const SecurityStandard wanted = read_policy(write.object, errors).enforce;
  if (!errors.empty()) return errors.to_api_error("", "Namespace", write.object.name());
  const SecurityStandard before = stored_policy(write.old_object).enforce;
  if (write.old_object && (wanted.level > before.level || wanted.minor_version != before.minor_version)) {
    warn_of_existing_pods(write.object.name(), wanted, context);
  }
  return {};
}

std::vector<std::string_view> images_of(const Json& spec) {
  std::vector<std::string_view> images;
  for_each_container(spec, [&](const Json& container) { images.push_back(container["image"].str()); });
  return images;
}

}  // namespace

kube::ApiResult<> enforce_pod_security(const admission::Attributes& write, WriteContext& context) {
  if (write.operation == admission::Operation::Delete || !write.subresource.empty()) return {};
  if (write.resource == kube::kNamespaces) return review_namespace(write, context);

  const bool is_pod = write.resource == kube::kPods;
  const bool makes_pods = is_one_of(write.resource.group, {"apps", "batch"}) && write.object.spec().has("template");
  if (!is_pod && !makes_pods) return {};
  // A pod that is already there may keep running, and be labelled or released, under a stricter level.
  if (is_pod && write.old_object && images_of(write.object.spec()) == images_of(write.old_object.spec())) return {};

  const SecurityPolicy policy = stored_policy(context.objects.find(kube::kNamespaces, {"", write.key.ns}));
  const Json& pod = is_pod ? write.object.json() : write.object.spec()["template"];
  if (const auto violations = is_pod ? describe_violations(policy.enforce, pod) : std::nullopt) {
    context.executor().reach(kPodSecurityRefusal);
    return forbid(write, "violates " + *violations);
  }
  if (const auto violations = describe_violations(policy.warn, pod))
    context.warnings.push_back("would violate " + *violations);
  return {};
}

}  // namespace fauxlet::fakes::apiserver
