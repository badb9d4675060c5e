fauxlet_room(executor executor USES fauxlet::core)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  fauxlet_room(clock clock USES fauxlet::executor fauxlet::io)
else()
  fauxlet_room(clock clock USES fauxlet::executor fauxlet::io EXCEPT "/sim/clock/tracer/")
endif()
if(FAUXLET_PROFILE STREQUAL "use")
  # Link-time optimisation would part the vDSO's assembly from the code that names it.
  target_compile_options(fauxlet_clock PRIVATE -fno-lto)
endif()

fauxlet_room(sim . EXCEPT "/sim/(executor|main|clock|clock/tracer)/[^/]*$"
             USES fauxlet::clock fauxlet::reports
                  fauxlet::api_front fauxlet::http fauxlet::controllers fauxlet::kubelet fauxlet::scheduler fauxlet::scripted
                  fauxlet::certmanager fauxlet::cpu_driver fauxlet::lvm fauxlet::module
             PRIVATE CLI11::CLI11 fauxlet::api_client)
fauxlet_embed(sim fauxlet::sim::schema_source scenario/schema.yaml)
fauxlet_embed(sim fauxlet::sim::first_scenario cli/first-scenario.yaml)
target_compile_definitions(fauxlet_sim PRIVATE FAUXLET_VERSION="${PROJECT_VERSION}")

add_executable(fauxlet main/main.cpp)
add_executable(fauxlet::fauxlet ALIAS fauxlet)
target_link_libraries(fauxlet PRIVATE fauxlet::sim)
if(FAUXLET_JEMALLOC AND NOT FAUXLET_SANITIZE)
  target_link_libraries(fauxlet PRIVATE "${FAUXLET_JEMALLOC}")
endif()
fauxlet_ship(fauxlet)
