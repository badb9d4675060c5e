#include "sim/findings/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "sim/explain/simulated.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

/// More of one kind would say nothing new.
constexpr int kMostShownOfAKind = 10;
/// A served cluster may run for weeks.
constexpr std::size_t kMostToldRemembered = 1000;

Allowance allowance_for(const Finding& finding) {
  return {std::string(finding.kind->name), finding.stable_part.empty() ? finding.message : finding.stable_part};
}

}  // namespace

reports::Failure failure_for(const Finding& finding, reports::Place place) {
  reports::Failure failure{.code = std::string(finding.kind->name),
                           .place = std::move(place),
                           .message = fmt::format("{}: {}", finding.kind->name, finding.message),
                           .details = finding.details};
  failure.details.push_back(how_to_allow(allowance_for(finding)));
  return failure;
}

void Detector::report(Finding finding) const { findings_.add(std::move(finding)); }

kube::Pod Detector::pod_named(const kube::Key& key) const {
  return findings_.cluster_().objects().peek(kube::kPods, key);
}

Findings::Findings(Trace& trace, std::vector<Allowance> allowances, std::function<Cluster&()> cluster)
    : allowances_(std::move(allowances)), cluster_(std::move(cluster)) {
  for (const auto make :
       {detect_devices_not_injected, detect_troubled_programs, detect_awaited_eviction, detect_remarks})
    detectors_.push_back(make(*this));
  observation_ = trace.observe([this](const TraceEntry& entry) {
    for (const auto& detector : detectors_) detector->observe(entry);
  });
}

void Findings::add(Finding finding) {
  if (is_allowed(allowances_, finding.kind->name, finding.message)) return;
  if (listener_ && messages_.size() >= kMostToldRemembered) messages_.clear();
  if (!messages_.insert(finding.message).second) return;

  Kept kept{std::move(finding), place_};
  if (kept.finding.expected_in_hindsight)
    kept.held_before = held_before_first_.try_emplace(kept.finding.stable_part, held_.size()).first->second;
  if (!listener_) {
    kept_.push_back(std::move(kept));
  } else if (!is_expected(kept)) {
    listener_(kept.finding);
  }
}

void Findings::note_judged(const Expectation& expectation) {
  for (const auto& detector : detectors_) detector->on_judged(expectation);
}

void Findings::note_held(const Expectation& expectation) {
  note_judged(expectation);
  if (!expectation.denies_all()) held_.push_back(expectation);
}

std::shared_ptr<bool> Findings::require(const Finding& finding, reports::Place place, bool of_sweep) {
  auto met = std::make_shared<bool>(is_allowed(allowances_, finding.kind->name, finding.message));
  requirements_.push_back({{.failure = failure_for(finding, std::move(place)), .of_sweep = of_sweep}, met});
  return met;
}

void Findings::on_end() {
  for (const auto& detector : detectors_) detector->on_end();
}

void Findings::tell(Listener listener) {
  listener_ = std::move(listener);
  if (!listener_) return;
  for (const Kept& kept : std::exchange(kept_, {})) {
    if (!is_expected(kept)) listener_(kept.finding);
  }
}

bool Findings::is_expected(const Kept& kept) const {
  const auto& is_expected_by = kept.finding.is_expected_by;
  return is_expected_by && std::ranges::any_of(std::span(held_).subspan(kept.held_before), std::cref(is_expected_by));
}

void Findings::conclude(bool strict, reports::RunRecord& record) const {
  // A run that a failure has cut short never reached the expectations that may accept its findings.
  const bool cut_short = !record.passed();
  std::map<const fakes::FindingKind*, int> shown;
  std::set<std::string> quoted;
  for (const Kept& kept : kept_) {
    const Finding& finding = kept.finding;
    const auto [name, text] = allowance_for(finding);
    if (is_expected(kept)) {
      record.expected_findings.insert({name, text});
      continue;
    }
    // The pods of one controller mostly fail alike.
    if (!quoted.insert(text).second || ++shown[finding.kind] > kMostShownOfAKind) continue;
    if (cut_short || (finding.kind->weight == fakes::FindingKind::Weight::Note && !strict)) {
      record.notes.insert({name, finding.message});
      continue;
    }
    reports::Failure& failure = record.failures.emplace_back(failure_for(finding, kept.place));
    if (const kube::Object pod = cluster_().objects().peek(kube::kPods, finding.explained_pod.key()))
      failure.explanation = explain::explain_as_text(cluster_(), {pod});
  }
  for (auto [requirement, met] : requirements_) {
    requirement.met = *met;
    reports::add_requirement(record.requirements, std::move(requirement));
  }
}

}  // namespace fauxlet::sim
