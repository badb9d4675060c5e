#include "sim/steps/judge.hpp"

#include <fmt/format.h>

#include "sim/input/references.hpp"
#include "sim/run/runner.hpp"

namespace fauxlet::sim {

namespace {

/// An outside program may undo what it has done before it ever sleeps, so this moment does not wait for it to.
bool next_pause_in_messages(Runner& runner, Time limit) {
  if (!runner.turn(limit)) return false;
  const Time look = runner.now() + 100ms;
  while (runner.cluster().world().loop().has_pending(Wait::Transit) && runner.turn(look)) {
  }
  return true;
}

}  // namespace

Judge::Judge(Runner& runner, const Expectation& written)
    : runner_(runner), written_(written), refers_(has_references(written.source().json())) {
  if (!refers_) tally_.emplace(runner.cluster(), written);
}

bool Judge::comes_to_hold(Duration within, bool at_rest) {
  const Time deadline = runner_.now() + within;
  runner_.finish(at_rest ? Wait::Work : Wait::Transit);
  for (bool rested = at_rest;;) {
    if (rested) runner_.disruption().reset();
    const bool held = holds();
    if (held && (rested || !tally_->may_hold_by_old_state(runner_.disruption()))) break;
    if (!held && (runner_.now() >= deadline || !next_pause_in_messages(runner_, deadline))) return false;
    rested = at_rest || held;
    if (rested) runner_.finish(Wait::Work);
  }
  runner_.findings().note_held(tally_->expectation());
  // The next step must not race with programs that are still at work.
  if (runner_.cluster().world().loop().pace().busy_with(Wait::Transit)) runner_.finish(Wait::Transit);
  return true;
}

bool Judge::keeps_holding(Duration length) {
  const Time end = runner_.now() + length;
  // It looks after every turn, unless looking itself takes turns.
  while (runner_.now() < end && (written_.view().gathers ? runner_.next_moment(end) : runner_.turn(end))) {
    if (!holds()) return false;
  }
  return true;
}

void Judge::fail(std::string_view lead) {
  if (!tally_) fail_step(fmt::format("{}: a reference has no value: {}", lead, unresolved_));
  runner_.findings().note_judged(tally_->expectation());
  throw tally_->failure(lead);
}

bool Judge::holds() {
  if (refers_) resolve();
  if (!tally_) return false;
  tally_->view().gather(runner_);
  return tally_->holds();
}

void Judge::resolve() {
  const Result<Json> pattern = resolve_references(written_.source().json(), runner_.cluster().objects());
  if (pattern && tally_ && *pattern == resolved_->source().json()) return;
  tally_.reset();
  if (!pattern) {
    unresolved_ = pattern.error().message;
    return;
  }
  resolved_ = written_.with_pattern(*pattern);
  tally_.emplace(runner_.cluster(), *resolved_);
}

}  // namespace fauxlet::sim
