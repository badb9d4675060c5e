#include "fakes/controllers/services/endpoint_mirror.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "fakes/controllers/common/writes.hpp"
#include "fakes/controllers/services/endpoint_controller.hpp"
#include "fauxlet/core/random.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::controllers {
namespace {

constexpr std::size_t kMostMirroredAddresses = 1000;

/// The addresses of one family, as a slice lists them.
Json mirrored_addresses(const Json& subset, bool of_ipv6) {
  Json entries;
  for (const auto& [list, ready] : {std::pair("addresses", true), std::pair("notReadyAddresses", false)}) {
    for (Json entry : subset[list].items()) {
      const Json ip = entry["ip"];
      if (contains(ip.str(), ":") != of_ipv6 || entries.size() == kMostMirroredAddresses) continue;
      entry.erase("ip");
      entries.push(entry.set("addresses", Json::list({ip})).set_at({"conditions", "ready"}, ready));
    }
  }
  return entries;
}

/// Names follow from the Endpoints, so a lost reply makes no second slice.
std::vector<Object> mirror_slices(const Object& endpoints, const kube::Resource& resource) {
  Random names(0, endpoints.uid());
  std::vector<Object> slices;
  for (const Json& subset : endpoints.json()["subsets"].items()) {
    Json ports;
    for (Json port : subset["ports"].items()) ports.push(port.set("name", std::string(port["name"].str())));
    for (const bool of_ipv6 : {false, true}) {
      const Json addresses = mirrored_addresses(subset, of_ipv6);
      if (addresses.empty()) continue;
      Object& slice = slices.emplace_back(resource, Key{endpoints.ns(), endpoints.name() + "-" + names.name_suffix(5)});
      slice.edit().set_at({"metadata", "generateName"}, endpoints.name() + "-");
      for (const auto& [key, value] : endpoints.labels().members()) slice.set_label(key, value.str());
      slice.set_label("kubernetes.io/service-name", endpoints.name());
      slice.set_label("endpointslice.kubernetes.io/managed-by", "endpointslicemirroring-controller.k8s.io");
      slice.set_controller(endpoints);
      slice.edit().set("addressType", of_ipv6 ? "IPv6" : "IPv4").set("ports", ports).set("endpoints", addresses);
    }
  }
  return slices;
}

}  // namespace

bool EndpointMirror::is_mirrored(const Object& endpoints) {
  return endpoints.json().has("subsets") && endpoints.labels()["endpointslice.kubernetes.io/skip-mirror"] != "true" &&
         !endpoints.labels().has("endpoints.kubernetes.io/managed-by");
}

EndpointMirror::EndpointMirror(Context& context)
    : Controller(context, "endpoint-slice-mirroring-controller", 5),
      services_(context.caches.of(kube::kServices)),
      endpoints_(context.caches.of(kEndpoints)),
      slices_(context.caches.of({"discovery.k8s.io", "v1", "endpointslices", "EndpointSlice", true})) {
  queue.follow(services_);
  queue.follow(endpoints_);
  queue.follow_owned(slices_, kEndpoints);
}

Task<Outcome> EndpointMirror::reconcile(Key key) {
  const Object service = services_.get(key);
  const Object endpoints = endpoints_.get(key);
  std::vector<Object> wanted;
  if (service && !service.spec().has("selector") && is_mirrored(endpoints))
    wanted = mirror_slices(endpoints, slices_.resource());

  // A slice cannot change its family, so such a one is deleted here and made anew in the next pass.
  std::vector<Task<ApiResult<>>> removals;
  for (const Object& slice : slices_.controlled_by(endpoints.uid())) {
    const auto twin = std::ranges::find(wanted, slice.name(), &Object::name);
    if (twin != wanted.end() && twin->json()["addressType"] == slice.json()["addressType"]) continue;
    removals.push_back(api.remove(slices_.resource(), slice));
  }
  if (!removals.empty()) {
    const ApiResult<> removed = co_await all_of(executor, std::move(removals));
    co_return unless_gone(removed);
  }
  for (const Object& slice : wanted) {
    const Object present = slices_.get(slice.key());
    const auto agrees = [&](const char* field) { return present.json()[field] == slice.json()[field]; };
    if (agrees("endpoints") && agrees("ports") && present.labels() == slice.labels()) continue;
    auto write = present ? api.update(slices_.resource(), slice) : api.create(slices_.resource(), slice);
    const ApiResult<Object> written = co_await write;
    if (!written && !written.error().has_cause("NamespaceTerminating")) co_return unless_gone(written);
  }
  co_return Outcome::done();
}

}  // namespace fauxlet::fakes::controllers
