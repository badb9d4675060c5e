#include "sim/scenario/includes.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "sim/scenario/cluster_reader.hpp"
#include "sim/scenario/scenario.hpp"

namespace fauxlet::sim {
namespace {

constexpr std::string_view kSharedKeys[] = {"cluster",  "drivers", "devicePlugins", "csiDrivers",
                                            "programs", "allows",  "always"};
constexpr std::size_t kMostIncludes = 100;

Json merged_maps(Json own, const Json& shared) {
  if (own.is_null()) return shared;
  if (!own.is_map()) return own;
  const bool names_its_program = own.has("exec") || own.has("host") || own.has("builtin");
  for (const auto& [key, value] : shared.members()) {
    if (names_its_program && (key == "exec" || key == "host" || key == "builtin")) continue;
    own.set(key, merged_maps(own[key], value));
  }
  return own;
}

Json with_paths_from(const std::filesystem::path& folder, Json programs) {
  const auto move = [&](Json& path) {
    if (path.is_string()) path = (folder / path.str()).string();
  };
  const Json written = programs;
  for (const auto& [image, program] : written.members()) {
    if (program.has("exec")) move(programs.edit_at({image, "exec"}));
    for (const auto& [target, source] : program["mounts"].members()) {
      Json& mount = programs.edit_at({image, "mounts", target});
      move(source.has("path") ? mount.edit("path") : mount);
    }
  }
  return programs;
}

class IncludeReader {
 public:
  explicit IncludeReader(const std::vector<System>& systems) : systems_(systems) {}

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
      if (!value.is_null()) settings.set(key, key == "programs" ? with_paths_from(folder, value) : value);
    }
    included_.settings = with_settings(settings, included_.settings);
    included_.scenarios.push_back(scenario);

    // A mistake is reported where it stands. The programs are left for later, since --program may replace them.
    Json checked = included_.settings;
    checked.erase("programs");
    read_cluster(scenario.with(checked), systems_);
  }

  const std::vector<System>& systems_;
  std::vector<std::filesystem::path> open_;
  std::set<std::filesystem::path> seen_;
  Included included_;
};

}  // namespace

Included read_includes(const Field& scenario, const std::vector<System>& systems) {
  if (!scenario["include"].given()) return {};
  IncludeReader reader(systems);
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
