#pragma once

#include <initializer_list>
#include "fakes/apiserver/kinds/checks/part.hpp"
#include "fakes/apiserver/webhooks/expression_types.hpp"

namespace fauxlet::fakes::apiserver {

// How both webhooks and policies say which writes concern them.

void check_admission_rule(const Part& rule);
void check_match_conditions(const Part& conditions, const ExpressionScope& scope);
/// Blames the expression if it did not compile, or gives none of the `results`; with none listed, any will do.
void check_compiled(const Part& expression, const Result<cel::Program>& program,
                    std::initializer_list<cel::Type::Kind> results);
/// White space does not count.
bool require_text(const Part& text, std::string_view detail);

}  // namespace fauxlet::fakes::apiserver
