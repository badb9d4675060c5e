#include "sim/scenario/finder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "fauxlet/core/text.hpp"
#include "sim/input/limits.hpp"
#include "sim/scenario/program_reader.hpp"

namespace fauxlet::sim {
namespace {

namespace fs = std::filesystem;

/// A file that does not parse, such as a Helm template, is passed over unless it was meant as a scenario.
std::vector<Field> scenario_documents_in(const std::string& path) {
  const Result<std::string> text = read_file(path);
  if (!text) throw InputError{{path}, text.error().message};
  std::string narrow = *text;
  std::erase(narrow, '\0');  // of UTF-16
  if (!contains(narrow, "fauxlet/") && !contains(narrow, "Scenario")) return {};
  try {
    std::vector<Field> documents = Field::parse(path, *text);
    std::erase_if(documents, [](const Field& document) { return !looks_like_scenario(document.json()); });
    return documents;
  } catch (const InputError&) {
    if (contains(narrow, "fauxlet/v")) throw;
    return {};
  }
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

std::vector<std::string> documents_in(const std::string& folder, bool recursive) {
  std::vector<std::string> paths;
  try {
    for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator(); ++entry) {
      const bool hidden = entry->path().filename().string().starts_with('.');
      if (hidden || !recursive) entry.disable_recursion_pending();
      const std::string extension = to_lower(entry->path().extension().string());
      const bool is_document = extension == ".yaml" || extension == ".yml" || extension == ".json";
      if (!hidden && is_document && entry->is_regular_file()) paths.push_back(entry->path().string());
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError{{folder}, "cannot be read: " + to_lower(error.code().message())};
  }
  std::ranges::sort(paths);
  return paths;
}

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
      for (const std::string& file : documents_in(path, true)) read_into(found, file, false, systems, programs);
    } catch (const InputError& error) {
      found.errors.push_back(error);
    }
    if (found.scenarios.size() + found.errors.size() == before)
      found.errors.push_back({{path}, "there is no scenario in this folder"});
  }
  return found;
}

}  // namespace fauxlet::sim
