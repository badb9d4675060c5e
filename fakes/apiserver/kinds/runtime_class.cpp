#include <algorithm>

#include "fakes/apiserver/kinds/checks/metadata.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/plain_rules.hpp"
#include "fakes/apiserver/kinds/pod/checks.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_class_tolerations(const Part& tolerations) {
  // Kubernetes names the list twice in these paths.
  for (const Part toleration : tolerations["tolerations"].holding(tolerations.json()).items())
    check_toleration(toleration);
  Json seen = Json::list();
  for (const Part toleration : tolerations.items()) {
    Json identity = toleration.json();
    identity.erase("tolerationSeconds");
    if (seen.contains(identity)) toleration.duplicate(toleration.json());
    seen.push(identity);
  }
}

void check_runtime_class(const Part& runtime_class, const Json& old) {
  if (!old.is_null()) runtime_class["handler"].unchanged_from(old["handler"]);
  runtime_class["handler"].must_be(formats::dns_label);
  check_overhead(runtime_class["overhead"].holding(runtime_class.json()["overhead"]["podFixed"]));
  check_labels(runtime_class["scheduling"]["nodeSelector"]);
  check_class_tolerations(runtime_class["scheduling"]["tolerations"]);
}

}  // namespace

const KindRules& runtime_class_rules() {
  static const PlainRules rules({.strict_finalizers = false, .creates_on_update = true, .needs_resource_version = true},
                                {.check = check_runtime_class});
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
