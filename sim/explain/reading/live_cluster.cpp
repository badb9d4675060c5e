#include "sim/explain/reading/live_cluster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/explain/wording.hpp"
#include "sim/input/field.hpp"
#include "src/wire/io/real_files.hpp"
#include "src/wire/io/wall_executor.hpp"
#include "src/wire/kube/api_client.hpp"

namespace fauxlet::sim::explain {
namespace {

constexpr std::int64_t kPageSize = 500;

Task<kube::ApiResult<>> add_pages(kube::Client& api, kube::Resource resource, std::string ns, Collection& collection) {
  kube::Request request;
  request.verb = kube::Verb::List;
  request.resource = std::move(resource);
  request.key.ns = std::move(ns);
  request.limit = kPageSize;
  while (true) {
    const kube::ApiResult<kube::Response> page = co_await api.send(request);
    if (!page) co_return page.error();
    collection.add_document({"the cluster's " + request.resource.plural}, page->body);
    request.continue_token = page->body["metadata"]["continue"].str();
    if (request.continue_token.empty()) co_return kube::ApiResult<>();
  }
}

Task<Result<>> collect(kube::Client& api, std::string ns, Collection& collection, std::vector<std::string>& notes) {
  const kube::ApiResult<kube::Discovery> discovery = co_await api.discover();
  if (!discovery) co_return Error{discovery.error().message};
  std::vector<std::string> in_part;
  std::vector<std::string> forbidden;
  for (const kube::Resource* kind : relevant_kinds()) {
    const auto served = std::ranges::find(discovery->resources, *kind);
    if (served == discovery->resources.end()) {
      if (*kind == kube::kResourceClaims) notes.emplace_back("this cluster does not serve DRA");
      collection.evidence().cover(*kind);
      continue;
    }
    kube::ApiResult<> added = co_await add_pages(api, *served, "", collection);
    if (!added && added.error().forbidden() && served->namespaced) {
      added = co_await add_pages(api, *served, ns, collection);
      if (added) in_part.push_back(kind->plural);
    }
    if (added) continue;
    if (!added.error().forbidden() || *kind == kube::kPods) co_return Error{added.error().message};
    forbidden.push_back(kind->plural);
  }
  if (!in_part.empty()) {
    notes.push_back(
        fmt::format("you may list {} only in the namespace {}; what others hold is not seen", listed(in_part), ns));
  }
  if (!forbidden.empty()) notes.push_back("you may not list " + listed(forbidden));
  co_return Result<>();
}

}  // namespace

Reading read_cluster(const std::string& kubeconfig, const std::string& context, const std::string& ns) {
  const Result<wire::ApiAccess> access = wire::read_kubeconfig(wire::RealFiles(), kubeconfig, context);
  if (!access) throw InputError{{}, access.error().message};
  Collection collection;
  std::vector<std::string> notes;
  wire::Reactor reactor;
  wire::WallExecutor executor(reactor, [&notes](const std::string& line) { notes.push_back(line); });
  const auto api = wire::make_api_client(reactor, executor, *access, "fauxlet");
  if (!api) throw InputError{{kubeconfig}, api.error().message};
  const Result<> collected = executor.run_to_end(collect(**api, ns.empty() ? access->ns : ns, collection, notes))
                                 .value_or(Error{"interrupted"});
  if (!collected) throw InputError{{kubeconfig}, "cannot read the cluster: " + collected.error().message};
  Reading reading = std::move(collection).finish({});
  reading.usual_ns = access->ns;
  reading.notes.insert(reading.notes.begin(), notes.begin(), notes.end());
  return reading;
}

}  // namespace fauxlet::sim::explain
