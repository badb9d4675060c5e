# Spreads a sweep over CTest's jobs, and merges the shards into report.html:
#
#   cmake -S . -B build -DSCENARIOS=/path/to/scenarios && ctest --test-dir build -j 4
cmake_minimum_required(VERSION 3.25)
project(sweep LANGUAGES NONE)
enable_testing()

find_program(FAUXLET fauxlet REQUIRED)
set(SCENARIOS "${PROJECT_SOURCE_DIR}/scenarios" CACHE PATH "The scenarios to play")
set(SEEDS 1000 CACHE STRING "Seeds for each scenario")
set(SHARDS 4 CACHE STRING "Tests to spread them over")

foreach(shard RANGE 1 ${SHARDS})
  add_test(NAME shard-${shard}
           COMMAND "${FAUXLET}" run "${SCENARIOS}" --chaos --seeds ${SEEDS} -j 1
                   --shard ${shard}/${SHARDS} --json shard-${shard}.json)
  set_tests_properties(shard-${shard} PROPERTIES FIXTURES_REQUIRED sweep)
  list(APPEND reports shard-${shard}.json)
endforeach()

# As a fixture's set-up and clean-up, these run before and after the shards, even if some fail.
add_test(NAME forget COMMAND "${CMAKE_COMMAND}" -E rm -f ${reports})
set_tests_properties(forget PROPERTIES FIXTURES_SETUP sweep)
add_test(NAME report COMMAND "${FAUXLET}" report ${reports} --html report.html --junit junit.xml)
set_tests_properties(report PROPERTIES FIXTURES_CLEANUP sweep)
