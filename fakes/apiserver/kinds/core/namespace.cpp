#include "fakes/apiserver/kinds/checks/metadata.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void label_with_name(Json& object) {
  constexpr std::string_view kNameLabel = "kubernetes.io/metadata.name";
  const Json name = object["metadata"]["name"];
  if (!name.empty() && object["metadata"]["labels"][kNameLabel] != name)
    object.set_at({"metadata", "labels", kNameLabel}, name);
}

class NamespaceRules final : public StandardRules {
 public:
  NamespaceRules()
      : StandardRules({.name_format = formats::dns_label,
                       .returns_deleted_object = true,
                       .selectable_fields = {"status.phase"}}) {}

  void set_defaults(Json& object, const Json& /*old*/, const Features& /*features*/) const override {
    label_with_name(object);
    if (object["status"]["phase"].empty()) object.set_at({"status", "phase"}, "Active");
  }

 private:
  void prepare(Json& object, const Json& old, WriteContext& /*context*/) const override {
    // Only the `finalize` subresource changes the spec.
    if (!old.is_null()) return copy_member(object, old, "spec");
    label_with_name(object);
    object.set("status", Json::map({{"phase", "Active"}}));
    if (!object["spec"]["finalizers"].contains("kubernetes")) object.edit_at({"spec", "finalizers"}).push("kubernetes");
  }

  void check(const Part& object, const Json& /*old*/, WriteContext& /*context*/) const override {
    const Part finalizers = object["spec"]["finalizers"];
    for (const Json& finalizer : finalizers.json().items()) {
      if (finalizers.must_be(formats::qualified_name, finalizer.str()))
        check_finalizer_name(finalizers, finalizer.str());
    }
  }

  void check_status(const Part& object, const Json& /*old*/, WriteContext& /*context*/) const override {
    const bool deleting = object["metadata"].has("deletionTimestamp");
    const std::string& phase = object["status"]["phase"].str();
    if (phase == (deleting ? "Terminating" : "Active")) return;
    object["status"]["Phase"].invalid(phase, deleting ? "may only be 'Terminating' if `deletionTimestamp` is not empty"
                                                      : "may only be 'Active' if `deletionTimestamp` is empty");
  }
};

}  // namespace

const KindRules& namespace_rules() {
  static const NamespaceRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
