#pragma once

#include "fakes/apiserver/kinds/checks/part.hpp"

namespace fauxlet::fakes::apiserver {

void check_labels(const Part& labels);
void check_annotations(const Part& annotations);
/// Of a template for a claim, which takes only labels and annotations.
void check_template_metadata(const Part& metadata);
void check_finalizer_name(const Part& place, const std::string& finalizer);
/// `old` is the metadata before, or null for a creation.
void check_metadata(const Part& metadata, const Json& old, Format name_format);
/// The list of standard conditions, each with a type, status, reason and time.
void check_conditions(const Part& conditions);

}  // namespace fauxlet::fakes::apiserver
