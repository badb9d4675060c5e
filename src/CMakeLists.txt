if(FAUXLET_COVERAGE)
  add_compile_options(--coverage -O0)
elseif(FAUXLET_FUZZ)
  add_compile_options(-O1)
endif()
if(FAUXLET_COVERAGE OR FAUXLET_FUZZ)
  fauxlet_precompile(fauxlet_src_headers)
endif()

fauxlet_room(core core PRIVATE nlohmann_json::nlohmann_json fauxlet_re2 fauxlet_yaml fauxlet_abseil)
target_include_directories(fauxlet_core SYSTEM PRIVATE "${FAUXLET_UTFCPP_FOLDER}")
if(FAUXLET_COVERAGE)
  target_link_options(fauxlet_core INTERFACE --coverage)
endif()

fauxlet_room(kube kube USES fauxlet::core)

fauxlet_room(cel cel USES fauxlet::kube PRIVATE fauxlet_re2 fauxlet_abseil)

fauxlet_room(cdi cdi USES fauxlet::core)

fauxlet_room(plugin plugin USES fauxlet::cdi fauxlet::kube)

fauxlet_room(admission admission USES fauxlet::kube)
fauxlet_embed(admission fauxlet::admission::scc::manifests
  admission/scc/manifests/crd.yaml admission/scc/manifests/standard.yaml)

fauxlet_room(cpu_driver drivers/cpu USES fauxlet::plugin)
fauxlet_embed(cpu_driver fauxlet::drivers::cpu::manifests
  drivers/cpu/manifests/rbac.yaml drivers/cpu/manifests/device-class.yaml drivers/cpu/manifests/daemon-set.yaml)

fauxlet_room(module controllers/module USES fauxlet::admission fauxlet::plugin)
fauxlet_embed(module fauxlet::controllers::module::manifests
  controllers/module/manifests/module-crd.yaml controllers/module/manifests/internal-crds.yaml
  controllers/module/manifests/rbac.yaml controllers/module/manifests/deployment.yaml
  controllers/module/manifests/webhooks.yaml)

fauxlet_room(lvm controllers/lvm USES fauxlet::kube)
fauxlet_embed(lvm fauxlet::controllers::lvm::manifests
  controllers/lvm/manifests/crds.yaml controllers/lvm/manifests/rbac.yaml controllers/lvm/manifests/deployment.yaml)
fauxlet_embed(lvm fauxlet::controllers::lvm::operands
  controllers/lvm/operands/topolvm-node.yaml controllers/lvm/operands/vg-manager.yaml
  controllers/lvm/operands/constraints.yaml controllers/lvm/operands/storage.yaml)

fauxlet_room(io wire/io USES fauxlet::core PRIVATE Boost::headers Threads::Threads)
fauxlet_room(tls wire/tls USES fauxlet::io PRIVATE fauxlet_openssl fauxlet_abseil)
fauxlet_room(http wire/http USES fauxlet::tls PRIVATE Boost::headers fauxlet_zlib)
fauxlet_room(api_client wire/kube USES fauxlet::http fauxlet::kube)
fauxlet_room(real wire/host USES fauxlet::api_client fauxlet::plugin)
target_include_directories(fauxlet_real INTERFACE "${PROJECT_SOURCE_DIR}")

fauxlet_messages(fauxlet_messages "${CMAKE_CURRENT_SOURCE_DIR}/wire/proto")
fauxlet_room(proto wire/proto USES fauxlet::plugin fauxlet_messages)
fauxlet_room(ttrpc wire/ttrpc USES fauxlet::io fauxlet::plugin PRIVATE fauxlet::proto)
fauxlet_room(wire_rpc wire/grpc USES fauxlet::ttrpc PRIVATE fauxlet::proto fauxlet_grpc_libraries)

fauxlet_deployable(fauxlet-operator cmd/operator fauxlet::lvm fauxlet::module)
fauxlet_deployable(fauxlet-cpu-driver cmd/cpu_driver fauxlet::cpu_driver fauxlet::wire_rpc)
