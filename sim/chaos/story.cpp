#include "sim/chaos/story.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "sim/views/outcome.hpp"
#include "sim/world/faults.hpp"

namespace fauxlet::sim {
namespace {

constexpr std::size_t kMostStoryLines = 16;

}  // namespace

void Story::observe(const TraceEntry& entry) {
  if (const auto* start = entry.as<ComponentStarted>(); start != nullptr && !start->program.empty())
    programs_[entry.component] = start->program;
  if (const auto* fault = entry.as<FaultStruck>()) {
    if (std::ranges::none_of(plan_.faults, [&](const Injection& each) { return each.is_told_by(*fault); })) return;
    struck_ = true;
    victim_ = fault->component;
    tell_fault(
        entry.time,
        "FAULT " + (victim_.is_container() ? replace_all(fault->what, victim_.str(), name_of(victim_)) : fault->what));
  }
  if (!struck_) return;

  if (const auto* failure = entry.as<fakes::ProgramFailed>()) {
    program_failed_ = true;
    tell(entry.time, name_of(failure->container.component()) + " " + failure->how);
  }
  if (const auto* call = entry.as<fakes::CallFinished>(); call != nullptr && !call->error.empty())
    tell(entry.time, "a call to a plugin fails: " + call->error);
  if (!entry.component.is_container() && entry.component != victim_) return;
  if (entry.as<ComponentStarted>() != nullptr) tell(entry.time, name_of(entry.component) + " starts");
  const auto* served = entry.as<RequestServed>();
  if (served == nullptr || served->request->verb < kube::Verb::Create || is_bookkeeping(served->request->resource))
    return;
  const kube::Request& request = *served->request;
  tell(entry.time, fmt::format("{}: {} {}{}{} {} ({})", name_of(entry.component), to_string(request.verb),
                               request.resource.plural, request.subresource.empty() ? "" : "/", request.subresource,
                               object_of(request).str(), served->code));
}

void Story::tell_fault(Duration time, std::string text) {
  // A fault that goes on strikes between the other lines, and is told once.
  const auto same = std::ranges::find(lines_, text, &Line::text);
  if (same != lines_.end()) {
    ++same->times;
  } else {
    lines_.push_back({time, std::move(text)});
  }
}

void Story::tell(Duration time, std::string text) {
  if (lines_.back().text == text && left_out_ == 0) {
    ++lines_.back().times;
  } else if (lines_.size() < kMostStoryLines) {
    lines_.push_back({time, std::move(text)});
  } else {
    ++left_out_;
  }
}

std::string Story::name_of(const ComponentId& component) const {
  const auto program = programs_.find(component);
  return program != programs_.end() ? program->second : component.str();
}

std::vector<std::string> Story::lines() const {
  std::vector<std::string> lines;
  for (const auto& [time, text, times] : lines_)
    lines.push_back(fmt::format("{:8.3f}s  {}{}", std::chrono::duration<double>(time).count(), text,
                                times > 1 ? fmt::format(", {} times", times) : ""));
  if (left_out_ > 0) lines.push_back(fmt::format("{:>9}  and {} more", "", left_out_));
  return lines;
}

}  // namespace fauxlet::sim
