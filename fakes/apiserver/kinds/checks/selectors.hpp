#pragma once

#include "fakes/apiserver/kinds/checks/part.hpp"

namespace fauxlet::fakes::apiserver {

/// Returns whether nothing is wrong. An absent selector passes.
bool check_label_selector(const Part& selector);
/// `{nodeSelectorTerms}`.
void check_node_selector(const Part& selector);
/// A term of preferred node affinity, whose values need not be fit for labels.
void check_preferred_node_term(const Part& term);

}  // namespace fauxlet::fakes::apiserver
