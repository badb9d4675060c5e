#pragma once

#include <set>
#include <string>
#include <vector>

#include "fauxlet/cdi/registry.hpp"
#include "sim/check/driver.hpp"

namespace fauxlet::sim::check {

using Devices = std::vector<plugin::Device>;
using Effects = std::set<std::string>;
using Batch = std::vector<plugin::ClaimRef>;

/// Why a kubelet would count a claim as failed.
struct Refusal {
  std::string message;
  /// Otherwise the driver crashed or hung.
  bool answered = true;
};

template <class T = void>
using Answer = Result<T, Refusal>;

/// Calls the driver as a kubelet does, in orders that a kubelet takes only by chance.
class Calls {
 public:
  Calls(CheckContext& context, Driver& driver) : context_(context), driver_(driver) {}

  /// A claim's devices are sorted.
  Answer<Devices> prepare(const plugin::ClaimRef& claim) { return prepare_all({{claim}}).front(); }
  Answer<> unprepare(const plugin::ClaimRef& claim) { return unprepare_all({{claim}}).front(); }
  /// One call for each batch, all at once. Gives an answer for each claim.
  std::vector<Answer<Devices>> prepare_all(const std::vector<Batch>& batches);
  std::vector<Answer<>> unprepare_all(const std::vector<Batch>& batches);

  /// What a runtime would now give a container for these devices.
  Result<cdi::Container> inject(const Devices& devices) const;
  /// Prepares a claim, and gives each thing that a container would get, such as "the variable A=1". The claim's own
  /// name and UID are left out, so that the edits of two claims can be compared.
  Result<Effects> effects_of(const plugin::ClaimRef& claim);
  /// Prepares a claim for a check on its CDI devices, which is skipped if it has none.
  Devices given_cdi_devices(const plugin::ClaimRef& claim);

 private:
  CheckContext& context_;
  Driver& driver_;
};

/// Those of `effects` that `others` lacks.
Effects without(const Effects& effects, const Effects& others);
std::vector<std::string> cdi_ids_of(const Devices& devices);
/// "pool/device for request (CDI IDs), …".
std::string describe(const Devices& devices);

}  // namespace fauxlet::sim::check
