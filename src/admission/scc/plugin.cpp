#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "fauxlet/admission/scc.hpp"
#include "fauxlet/core/text.hpp"
#include "src/admission/scc/allotter.hpp"
#include "src/admission/scc/policy.hpp"

namespace fauxlet::admission::scc {

/// Compiled in from manifests/.
std::string_view manifests();

namespace {

const Probe kPodRefused("scc/pod-refused", "No SecurityContextConstraints admitted a pod");
const Probe kGrantedByRbac("scc/granted-by-rbac", "RBAC let a pod use SecurityContextConstraints that do not name it");

constexpr Duration kPatience = 10s;
constexpr std::array kStandardNames{"anyuid",  "hostaccess", "hostmount-anyuid", "hostnetwork",
                                    "nonroot", "privileged", "restricted"};

kube::Object without_garbage_metadata(kube::Object pod) {
  for (const std::string_view field : {"finalizers", "ownerReferences", "managedFields", "resourceVersion"})
    pod.edit().erase_at({"metadata", field});
  return pod;
}

kube::ApiError forbidden(const Attributes& write, std::string_view reason) {
  const std::string& name = write.key.name.empty() ? write.object.metadata()["generateName"].str() : write.key.name;
  return {403, "Forbidden", fmt::format("pods {} is forbidden: {}", quote(name), reason),
          Json::map({{"kind", "pods"}, {"name", name}})};
}

/// Those whose right to use an SCC counts for the pod.
std::vector<kube::User> sponsors_of(const Attributes& write) {
  std::vector<kube::User> users;
  const std::string& account = write.object.spec()["serviceAccountName"].str();
  if (!account.empty()) users.push_back(kube::User::service_account(write.key.ns, account));
  // It makes pods for everyone, so where it runs as an administrator its rights would pass to everyone.
  if (write.operation != Operation::Create || write.user.name != "system:kube-controller-manager")
    users.push_back(write.user);
  return users;
}

kube::Object review_of_use(const kube::User& user, const Constraints& scc, const std::string& ns) {
  const Json use = Json::map({{"group", kConstraints.group},
                              {"name", scc.name()},
                              {"namespace", ns},
                              {"resource", kConstraints.plural},
                              {"verb", "use"}});
  kube::Object review(kube::kSubjectAccessReviews, {});
  review.edit().set(
      "spec", Json::map({{"groups", Json::list_from(user.groups)}, {"resourceAttributes", use}, {"user", user.name}}));
  return review;
}

/// Gives the pod the SCC's defaults and annotation, or else returns why not.
std::vector<std::string> try_constraints(Attributes& write, const Constraints& scc, const Allotment& allotment) {
  const auto policy = Policy::of(scc, allotment);
  if (!policy) return {fmt::format("provider {}: Invalid value: {}", quote(scc.name()), policy.error().message)};
  kube::Pod pod = with_defaults(write.object, *policy);
  std::vector<std::string> reasons = objections(pod, *policy);
  if (!reasons.empty()) return reasons;
  if (write.operation == Operation::Update && pod.spec() != write.object.spec())
    return {fmt::format("provider {}: Forbidden: would change an existing pod", quote(scc.name()))};
  pod.set_annotation("openshift.io/scc", scc.name());
  write.object = std::move(pod);
  return {};
}

class SccPlugin final : public Plugin {
 public:
  SccPlugin(Executor& executor, kube::Client& api)
      : executor_(executor),
        api_(api),
        constraints_(executor, api, kConstraints, "", {}),
        namespaces_(executor, api, kube::kNamespaces, "", {}),
        allotter_(executor, api, namespaces_),
        next_change_(std::make_shared<Latch>(executor)) {
    const auto wake = [this](const kube::Object& /*before*/, const kube::Object& /*after*/) {
      std::exchange(next_change_, std::make_shared<Latch>(executor_))->open();
    };
    constraints_.on_change(wake);
    namespaces_.on_change(wake);
  }

  bool handles(const Attributes& write) const override {
    if (write.resource != kube::kPods || !write.subresource.empty()) return false;
    return write.operation == Operation::Create ||
           (write.operation == Operation::Update &&
            without_garbage_metadata(write.object) != without_garbage_metadata(write.old_object));
  }

  Task<kube::ApiResult<>> admit(Attributes& write) override {
    const Result<Allotment> allotment = co_await await_preconditions(write.key.ns);
    if (!allotment) co_return forbidden(write, allotment.error().message);

    std::vector<std::string> reasons;
    const std::vector<Constraints> candidates = in_order_of_trial(constraints_.all());
    for (const Constraints& scc : candidates) {
      const kube::ApiResult<bool> usable = co_await is_usable(scc, write);
      if (!usable) co_return usable.error();
      if (!*usable) {
        reasons.push_back(
            fmt::format("provider {}: Forbidden: not usable by user or serviceaccount", quote(scc.name())));
        continue;
      }
      std::vector<std::string> against = try_constraints(write, scc, *allotment);
      if (against.empty()) co_return kube::ApiResult<>();
      std::ranges::move(against, std::back_inserter(reasons));
    }
    executor_.reach(kPodRefused);
    co_return forbidden(
        write, fmt::format("unable to validate against any security context constraint: [{}]", join(reasons, ", ")));
  }

 private:
  Result<Allotment> preconditions(const std::string& ns) const {
    for (const char* name : kStandardNames) {
      if (!constraints_.get({"", name}))
        return Error{fmt::format("securitycontextconstraints.security.openshift.io cache is missing {}", name)};
    }
    auto allotment = Allotment::of(namespaces_.get({"", ns}));
    if (!allotment) return Error{fmt::format("error fetching namespace {}: {}", quote(ns), allotment.error().message)};
    return allotment;
  }

  Task<Result<Allotment>> await_preconditions(std::string ns) {
    const Time deadline = executor_.now() + kPatience;
    while (!preconditions(ns) && executor_.now() < deadline) {
      const std::shared_ptr<Latch> change = next_change_;
      co_await change->wait_for(deadline - executor_.now(), Wait::Deadline);
    }
    co_return preconditions(ns);
  }

  /// A review that fails is an error, since passing over an SCC could admit the pod under the wrong one.
  Task<kube::ApiResult<bool>> is_usable(const Constraints& scc, const Attributes& write) {
    const std::vector<kube::User> sponsors = sponsors_of(write);
    for (const kube::User& user : sponsors) {
      if (scc.names(user)) co_return true;
    }
    for (const kube::User& user : sponsors) {
      const kube::Object question = review_of_use(user, scc, write.key.ns);
      const kube::ApiResult<kube::Object> answer = co_await api_.create(kube::kSubjectAccessReviews, question);
      if (!answer)
        co_return kube::ApiError{500, "InternalError", "Internal error occurred: " + answer.error().message, Json()};
      if (!answer->status()["allowed"].boolean()) continue;
      executor_.reach(kGrantedByRbac);
      co_return true;
    }
    co_return false;
  }

  Executor& executor_;
  kube::Client& api_;
  kube::Informer constraints_;
  kube::Informer namespaces_;
  Allotter allotter_;
  std::shared_ptr<Latch> next_change_;
};

}  // namespace

std::unique_ptr<Plugin> make_plugin(Executor& executor, kube::Client& api) {
  return std::make_unique<SccPlugin>(executor, api);
}

System system() { return {"openshift-scc", manifests(), {}, make_plugin}; }

}  // namespace fauxlet::admission::scc
