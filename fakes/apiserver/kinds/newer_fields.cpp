#include "fakes/apiserver/kinds/newer_fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "fakes/platform/releases.hpp"
#include "fauxlet/kube/object.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

struct GatedField {
  std::string_view name;
  /// The end of the Go name of its struct; empty for every struct that gained a field of this name.
  std::string_view in = {};
  /// None for a gate that is off, and cannot be switched on here.
  std::optional<Gate> gate = std::nullopt;
};

constexpr GatedField kGatedFields[] = {
    {"bools", "", Gate::DRAListTypeAttributes},
    {"ints", "", Gate::DRAListTypeAttributes},
    {"strings", "", Gate::DRAListTypeAttributes},
    {"versions", "", Gate::DRAListTypeAttributes},
    {"nodeAllocatableResourceClaimStatuses", "", Gate::DRANodeAllocatableResources},
    {"nodeAllocatableResourceMappings", "", Gate::DRANodeAllocatableResources},
    {"nodeAllocatableResources", "", Gate::DRANodeAllocatableResources},
    {"resourceClaims", "", Gate::DRAWorkloadResourceClaims},
    {"resourceClaimStatuses", "", Gate::DRAWorkloadResourceClaims},
    {"schedulingGroup", "", Gate::GenericWorkload},
    {"message", "ResourceHealth", Gate::ResourceHealthStatusMessage},

    {"bindMountOptions"},
    {"compatibilityGroups"},
    {"compositePodGroupTemplates"},
    {"defaultUser"},
    {"derivedAttributes"},
    {"evictionResponders"},
    {"mode"},
    {"parentCompositePodGroupName"},
    {"partitionTypeAttribute"},
    {"podPreemptionPolicy"},
    {"preemptionPolicy"},
    {"protocol"},
    {"scheduling"},
    {"schedulingConstraints"},
    {"skipNodeOperations"},
    {"user"},
    {"volumeHealth"},
    {"volumeStatus"},
    {"workloadRef", "PodSpec"},
};

/// In the API since 1.34 or earlier, and on by default from `since`. The rules for pods drop them.
struct IgnoredField {
  std::string_view in;
  std::string_view name;
  int since;
};

constexpr IgnoredField kIgnoredFields[] = {
    {"Container", "restartPolicyRules", 35},
    {"EnvVarSource", "fileKeyRef", 35},
    {"PodSpec", "hostnameOverride", 35},
    {"Volume", "image", 35},
    {"VolumeProjection", "clusterTrustBundle", 37},
    {"VolumeProjection", "podCertificate", 37},
};

class FieldScreen {
 public:
  FieldScreen(kube::Object whole, Platform& platform)
      : whole_(std::move(whole)), platform_(platform), minor_(platform.features().minor_version()) {}

  void visit(Json& value, const Json& old, const Schema& schema) const {
    if (schema.is_scalar() || schema.is_free_form() || value.shares(old)) return;
    const Json given = value;
    for (std::size_t index = 0; index < given.items().size(); ++index) {
      Json item = given.item(index);
      visit(item, old.item(index), *schema.item);
      if (!item.shares(given.item(index))) value.edit_items()[index] = std::move(item);
    }
    if (schema.name == "PodSpec" && has_own_restart_policies(given)) report("a container's own restartPolicy");
    for (const auto& [key, member] : given.members()) {
      const Field* const field = schema.field(key, minor_);
      if (field != nullptr && is_dropped(schema, *field)) {
        value.erase(key);
        continue;
      }
      if (is_ignored(schema, key)) report(fmt::format("the field {} of a {}", key, schema.name));
      const Schema* const inner = field != nullptr ? field->schema : schema.item;
      Json kept = member;
      if (inner != nullptr) visit(kept, old[key], *inner);
      if (!kept.shares(member)) value.set(key, std::move(kept));
    }
  }

 private:
  static bool has_own_restart_policies(const Json& spec) {
    const auto has_one = [](const Json& container) { return container.has("restartPolicy"); };
    return std::ranges::any_of(spec["containers"].items(), has_one) ||
           std::ranges::any_of(spec["initContainers"].items(), [&](const Json& container) {
             return has_one(container) && !kube::is_sidecar(container);
           });
  }

  bool is_dropped(const Schema& holder, const Field& field) const {
    return releases::kHasNewerFields.in(field.first_minor) &&
           std::ranges::any_of(kGatedFields, [&](const GatedField& row) {
             return row.name == field.name && holder.name.ends_with(row.in) &&
                    !(row.gate && platform_.features().enabled(*row.gate));
           });
  }

  bool is_ignored(const Schema& holder, std::string_view name) const {
    return std::ranges::any_of(kIgnoredFields, [&](const IgnoredField& row) {
      return row.name == name && row.in == holder.name && minor_ >= row.since;
    });
  }

  void report(std::string_view what) const {
    platform_.record(NotModelled{fmt::format("{} {} loses {}, on which Kubernetes 1.{} would act", whole_.kind(),
                                             whole_.key().str(), what, minor_)});
  }

  kube::Object whole_;
  Platform& platform_;
  int minor_;
};

}  // namespace

void screen_newer_fields(Json& object, const Json& old, const Schema& schema, Platform& platform) {
  if (releases::kHasNewerFields.in(platform.features()))
    FieldScreen(kube::Object(object), platform).visit(object, old, schema);
}

}  // namespace fauxlet::fakes::apiserver
