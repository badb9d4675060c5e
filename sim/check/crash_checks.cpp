#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "fauxlet/core/text.hpp"
#include "sim/check/trial.hpp"

namespace fauxlet::sim::check {
namespace {

void restarts_after_a_crash(Trial& trial) {
  trial.driver.crash();
  demand(trial.driver.await_return());
}

void claims_survive_a_crash(Trial& trial) {
  const Claim claim = trial.claims.hold("first");
  const Devices devices = given(trial.calls.prepare(claim));
  given(trial.calls.inject(devices));
  trial.driver.crash();
  given(trial.driver.await_return());
  demand_continuity(trial, claim, devices, "after the crash");
}

void unprepares_after_a_crash(Trial& trial) {
  const Claim first = trial.claims.hold("first");
  const Devices usual = trial.calls.given_cdi_devices(first);
  given(trial.calls.unprepare(first));
  if (trial.calls.inject(usual)) skip("unpreparing shows in no CDI spec of this driver");
  trial.claims.release(first);

  const Claim next = trial.claims.hold_successor(first);
  const Devices devices = trial.calls.given_cdi_devices(next);
  trial.driver.crash();
  given(trial.driver.await_return());
  demand(trial.calls.unprepare(next), "after the crash");
  if (trial.calls.inject(devices)) fail("after the crash, unpreparing succeeded, but left the claim's CDI devices");
}

// What tells one claim's edits from another's, such as a list of CPUs, is the part of the hardware that it was given.
void claims_stay_apart_after_a_crash(Trial& trial) {
  const Claim first = trial.claims.hold("first");
  const Claim second = trial.claims.hold("second");
  const Devices lasting = trial.calls.given_cdi_devices(first);
  const Effects of_first = given(trial.calls.effects_of(first));
  const Effects of_first_alone = without(of_first, given(trial.calls.effects_of(second)));
  given(trial.calls.unprepare(second));
  trial.driver.crash();
  given(trial.driver.await_return());
  given(trial.calls.inject(lasting));

  const Effects of_second = demand(trial.calls.effects_of(second), "after the crash");
  for (const std::string& effect : of_first_alone) {
    if (of_second.contains(effect))
      fail(fmt::format("after the crash, claim second got {}, which claim first still has to itself", effect));
  }
  demand(trial.calls.inject(lasting), "once claim second was prepared after the crash");
}

void device_stays_taken_after_a_crash(Trial& trial) {
  const Claim first = trial.claims.hold("force-deleted");
  if (first.devices().front().is_share()) skip("the driver's devices allow multiple allocations");
  given(trial.calls.prepare(first));
  trial.claims.release(first);
  const Claim next = trial.claims.hold_successor(first);
  if (trial.calls.prepare(next)) skip("the driver refuses no device that is taken, even without a crash");
  trial.driver.crash();
  given(trial.driver.await_return());
  if (!trial.calls.prepare(next)) return;
  fail(fmt::format("after the crash, {} was prepared for claim {} while it was still prepared for claim {}",
                   first.devices().front().device(), next.name(), first.name()));
}

/// Notes the text files that the driver overwrites in place, and that a reboot would keep. A file that is renamed into
/// place cannot be torn, and a database guards against that by itself.
class Overwrites {
 public:
  explicit Overwrites(fakes::host::Disk& disk) : disk_(disk) {
    disk.catch_up();
    for (const std::string& path : traces_on(disk)) {
      if (disk.type(path) == FileType::Regular && !is_within(path, "/run"))
        before_[path] = disk.read(path).value_or("");
    }
    disk.observe([this, alive = observing_.token()](const std::string& path, FileType before, FileType after) {
      if (alive.active() && before == FileType::Regular && after == FileType::Regular) written_.insert(path);
    });
  }
  Overwrites(const Overwrites&) = delete;
  Overwrites& operator=(const Overwrites&) = delete;
  ~Overwrites() = default;

  /// Leaves each as if its last write had got half way, and gives their paths.
  std::vector<std::string> tear() {
    disk_.catch_up();
    observing_.cancel();
    std::vector<std::string> torn;
    for (const auto& [path, old] : before_) {
      const std::string text = disk_.read(path).value_or(old);
      if (!written_.contains(path) || text == old || text.find('\0') != std::string::npos) continue;
      const std::size_t appended_to = text.starts_with(old) ? old.size() : 0;
      given(disk_.write(path, text.substr(0, (appended_to + text.size()) / 2)));
      torn.push_back(path);
    }
    return torn;
  }

 private:
  fakes::host::Disk& disk_;
  std::map<std::string, std::string> before_;
  std::set<std::string> written_;
  Subscription observing_ = Subscription::open();
};

void survives_a_torn_checkpoint(Trial& trial) {
  const Claim first = trial.claims.hold("first");
  const Claim second = trial.claims.hold("second");
  const Devices lasting = given(trial.calls.prepare(first));
  const Devices passing = given(trial.calls.prepare(second));
  given(trial.calls.unprepare(second));
  const bool unpreparing_shows = !trial.calls.inject(passing);

  Overwrites overwrites(trial.driver.machine().host().disk());
  given(trial.calls.prepare(second));
  trial.driver.crash();
  const std::vector<std::string> torn = overwrites.tear();
  if (torn.empty()) return trial.context.tell("the driver overwrote no file in place");
  trial.context.tell(
      fmt::format("cut {} short, as if the driver had died while it prepared claim second", join(torn, " and ")));

  const std::string when = "with half of " + torn.front();
  demand(trial.driver.await_return(), when);
  demand(trial.calls.inject(demand(trial.calls.prepare(second), when)), when);
  demand(trial.calls.inject(lasting), when);
  demand(trial.calls.unprepare(first), when);
  if (unpreparing_shows && trial.calls.inject(lasting))
    fail(when + ", unpreparing claim first succeeded, but left its CDI devices");
}

constexpr std::array kCrashChecks = {
    Check{"restarts-after-a-crash", "After SIGKILL, the driver starts and registers again.",
          "A killed process leaves its sockets and lock files behind.",
          "Remove a stale socket before you listen, and use locks that end with their process.",
          restarts_after_a_crash},
    Check{"claims-survive-a-crash", "After SIGKILL, a prepared claim keeps its CDI devices and its reply.",
          "Pods outlive the driver, and the kubelet does not prepare their claims again for it.",
          "Keep each claim's state on a hostPath volume, and leave its spec alone when you start.",
          claims_survive_a_crash},
    Check{"unprepares-after-a-crash", "After SIGKILL, unpreparing undoes what the earlier process did.",
          "A claim that the new process takes for unknown keeps its device set up for ever.",
          "Find what to undo on the node's disk, by the claim's UID, and not in memory.", unprepares_after_a_crash},
    Check{"claims-stay-apart-after-a-crash", "After SIGKILL, a new claim gets nothing that an older one has to itself.",
          "A driver that picks CPUs, ports or indexes from memory hands out the same ones again.",
          "Read what is handed out from the node's disk before you serve. A prepared claim may have no container yet.",
          claims_stay_apart_after_a_crash},
    Check{"device-stays-taken-after-a-crash",
          "After SIGKILL, a device that is still prepared is still refused to others.",
          "The containers of a force-deleted pod may outlive the driver's process.",
          "Keep on the node's disk which claim holds each device.", device_stays_taken_after_a_crash},
    Check{"survives-a-torn-checkpoint",
          "A kill in the middle of a write loses no claim, and does not keep the driver from starting.",
          "A file that is overwritten in place is half written for a moment.",
          "Write a temporary file beside the checkpoint, sync it, and rename it into place.",
          survives_a_torn_checkpoint},
};

}  // namespace

void demand_continuity(Trial& trial, const Claim& claim, const Devices& devices, const std::string& when) {
  demand(trial.calls.inject(devices), when);
  const Devices again = demand(trial.calls.prepare(claim), when);
  if (again != devices)
    fail(fmt::format("{}, the reply has {}, but it had {}", when, describe(again), describe(devices)));
  demand(trial.calls.unprepare(claim), when);
}

std::span<const Check> crash_checks() { return kCrashChecks; }

}  // namespace fauxlet::sim::check
