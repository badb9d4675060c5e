#include "sim/cli/state_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/files.hpp"

namespace fauxlet::sim {
namespace {

constexpr std::string_view kDefaultClusterHeading = "# Saved by fauxlet serve, without a scenario.\n";

/// Every state has the namespace "default" with its status but without its UID, which no manifest or dump has.
bool is_mark_of_state(const Field& document) {
  const kube::Object object(document.json());
  return object.kind() == "Namespace" && object.name() == "default" && object.uid().empty() &&
         object.status().has("phase");
}

}  // namespace

StateFile::StateFile(const std::string& path) : file_(path, {.secret = true}), reservation_(file_.reserve()) {
  if (!file_.holds_earlier_output()) return;
  bool is_state = false;
  try {
    is_state = std::ranges::any_of(Field::read_manifests(path), is_mark_of_state);
  } catch (const InputError&) {
    is_state = false;
  }
  if (!is_state)
    throw InputError{{path}, "this is not a saved state of fauxlet's, so it is not replaced; name another file"};
  of_default_cluster_ = read_text(path).starts_with(kDefaultClusterHeading);
}

void StateFile::require_applied_by(const Scenario& scenario) const {
  const auto is_this = [this](const std::string& input) { return file_.replaces(input); };
  if (!file_.holds_earlier_output() || std::ranges::any_of(scenario.inputs, is_this)) return;
  throw InputError{{file_.path()},
                   "saving would lose the objects that an earlier serve left here; serve a scenario with an apply step "
                   "for this file, or remove the file"};
}

void StateFile::save(const std::string& objects, bool of_default_cluster) const {
  file_.write(fmt::format("{}{}", of_default_cluster ? kDefaultClusterHeading : "", objects));
}

}  // namespace fauxlet::sim
