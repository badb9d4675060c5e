#include "sim/views/scraper.hpp"

#include <fmt/format.h>

#include <map>

#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/selectors.hpp"
#include "sim/views/task_runner.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

/// For each port, whether its name or its Service's says that it serves metrics.
std::map<int, bool> ports_to_scrape(const Cluster& cluster, const kube::Pod& pod) {
  std::map<int, bool> ports;
  const auto add = [&ports](const Json& port, const Json& number, const std::string& names) {
    if (port["protocol"] == "TCP" && number.is_int())
      ports[static_cast<int>(number.integer())] |= contains(names, "metrics");
  };
  for (const Json& container : pod.all_containers()) {
    for (const Json& port : container["ports"].items()) add(port, port["containerPort"], port["name"].str());
  }
  for (const kube::Object& service : cluster.objects().peek_all(kube::kServices)) {
    const Json& selector = service.spec()["selector"];
    if (service.ns() != pod.ns() || selector.empty() || !kube::has_labels(pod.labels(), selector)) continue;
    const Json& offered = service.spec()["ports"];
    for (const Json& port : offered.items())
      add(port, port["targetPort"], port["name"].str() + (offered.size() == 1 ? service.name() : ""));
  }
  return ports;
}

}  // namespace

std::vector<Scrape> Scraper::scrape(TaskRunner& runner, const kube::Pod& pod) {
  std::vector<Scrape> scrapes;
  if (runner.cluster().machine(pod.node_name()) == nullptr || pod.phase() != "Running") return scrapes;
  for (const auto& [port, named_so] : ports_to_scrape(runner.cluster(), pod)) {
    const Result<HttpResponse> answer = fetch(runner, pod, port);
    if (answer && answer->status == 200) {
      scrapes.push_back({answer->body, true});
      continue;
    }
    const std::string why = answer ? fmt::format("it answered with status {}", answer->status) : answer.error().message;
    const bool withheld = answer && (answer->status == 401 || answer->status == 403 || answer->status >= 500);
    scrapes.push_back({Error{fmt::format("port {} of pod/{} could not be scraped: {}", port, pod.key().str(), why)},
                       withheld || named_so});
  }
  return scrapes;
}

Result<HttpResponse> Scraper::fetch(TaskRunner& runner, const kube::Pod& pod, int port) {
  fakes::runtime::Runtime& runtime = runner.cluster().machine(pod.node_name())->runtime();
  HttpRequest request{.path = "/metrics"};
  const auto send = [&] { return runner.await(runtime.http(runner.executor(), pod.uid(), port, request, 10s)); };
  if (!runner.cluster().spec().live.runs_programs) return send();

  request.bearer_token = runner.cluster().world().exterior()->admin_token();
  request.https = secure_.contains({pod.uid(), port});
  Result<HttpResponse> first = send();
  // Go's servers answer a plain request to a TLS port with 400, and others hang up.
  if (request.https || (first && first->status != 400)) return first;
  request.https = true;
  Result<HttpResponse> second = send();
  if (second) secure_.emplace(pod.uid(), port);
  return second ? second : first;
}

}  // namespace fauxlet::sim
