#include "sim/explain/explanation.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace fauxlet::sim::explain {

std::string_view name_of(Link link) {
  constexpr std::array kNames{"claim",   "allocation", "reservation", "plugin",     "mapping",
                              "runtime", "teardown",   "binding",     "attachment", "mount"};
  static_assert(kNames.size() == static_cast<std::size_t>(Link::Mount) + 1);
  return kNames.at(static_cast<std::size_t>(link));
}

std::string_view name_of(State state) {
  constexpr std::array kNames{"ok", "broken", "waiting", "unknown", "not-reached"};
  static_assert(kNames.size() == static_cast<std::size_t>(State::NotReached) + 1);
  return kNames.at(static_cast<std::size_t>(state));
}

std::string_view name_of(Code code) {
  constexpr std::array kNames{"",
                              "claim-missing",
                              "template-missing",
                              "class-missing",
                              "no-slices",
                              "no-matching-device",
                              "devices-in-use",
                              "selector-error",
                              "not-allocated",
                              "unschedulable",
                              "not-reserved",
                              "driver-not-registered",
                              "prepare-failed",
                              "claim-not-named",
                              "native-resource-mapping",
                              "zero-request",
                              "request-not-mapped",
                              "request-name-mismatch",
                              "no-cdi-ids",
                              "cdi-spec-missing",
                              "cdi-spec-invalid",
                              "cdi-spec-conflict",
                              "cdi-dir-not-mounted",
                              "nri-refused",
                              "resource-unavailable",
                              "device-plugin-unavailable",
                              "allocate-failed",
                              "cdi-spec-not-loaded",
                              "runtime-without-cdi",
                              "hook-failed",
                              "device-mount-failed",
                              "nri-plugin-missed",
                              "unprepare-blocked",
                              "volume-claim-missing",
                              "volume-claim-unusable",
                              "volume-unschedulable",
                              "volume-not-provisioned",
                              "volume-not-bound",
                              "volume-not-attached",
                              "csi-driver-not-registered",
                              "mount-failed"};
  static_assert(kNames.size() == static_cast<std::size_t>(Code::MountFailed) + 1);
  return kNames.at(static_cast<std::size_t>(code));
}

LinkStatus LinkStatus::ok(std::string summary) { return {.state = State::Ok, .summary = std::move(summary)}; }

LinkStatus LinkStatus::waiting(std::string summary) { return {.state = State::Waiting, .summary = std::move(summary)}; }

LinkStatus LinkStatus::unknown(std::string summary, std::string command) {
  return {.state = State::Unknown, .summary = std::move(summary), .command = std::move(command)};
}

LinkStatus LinkStatus::suspected(Code code, std::string summary, std::string command) {
  LinkStatus verdict = unknown(std::move(summary), std::move(command));
  verdict.code = code;
  return verdict;
}

LinkStatus LinkStatus::broken(Code code, std::string summary, std::vector<Fact> facts, std::string fix) {
  return {State::Broken, code, std::move(summary), std::move(facts), std::move(fix)};
}

State Chain::state_of(Link link) const {
  const auto found = std::ranges::find(links, link, &CheckedLink::link);
  return found == links.end() ? State::NotReached : found->verdict.state;
}

bool Chain::broken() const {
  return std::ranges::any_of(links, [](const CheckedLink& each) { return each.verdict.state == State::Broken; });
}

bool Cause::stops_pod() const {
  if (link == Link::Runtime) return !verdict.error.empty();
  return link != Link::Mapping;
}

std::vector<Cause> Explanation::causes() const {
  std::vector<Cause> found;
  for (const Chain& chain : chains) {
    for (const CheckedLink& checked : chain.links) {
      if (checked.verdict.state != State::Broken) continue;
      auto cause = std::ranges::find(found, checked.verdict, &Cause::verdict);
      if (cause == found.end())
        cause = found.insert(cause, {checked.link, checked.verdict, chain.claim, {}, chain.resource});
      for (const std::string& container : chain.containers) {
        if (std::ranges::count(cause->containers, container) == 0) cause->containers.push_back(container);
      }
    }
  }
  return found;
}

const CheckedLink* Explanation::suspect() const {
  for (const Chain& chain : chains) {
    for (const CheckedLink& checked : chain.links) {
      if (checked.verdict.state == State::Unknown && checked.verdict.code != Code::None) return &checked;
    }
  }
  return nullptr;
}

const CheckedLink* Explanation::gap() const {
  for (const Chain& chain : chains) {
    for (const CheckedLink& checked : chain.links) {
      if (checked.link < Link::Runtime && checked.verdict.state == State::Unknown) return &checked;
    }
  }
  return nullptr;
}

}  // namespace fauxlet::sim::explain
