#include "fakes/apiserver/admission/plugins.hpp"

namespace fauxlet::fakes::apiserver {

kube::ApiResult<> give_default_ingress_class(admission::Attributes& write, WriteContext& context) {
  static const kube::Resource kIngresses{"networking.k8s.io", "v1", "ingresses", "Ingress", true};
  static const kube::Resource kClasses{"networking.k8s.io", "v1", "ingressclasses", "IngressClass", false};
  if (!creates(write, kIngresses)) return {};
  if (write.object.spec().has("ingressClassName") || write.object.annotations().has("kubernetes.io/ingress.class"))
    return {};
  kube::Object newest;
  for (const kube::Object& candidate : context.objects.all(kClasses, "")) {
    const bool is_default = candidate.annotations()["ingressclass.kubernetes.io/is-default-class"] == "true";
    if (is_default && (!newest || candidate.created() > newest.created())) newest = candidate;
  }
  if (newest) write.object.edit().set_at({"spec", "ingressClassName"}, newest.name());
  return {};
}

}  // namespace fauxlet::fakes::apiserver
