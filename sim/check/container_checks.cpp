#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "fakes/platform/releases.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/check/trial.hpp"

namespace fauxlet::sim::check {
namespace {

void mounts_and_hooks_resolve(Trial& trial) {
  const Claim claim = trial.claims.hold("first");
  const Devices devices = given(trial.calls.prepare(claim));
  if (cdi_ids_of(devices).empty()) skip("the driver returns no CDI IDs");
  const cdi::Container edits = given(trial.calls.inject(devices));
  if (edits.mounts.empty() && edits.device_nodes.empty() && edits.hooks.empty())
    skip("the driver's CDI devices have no mounts, device nodes or hooks");
  given(trial.calls.unprepare(claim));
  trial.claims.release(claim);
  const kube::Pod pod = trial.claims.launch("user", trial.driver.node());
  trial.pods.await_start(pod);
  trial.pods.restart(pod);
}

/// The first opaque parameters for the driver in the scenario's claims and templates; null if there are none.
Json parameters_in_cluster(Trial& trial) {
  for (const kube::Resource& resource : {kube::kResourceClaims, kube::kResourceClaimTemplates}) {
    for (const kube::Object& object : trial.context.cluster().objects().peek_all(resource)) {
      const Json& spec = object.spec().has("spec") ? object.spec()["spec"] : object.spec();
      for (const Json& config : spec["devices"]["config"].items()) {
        if (config["opaque"]["driver"] == trial.driver.name()) return config["opaque"]["parameters"];
      }
    }
  }
  return {};
}

/// Prepares one claim after another on the same device, each with a configuration for its request "main".
class ConfiguredClaims {
 public:
  explicit ConfiguredClaims(Trial& trial) : trial_(trial) {}

  /// Null parameters are no configuration.
  Result<Effects> effects_of(const Json& main_request, const Json& parameters) {
    Json devices = Json::map({{"requests", Json::list({main_request})}});
    // The scheduler would otherwise make it a configuration for all requests.
    if (fakes::releases::kOmitsConfigListOfAllRequests.in(trial_.context.cluster().spec().features))
      devices.edit("requests").push(Claims::request("theirs", trial_.claims.one_device_of_other_driver()));
    if (!parameters.is_null())
      devices.edit("config").push(
          Claims::config(trial_.driver.name(), parameters).set("requests", Json::list({"main"})));

    last_ = last_ ? trial_.claims.hold_successor(*last_, devices) : trial_.claims.hold("first", devices);
    Result<Effects> effects = trial_.calls.effects_of(*last_);
    given(trial_.calls.unprepare(*last_));
    trial_.claims.release(*last_);
    return effects;
  }

 private:
  Trial& trial_;
  std::optional<Claim> last_;
};

void config_reaches_subrequests(Trial& trial) {
  if (!trial.context.cluster().spec().features.enabled(fakes::Gate::DRAPrioritizedList))
    skip("it needs the feature gate DRAPrioritizedList");
  const Json& named = trial.context.target().parameters;
  const Json parameters = named.is_null() ? parameters_in_cluster(trial) : named;
  const Json exact = Claims::request("main", trial.claims.one_device());
  const Json choice = trial.claims.with_one_subrequest();
  ConfiguredClaims claims(trial);

  if (parameters.is_null()) {
    // A driver that refuses parameters has read them.
    if (claims.effects_of(exact, Claims::strange_parameters())) skip("it needs --parameters that the driver acts on");
    if (!claims.effects_of(choice, Claims::strange_parameters())) return;
    fail("the driver refuses strange parameters for request main, but not when main/preferred is chosen");
  }
  const Effects usual = given(claims.effects_of(exact, {}));
  const Effects configured = without(given(claims.effects_of(exact, parameters)), usual);
  // What differs between any two claims, such as a time, is not the parameters' doing.
  const Effects lasting = without(configured, without(configured, given(claims.effects_of(exact, parameters))));
  if (lasting.empty()) skip("the parameters change nothing that a container gets");
  const Effects missing = without(lasting, demand(claims.effects_of(choice, parameters)));
  if (!missing.empty())
    fail(fmt::format("the parameters for request main give {}, but not when main/preferred is chosen",
                     *missing.begin()));
}

constexpr std::array kContainerChecks = {
    Check{"mounts-and-hooks-resolve",
          "A container with the driver's mounts, device nodes and hooks starts, and starts again.",
          "The runtime looks for them on the node, and not in the driver's container.",
          "Give the node's paths, copy a hook's program to a hostPath volume, and give each mount the option bind or a "
          "type.",
          mounts_and_hooks_resolve},
    Check{"config-reaches-subrequests", "Parameters for a request apply to whichever of its subrequests is chosen.",
          "The allocation says request/subrequest, but the configuration may name only the request.",
          "Match a config's requests against the result's request both whole and cut at the slash.",
          config_reaches_subrequests},
};

}  // namespace

std::span<const Check> container_checks() { return kContainerChecks; }

}  // namespace fauxlet::sim::check
