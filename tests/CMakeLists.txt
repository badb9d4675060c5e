find_package(GTest REQUIRED)

# Not part of the default build: tools/test makes them.
add_custom_target(tests)

# The load generator alone is optimised: for tests, that costs more than it saves.
add_executable(api_load EXCLUDE_FROM_ALL benchmarks/api_load/main.cpp)
target_include_directories(api_load PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(api_load PRIVATE fauxlet::api_client fauxlet_fmt)
add_dependencies(tests api_load)
add_compile_options(-O0)

add_library(stalls MODULE EXCLUDE_FROM_ALL sim/clock/main/stalls.cpp)
add_dependencies(tests stalls)

# Whatever uses the precompiled headers needs their libraries' definitions.
link_libraries(GTest::gmock fauxlet_fmt)
fauxlet_precompile(fauxlet_test_headers <gmock/gmock.h>)

# fauxlet_tests(FOLDER target...)
# Makes the GoogleTest program test_FOLDER of the sources beneath FOLDER.
function(fauxlet_tests folder)
  fauxlet_collect_sources("${CMAKE_CURRENT_SOURCE_DIR}/${folder}" sources)
  list(FILTER sources EXCLUDE REGEX "/main/[^/]*$")
  if(NOT sources)
    return()
  endif()
  string(MAKE_C_IDENTIFIER "test_${folder}" target)
  add_executable(${target} EXCLUDE_FROM_ALL ${sources})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE ${ARGN} fauxlet::executor GTest::gmock_main)
  fauxlet_use_unity(${target})
  add_dependencies(tests ${target})
  add_test(NAME ${folder} COMMAND ${target} --gtest_brief=1 WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endfunction()

fauxlet_tests(src/core fauxlet::core nlohmann_json::nlohmann_json)

fauxlet_tests(src/kube fauxlet::kube fauxlet::host)

fauxlet_tests(src/cel fauxlet::cel)

# Replays the conformance cases of the CEL specification: cel_conformance CASES.jsonl
add_executable(cel_conformance EXCLUDE_FROM_ALL reference/cel_conformance.cpp)
target_include_directories(cel_conformance PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(cel_conformance PRIVATE fauxlet::cel)
add_dependencies(tests cel_conformance)

fauxlet_tests(src/cdi fauxlet::cdi fauxlet::host)

fauxlet_tests(src/plugin fauxlet::plugin fauxlet::host)

fauxlet_tests(src/wire/grpc fauxlet::wire_rpc)

fauxlet_tests(src/wire/ttrpc fauxlet::ttrpc)

add_test(NAME src/cmd/cpu_driver COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/src/cmd/cpu_driver/program.sh"
         $<TARGET_FILE:fauxlet> $<TARGET_FILE:fauxlet-cpu-driver>)
set_tests_properties(src/cmd/cpu_driver PROPERTIES SKIP_RETURN_CODE 77)

fauxlet_tests(src/drivers/cpu fauxlet::cpu_driver fauxlet::host)

fauxlet_tests(src/controllers/lvm fauxlet::lvm fauxlet::host)

fauxlet_tests(src/admission fauxlet::admission fauxlet::host)

fauxlet_tests(src/controllers/module fauxlet::module fauxlet::host)

fauxlet_tests(src/wire/io fauxlet::io fauxlet::host)

fauxlet_tests(src/wire/http fauxlet::http)

fauxlet_tests(src/wire/host fauxlet::real fauxlet::host)

fauxlet_tests(fakes/apiserver fauxlet::api_front)

# Replays recorded API cases in-process: api_replay FILE...
fauxlet_collect_sources("${CMAKE_CURRENT_SOURCE_DIR}/reference/api_replay" api_replay_sources)
add_executable(api_replay EXCLUDE_FROM_ALL ${api_replay_sources})
target_include_directories(api_replay PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(api_replay PRIVATE fauxlet::api_front fauxlet::executor)
fauxlet_use_unity(api_replay)
add_dependencies(tests api_replay)
file(GLOB api_cases CONFIGURE_DEPENDS reference/api/*.yaml reference/api_cases/*.yaml)
add_test(NAME api-cases COMMAND api_replay ${api_cases})

fauxlet_tests(fakes/common fauxlet::common)

fauxlet_tests(fakes/scheduler fauxlet::scheduler)

fauxlet_tests(fakes/controllers fauxlet::controllers)

fauxlet_tests(fakes/host fauxlet::clock fauxlet::host)

fauxlet_tests(fakes/runtime fauxlet::runtime)

fauxlet_tests(fakes/scripted fauxlet::scripted fauxlet::host)

fauxlet_tests(fakes/kubelet fauxlet::sim)

fauxlet_tests(sim fauxlet::sim)

fauxlet_tests(fuzz fauxlet::sim fauxlet::proto)
if(FAUXLET_FUZZ)
  add_executable(fuzzer fuzz/main/fuzzer.cpp fuzz/targets.cpp)
  target_include_directories(fuzzer PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(fuzzer PRIVATE fauxlet::sim fauxlet::proto -fsanitize=fuzzer)
endif()

set(example "${PROJECT_SOURCE_DIR}/docs/examples/node-labeller")
add_executable(node_labeller EXCLUDE_FROM_ALL "${example}/node_labeller.cpp" "${example}/simulated.cpp")
target_link_libraries(node_labeller PRIVATE fauxlet::sim)
fauxlet_use_unity(node_labeller)
set_source_files_properties("${example}/node_labeller.cpp" "${example}/simulated.cpp" PROPERTIES UNITY_GROUP docs_examples)
add_dependencies(tests node_labeller)
add_test(NAME example COMMAND node_labeller run "${example}")

fauxlet_tests(reports fauxlet::reports)
foreach(script report_files html_report shard_examples)
  add_test(NAME reports/${script} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/reports/${script}.sh" $<TARGET_FILE:fauxlet>)
  set_tests_properties(reports/${script} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

add_test(NAME serve COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/serve.sh" $<TARGET_FILE:fauxlet>)
add_test(NAME serve-watchers
         COMMAND fauxlet serve -- sh -c [["$0" "$KUBECONFIG" watch 1 500 8]] $<TARGET_FILE:api_load>)

add_test(NAME command-line COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/command_line.sh" $<TARGET_FILE:fauxlet>)
add_dependencies(tests fauxlet-operator)
add_test(NAME real-client
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/real_client.sh" $<TARGET_FILE:fauxlet> $<TARGET_FILE:fauxlet-operator>)
add_test(NAME users-files COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/users_files.sh" $<TARGET_FILE:fauxlet>)
add_test(NAME explain-cases COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/reference/explain_cases.sh" $<TARGET_FILE:fauxlet>)
add_test(NAME saved-files COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/saved_files.sh" $<TARGET_FILE:fauxlet>)
# AddressSanitizer cannot start under a memory cap, and unoptimised code takes a minute over these inputs.
if(NOT FAUXLET_SANITIZE AND NOT FAUXLET_COVERAGE)
  add_test(NAME limits COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/limits.sh" $<TARGET_FILE:fauxlet>)
endif()
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT FAUXLET_COVERAGE AND EXISTS /etc/debian_version)
  add_test(NAME installed COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/installed.sh" "${PROJECT_BINARY_DIR}")
endif()
foreach(suite allocation cdi kubelet workloads)
  add_test(NAME reference/${suite} COMMAND fauxlet run "${CMAKE_CURRENT_SOURCE_DIR}/reference/${suite}")
endforeach()
add_test(NAME reference/explain
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/reference/explain.sh" $<TARGET_FILE:fauxlet> "${CMAKE_CURRENT_SOURCE_DIR}/reference/explain")
add_test(NAME reference/storage COMMAND fauxlet run "${CMAKE_CURRENT_SOURCE_DIR}/reference/storage")
add_test(NAME scenarios COMMAND fauxlet run "${PROJECT_SOURCE_DIR}/scenarios")
add_test(NAME reference/cluster COMMAND fauxlet run "${CMAKE_CURRENT_SOURCE_DIR}/reference/cluster")
fauxlet_tests(programs fauxlet::sim)
add_test(NAME programs/scenarios COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/programs/programs.sh" $<TARGET_FILE:fauxlet>)
set_tests_properties(programs/scenarios PROPERTIES SKIP_RETURN_CODE 77)
