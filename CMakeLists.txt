cmake_minimum_required(VERSION 3.25)
project(fauxlet VERSION 0.1.0 DESCRIPTION "A Kubernetes cluster in one program, for testing DRA drivers and node operators"
        LANGUAGES CXX)

option(FAUXLET_TESTS "Offer the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(FAUXLET_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(FAUXLET_FUZZ "Build for libFuzzer" OFF)
option(FAUXLET_COVERAGE "Count the lines and branches of src/ that run" OFF)
set(FAUXLET_PROFILE "" CACHE STRING "The stage of a profile-guided build by g++: generate or use")
option(FAUXLET_UNITY "Compile each folder as one file" ON)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Grpc.cmake)
include(cmake/Rooms.cmake)

fauxlet_precompile(fauxlet_headers)
add_subdirectory(src)
add_subdirectory(fakes)
add_subdirectory(reports)
add_subdirectory(sim)

include(cmake/FauxletScenarios.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
endif()

if(FAUXLET_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
