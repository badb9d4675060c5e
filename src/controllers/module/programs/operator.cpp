#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fauxlet/controllers/module.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/leadership.hpp"
#include "src/admission/module/webhook.hpp"
#include "src/controllers/module/gauges.hpp"
#include "src/controllers/module/modules/module_reconciler.hpp"
#include "src/controllers/module/nodes/node_reconciler.hpp"
#include "src/controllers/module/programs/exit_code.hpp"
#include "src/controllers/module/programs/ports.hpp"

namespace fauxlet::controllers::module {

/// Compiled in from manifests/.
std::string_view manifests();

namespace {

Task<HttpResponse> answer_webhook(HttpRequest request, int minor_version) {
  co_return admission::review_for_modules(request, minor_version);
}

Task<HttpResponse> answer_monitoring(HttpRequest request, const kube::Informer& modules) {
  if (request.path == "/healthz") co_return HttpResponse{200, "ok\n"};
  if (request.path != "/metrics") co_return HttpResponse{404, "404 page not found\n"};
  co_return modules.has_synced() ? HttpResponse{200, gauges_of(modules.all())} : HttpResponse{503, "starting\n"};
}

Task<> start_when_synced(Context& context, ModuleReconciler& modules, NodeReconciler& nodes) {
  co_await context.synced();
  modules.start();
  nodes.start();
}

Task<Result<>> operate(Process& process) {
  std::vector<std::string> args = process.args;
  const auto lease = kube::lease_if_asked(process, args, "kmm-operator");
  if (!lease) co_return lease.error();
  if (!args.empty()) co_return Error{"unknown argument " + quote(args.front()) + "; the only one is --leader-elect"};
  const std::string worker_image = process.env_or("RELATED_IMAGE_WORKER", "");
  if (worker_image.empty()) co_return Error{"RELATED_IMAGE_WORKER must name the worker's image"};
  const kube::ApiResult<kube::Discovery> cluster = co_await process.api.discover();
  if (!cluster) co_return Error{"cannot discover the API: " + cluster.error().message};
  const int minor_version = cluster->minor_version;
  const bool dra_served = minor_version >= admission::kFirstMinorWithDra &&
                          std::ranges::find(cluster->resources, kube::kDeviceClasses) != cluster->resources.end();
  if (!dra_served) process.executor.log("this cluster does not serve resource.k8s.io/v1, so no DRA driver is run");

  kube::Leadership leadership(process, *lease);
  Context context(process.executor, leadership.api(), worker_image, dra_served);
  ModuleReconciler modules(context);
  NodeReconciler nodes(context);

  PortService webhooks;
  webhooks.http = [minor_version](HttpRequest request) { return answer_webhook(std::move(request), minor_version); };
  const Result<Subscription> admitting = process.ports.listen(kWebhookPort, std::move(webhooks));
  if (!admitting) co_return admitting.error();
  PortService monitoring;
  monitoring.http = [&context](HttpRequest request) { return answer_monitoring(std::move(request), context.modules); };
  const Result<Subscription> monitored = process.ports.listen(kMetricsPort, std::move(monitoring));
  if (!monitored) co_return monitored.error();

  // Those that do not lead still answer webhooks, and keep their caches warm.
  const Callback start = [&] { process.executor.spawn(start_when_synced(context, modules, nodes)); };
  co_return co_await leadership.hold(start);
}

}  // namespace

Task<int> run_operator(Process& process) { return exit_code_of(process, operate(process)); }

System system() {
  return {"module-operator",
          manifests(),
          {{"module-operator", "fauxlet/module-operator*", run_operator},
           {"module-worker", "fauxlet/module-worker*", run_worker},
           {"example-dra-driver", "fauxlet/example-dra-driver*", run_example_driver}},
          nullptr,
          {"image-extractor", "puller"}};
}

}  // namespace fauxlet::controllers::module
