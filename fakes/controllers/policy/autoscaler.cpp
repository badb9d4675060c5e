#include "fakes/controllers/policy/autoscaler.hpp"

#include <fmt/format.h>
#include <algorithm>
#include "fakes/controllers/common/writes.hpp"
#include "fakes/platform/finding_kinds.hpp"

namespace fauxlet::fakes::controllers {

const kube::Resource kAutoscalers{"autoscaling", "v2", "horizontalpodautoscalers", "HorizontalPodAutoscaler", true};

Autoscaler::Autoscaler(Context& context)
    : Controller(context, "horizontal-pod-autoscaler", 1), autoscalers_(context.caches.of(kAutoscalers)) {
  autoscalers_.on_change([this](const Object& before, const Object& after) {
    if (before.spec() == after.spec() || !after) return;
    queue.add(after.key());
    if (before) return;
    this->context.platform.record(Noticed{
        &kNoEffect,
        fmt::format("There are no metrics, so HorizontalPodAutoscaler {} only keeps its bounds.", after.key().str())});
  });
  context.caches.follow_all([this](const kube::Resource& /*resource*/) {
    return [this](const Object& before, const Object& after) {
      if (!after || (before && before.spec()["replicas"] == after.spec()["replicas"] &&
                     before.generation() == after.generation()))
        return;
      for (const Object& autoscaler : autoscalers_.in_namespace(after.ns())) {
        const Json& target = autoscaler.spec()["scaleTargetRef"];
        if (target["kind"] == after.kind() && target["name"] == after.name()) queue.add(autoscaler.key());
      }
    };
  });
}

Task<ApiResult<>> Autoscaler::rescale(Object autoscaler, Object scale, std::int64_t replicas) {
  const Json& target = autoscaler.spec()["scaleTargetRef"];
  const kube::Informer* cache = context.caches.find_kind(target["apiVersion"].str(), target["kind"].str());
  if (cache == nullptr) co_return ApiResult<>();
  const bool grows = replicas > scale.spec()["replicas"].integer();
  const kube::Request request{.verb = kube::Verb::Update,
                              .resource = cache->resource(),
                              .key = scale.key(),
                              .subresource = "scale",
                              .body = scale.edit().set_at({"spec", "replicas"}, replicas)};
  const ApiResult<kube::Response> response = co_await api.send(request);
  if (!response) co_return unless_gone(response);
  events.normal(autoscaler, "SuccessfulRescale",
                fmt::format("New size: {}; reason: Current number of replicas {}", replicas,
                            grows ? "below Spec.MinReplicas" : "above Spec.MaxReplicas"));
  co_return ApiResult<>();
}

Task<Outcome> Autoscaler::reconcile(Key key) {
  const Object autoscaler = autoscalers_.get(key);
  if (!autoscaler) co_return Outcome::done();
  const Json& spec = autoscaler.spec();
  const ApiResult<Object> scale = co_await read_scale(context, key.ns, spec["scaleTargetRef"]);
  if (!scale && !scale.error().not_found()) co_return scale;

  Json status = autoscaler.status();
  const auto state = [&](const char* type, const char* holds, const char* reason, std::string_view message) {
    kube::set_condition(status, make_condition(type, holds, reason, message), executor.now());
  };
  if (scale) {
    // A target that was scaled to nothing is left alone.
    const std::int64_t present = scale->spec()["replicas"].integer();
    const std::int64_t wanted =
        present == 0 ? 0 : std::clamp(present, spec["minReplicas"].integer(), spec["maxReplicas"].integer());
    if (wanted != present) {
      const ApiResult<> rescaled = co_await rescale(autoscaler, *scale, wanted);
      if (!rescaled) co_return rescaled;
      status.set("lastScaleTime", format_time(executor.now())).set("desiredReplicas", wanted);
    }
    set_count(status, "currentReplicas", wanted);
    state("AbleToScale", "True", "SucceededGetScale", "the HPA controller was able to get the target's current scale");
    const std::string failure = "FailedGet" + spec["metrics"].item(0)["type"].str() + "Metric";
    state("ScalingActive", "False", present == 0 ? "ScalingDisabled" : failure.c_str(),
          present == 0 ? "the target has no replicas" : "no metrics are served");
  } else {
    state("AbleToScale", "False", "FailedGetScale", scale.error().message);
  }
  const auto written = co_await write_status(api, kAutoscalers, autoscaler, status);
  co_return unless_gone(written);
}

}  // namespace fauxlet::fakes::controllers
