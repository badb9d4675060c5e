#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "fauxlet/core/text.hpp"
#include "sim/input/files.hpp"
#include "sim/live/real_world.hpp"
#include "sim/steps/commands.hpp"
#include "sim/steps/helm_chart.hpp"
#include "sim/steps/rollout.hpp"
#include "sim/steps/verbs.hpp"
#include "sim/steps/writes.hpp"
#include "src/wire/io/child.hpp"

namespace fauxlet::sim {
namespace {

std::string existing_path_at(const Field& path, const std::string& folder) {
  const std::filesystem::path beside = (std::filesystem::path(folder) / path.text()).lexically_normal();
  std::error_code error;
  std::string real = std::filesystem::canonical(beside, error).string();
  if (error || path.text().empty()) path.fail(fmt::format("there is no file or folder {}", beside.string()));
  return real;
}

/// A chart's own name, if it is a folder; empty otherwise.
std::string name_of_chart(const std::string& chart, const Field& where) {
  if (std::error_code error; !std::filesystem::is_directory(chart, error)) return "";
  const Result<std::string> text = read_file(chart + "/Chart.yaml");
  if (!text) where.fail(fmt::format("{} is no chart: it has no Chart.yaml", where.text()));
  return parse_yaml(*text).value_or(Json())["name"].str();
}

HelmRelease read_release(const Field& value, const Field& step, const std::string& folder) {
  const Field settings = value.json().is_string() ? value.with(Json::map()) : value;
  settings.allow({"chart", "release", "namespace", "values"});
  const Field chart = value.json().is_string() ? value : value.required("chart");
  HelmRelease release{.chart = contains(chart.text(), "://") ? chart.text() : existing_path_at(chart, folder),
                      .ns = settings["namespace"].text_or("default"),
                      .arguments = step["args"].texts()};
  release.name = settings["release"].text_or(name_of_chart(release.chart, chart));
  if (release.name.empty())
    value.fail("a chart that is no folder needs a release name, as {chart: PATH, release: NAME}");

  // The step waits for the workloads of the namespace that helm uses, and there the last word counts.
  for (std::size_t i = 0; i < release.arguments.size(); ++i) {
    const std::string& word = release.arguments[i];
    if ((word == "-n" || word == "--namespace") && i + 1 < release.arguments.size())
      release.ns = release.arguments[i + 1];
    if (word.starts_with("-n=") || word.starts_with("--namespace=")) release.ns = word.substr(word.find('=') + 1);
  }

  const Field values = settings["values"];
  for (const Field& each : values.json().is_list() || !values.given() ? values.items() : std::vector{values}) {
    if (!each.json().is_map() && !each.json().is_string()) each.fail_type("a map of values, or the path of a file");
    release.values.push_back(each.json().is_map() ? each.json() : Json(existing_path_at(each, folder)));
  }
  return release;
}

std::vector<std::string> install_command(Runner& runner, const HelmRelease& release) {
  std::vector<std::string> words = {"helm",        "upgrade",     "--install", release.name,
                                    release.chart, "--namespace", release.ns,  "--create-namespace"};
  for (const Json& values : release.values) {
    std::string path = values.str();
    if (values.is_map()) {
      const Result<std::string> folder = runner.real_world().folder();
      if (!folder) fail_step(folder.error().message);
      path = fmt::format("{}/values-{}.json", *folder, words.size());
      if (!(std::ofstream(path) << runner.resolved(values).dump() << std::flush)) fail_step("cannot write " + path);
    }
    words.push_back("--values=" + path);
  }
  words.insert(words.end(), release.arguments.begin(), release.arguments.end());
  return words;
}

void install_release(Runner& runner, const HelmRelease& release, const std::string& folder, Duration limit) {
  if (!wire::find_executable("helm", wire::current_environment()["PATH"]))
    fail_step("helm is not on the PATH; see https://helm.sh/docs/intro/install");
  try {
    run_command(runner,
                {.name = "helm", .arguments = install_command(runner, release), .directory = folder, .limit = limit});
  } catch (reports::Failure& failure) {
    if (contains(join(failure.details, "\n"), "in version \"cert-manager.io/"))
      failure.details.emplace_back("the chart needs cert-manager: put `install: cert-manager` before this step");
    throw;
  }
}

std::vector<kube::Object> revisions_of(Runner& runner, const HelmRelease& release) {
  return objects_labelled(runner, kube::kSecrets, release.ns, Json::map({{"owner", "helm"}, {"name", release.name}}));
}

/// Helm would take the next attempt for an upgrade, with other hooks and another revision, or refuse it while a
/// revision is pending. So a failed attempt's record is removed, and the next one adopts the objects that it has made.
void install_or_forget(Runner& runner, const HelmRelease& release, const std::string& folder, Duration limit) {
  const std::vector<kube::Object> earlier = revisions_of(runner, release);
  try {
    install_release(runner, release, folder, limit);
  } catch (const reports::Failure& failure) {
    if (failure.code != "step") throw;
    for (const kube::Object& revision : revisions_of(runner, release)) {
      if (std::ranges::count(earlier, revision.name(), &kube::Object::name) == 0)
        (void)runner.send({.verb = kube::Verb::Delete, .resource = kube::kSecrets, .key = revision.key()});
    }
    throw;
  }
}

// Instead of helm's --wait, which knows nothing of why a pod is not ready.
void await_release(Runner& runner, const HelmRelease& release, Duration limit) {
  for (const kube::Resource& resource : {kube::kDaemonSets, kube::kDeployments, kube::kStatefulSets}) {
    for (const kube::Object& workload : runner.cluster().objects().peek_all(resource)) {
      if (workload.annotations()["meta.helm.sh/release-name"] == release.name &&
          workload.annotations()["meta.helm.sh/release-namespace"] == release.ns)
        await_rollout(runner, workload, "the release " + release.name, limit);
    }
  }
  runner.finish(Wait::Work);
}

}  // namespace

Action read_helm(const Field& value, const Field& step, StepContext& context) {
  const HelmRelease release = read_release(value, step, context.folder);
  const Duration limit = step["timeout"].given() ? step["timeout"].duration() : 3min;
  learn_kinds_of_chart(release, context);
  if (std::error_code error; std::filesystem::is_directory(release.chart, error))
    std::ranges::copy(documents_beneath(release.chart), std::back_inserter(context.inputs));
  for (const Json& values : release.values) {
    if (values.is_string()) context.inputs.push_back(values.str());
  }
  context.needs_serving = true;

  return [release, folder = context.folder, limit, waits = step["ready"].flag_or(true),
          is_retried = step["within"].given()](Runner& runner) {
    (is_retried ? install_or_forget : install_release)(runner, release, folder, limit);
    if (waits) await_release(runner, release, limit);
  };
}

}  // namespace fauxlet::sim
