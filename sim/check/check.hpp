#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/platform/finding_kinds.hpp"
#include "sim/run/play.hpp"

namespace fauxlet::sim::check {

struct Trial;

/// How far the driver must have come before a check begins.
enum class Needs : std::uint8_t { Nothing, Registration, Devices };

/// One rule that a DRA driver must keep.
struct Check {
  std::string_view name;
  std::string_view rule;
  /// What goes wrong in a cluster otherwise.
  std::string_view reason;
  std::string_view fix;
  /// Returns if the rule holds.
  void (*play)(Trial&);
  Needs needs = Needs::Devices;
  /// If set, a finding of this kind is the breach of this rule.
  const fakes::FindingKind* finding = nullptr;
};

/// What is checked.
struct Target {
  std::string driver;
  /// For the checks' claims. If empty, the class with the driver's name, or else one of all its devices.
  std::string device_class;
  /// How long the driver may take over any one thing.
  Duration patience = 1min;
  /// Opaque parameters that the driver takes, and that change what a container gets. If null, the scenario's are used.
  Json parameters;
  /// For the check of an upgrade, whose scenario installs the older version: from the pattern of each of its images to
  /// the image that runs the newer.
  std::map<std::string, std::string> upgrades;
};

std::span<const Check> start_checks();
std::span<const Check> slice_checks();
std::span<const Check> prepare_checks();
std::span<const Check> refusal_checks();
std::span<const Check> sharing_checks();
std::span<const Check> container_checks();
std::span<const Check> crash_checks();
std::span<const Check> nri_checks();
std::span<const Check> update_checks();
std::span<const Check> restart_checks();

inline constexpr std::string_view kUpgradeCheck = "upgrades-from-an-older-version";

/// Those that do not need devices come first, and the one that takes longest last.
std::vector<const Check*> all_checks();

/// Plays the scenario on a new cluster, then the check.
reports::RunRecord play_check(const Check& check, const Target& target, const Scenario& scenario, PlayOptions options);

}  // namespace fauxlet::sim::check
