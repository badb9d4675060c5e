#include "fakes/certmanager/cert_manager.hpp"

#include <list>

#include "fakes/certmanager/injector.hpp"
#include "fakes/certmanager/issuing.hpp"

namespace fauxlet::fakes::certmanager {

std::string_view manifests();

namespace {

Task<int> run(Process& process) {
  kube::Informers caches(process.executor, process.api);
  Issuing issuing(process.executor, process.api, caches);
  std::list<Injector> injectors;
  for (const kube::Resource& resource : injectable_resources())
    injectors.emplace_back(process.executor, process.api, caches, resource);

  co_await caches.synced();
  issuing.start();
  for (Injector& injector : injectors) injector.start();
  co_await process.stopping.wait();
  co_return 0;
}

}  // namespace

System system() {
  return {
      .name = "cert-manager", .manifests = manifests(), .builtins = {{"cert-manager", "fauxlet/cert-manager*", run}}};
}

}  // namespace fauxlet::fakes::certmanager
