#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "fakes/scripted/health.hpp"
#include "fakes/scripted/nri.hpp"
#include "fakes/scripted/scripted.hpp"
#include "fakes/scripted/serving.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/claim.hpp"
#include "fauxlet/kube/client.hpp"
#include "fauxlet/kube/informer.hpp"
#include "fauxlet/kube/work_queue.hpp"
#include "fauxlet/plugin/announcement.hpp"

namespace fauxlet::fakes::scripted {

namespace {

constexpr Duration kRepublishingPause = 30s;

/// What the placeholders stand for with one allocated device.
class Placeholders {
 public:
  Placeholders(const kube::ResourceClaim& claim, const kube::AllocatedDevice& device)
      : words_{{"{driver}", device.driver()},
               {"{pool}", device.pool()},
               {"{device}", device.device()},
               {"{request}", device.main_request()},
               {"{claim}", claim.name()}} {}

  std::string fill(std::string text) const {
    for (const auto& [placeholder, word] : words_) text = replace_all(text, placeholder, word);
    return text;
  }

  Json fill_all(const Json& value) const {
    if (value.is_string()) return fill(value.str());
    Json filled = value;
    for (const auto& [key, member] : value.members()) filled.set(key, fill_all(member));
    if (value.is_list()) {
      for (Json& item : filled.edit_items()) item = fill_all(item);
    }
    return filled;
  }

 private:
  std::vector<std::pair<std::string_view, std::string>> words_;
};

/// An ID that several devices of a claim share gets the edits of them all.
void merge_edits(Json& merged, const Json& edits) {
  if (merged.is_null()) merged = edits;
  for (const auto& [key, list] : edits.members()) {
    for (const Json& edit : list.items()) {
      if (!merged[key].contains(edit)) merged.edit(key).push(edit);
    }
  }
}

class ScriptedDriver final : public plugin::DraPlugin, public plugin::DraHealth {
 public:
  ScriptedDriver(Process& process, const DriverSpec& spec)
      : process_(process), spec_(spec), health_(process, spec.health_folder) {}

  Task<plugin::RpcResult<plugin::PrepareReply>> node_prepare_resources(std::vector<plugin::ClaimRef> claims) override {
    plugin::PrepareReply reply;
    for (const plugin::ClaimRef& wanted : claims) {
      const kube::Key key{wanted.ns, wanted.name};
      const auto claim = co_await process_.api.get(kube::kResourceClaims, key);
      reply[wanted.uid] = claim ? prepare(*claim, wanted.uid) : plugin::PreparedClaim{{}, claim.error().message};
    }
    co_return reply;
  }

  /// Specs stay until the node reboots, since another claim may have the same ID.
  Task<plugin::RpcResult<plugin::UnprepareReply>> node_unprepare_resources(
      std::vector<plugin::ClaimRef> claims) override {
    plugin::UnprepareReply reply;
    for (const plugin::ClaimRef& claim : claims) {
      const bool keeps_checkpoint = !spec_.rewrite_spec || spec_.exclusive;
      const Result<> forgotten = keeps_checkpoint ? process_.files.remove(checkpoint_of(claim.uid)) : Result<>();
      reply[claim.uid] = forgotten ? "" : forgotten.error().message;
    }
    co_return reply;
  }

  Subscription node_watch_resources(Sink send) override {
    return health_.watch([this, send = std::move(send)](const HealthFolder::Troubles& troubles) {
      std::vector<plugin::DeviceHealth> reports;
      for (const Json& device : spec_.devices.items()) {
        const auto trouble = troubles.find(device["name"].str());
        const bool healthy = trouble == troubles.end();
        reports.push_back({.pool_name = process_.hostname,
                           .device_name = device["name"].str(),
                           .healthy = healthy,
                           .updated = process_.executor.now(),
                           .message = healthy ? "" : trouble->second});
      }
      send(std::move(reports));
    });
  }

  Task<> publish() {
    if (spec_.devices.is_null()) co_return;
    kube::Object wanted = driver_slice(spec_, process_.hostname);
    const kube::BackOff back_off{100ms, 30s};
    for (int failures = 1;; ++failures) {
      // At the first boot there is no Node yet, and the slice gets its owner when it is published again.
      const kube::Key node_key{"", process_.hostname};
      const auto node = co_await process_.api.get(kube::kNodes, node_key);
      if (node) {
        const Json owner =
            Json::map({{"apiVersion", "v1"}, {"kind", "Node"}, {"name", node->name()}, {"uid", node->uid()}});
        wanted.edit().set_at({"metadata", "ownerReferences"}, Json::list({owner}));
      }
      const auto applied = co_await process_.api.apply(kube::kResourceSlices, wanted);
      if (applied) co_return;
      process_.executor.log("cannot publish the devices: " + applied.error().message);
      if (applied.error().invalid() || applied.error().code == 400) co_return;
      co_await sleep(process_.executor, back_off.after(failures), Wait::Retry);
    }
  }

  /// Like Kubernetes's library, it waits a while before it puts back a slice that was deleted.
  Task<> keep_published() {
    const kube::Key key = driver_slice(spec_, process_.hostname).key();
    const kube::Selection own{.labels = "", .fields = "metadata.name=" + key.name};
    kube::Informer slices(process_.executor, process_.api, kube::kResourceSlices, "", own);
    Signal changed(process_.executor);
    slices.on_change([&changed](const kube::Object&, const kube::Object&) { changed.notify(); });
    co_await slices.synced();
    while (true) {
      if (!slices.get(key)) co_await sleep(process_.executor, kRepublishingPause, Wait::Retry);
      if (!slices.get(key)) co_await publish();
      co_await changed.wait();
    }
  }

 private:
  /// The devices that the claim has to itself, one a line.
  std::string exclusive_devices(const kube::ResourceClaim& claim) const {
    std::string lines;
    for (const kube::AllocatedDevice& device : claim.devices()) {
      if (device.driver() == spec_.name && !device.is_share() && !device.admin_access())
        lines += fmt::format("{}/{}\n", device.pool(), device.device());
    }
    return lines;
  }

  Result<> check_free(const kube::ResourceClaim& claim) const {
    const std::vector<std::string> wanted = split(exclusive_devices(claim), '\n');
    for (const std::string& holder : process_.files.list(checkpoint_of("")).value_or({})) {
      if (holder == claim.uid()) continue;
      for (const std::string& device : split(process_.files.read(checkpoint_of(holder)).value_or(""), '\n')) {
        if (!device.empty() && std::ranges::count(wanted, device) > 0)
          return Error{fmt::format("device {} is still prepared for claim {}", device, holder)};
      }
    }
    return {};
  }

  plugin::PreparedClaim prepare(const kube::ResourceClaim& claim, const std::string& uid) {
    if (claim.uid() != uid) return {{}, fmt::format("claim {} got replaced", claim.key().str())};
    if (!claim.allocated()) return {{}, fmt::format("claim {} is not allocated", claim.key().str())};
    if (const Result<> free = spec_.exclusive ? check_free(claim) : Result<>(); !free)
      return {{}, free.error().message};
    plugin::PreparedClaim prepared;
    std::map<std::string, Json> edits;
    for (const kube::AllocatedDevice& allocated : claim.devices()) {
      if (allocated.driver() != spec_.name) continue;
      const Placeholders placeholders(claim, allocated);
      plugin::Device device{{}, allocated.pool(), allocated.device(), {}};
      if (spec_.request_names) device.request_names.push_back(allocated.main_request());
      for (const std::string& pattern : spec_.cdi_devices) {
        device.cdi_device_ids.push_back(placeholders.fill(pattern));
        merge_edits(edits[device.cdi_device_ids.back()], placeholders.fill_all(spec_.edits));
      }
      prepared.devices.push_back(std::move(device));
    }
    const bool remembered = !spec_.rewrite_spec && process_.files.type(checkpoint_of(claim.uid())) != FileType::Missing;
    if (!spec_.write_spec || remembered) edits.clear();
    for (const auto& [id, its_edits] : edits) {
      if (const auto written = write_spec_for(process_.files, id, its_edits); !written)
        return {{}, written.error().message};
    }
    if (remembered || (spec_.rewrite_spec && !spec_.exclusive)) return prepared;
    const Result<> saved = write_atomically(process_.files, checkpoint_of(claim.uid()), exclusive_devices(claim));
    return saved ? prepared : plugin::PreparedClaim{{}, saved.error().message};
  }

  std::string checkpoint_of(const std::string& claim_uid) const {
    return fmt::format("/var/lib/kubelet/plugins/{}/prepared/{}", spec_.name, claim_uid);
  }

  Process& process_;
  const DriverSpec& spec_;
  HealthFolder health_;
};

/// True once a boot, since /run is emptied.
bool starts_first_since_boot(Files& files, const std::string& driver) {
  const std::string mark = "/run/scripted/" + driver;
  return files.type(mark) == FileType::Missing && files.make_directories(mark).ok();
}

Task<int> run_driver(Process& process, DriverSpec spec) {
  ScriptedDriver driver(process, spec);
  plugin::PluginInfo info{std::string(plugin::kDraPluginType), spec.name, "", {std::string(service_name(spec.api))}};
  if (!spec.health_folder.empty()) info.supported_versions.emplace_back(plugin::kDraHealthService);
  plugin::Announcement announcement(process.executor, std::move(info));
  plugin::Services services{.registration = &announcement};
  (spec.api == plugin::DraVersion::V1 ? services.dra_v1 : services.dra_v1beta1) = &driver;
  if (!spec.health_folder.empty()) services.dra_health = &driver;
  const auto serving = serve_in_registry(process, spec.name, services);
  if (!serving) co_return 1;

  if (spec.nri) process.executor.spawn(serve_nri(process, spec.name, spec.nri_error));
  const bool booting = starts_first_since_boot(process.files, spec.name);
  co_await driver.publish();
  if (booting) {
    co_await announcement.accepted();
    co_await driver.publish();
  }
  if (spec.republish && !spec.devices.is_null()) process.executor.spawn(driver.keep_published());
  co_await process.stopping.wait();
  co_return 0;
}

}  // namespace

kube::Object driver_slice(const DriverSpec& spec, const std::string& node) {
  kube::Object slice(kube::kResourceSlices, {"", fmt::format("{}-{}", node, spec.name)});
  const Json pool = Json::map({{"name", node}, {"generation", 1}, {"resourceSliceCount", 1}});
  slice.edit().set("spec",
                   Json::map({{"driver", spec.name}, {"nodeName", node}, {"pool", pool}, {"devices", spec.devices}}));
  return slice;
}

Program driver_program(DriverSpec spec) {
  return [spec = std::move(spec)](Process& process) { return run_driver(process, spec); };
}

}  // namespace fauxlet::fakes::scripted
