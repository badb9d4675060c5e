#include <fmt/format.h>
#include <cstdint>
#include <utility>
#include "fakes/apiserver/kinds/pod/checks.hpp"
#include "fakes/apiserver/kinds/pod/containers.hpp"
#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

constexpr std::string_view kLocalProfile = "localhost/";
constexpr std::string_view kPodSeccompAnnotation = "seccomp.security.alpha.kubernetes.io/pod";
constexpr std::string_view kSeccompAnnotationPrefix = "container.seccomp.security.alpha.kubernetes.io/";
constexpr std::string_view kTolerationsAnnotation = "scheduler.alpha.kubernetes.io/tolerations";

Json seccomp_profile_named(std::string_view annotation) {
  return app_armor_profile_named(annotation == "docker/default" ? "runtime/default" : annotation);
}

void check_deletion_cost(const Part& cost) {
  const std::string& text = cost.str();
  const std::optional<std::int64_t> number = parse_integer(text);
  const bool padded = text.starts_with('+') || (text.starts_with('0') && text.size() > 1);
  if (!number || padded || !std::in_range<std::int32_t>(*number)) cost.invalid("must be a 32bit integer");
}

void check_annotated_tolerations(const Part& annotations) {
  const Result<Json> parsed = parse_json(annotations.json()[kTolerationsAnnotation].str());
  if (!parsed || !(parsed->is_list() || parsed->is_null()))
    return annotations.invalid(kTolerationsAnnotation, "must be a list of tolerations in JSON");
  for (const Part toleration : annotations[kTolerationsAnnotation].holding(*parsed).items())
    check_toleration(toleration);
}

void check_seccomp_annotation(const Part& annotation) {
  const Json profile = seccomp_profile_named(annotation.str());
  if (profile.is_null()) annotation.invalid("must be a valid seccomp profile");
  annotation.must_be(formats::descending_path, profile["localhostProfile"].str());
}

void check_app_armor_annotation(const Part& annotation, std::string_view container, const Json& spec) {
  const auto lists_it = [&](std::string_view list) { return !spec[list].item_with("name", container).is_null(); };
  if (std::ranges::none_of(kContainerLists, lists_it)) annotation.invalid(container, "container not found");
  if (!annotation.empty() && app_armor_profile_named(annotation.str()).is_null())
    annotation.invalid("invalid AppArmor profile name: " + quote(annotation.str()));
}

void check_same_profile(const Part& profile, const Json& annotated, std::string_view tool) {
  const Part type = profile["type"];
  if (!is_one_of(type.str(), {"Localhost", "RuntimeDefault", "Unconfined"})) return;
  if (type.json() != annotated["type"]) {
    type.forbidden(fmt::format("{} type in annotation and field must match", tool));
  } else if (type.str() == "Localhost" && profile.json()["localhostProfile"] != annotated["localhostProfile"]) {
    profile["localhostProfile"].forbidden(fmt::format("{} profile in annotation and field must match", tool));
  }
}

}  // namespace

Json app_armor_profile_named(std::string_view annotation) {
  if (annotation == "unconfined") return Json::map({{"type", "Unconfined"}});
  if (annotation == "runtime/default") return Json::map({{"type", "RuntimeDefault"}});
  if (!annotation.starts_with(kLocalProfile)) return {};
  return Json::map({{"type", "Localhost"}, {"localhostProfile", annotation.substr(kLocalProfile.size())}});
}

void check_pod_annotations(const Part& annotations, const Json& spec) {
  for (const auto& [key, value] : annotations.json().members()) {
    const std::string_view name = key;
    if (name == kMirrorPodAnnotation && spec["nodeName"].empty())
      annotations.entry(name).invalid("must set spec.nodeName if mirror pod annotation is set");
    if (name == "controller.kubernetes.io/pod-deletion-cost") check_deletion_cost(annotations.entry(name));
    if (name == kTolerationsAnnotation && !value.empty()) check_annotated_tolerations(annotations);
    if (name == kPodSeccompAnnotation || name.starts_with(kSeccompAnnotationPrefix))
      check_seccomp_annotation(annotations[name]);
    if (name.starts_with(kAppArmorAnnotationPrefix))
      check_app_armor_annotation(annotations.entry(name), name.substr(kAppArmorAnnotationPrefix.size()), spec);
  }
}

void check_pod_annotations_change(const Part& annotations, const Json& old) {
  const auto refuse = [&](std::string_view key, std::string_view act) {
    if (key.starts_with(kAppArmorAnnotationPrefix))
      annotations.entry(key).forbidden(fmt::format("may not {} AppArmor annotations", act));
    if (key == kMirrorPodAnnotation)
      annotations.entry(key).forbidden(fmt::format("may not {} mirror pod annotation", act));
  };
  for (const auto& [key, value] : old.members()) {
    if (annotations.json()[key] != value) refuse(key, "remove or update");
  }
  for (const auto& member : annotations.json().members()) {
    if (!old.has(member.key)) refuse(member.key, "add");
  }
}

void check_profiles_agree(const Part& spec, const Json& annotations) {
  if (annotations.empty()) return;
  const auto check_seccomp = [](const Part& holder, const Json& annotation) {
    if (annotation.is_null()) return;
    check_same_profile(holder["securityContext"]["seccompProfile"], seccomp_profile_named(annotation.str()), "seccomp");
  };
  check_seccomp(spec, annotations[kPodSeccompAnnotation]);
  check_each_container(spec, [&](const Part& container) {
    const std::string& name = container["name"].str();
    check_seccomp(container, annotations[std::string(kSeccompAnnotationPrefix) + name]);
    const Json& annotation = annotations[std::string(kAppArmorAnnotationPrefix) + name];
    if (annotation.is_null() || is_for_windows(spec.json())) return;
    const Part own = container["securityContext"]["appArmorProfile"];
    check_same_profile(own.present() ? own : own.holding(spec.json()["securityContext"]["appArmorProfile"]),
                       app_armor_profile_named(annotation.str()), "apparmor");
  });
}

}  // namespace fauxlet::fakes::apiserver
