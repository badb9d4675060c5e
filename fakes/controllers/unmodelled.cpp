#include "fakes/controllers/unmodelled.hpp"

#include <fmt/format.h>

#include <array>
#include <string_view>

namespace fauxlet::fakes::controllers {
namespace {

struct MissingController {
  std::string_view group;
  std::string_view kind;
  std::string_view consequence;
};

constexpr std::array<MissingController, 10> kMissingControllers{{
    {"", "PersistentVolume", "it is never bound or reclaimed"},
    {"", "PersistentVolumeClaim", "it is never bound"},
    {"", "ReplicationController", "it gets no pods"},
    {"", "ResourceQuota", "its usage is not counted"},
    {"apps", "StatefulSet", "it gets no pods"},
    {"autoscaling", "HorizontalPodAutoscaler", "it scales nothing"},
    {"batch", "CronJob", "it starts no Jobs"},
    {"certificates.k8s.io", "CertificateSigningRequest", "it is never signed"},
    {"policy", "PodDisruptionBudget", "its status stays empty"},
    {"storage.k8s.io", "VolumeAttachment", "nothing is attached"},
}};

}  // namespace

void report_missing_controllers(Context& context) {
  context.caches.follow_all([&context](const kube::Resource& resource) -> kube::Informer::Handler {
    for (const MissingController& missing : kMissingControllers) {
      if (missing.kind != resource.kind || missing.group != resource.group) continue;
      return [&context, &missing](const Object& before, const Object& after) {
        if (before) return;
        context.platform.record(NotModelled{fmt::format("The controller of {} {} is not modelled: {}.", missing.kind,
                                                        after.key().str(), missing.consequence)});
      };
    }
    return nullptr;
  });
}

}  // namespace fauxlet::fakes::controllers
