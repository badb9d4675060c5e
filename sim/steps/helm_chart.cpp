#include "sim/steps/helm_chart.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "fauxlet/core/text.hpp"
#include "sim/input/files.hpp"
#include "src/core/manifest_text.hpp"
#include "src/wire/io/child.hpp"
#include "src/wire/io/descriptor.hpp"

namespace fauxlet::sim {
namespace {

bool may_define_kinds(const std::string& chart) {
  std::error_code error;
  if (!std::filesystem::is_directory(chart, error) || std::filesystem::exists(chart + "/charts", error)) return true;
  return std::ranges::any_of(documents_beneath(chart), [](const std::string& file) {
    return contains(read_file(file).value_or(""), "CustomResourceDefinition");
  });
}

/// The arguments without those that only `helm upgrade` knows, or that would make `helm template` look for a cluster.
std::vector<std::string> arguments_for_rendering(const std::vector<std::string>& arguments) {
  constexpr std::array kLeftOut = {"--install",         "-i",
                                   "--force",           "--reuse-values",
                                   "--reset-values",    "--reset-then-reuse-values",
                                   "--cleanup-on-fail", "--history-max",
                                   "--dry-run"};
  std::vector<std::string> kept;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (std::ranges::count(kLeftOut, arguments[i].substr(0, arguments[i].find('='))) == 0) kept.push_back(arguments[i]);
    if (arguments[i] == "--history-max") ++i;
  }
  return kept;
}

Result<std::string> render(const HelmRelease& release, const StepContext& context) {
  std::string rendered;
  std::string errors;
  std::optional<wire::ChildExit> exit;
  wire::ChildOptions options{
      .arguments = {"helm", "template", release.name, release.chart, "--include-crds", "--namespace", release.ns,
                    "--kube-version", context.cluster.features.git_version(), "--api-versions",
                    join(context.kinds.api_versions(), ",")},
      .directory = context.folder,
      .on_output = [&](std::string_view bytes) { rendered += bytes; },
      .on_errors = [&](std::string_view bytes) { errors += bytes; },
      .on_exit = [&](wire::ChildExit how) { exit = how; }};

  // Helm 3 takes a whole map of values only from a file.
  std::vector<wire::Descriptor> files;
  for (const Json& values : release.values) {
    std::string path = values.str();
    if (values.is_map()) {
      const int file = files.emplace_back(::memfd_create("values", MFD_CLOEXEC)).get();
      const std::string text = values.dump();
      if (::write(file, text.data(), text.size()) != std::ssize(text))
        return wire::system_error("cannot keep the values");
      options.descriptors[file] = file;
      path = fmt::format("/proc/self/fd/{}", file);
    }
    options.arguments.push_back("--values=" + path);
  }
  std::ranges::copy(arguments_for_rendering(release.arguments), std::back_inserter(options.arguments));

  wire::Reactor reactor;
  const auto helm = wire::Child::start(reactor, std::move(options));
  if (!helm) return helm.error();
  if (!reactor.poll_until([&] { return exit.has_value(); }, 1min)) return Error{"helm did not end within 1m"};
  if (exit->code != 0) return Error{replace_all(trim(errors), "\n", " ")};
  return rendered;
}

}  // namespace

void learn_kinds_of_chart(const HelmRelease& release, StepContext& context) {
  if (!may_define_kinds(release.chart)) return;
  // The step itself may still succeed, as when an earlier one fetches what the chart needs.
  const Result<std::string> rendered = render(release, context);
  if (!rendered)
    return context.kinds.note_unlearnt(
        fmt::format("The chart {} could not be rendered: {}", release.chart, rendered.error().message));
  for (const YamlDocument& document : parse_manifests(*rendered).value_or({})) context.kinds.learn(document.value);
}

}  // namespace fauxlet::sim
