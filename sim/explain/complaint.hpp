#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fauxlet::sim::explain {

/// An error of the scheduler, a kubelet or a runtime. Evidence has only their texts, and this is where those get a
/// type.
struct Complaint {
  /// The comments give what `name` and `detail` hold. The kinds of one stage stand together.
  enum class Kind : std::uint8_t {
    Other,
    TemplateMissing,  // The template.
    ClaimUnknown,     // The claim.
    ClassMissing,     // The class.
    SelectorFails,    // The claim.
    CannotAllocate,
    Insufficient,  // The extended resource.

    PluginUnavailable,  // The resource.
    TooFewDevices,      // The resource.
    AllocateFails,      // Nothing, and the plugin's words.

    ClaimGone,        // The claim.
    ClaimNotMade,     // The claim of a template is absent or another pod's.
    NotAllocated,     // The claim.
    NotReserved,      // The claim.
    ClaimUnreadable,  // The claim, and the API server's words.
    KubeletState,     // The claim, if it is named.
    Unregistered,     // The driver.
    ClaimRefused,     // The claim, and the driver's words.
    ClaimsOmitted,
    CallFails,  // Nothing, and the driver's words.

    Unresolvable,  // Nothing, and a list of CDI IDs.
    CdiDisabled,
    DeviceNodeMissing,  // The path on the node.
    EditsFail,
    HookFails,         // The hook's stage, and its words.
    MountFails,        // The path on the node, and that in the container.
    NriPluginMissing,  // The plugin.
    NriRefuses,        // Nothing, and the plugin's words.

    SpecTooNew,    // The file, and its version.
    SpecInvalid,   // The file, and the rule.
    SpecConflict,  // The CDI ID, and the files.

    UnprepareFails,  // The driver, if it is not registered.
  };
  enum class Stage : std::uint8_t { None, Claims, Scheduling, Admission, Preparing, Container, Specs, Teardown };

  static Complaint of(std::string text);

  Stage stage() const;
  /// Whether the fault lies behind the allocation and the reservation.
  bool is_past_reservation() const { return kind >= Kind::ClaimUnreadable && kind <= Kind::CallFails; }
  /// Whether the container had been created, and failed to start.
  bool at_start() const;
  /// The IDs of `Unresolvable`.
  std::vector<std::string> cdi_ids() const;

  Kind kind = Kind::Other;
  std::string text;
  std::string name;
  std::string detail;
};

}  // namespace fauxlet::sim::explain
