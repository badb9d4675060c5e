#pragma once

#include <cstddef>
#include <optional>

#include "sim/input/kinds.hpp"
#include "sim/pattern/pattern.hpp"
#include "sim/views/view.hpp"

namespace fauxlet::sim {

/// A view, a pattern, and how many documents must match it.
class Expectation {
 public:
  /// `field` holds one view's name and its pattern. Throws InputError.
  Expectation(const Field& field, const Field& count, const Kinds& kinds);

  const ViewType& view() const { return *view_; }
  /// Of an `object` pattern's kind.
  const kube::Resource& resource() const { return kind_.resource; }
  const Field& source() const { return source_; }
  const Pattern& pattern() const { return pattern_; }
  /// None for "at least one".
  std::optional<std::size_t> count() const { return count_; }
  /// Whether fewer than `count` will do too.
  bool at_most() const { return at_most_; }

  bool is_met_by(std::size_t matches) const {
    if (!count_) return matches > 0;
    return at_most_ ? matches <= *count_ : matches == *count_;
  }
  bool denies_all() const { return count_ == 0 || at_most_; }
  /// True if it could hold merely because it is early.
  bool needs_rest() const { return count_ || pattern_.denies(); }

  /// The same with another pattern, as when its references have been resolved.
  Expectation with_pattern(Json pattern) const;

 private:
  const ViewType* view_;
  Kind kind_;
  Field source_;
  Pattern pattern_;
  std::optional<std::size_t> count_;
  bool at_most_ = false;
};

}  // namespace fauxlet::sim
