#include "sim/check/driver.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fakes/kubelet/plugins/dra_drivers.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/explain/wording.hpp"

namespace fauxlet::sim::check {

plugin::RpcResult<plugin::PluginInfo> Driver::info_at(const std::string& path) {
  channel_ = machine().host().dial(context_.runner().executor(), {.path = path, .plugin = name()});
  return context_.runner().await(channel_->registration().get_info());
}

bool Driver::offers(std::string_view service) const {
  const std::vector<std::string>& offered = registrar_.info.supported_versions;
  return std::ranges::find(offered, service) != offered.end();
}

fakes::host::Channel& Driver::dial() {
  const std::string& endpoint = registrar_.info.endpoint;
  channel_ = machine().host().dial(context_.runner().executor(),
                                   {.path = endpoint.empty() ? registrar_.path : endpoint, .plugin = name()});
  return *channel_;
}

plugin::DraPlugin& Driver::dial_dra() {
  return dial().dra(fakes::kubelet::chosen_dra_version(registrar_.info).value_or(plugin::DraVersion::V1));
}

bool Driver::settle_on(const std::string& node) {
  if (!registered_on(node)) return false;
  node_ = node;
  for (const std::string& path : machine().host().disk().find(plugin::kRegistryDirectory, FileType::Socket)) {
    const auto info = info_at(path);
    if (!info || info->name != name() || info->type != plugin::kDraPluginType) continue;
    registrar_ = {path, *info};
    containers_ = installation_.containers_on(node);
    return registered_on(node);
  }
  return false;
}

Error Driver::absence() const {
  if (const std::set<std::string> images = installation_.inert_images(); !images.empty()) {
    return {fmt::format("{} is not registered, since no program stands behind its image; add --program {}=PATH", name(),
                        *images.begin())};
  }
  std::vector<std::string> others;
  for (const kube::ResourceSlice slice : context_.cluster().objects().peek_all(kube::kResourceSlices)) {
    if (slice.driver() != name()) others.push_back(slice.driver());
  }
  std::string message = fmt::format("no kubelet registered {} {}", name(), context_.in_time());
  if (!others.empty()) return {fmt::format("{}; there are devices of {}", message, explain::listed(others))};
  if (installation_.pods().empty())
    return {fmt::format("{}, and no pod mounts {}", message, plugin::kRegistryDirectory)};
  return {message};
}

Result<> Driver::await_registration() {
  bool found = false;
  context_.until([&] {
    found =
        std::ranges::any_of(context_.cluster().machines(), [&](const auto& named) { return settle_on(named.first); });
    return found || (context_.cluster().spec().plugins.empty() && !installation_.inert_images().empty());
  });
  if (!found) return absence();
  return {};
}

Result<> Driver::await_devices() {
  const auto has_devices = [this](const auto& named) {
    return !installation_.devices_for(named.first).empty() && settle_on(named.first);
  };
  if (context_.until([&] { return std::ranges::any_of(context_.cluster().machines(), has_devices); })) return {};
  return Error{fmt::format("{} published no device for {} {}", name(), node_, context_.in_time())};
}

void Driver::crash() {
  Part* script = installation_.script_on(node_);
  if (script == nullptr && containers_.empty()) skip("no pod was found that mounts the plugin registry");
  context_.tell("killed the driver on " + node_);
  if (script != nullptr) script->crash(context_.cluster().world().executor());
  for (const std::string& id : std::exchange(containers_, {})) machine().runtime().end_container(id, kKilledCode);
}

void Driver::reboot() {
  context_.tell(fmt::format("rebooted {}, which empties /var/run", node_));
  expect_exit();
  machine().power().stop();
  machine().power().start();
}

void Driver::restart_kubelet() {
  context_.tell("restarted the kubelet of " + node_);
  excuse_exit("a restart of the kubelet");
  machine().kubelet().stop();
  machine().kubelet().start();
}

void Driver::excuse_exit(const std::string& cause) {
  expect_exit();
  context_.cluster().world().note("scenario", FaultStruck{cause + " on " + node_, {}});
}

std::set<std::string> Driver::await_nri() {
  if (!installation_.mounts_nri(node_)) skip("the driver does not use NRI");
  if (!context_.until([this] { return !machine().runtime().nri_plugins().empty(); })) return {};
  return machine().runtime().nri_plugins();
}

void Driver::roll(const Json& change, const std::string& what) {
  const kube::Pod pod = daemon_pod();
  const kube::Key key{pod.ns(), pod.controller()["name"].str()};
  expect_exit();
  context_.send({.verb = kube::Verb::Patch,
                 .resource = kube::kDaemonSets,
                 .key = key,
                 .body = Json::map().set_at({"spec", "template"}, change)});
  context_.tell(fmt::format("changed {} of DaemonSet {}", what, key.str()));
  if (context_.peek(kube::kDaemonSets, key).spec()["updateStrategy"]["type"] != "RollingUpdate") delete_pod(pod);
  // Every other node may have its turn first.
  const Duration limit = context_.target().patience * std::ssize(context_.cluster().machines());
  if (!context_.until([&] { return !context_.peek(kube::kPods, pod.key()); }, limit)) {
    const std::vector<kube::Pod> pods = installation_.pods();
    fail(fmt::format("the update did not replace pod {} within {}", pod.name(), format_duration(limit)),
         {pods.begin(), pods.end()});
  }
  demand(await_return(pod), "once the old pod was gone");
}

void Driver::delete_pod(const kube::Pod& pod) {
  expect_exit();
  context_.send({.verb = kube::Verb::Delete, .resource = kube::kPods, .key = pod.key()});
  context_.tell("deleted the driver's pod " + pod.key().str());
}

kube::Pod Driver::daemon_pod() const {
  const std::vector<kube::Pod> pods = installation_.pods_on(node_);
  if (pods.size() > 1) skip(fmt::format("{} plugin pods on {} could be the driver's", pods.size(), node_));
  if (pods.empty() || pods.front().controller()["kind"] != "DaemonSet") skip("the driver does not run in a DaemonSet");
  return pods.front();
}

Result<> Driver::await_return(const kube::Pod& pod) {
  const bool scripted = installation_.script_on(node_) != nullptr;
  const bool back = context_.until([&] {
    if (pod && context_.peek(kube::kPods, pod.key()).uid() == pod.uid()) return false;
    if ((!scripted && installation_.containers_on(node_).empty()) || !settle_on(node_)) return false;
    // A kubelet drops the driver again if the rest of the handshake fails.
    context_.runner().finish(Wait::Work);
    return registered_on(node_);
  });
  if (!back) return Error{fmt::format("the driver was not registered on {} again {}", node_, context_.in_time())};
  context_.tell("the driver is registered again");
  return {};
}

Result<> Driver::still_runs() const {
  if (std::ranges::includes(installation_.containers_on(node_), containers_)) return {};
  return Error{"the driver exited"};
}

}  // namespace fauxlet::sim::check
