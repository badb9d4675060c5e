#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace fauxlet::fakes {

/// One row of the manual's table of findings and notes.
struct FindingKind {
  enum class Weight : std::uint8_t {
    /// It shows that the code under test is broken or was not tested, so it fails the run.
    Finding,
    /// It changes no outcome, so it fails the run only under --strict.
    Note,
  };

  /// `allows` and `--allow` take this name.
  std::string_view name;
  Weight weight = Weight::Finding;
};

inline constexpr FindingKind kDeviceNotInjected{"device-not-injected"};
inline constexpr FindingKind kProgramFailed{"program-failed"};
inline constexpr FindingKind kForbiddenRequest{"forbidden"};
inline constexpr FindingKind kProgramNeverRan{"program-never-ran"};
inline constexpr FindingKind kFaultNeverStruck{"fault-never-struck"};
inline constexpr FindingKind kChaosInjectedNothing{"chaos-injected-nothing"};
inline constexpr FindingKind kCommandNotInImage{"command-not-in-image"};
inline constexpr FindingKind kNotModelled{"not-modelled"};

inline constexpr FindingKind kNoEffect{"no-effect", FindingKind::Weight::Note};
inline constexpr FindingKind kUndeclaredHostPort{"undeclared-host-port", FindingKind::Weight::Note};
inline constexpr FindingKind kFieldDropped{"field-dropped", FindingKind::Weight::Note};
inline constexpr FindingKind kInertCommand{"inert-command", FindingKind::Weight::Note};
inline constexpr FindingKind kUnknownImageUser{"unknown-image-user", FindingKind::Weight::Note};

inline constexpr std::array kFindingKinds = {
    &kDeviceNotInjected,    &kProgramFailed,     &kForbiddenRequest, &kProgramNeverRan, &kFaultNeverStruck,
    &kChaosInjectedNothing, &kCommandNotInImage, &kNotModelled,      &kNoEffect,        &kUndeclaredHostPort,
    &kFieldDropped,         &kInertCommand,      &kUnknownImageUser};

}  // namespace fauxlet::fakes
