#include "fakes/controllers/unmodelled.hpp"

#include <fmt/format.h>

#include <string_view>

namespace fauxlet::fakes::controllers {
namespace {

struct MissingController {
  std::string_view group;
  std::string_view kind;
  std::string_view consequence;
};

constexpr MissingController kMissingControllers[] = {
    {"certificates.k8s.io", "PodCertificateRequest", "it is never signed"},
};

}  // namespace

void report_missing_controllers(Context& context) {
  context.caches.follow_all([&context](const kube::Resource& resource) -> kube::Informer::Handler {
    if (resource.plural == "certificatesigningrequests" && resource.group == "certificates.k8s.io") {
      return [&context](const Object& before, const Object& after) {
        if (!after.spec()["signerName"].str().starts_with("kubernetes.io/")) return;
        if (!after.condition_is_true("Approved") || before.condition_is_true("Approved")) return;
        context.platform.record(NotModelled{
            fmt::format("The signers of Kubernetes are not modelled: CertificateSigningRequest {} gets no certificate.",
                        after.name())});
      };
    }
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
