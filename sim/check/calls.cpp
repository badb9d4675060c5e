#include "sim/check/calls.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <ranges>
#include <tuple>

#include "fakes/runtime/spec_cache.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/waiting.hpp"

namespace fauxlet::sim::check {
namespace {

using plugin::RpcResult;

template <class T>
Task<> keep_in(std::optional<T>& place, Task<T> task) {
  place.emplace(co_await task);
}

template <class T>
Task<std::vector<std::optional<T>>> side_by_side(Executor& executor, std::vector<Task<T>> tasks) {
  std::vector<std::optional<T>> results(tasks.size());
  std::vector<Task<>> keepers;
  for (std::size_t i = 0; i < tasks.size(); ++i) keepers.push_back(keep_in(results[i], std::move(tasks[i])));
  co_await run_all(executor, std::move(keepers));
  co_return results;
}

const std::string& error_in(const plugin::PreparedClaim& entry) { return entry.error; }
const std::string& error_in(const std::string& entry) { return entry; }

/// A claim's part of a reply.
template <class Reply>
Answer<typename Reply::mapped_type> entry_for(const plugin::ClaimRef& claim, const Batch& batch,
                                              const RpcResult<Reply>& reply, std::string_view verb) {
  const std::string call = fmt::format("{} claim {}", verb, claim.name);
  if (!reply) {
    const plugin::RpcCode code = reply.error().code;
    const bool answered = code != plugin::RpcCode::Unavailable && code != plugin::RpcCode::DeadlineExceeded;
    return Refusal{fmt::format("{} {}: {}", call, answered ? "failed" : "got no answer", reply.error().str()),
                   answered};
  }
  for (const auto& [uid, entry] : *reply) {
    if (std::ranges::find(batch, uid, &plugin::ClaimRef::uid) == batch.end())
      return Refusal{fmt::format("{} failed: the reply has an entry {}, which was not asked for", call, quote(uid))};
  }
  const auto found = reply->find(claim.uid);
  if (found == reply->end()) return Refusal{call + " failed: the reply has no entry for its UID"};
  if (!error_in(found->second).empty()) return Refusal{fmt::format("{} failed: {}", call, error_in(found->second))};
  return found->second;
}

/// Makes the calls, and hands `take` each claim with its part of the reply.
template <class Reply, class Take>
void call_all(CheckContext& context, plugin::DraPlugin& service,
              Task<RpcResult<Reply>> (plugin::DraPlugin::*method)(Batch), const std::vector<Batch>& batches,
              std::string_view verb, Take take) {
  if (batches.size() > 1) context.tell(fmt::format("made {} calls at once", batches.size()));
  std::vector<Task<RpcResult<Reply>>> calls;
  for (const Batch& batch : batches) {
    if (batch.size() > 1) context.tell(fmt::format("made one call for {} claims", batch.size()));
    calls.push_back((service.*method)(batch));
  }
  const auto replies = context.runner().await(side_by_side(context.runner().executor(), std::move(calls)));
  for (std::size_t i = 0; i < batches.size(); ++i) {
    for (const plugin::ClaimRef& claim : batches[i]) {
      const auto entry = entry_for(claim, batches[i], *replies[i], verb);
      if (!entry) context.tell(entry.error().message);
      take(claim, entry);
    }
  }
}

Devices sorted(Devices devices) {
  for (plugin::Device& device : devices) {
    std::ranges::sort(device.request_names);
    std::ranges::sort(device.cdi_device_ids);
  }
  std::ranges::sort(devices, {}, [](const plugin::Device& device) {
    return std::tie(device.pool_name, device.device_name, device.request_names, device.cdi_device_ids);
  });
  return devices;
}

std::string why_unresolved(const cdi::Resolution& resolution, const fakes::host::RuntimeSettings& settings) {
  using Outcome = cdi::Resolution::Outcome;
  if (resolution.outcome == Outcome::Conflict) return "is defined more than once: " + join(resolution.files, ", ");
  if (resolution.outcome == Outcome::Invalid)
    return fmt::format("is in {}, which a runtime ignores: {}", resolution.files.front(), resolution.rule);
  if (!resolution.rule.empty()) return "is malformed: " + resolution.rule;
  return "is in no spec in the node's " + join(std::views::reverse(settings.cdi_spec_dirs), " or ");
}

}  // namespace

std::vector<Answer<Devices>> Calls::prepare_all(const std::vector<Batch>& batches) {
  std::vector<Answer<Devices>> answers;
  call_all(context_, driver_.dial_dra(), &plugin::DraPlugin::node_prepare_resources, batches, "preparing",
           [&](const plugin::ClaimRef& claim, const Answer<plugin::PreparedClaim>& entry) {
             if (!entry) {
               answers.emplace_back(entry.error());
               return;
             }
             answers.emplace_back(sorted(entry->devices));
             context_.tell(fmt::format("prepared claim {}: {}", claim.name, describe(*answers.back())));
           });
  return answers;
}

std::vector<Answer<>> Calls::unprepare_all(const std::vector<Batch>& batches) {
  std::vector<Answer<>> answers;
  call_all(context_, driver_.dial_dra(), &plugin::DraPlugin::node_unprepare_resources, batches, "unpreparing",
           [&](const plugin::ClaimRef& claim, const Answer<std::string>& entry) {
             if (!entry) return answers.push_back(entry.error());
             answers.emplace_back();
             context_.tell("unprepared claim " + claim.name);
           });
  return answers;
}

Result<cdi::Container> Calls::inject(const Devices& devices) const {
  const fakes::host::Disk& disk = driver_.machine().host().disk();
  const fakes::host::RuntimeSettings& settings = driver_.machine().host().spec().runtime;
  const cdi::Registry registry = fakes::runtime::read_specs(settings, disk);
  const std::vector<std::string> ids = cdi_ids_of(devices);
  for (const std::string& id : ids) {
    const cdi::Resolution resolution = registry.resolve(id);
    if (resolution.outcome != cdi::Resolution::Outcome::Resolved)
      return Error{fmt::format("the CDI device {} {}", id, why_unresolved(resolution, settings))};
  }
  return registry.inject({}, ids, disk);
}

Result<Effects> Calls::effects_of(const plugin::ClaimRef& claim) {
  const Answer<Devices> devices = prepare(claim);
  if (!devices) return Error{devices.error().message};
  const Result<cdi::Container> container = inject(*devices);
  if (!container) return container.error();

  Effects effects;
  const auto add = [&](std::string effect) {
    // Drivers make the names of variables from UIDs, too.
    const std::string bare_uid = replace_all(claim.uid, "-", "_");
    for (const std::string& uid : {claim.uid, bare_uid}) effect = replace_all(effect, uid, "UID");
    effects.insert(replace_all(effect, claim.name, "CLAIM"));
  };
  for (const auto& [name, value] : container->env) add(fmt::format("the variable {}={}", name, value));
  for (const cdi::Mount& mount : container->mounts) add(fmt::format("a mount of {}", mount.host_path));
  for (const std::string& path : container->device_nodes) add("the device node " + path);
  return effects;
}

Effects without(const Effects& effects, const Effects& others) {
  Effects rest;
  std::ranges::set_difference(effects, others, std::inserter(rest, rest.end()));
  return rest;
}

Devices Calls::given_cdi_devices(const plugin::ClaimRef& claim) {
  Devices devices = given(prepare(claim));
  if (cdi_ids_of(devices).empty()) skip("the driver returns no CDI IDs");
  given(inject(devices));
  return devices;
}

std::vector<std::string> cdi_ids_of(const Devices& devices) {
  std::set<std::string> ids;
  for (const plugin::Device& device : devices) ids.insert(device.cdi_device_ids.begin(), device.cdi_device_ids.end());
  return {ids.begin(), ids.end()};
}

std::string describe(const Devices& devices) {
  std::vector<std::string> parts;
  for (const plugin::Device& device : devices) {
    parts.push_back(fmt::format("{}/{} for {} ({})", device.pool_name, device.device_name,
                                device.request_names.empty() ? "all requests" : join(device.request_names, " and "),
                                device.cdi_device_ids.empty() ? "no CDI ID" : join(device.cdi_device_ids, " ")));
  }
  return parts.empty() ? "no devices" : join(parts, ", ");
}

}  // namespace fauxlet::sim::check
