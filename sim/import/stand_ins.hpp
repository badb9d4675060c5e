#pragma once

#include "sim/explain/evidence.hpp"
#include "sim/explain/explanation.hpp"

namespace fauxlet::sim::importing {

/// A report often has an error without the objects behind it. This adds the simplest objects that lead to the same
/// error, and takes the evidence to be complete.
explain::Evidence with_stand_ins(explain::Evidence evidence, const explain::Explanation& explanation);

}  // namespace fauxlet::sim::importing
