#include "sim/scenario/finder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "fauxlet/core/text.hpp"
#include "sim/input/files.hpp"
#include "sim/input/limits.hpp"
#include "sim/setup/program_reader.hpp"
#include "sim/steps/verbs.hpp"

namespace fauxlet::sim {
namespace {

namespace fs = std::filesystem;

/// True for a scenario that has lost its header or misspelt it, and for steps that have lost their scenario.
bool has_steps(const Json& document) {
  if (document.is_list())
    return std::ranges::any_of(document.items(),
                               [](const Json& step) { return step.has("expect") || step.has("apply"); });
  return std::ranges::any_of(document["steps"].items(), [](const Json& step) {
    return std::ranges::any_of(step.members(), [](const Json::Member& member) { return is_verb(member.key); });
  });
}

bool is_meant_as_scenario(const Field& document) {
  return looks_like_scenario(document.json()) || has_steps(document.json());
}

/// The documents of a file in a folder that must be scenarios: none, or all but the manifests among them.
std::vector<Field> scenario_documents_in(const std::string& path) {
  const std::string text = read_text(path);
  const auto says = [&text](std::string_view word) { return contains(text, word); };
  if (!says("fauxlet") && !says("Scenario") && !says("steps") && !says("expect") && !says("apply")) return {};
  std::vector<Field> documents;
  try {
    documents = Field::parse(path, text);
  } catch (const InputError&) {
    // Other files need not parse: a Helm template does not.
    if (says("fauxlet/v") || says("kind: Scenario\n") || (says("steps:") && (says("- expect:") || says("- apply:"))))
      throw;
  }
  if (std::ranges::none_of(documents, is_meant_as_scenario)) return {};
  std::erase_if(documents, [](const Field& document) {
    return !is_meant_as_scenario(document) && document.json().has("apiVersion") && document.json().has("kind");
  });
  return documents;
}

void read_into(FoundScenarios& found, const std::string& path, bool named, const std::vector<System>& systems,
               const Json& programs) {
  try {
    const std::vector<Field> documents = named ? Field::read(path) : scenario_documents_in(path);
    if (named && documents.empty()) throw InputError{{path}, "the file is empty"};
    std::size_t nodes = 0;
    for (const Field& document : documents) {
      found.scenarios.push_back(read_scenario(with_programs(document, programs), systems));
      for (const auto& [image, program] : programs.members()) {
        if (!document["programs"][image].given()) found.scenarios.back().flagged_programs.insert(image);
      }
      nodes += found.scenarios.back().cluster.nodes.size();
      if (nodes > kMostNodesInFile)
        document.fail(fmt::format("the scenarios of one file have at most {} nodes in all", kMostNodesInFile));
    }
  } catch (const InputError& error) {
    found.errors.push_back(error);
  }
}

}  // namespace

FoundScenarios find_scenarios(const std::vector<std::string>& paths, const std::vector<System>& systems,
                              const Json& programs) {
  FoundScenarios found;
  for (const std::string& path : paths) {
    std::error_code unreadable;
    if (!fs::is_directory(path, unreadable)) {
      read_into(found, path, true, systems, programs);
      continue;
    }
    const std::size_t before = found.scenarios.size() + found.errors.size();
    try {
      for (const std::string& file : documents_beneath(path)) read_into(found, file, false, systems, programs);
    } catch (const InputError& error) {
      found.errors.push_back(error);
    }
    if (found.scenarios.size() + found.errors.size() == before)
      found.errors.push_back({{path}, "there is no scenario in this folder"});
  }
  return found;
}

}  // namespace fauxlet::sim
