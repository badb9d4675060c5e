#include "fakes/scripted/serving.hpp"

#include <string>

#include "fauxlet/cdi/spec.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::scripted {

Result<Subscription> serve_in_registry(Process& process, std::string_view plugin, plugin::Services services) {
  const std::string socket =
      join_path(plugin::kRegistryDirectory, replace_all(plugin, "/", "-").substr(0, 63) + ".sock");
  const auto made = process.files.make_directories(plugin::kRegistryDirectory);
  auto serving = made ? process.links.serve(socket, services) : made.error();
  if (!serving) process.executor.log(serving.error().message);
  return serving;
}

Result<> write_spec_for(Files& files, std::string_view id, const Json& edits) {
  const auto equals = id.find('=');
  const std::string_view kind = id.substr(0, equals);
  const std::string_view name = equals == std::string_view::npos ? "" : id.substr(equals + 1);
  const auto idle_hook = [] { return Json::map({{"hookName", "createContainer"}, {"path", "/bin/true"}}); };
  const Json device =
      Json::map({{"name", name},
                 {"containerEdits", edits.is_null() ? Json::map({{"hooks", Json::list({idle_hook()})}}) : edits}});
  Json spec = Json::map({{"kind", kind}, {"devices", Json::list({device})}});
  spec.set("cdiVersion", cdi::required_version(spec));

  const std::string path = join_path(cdi::kDynamicDirectory, cdi::transient_file_name(kind, name));
  const std::string text = spec.dump();
  if (files.read(path).value_or("") == text) return {};
  return write_atomically(files, path, text);
}

}  // namespace fauxlet::fakes::scripted
