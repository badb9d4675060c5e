#include "sim/views/judge.hpp"

#include <fmt/format.h>

#include "sim/run/stage.hpp"
#include "sim/scenario/references.hpp"

namespace fauxlet::sim {

Judge::Judge(Stage& stage, const Expectation& written)
    : stage_(stage), written_(written), refers_(has_references(written.source().json())) {
  if (!refers_) tally_.emplace(stage.cluster(), written);
}

bool Judge::comes_to_hold(Duration within, bool at_rest) {
  const Time deadline = stage_.now() + within;
  stage_.finish(at_rest ? Wait::Work : Wait::Transit);
  while (!holds()) {
    if (stage_.now() >= deadline || !stage_.next_moment(deadline)) return false;
    if (at_rest) stage_.finish(Wait::Work);
  }
  return true;
}

bool Judge::keeps_holding(Duration length) {
  const Time end = stage_.now() + length;
  // It looks after every turn, unless looking itself takes turns.
  while (stage_.now() < end && (written_.view().gathers ? stage_.next_moment(end) : stage_.turn(end))) {
    if (!holds()) return false;
  }
  return true;
}

void Judge::fail(std::string_view lead) {
  if (!tally_) fail_step(fmt::format("{}: a reference has no value: {}", lead, unresolved_));
  throw tally_->failure(lead);
}

bool Judge::holds() {
  if (refers_) resolve();
  if (!tally_) return false;
  tally_->view().gather(stage_);
  return tally_->holds();
}

void Judge::resolve() {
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

}  // namespace fauxlet::sim
