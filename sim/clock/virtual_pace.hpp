#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "sim/clock/live_pace.hpp"
#include "sim/clock/programs.hpp"
#include "src/wire/io/reactor.hpp"

namespace fauxlet::sim {

/// The loop, its reactor and the reactor's children share one clock. It stands still while any of them works, so a
/// busy machine changes nothing, and jumps to the next timer when all sleep and nothing is on its way.
class VirtualPace final : public LivePace {
 public:
  /// The programs' clock must show `start`. The reactor must outlive this, and this the reactor's children.
  VirtualPace(wire::Reactor& reactor, std::unique_ptr<Programs> programs, Time start);
  VirtualPace(const VirtualPace&) = delete;
  VirtualPace& operator=(const VirtualPace&) = delete;
  ~VirtualPace() override;

  Time now(Time /*of_last_turn*/) const override { return now_; }
  bool step(Loop& loop, Time limit) override;
  bool busy_with(Wait kind) override;
  void look_again() override { at_rest_ = false; }
  void note_untouched() override { still_asleep_ = just_found_asleep_; }
  Time next_timer() const override { return programs_->next_wake({}); }
  std::optional<Time> last_timer(Time horizon) const override;
  Subscription hurry() override;
  void note_controller() override { has_controllers_ = true; }
  void note_activity() override;
  void note_reading() override;
  Subscription hold(const std::string& reason) override;

 private:
  Programs::Slack slack();
  Time next_stop(Loop& loop, Time limit);
  const std::string& reason_to_hold(const Programs::State& state);
  bool follow_real_time(Loop& loop, Time limit, Duration earned, const std::string& reason);
  void advance(Loop& loop, Time time);
  bool move_to(Loop& loop, Time time, Time limit);

  wire::Reactor& reactor_;
  std::unique_ptr<Programs> programs_;
  Time now_;
  /// Nothing has run since all were found asleep, or some program never sleeps and cannot be waited for.
  bool at_rest_ = true;
  /// The last step did nothing but find them asleep, and so the next need not look if nothing is touched before it.
  bool just_found_asleep_ = false;
  bool still_asleep_ = false;
  /// A program's timer that is due by then counts as Work.
  Time work_horizon_;
  std::vector<std::pair<Subscription::Token, std::string>> held_;
  std::optional<Subscription::Token> hurrying_;
  bool has_controllers_ = false;

  std::chrono::steady_clock::time_point looked_ = std::chrono::steady_clock::now();
  /// The real time that has passed while the clock could not jump, and that it has not yet followed.
  Duration credit_{};
  /// The program that keeps the others from resting; empty if none has overrun since the last rest.
  std::string sleepless_;
};

}  // namespace fauxlet::sim
