find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(mimalloc QUIET)
find_package(nlohmann_json 3.11 REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
# Each RE2 release has a library name of its own, which would tie our packages to one distribution.
find_library(FAUXLET_RE2_ARCHIVE libre2.a HINTS ${re2_LIBRARY_DIRS})
if(FAUXLET_RE2_ARCHIVE AND re2_STATIC_LIBRARIES STREQUAL "re2")
  set_target_properties(PkgConfig::re2 PROPERTIES INTERFACE_LINK_LIBRARIES "${FAUXLET_RE2_ARCHIVE}")
endif()
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)

find_package(Boost 1.81 REQUIRED CONFIG)
find_package(OpenSSL 3 REQUIRED)
find_package(Threads REQUIRED)
