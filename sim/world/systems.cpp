#include "sim/world/systems.hpp"

#include "fakes/certmanager/cert_manager.hpp"
#include "fakes/scripted/topolvm.hpp"
#include "fauxlet/admission/scc.hpp"
#include "fauxlet/controllers/lvm.hpp"
#include "fauxlet/controllers/module.hpp"
#include "fauxlet/drivers/cpu.hpp"

namespace fauxlet::sim {

std::vector<System> systems_with(std::vector<System> own) {
  std::vector<System> systems = std::move(own);
  systems.push_back(controllers::module::system());
  systems.push_back(fakes::scripted::with_topolvm_stand_ins(controllers::lvm::system()));
  systems.push_back(drivers::cpu::system());
  systems.push_back(admission::scc::system());
  systems.push_back(fakes::certmanager::system());
  return systems;
}

}  // namespace fauxlet::sim
