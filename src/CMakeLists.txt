if(FAUXLET_COVERAGE)
  add_compile_options(--coverage)
endif()

fauxlet_room(core core PRIVATE nlohmann_json::nlohmann_json PkgConfig::re2 PkgConfig::yaml)
if(FAUXLET_COVERAGE)
  target_link_options(fauxlet_core INTERFACE --coverage)
endif()

fauxlet_room(kube kube USES fauxlet::core)

fauxlet_room(cel cel USES fauxlet::kube PRIVATE PkgConfig::re2)

fauxlet_room(cdi cdi USES fauxlet::core)

fauxlet_room(plugin plugin USES fauxlet::cdi fauxlet::kube)

fauxlet_room(admission admission USES fauxlet::kube)

fauxlet_room(cpu_driver drivers/cpu USES fauxlet::plugin)
fauxlet_embed(cpu_driver fauxlet::drivers::cpu::manifests
  drivers/cpu/manifests/rbac.yaml drivers/cpu/manifests/device-class.yaml drivers/cpu/manifests/daemon-set.yaml)
