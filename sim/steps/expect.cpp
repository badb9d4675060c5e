#include <fmt/format.h>

#include "sim/run/stage.hpp"
#include "sim/scenario/references.hpp"
#include "sim/steps/verbs.hpp"

namespace fauxlet::sim {
namespace {

/// Judges an expectation whose references may change, or have no value yet.
class Judge {
 public:
  Judge(Stage& stage, const Expectation& written)
      : stage_(stage), written_(written), refers_(has_references(written.source().json())) {
    if (!refers_) tally_.emplace(stage.cluster(), written);
  }

  bool holds() {
    if (refers_) resolve();
    if (!tally_) return false;
    tally_->view().gather(stage_);
    return tally_->holds();
  }

  [[noreturn]] void fail(std::string_view lead) {
    if (!tally_) fail_step(fmt::format("{}: a reference has no value: {}", lead, unresolved_));
    throw tally_->failure(lead);
  }

 private:
  void resolve() {
    const Result<Json> pattern = resolve_references(written_.source().json(), stage_.cluster().objects());
    if (pattern && tally_ && *pattern == resolved_->source().json()) return;
    tally_.reset();
    if (!pattern) {
      unresolved_ = pattern.error().message;
      return;
    }
    resolved_ = written_.with_pattern(*pattern);
    tally_.emplace(stage_.cluster(), *resolved_);
  }

  Stage& stage_;
  const Expectation& written_;
  bool refers_;
  std::optional<Expectation> resolved_;
  std::optional<Tally> tally_;
  std::string unresolved_;
};

void come_to_hold(Stage& stage, Judge& judge, Duration within, Wait patience) {
  const Time deadline = stage.now() + within;
  stage.finish(patience);
  while (!judge.holds()) {
    if (stage.now() >= deadline || !stage.next_moment(deadline))
      judge.fail(fmt::format("within {}", format_duration(within)));
    if (patience == Wait::Work) stage.finish(patience);
  }
}

/// Looks after every turn, unless looking itself takes turns.
void keep_holding(Stage& stage, Judge& judge, Duration length, bool looking_takes_time) {
  const Time start = stage.now();
  const Time end = start + length;
  while (stage.now() < end && (looking_takes_time ? stage.next_moment(end) : stage.turn(end))) {
    if (judge.holds()) continue;
    const auto held = std::chrono::round<std::chrono::milliseconds>(stage.now() - start);
    judge.fail(fmt::format("after {} of {}", format_duration(held), format_duration(length)));
  }
}

}  // namespace

Action read_expect(const Field& value, const Field& step, StepContext& context) {
  const Duration within = step["within"].given() ? step["within"].duration() : 3min;
  const Duration length = step["for"].given() ? step["for"].duration() : 0s;

  return [expectation = Expectation(value, step["count"], context.kinds), within, length](Stage& stage) {
    Judge judge(stage, expectation);
    come_to_hold(stage, judge, within, expectation.needs_rest() || length > 0s ? Wait::Work : Wait::Transit);
    keep_holding(stage, judge, length, expectation.view().gathers);
  };
}

}  // namespace fauxlet::sim
