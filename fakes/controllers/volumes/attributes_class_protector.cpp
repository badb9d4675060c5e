#include "fakes/controllers/volumes/attributes_class_protector.hpp"

#include <algorithm>

#include "fakes/common/attributes_class.hpp"
#include "fakes/controllers/common/writes.hpp"

namespace fauxlet::fakes::controllers {

AttributesClassProtector::AttributesClassProtector(Context& context)
    : Controller(context, "volumeattributesclass-protection-controller", 1),
      classes_(context.caches.of(kAttributesClasses)),
      volumes_(context.caches.of(kube::kPersistentVolumes)),
      claims_(context.caches.of(kube::kPersistentVolumeClaims)) {
  for (kube::Informer* informer : {&classes_, &volumes_, &claims_}) {
    informer->on_change([this](const Object&, const Object&) {
      for (const auto& [key, known] : classes_.objects()) {
        if (known.deleting()) queue.add(key);
      }
    });
  }
}

Task<Outcome> AttributesClassProtector::reconcile(Key key) {
  const auto names_it = [&key](const auto& entry) {
    const Object& user = entry.second;
    return user.spec()["volumeAttributesClassName"] == key.name ||
           user.status()["currentVolumeAttributesClassName"] == key.name ||
           user.status()["modifyVolumeStatus"]["targetVolumeAttributesClassName"] == key.name;
  };
  const Object doomed = classes_.get(key);
  if (!doomed.deleting() || std::ranges::any_of(volumes_.objects(), names_it) ||
      std::ranges::any_of(claims_.objects(), names_it))
    co_return Outcome::done();
  const ApiResult<Object> released =
      co_await drop_finalizer(api, kAttributesClasses, doomed, kAttributesClassProtection);
  co_return unless_gone(released);
}

}  // namespace fauxlet::fakes::controllers
