#include "sim/scenario/includes.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "sim/scenario/scenario.hpp"
#include "sim/setup/cluster_reader.hpp"

namespace fauxlet::sim {
namespace {

constexpr std::string_view kSharedKeys[] = {"cluster",  "drivers", "devicePlugins", "csiDrivers",
                                            "programs", "allows",  "always"};
/// A program has only one of these.
constexpr std::string_view kProgramKeys[] = {"exec", "host", "builtin", "exits"};
constexpr std::size_t kMostIncludes = 100;

Json merged_maps(Json own, const Json& shared) {
  if (own.is_null()) return shared;
  if (!own.is_map()) return own;
  const bool names_its_program = std::ranges::any_of(kProgramKeys, [&](std::string_view key) { return own.has(key); });
  for (const auto& [key, value] : shared.members()) {
    if (names_its_program && std::ranges::count(kProgramKeys, key) > 0) continue;
    own.set(key, merged_maps(own[key], value));
  }
  return own;
}

/// Puts the folder before each path of this machine that the settings hold.
Json with_paths_from(const std::filesystem::path& folder, const Json& written) {
  const auto move = [&](Json& path) {
    if (path.is_string()) path = (folder / path.str()).string();
  };
  Json settings = written;
  for (const auto& [image, program] : written["programs"].members()) {
    for (const std::string_view key : {"exec", "root"}) {
      if (program.has(key)) move(settings.edit_at({"programs", image, key}));
    }
    for (const auto& [target, source] : program["mounts"].members()) {
      Json& mount = settings.edit_at({"programs", image, "mounts", target});
      move(source.has("path") ? mount.edit("path") : mount);
    }
  }
  const auto nodes = written["cluster"]["nodes"].items();
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    for (const auto& [target, source] : nodes[index]["filesFrom"].members())
      move(settings.edit_at({"cluster", "nodes"}).edit_items()[index].edit_at({"filesFrom", target}));
  }
  return settings;
}

class IncludeReader {
 public:
  IncludeReader(const Field& first, const std::vector<System>& systems)
      : systems_(systems), first_folder_(std::filesystem::absolute(first.place().file).parent_path()) {}

  /// `folder` leads from the first scenario's file to this one's.
  void follow(const Field& scenario, const std::filesystem::path& folder) {
    const Field include = scenario["include"];
    open_.push_back(identity_of(scenario.place().file));
    for (const Field& path : include.json().is_string() ? std::vector{include} : include.items()) {
      const std::filesystem::path file = std::filesystem::path(scenario.place().file).parent_path() / path.text();
      std::error_code error;
      if (!std::filesystem::is_regular_file(file, error)) path.fail("there is no file " + file.string());
      if (std::ranges::count(open_, identity_of(file)) > 0) path.fail(file.string() + " includes itself");
      if (!seen_.insert(identity_of(file)).second) continue;
      if (seen_.size() > kMostIncludes)
        path.fail("a scenario includes at most " + std::to_string(kMostIncludes) + " files");

      const std::vector<Field> documents = Field::read(file.string());
      if (documents.size() != 1) path.fail("a file that is included must hold one scenario");
      add(documents.front(), (folder / path.text()).parent_path());
    }
    open_.pop_back();
  }

  Included take() { return std::move(included_); }

 private:
  static std::filesystem::path identity_of(const std::filesystem::path& file) {
    std::error_code error;
    return std::filesystem::weakly_canonical(file, error);
  }

  void add(const Field& scenario, const std::filesystem::path& folder) {
    check_top_level(scenario);
    follow(scenario, folder);
    Json settings = Json::map();
    for (const std::string_view key : kSharedKeys) {
      const Json& value = scenario.json()[key];
      if (!value.is_null()) settings.set(key, value);
    }
    // A mistake is reported where it stands. The programs are left for later, since --program may replace them.
    Json checked = with_settings(settings, with_paths_from(first_folder_, included_.settings));
    checked.erase("programs");
    read_cluster(scenario.with(checked), systems_);

    included_.settings = with_settings(with_paths_from(folder, settings), included_.settings);
    included_.scenarios.push_back(scenario);
  }

  const std::vector<System>& systems_;
  std::filesystem::path first_folder_;
  std::vector<std::filesystem::path> open_;
  std::set<std::filesystem::path> seen_;
  Included included_;
};

}  // namespace

Included read_includes(const Field& scenario, const std::vector<System>& systems) {
  if (!scenario["include"].given()) return {};
  IncludeReader reader(scenario, systems);
  reader.follow(scenario, {});
  return reader.take();
}

Json with_settings(const Json& scenario, const Json& settings) {
  Json joined = scenario;
  for (const auto& [key, shared] : settings.members()) {
    if (!shared.is_list() || !scenario[key].is_list()) {
      joined.set(key, merged_maps(scenario[key], shared));
      continue;
    }
    for (const Json& item : shared.items()) {
      if (!scenario[key].contains(item)) joined.edit(key).push(item);
    }
  }
  return joined;
}

}  // namespace fauxlet::sim
