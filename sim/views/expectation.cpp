#include "sim/views/expectation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "fauxlet/core/text.hpp"

namespace fauxlet::sim {
namespace {

constexpr std::array kViews = {&kObjectView, &kClaimView, &kContainerView, &kDaemonSetView,    &kEventView,
                               &kCallView,   &kFileView,  &kMetricView,    &kPodResourcesView, &kOutcomeView};

const ViewType* read_view(const Field& field, const Kinds& kinds) {
  std::vector<std::string> names;
  for (const ViewType* view : kViews) names.emplace_back(view->name);
  for (const auto& [key, member] : field.members()) {
    if (key == "count" || key == "within" || key == "for")
      member.fail_at_key(key + " belongs beside expect, not inside it");
    if (std::ranges::find(names, key) != names.end()) continue;
    const std::optional<Kind> kind = kinds.find("", key);
    // The view of a kind's own name is the better guess.
    if (kind && to_lower(nearest(key, names)) != to_lower(kind->resource.kind))
      member.fail_at_key(fmt::format("there is no view {}; write object: {{kind: {}}}", key, kind->resource.kind));
  }
  field.allow(names);
  if (field.json().size() != 1) field.fail("an expectation has exactly one view, such as container or claim");
  const auto& [name, pattern] = field.json().members().front();
  if (!pattern.is_map()) field[name].fail_type("a map");
  return *std::ranges::find(kViews, name, &ViewType::name);
}

/// An object's kind may be written by any of its names, and the documents have only one.
Field canonical_pattern(const Field& pattern, const Kind& kind) {
  if (kind.resource.kind.empty()) return pattern;
  return pattern.with(Json(pattern.json()).set("kind", kind.resource.kind));
}

}  // namespace

std::span<const ViewType* const> view_types() { return kViews; }

Expectation::Expectation(const Field& field, const Field& count, const Kinds& kinds)
    : view_(read_view(field, kinds)),
      kind_(view_ == &kObjectView ? kinds.of(field[view_->name]) : Kind{.shape = view_->shape()}),
      source_(canonical_pattern(field[view_->name], kind_)),
      pattern_(source_, kind_.shape) {
  at_most_ = count.json().is_map();
  if (at_most_) count.allow({"atMost"});
  if (count.given()) count_ = static_cast<std::size_t>((at_most_ ? count["atMost"] : count).integer(0, INT32_MAX));
}

Expectation Expectation::with_pattern(Json pattern) const {
  Expectation other = *this;
  other.source_ = source_.with(std::move(pattern));
  other.pattern_ = Pattern(other.source_, kind_.shape);
  return other;
}

}  // namespace fauxlet::sim
