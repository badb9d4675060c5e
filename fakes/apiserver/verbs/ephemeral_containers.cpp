#include "fakes/apiserver/verbs/ephemeral_containers.hpp"

#include <fmt/format.h>

#include "fakes/apiserver/kinds/checks/part.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

bool has_lasting_container(const Json& spec, const std::string& name) {
  return !spec["containers"].item_with("name", name).is_null() ||
         !spec["initContainers"].item_with("name", name).is_null();
}

}  // namespace

Json with_ephemeral_containers_of(const Json& written, const Json& old) {
  const Json& containers = written["spec"]["ephemeralContainers"];
  if (containers == old["spec"]["ephemeralContainers"]) return old;
  Json pod = old;
  pod.set_at({"spec", "ephemeralContainers"}, containers);
  return pod.set_at({"metadata", "generation"}, old["metadata"]["generation"].integer() + 1);
}

void validate_ephemeral_containers(const Json& pod, const Json& old, FieldErrors& errors) {
  const Json& spec = pod["spec"];
  const Part containers = Part(pod, errors)["spec"]["ephemeralContainers"];
  containers.unique("name");
  for (const Part container : containers.items()) {
    const Part name = container["name"];
    if (name.require(formats::dns_label) && has_lasting_container(spec, name.str())) name.duplicate(name.json());
    container["image"].require();
    const Part target = container["targetContainerName"];
    if (target.present() && !has_lasting_container(spec, target.str())) target.not_found(target.json());
    for (const std::string_view member :
         {"ports", "resources", "lifecycle", "livenessProbe", "readinessProbe", "startupProbe", "restartPolicy"}) {
      if (!container[member].empty()) container[member].forbidden("cannot be set for an Ephemeral Container");
    }
  }
  for (const Json& earlier : old["spec"]["ephemeralContainers"].items()) {
    const Json& now = containers.json().item_with("name", earlier["name"].str());
    if (now == earlier) continue;
    containers.forbidden(fmt::format("existing ephemeral containers {} may not be {}", quote(earlier["name"].str()),
                                     now.is_null() ? "removed" : "changed"));
  }
}

}  // namespace fauxlet::fakes::apiserver
