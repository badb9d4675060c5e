#include "fakes/kubelet/pods/pod_sources.hpp"

#include <algorithm>
#include <set>

#include "fakes/kubelet/containers/environment.hpp"
#include "fakes/kubelet/containers/volume_content.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

Task<> tell_when_synced(std::shared_ptr<SharedWatches::Watch> watch, Subscription::Token alive, Callback tell) {
  co_await watch->informer.synced();
  if (alive.active()) tell();
}

kube::Key account_of(const kube::Pod& pod) { return {pod.ns(), pod.spec()["serviceAccountName"].str()}; }

}  // namespace

SharedWatches::Watch::Watch(Context& context, const kube::Resource& resource, const kube::Key& key)
    : informer(context.executor, context.api, resource, key.ns,
               {.labels = "", .fields = key.name.empty() ? "" : "metadata.name=" + key.name}) {
  informer.on_change([this](const kube::Object& before, const kube::Object& after) {
    if (before) listed.reset();
    if (listed) listed->push_back(after);
    for (const auto& [alive, tell] : listeners) {
      if (alive.active() && informer.has_synced()) tell();
    }
  });
}

std::shared_ptr<SharedWatches::Watch> SharedWatches::of(const kube::Resource& resource, const kube::Key& key) {
  const std::pair id(resource.plural, key);
  if (auto shared = watches_[id].lock()) return shared;
  std::erase_if(watches_, [](const auto& entry) { return entry.second.expired(); });
  auto fresh = std::make_shared<Watch>(context_, resource, key);
  watches_[id] = fresh;
  return fresh;
}

bool PodSources::load(const kube::Pod& pod) {
  if (services_.empty()) {
    const bool linked = pod.spec()["enableServiceLinks"].boolean(true);
    if (!linked || pod.ns() != "default") services_.push_back(hold(kube::kServices, {"default", "kubernetes"}));
    if (linked) services_.push_back(hold(kube::kServices, {pod.ns(), ""}));
    if (std::ranges::any_of(pod.spec()["volumes"].items(), has_token))
      account_ = hold(kube::kServiceAccounts, account_of(pod));
    if (const Json& name = pod.spec()["runtimeClassName"]; !name.empty())
      runtime_class_ = hold(kube::kRuntimeClasses, {"", name.str()});
  }
  if (std::exchange(generation_, pod.generation()) != pod.generation()) watch_data(pod);
  return has_synced();
}

void PodSources::fill(PodInputs& around) const {
  for (const auto& [source, watch] : data_) around.data[source] = watch->informer.get({around.pod.ns(), source.name});
  for (const WatchPointer& watch : services_) {
    if (!watch->listed) watch->listed = std::make_shared<std::vector<kube::Object>>(watch->informer.all());
    around.services.push_back({watch->listed, watch->listed->size()});
  }
  if (account_) around.service_account = account_->informer.get(account_of(around.pod));
  if (runtime_class_)
    around.runtime_class = runtime_class_->informer.get({"", around.pod.spec()["runtimeClassName"].str()});
}

void PodSources::release() {
  alive_.cancel();
  data_.clear();
  services_.clear();
  account_.reset();
  runtime_class_.reset();
}

void PodSources::watch_data(const kube::Pod& pod) {
  std::set<DataName> shown;
  for (const Json& volume : pod.spec()["volumes"].items()) add_volume_sources(volume, shown);
  std::set<DataName> names = shown;
  for (const Json& container : pod.all_containers()) add_environment_sources(container, names);
  for (const Json& container : pod.spec()["ephemeralContainers"].items()) add_environment_sources(container, names);
  for (const Json& secret : pod.spec()["imagePullSecrets"].items())
    names.insert({DataKind::Secret, secret["name"].str()});

  for (const DataName& source : names) {
    if (source.name.empty() || data_.contains(source)) continue;
    const WatchPointer watch =
        hold(source.kind == DataKind::Secret ? kube::kSecrets : kube::kConfigMaps, {pod.ns(), source.name});
    data_[source] = watch;
    std::erase_if(watch->listeners, [](const auto& listener) { return !listener.first.active(); });
    if (shown.contains(source)) watch->listeners.emplace_back(alive_.token(), handlers_.on_volume_change);
  }
}

PodSources::WatchPointer PodSources::hold(const kube::Resource& resource, const kube::Key& key) {
  WatchPointer watch = watches_.of(resource, key);
  if (!watch->informer.has_synced()) {
    context_.executor.spawn(tell_when_synced(watch, alive_.token(), [this] {
      if (has_synced()) handlers_.on_loaded();
    }));
  }
  return watch;
}

bool PodSources::has_synced() const {
  const auto synced = [](const WatchPointer& watch) { return !watch || watch->informer.has_synced(); };
  return synced(account_) && synced(runtime_class_) && std::ranges::all_of(services_, synced) &&
         std::ranges::all_of(data_, [&](const auto& entry) { return synced(entry.second); });
}

}  // namespace fauxlet::fakes::kubelet
