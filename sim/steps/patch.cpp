#include "sim/steps/verbs.hpp"
#include "sim/steps/writes.hpp"

namespace fauxlet::sim {

Action read_patch(const Field& value, const Field& step, StepContext& context) {
  const Kind kind = context.kinds.of(value);
  value.required("metadata").required("name").text();
  const ExpectedAnswer expected(step["refused"]);

  kube::Request request{.verb = kube::Verb::Patch,
                        .resource = kind.resource,
                        .subresource = step["subresource"].text_or(""),
                        .body = value.json(),
                        .field_manager = "fauxlet-patch",
                        .field_validation = kube::FieldValidation::Strict};
  if (step["type"].given() && step["type"].one_of({"merge", "strategic"}) != "merge")
    request.patch_type = kube::PatchType::Strategic;
  if (step["subresource"].given()) check_subresource(kind.resource, request.subresource, step["subresource"]);
  if (!expected.expects_refusal()) check_manifest(value, kind.shape);
  // These two only say what to patch: the kind may be any of its names, and a Scale is of another kind.
  request.body.erase("kind");
  request.body.erase("apiVersion");

  return [request, expected](Runner& runner) {
    kube::Request resolved = request;
    resolved.body = runner.resolved(request.body);
    const kube::Object target(resolved.body);
    resolved.key = key_within(request.resource, target.ns(), target.name());
    expected.judge(success_of(runner.send(std::move(resolved))));
  };
}

}  // namespace fauxlet::sim
