#include "sim/import/node_faults.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/cdi/spec.hpp"
#include "fauxlet/core/files.hpp"
#include "fauxlet/core/regex.hpp"
#include "sim/explain/complaint.hpp"
#include "sim/explain/wording.hpp"
#include "sim/import/manifests.hpp"

namespace fauxlet::sim::importing {
namespace {

using explain::Cause;
using explain::Code;
using explain::Complaint;

/// The cause that lies in a CDI spec, or null.
const Cause* spec_cause(const Excerpt& excerpt) {
  for (const Code code : {Code::CdiSpecMissing, Code::CdiDirNotMounted, Code::CdiSpecInvalid, Code::CdiSpecConflict,
                          Code::CdiSpecNotLoaded, Code::HookFailed, Code::DeviceMountFailed}) {
    if (const Cause* cause = excerpt.cause(code)) return cause;
  }
  return nullptr;
}

/// A scripted device plugin has IDs of its own, and a driver returns the one that was seen.
std::vector<cdi::DeviceId> ids_for(const Excerpt& excerpt, const Cause& cause) {
  std::vector<cdi::DeviceId> ids;
  for (std::int64_t number = 0; !cause.resource.empty() && number < plugin_devices(excerpt, cause.resource); ++number)
    ids.push_back({cause.resource, fmt::format("dev-{}", number)});
  for (const std::string& seen : Complaint::of(cause.verdict.error).cdi_ids()) {
    if (const auto id = cdi::DeviceId::parse(seen); id && ids.empty()) ids.push_back(*id);
  }
  if (ids.empty()) ids.push_back({"example.com/device", "dev-0"});
  return ids;
}

/// The node has none of the paths that these name.
Json edits_for(const Cause& cause) {
  static const Regex kProgram = Regex::of(R"((?:fork/exec |^`)(/[^\s:`]+))");
  const Complaint said = Complaint::of(cause.verdict.error);
  const auto one = [](std::string_view list, Json edit) { return Json().set(list, Json::list({std::move(edit)})); };
  switch (said.kind) {
    case Complaint::Kind::HookFails: {
      const std::vector<std::string> program = kProgram.groups(said.detail);
      const bool early = said.name == "prestart" || said.name == "createRuntime";
      return one("hooks", Json::map({{"hookName", early ? said.name : "createContainer"},
                                     {"path", program.empty() ? "/usr/bin/failing-hook" : program[1]}}));
    }
    case Complaint::Kind::MountFails:
      return one("mounts", Json::map({{"hostPath", said.name},
                                      {"containerPath", said.detail.empty() ? said.name : said.detail},
                                      {"options", Json::list({"bind"})}}));
    case Complaint::Kind::DeviceNodeMissing:
    case Complaint::Kind::EditsFail:
      return one("deviceNodes", Json::map({{"path", said.name.empty() ? "/dev/absent" : said.name}}));
    default:
      return cause.verdict.code == Code::CdiSpecInvalid ? Json::map() : one("env", "DEVICE=present");
  }
}

/// The versions that runtimes have been left behind by, each with the one before it.
std::pair<std::string, std::string> versions_for(const Cause& cause) {
  const std::vector<std::string> known = {"0.5.0", "0.6.0", "0.7.0", "0.8.0", "1.0.0", "1.1.0"};
  const auto found = std::find(known.begin() + 1, known.end(), cause.verdict.spec_version);
  const auto spec = found == known.end() ? known.begin() + 1 : found;
  return {*spec, *(spec - 1)};
}

/// With `remove`, the step takes the specs away.
Json specs_step(const Excerpt& excerpt, const Cause& cause, bool remove) {
  Json files;
  for (const cdi::DeviceId& id : ids_for(excerpt, cause)) {
    const Json device = Json::map({{"name", id.name}, {"containerEdits", edits_for(cause)}});
    const Json spec =
        Json::map({{"cdiVersion", versions_for(cause).first}, {"kind", id.kind}, {"devices", Json::list({device})}});
    const std::string name = cdi::transient_file_name(id.kind, id.name);
    files.set(join_path(cdi::kDynamicDirectory, name), remove ? Json() : Json(spec.dump()));
    if (cause.verdict.code == Code::CdiSpecConflict)
      files.set(join_path(cdi::kDynamicDirectory, "old-" + name), spec.dump());
  }
  return Json::map({{"node", Json::map({{"name", excerpt.pod().node_name()}, {"files", files}})}});
}

bool is_absent(const Cause& cause) {
  return cause.verdict.code == Code::CdiSpecMissing || cause.verdict.code == Code::CdiDirNotMounted;
}

/// A pod that takes the devices which this one needs.
Json holder_of(const Excerpt& excerpt, const std::string& resource) {
  Json container = Json::map({{"name", "holder"}, {"image", "holder"}});
  container.set_at({"resources", "requests", resource}, "1").set_at({"resources", "limits", resource}, "1");
  kube::Object pod(kube::kPods, {"default", "holder"});
  pod.edit().set("spec", Json::map({{"nodeName", excerpt.pod().node_name()}, {"containers", Json::list({container})}}));
  return neighbour_manifest(pod);
}

Json image_fault(const Excerpt& excerpt, std::string_view effect, Json value) {
  return Json::map(
      {{"fault", Json::map({{"image", "*"}, {"node", excerpt.pod().node_name()}, {effect, std::move(value)}})}});
}

}  // namespace

Json runtime_of(const Excerpt& excerpt) {
  if (excerpt.assumes(Code::RuntimeWithoutCdi)) return Json::map({{"cdi", false}});
  const Cause* cause = excerpt.cause(Code::CdiSpecNotLoaded);
  if (cause == nullptr) return {};
  if (cause->verdict.too_new) return Json::map({{"cdiVersion", versions_for(*cause).second}});
  return Json::map({{"cdiSpecDirs", Json::list({cdi::kStaticDirectory})}});
}

void add_driver_faults(const Excerpt& excerpt, Json& driver) {
  const std::string name = driver["name"].str();
  const auto concerns = [&](const Cause* cause) {
    return cause != nullptr && (cause->verdict.drivers.empty() || std::ranges::count(cause->verdict.drivers, name) > 0);
  };
  if (const Cause* cause = spec_cause(excerpt); concerns(cause) && cause->resource.empty())
    driver.set("writeSpec", false).set("cdiDevices", Json::list({ids_for(excerpt, *cause).front().str()}));
  if (concerns(excerpt.cause(Code::DriverNotRegistered)) || concerns(excerpt.cause(Code::NoSlices)))
    driver.set("running", false);
  if (excerpt.assumes(Code::NriPluginMissed)) driver.set("nri", true);
  if (const Cause* cause = excerpt.cause(Code::NriRefused)) {
    const Complaint said = Complaint::of(cause->verdict.error);
    driver.set("nriError", said.detail.empty() ? said.text : said.detail);
  }
}

std::int64_t plugin_devices(const Excerpt& excerpt, const std::string& resource) {
  constexpr std::int64_t kMostDevices = 10'000;
  return std::min(excerpt.pod().requests()[resource].value(), kMostDevices);
}

std::vector<Json> node_steps_before(const Excerpt& excerpt) {
  std::vector<Json> steps;
  if (const Cause* cause = spec_cause(excerpt)) {
    const bool remove = is_absent(*cause) && !cause->verdict.lost;
    if (!remove || !cause->resource.empty()) steps.push_back(specs_step(excerpt, *cause, remove));
  }
  if (const Cause* cause = excerpt.cause(Code::DevicePluginUnavailable)) {
    steps.push_back(Json::map({{"stop", "devicePlugin/" + cause->resource}}));
    steps.push_back(Json::map({{"wait", "15s"}}));
  }
  if (const Cause* cause = excerpt.cause(Code::AllocateFailed)) {
    const Json fault = Json::map(
        {{"driver", cause->resource}, {"method", "Allocate"}, {"error", Complaint::of(cause->verdict.error).detail}});
    steps.push_back(Json::map({{"fault", fault}}));
  }
  if (const Cause* cause = excerpt.cause(Code::ResourceUnavailable); cause != nullptr && excerpt.bound()) {
    steps.push_back(
        Json::map({{"name", "another pod holds a device"}, {"apply", holder_of(excerpt, cause->resource)}}));
    steps.push_back(Json::map({{"wait", "5s"}}));
  }
  if (excerpt.assumes(Code::NriPluginMissed))
    steps.push_back(image_fault(excerpt, "error", "the container is to wait"));
  return steps;
}

std::vector<Json> node_steps_after(const Excerpt& excerpt) {
  std::vector<Json> steps;
  if (const Cause* cause = spec_cause(excerpt); cause != nullptr && cause->verdict.lost) {
    Json container = Json::map({{"pod", excerpt.pod().name()}, {"namespace", excerpt.pod().ns()}, {"code", 1}});
    if (!cause->containers.empty()) container.set("container", cause->containers.front());
    steps = {Json::map({{"wait", "15s"}}), specs_step(excerpt, *cause, true), Json::map({{"exit", container}})};
  }
  if (excerpt.assumes(Code::NriPluginMissed)) {
    steps.push_back(Json::map({{"wait", "5s"}}));
    for (const std::string& driver : excerpt.drivers()) steps.push_back(Json::map({{"stop", "driver/" + driver}}));
    steps.push_back(image_fault(excerpt, "clear", true));
  }
  return steps;
}

}  // namespace fauxlet::sim::importing
