find_package(Boost 1.81 REQUIRED CONFIG)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# fauxlet_static_libraries(TARGET NAME...)
# Links archives where there are any. A packaged program then needs only the C library, and does not spend longer on
# loading gRPC's fifty shared libraries than on a scenario.
function(fauxlet_static_libraries target)
  set(files "")
  list(REMOVE_ITEM ARGN dl m pthread rt)
  foreach(name IN LISTS ARGN)
    find_library(FAUXLET_LIBRARY_${name} NAMES lib${name}.a ${name} HINTS ${grpc_LIBRARY_DIRS})
    mark_as_advanced(FAUXLET_LIBRARY_${name})
    if(FAUXLET_LIBRARY_${name})
      list(APPEND files "${FAUXLET_LIBRARY_${name}}")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES files)
  set_property(GLOBAL APPEND PROPERTY FAUXLET_LIBRARIES ${files})
  list(JOIN files "," files)
  add_library(${target} INTERFACE)
  target_link_libraries(${target} INTERFACE "$<LINK_GROUP:RESCAN,${files}>" Threads::Threads ${CMAKE_DL_LIBS})
endfunction()

# fauxlet_static_package(TARGET PACKAGE...)
# Does the same for all that these packages of pkg-config need.
function(fauxlet_static_package target)
  pkg_check_modules(${target} REQUIRED ${ARGN})
  fauxlet_static_libraries(${target} ${${target}_STATIC_LIBRARIES})
  target_include_directories(${target} SYSTEM INTERFACE ${${target}_INCLUDE_DIRS})
endfunction()

fauxlet_static_package(fauxlet_abseil absl_strings absl_time)
fauxlet_static_package(fauxlet_openssl openssl>=3)
fauxlet_static_package(fauxlet_re2 re2)
fauxlet_static_package(fauxlet_yaml yaml-0.1)
fauxlet_static_package(fauxlet_zlib zlib)

find_path(FAUXLET_UTFCPP_FOLDER utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

find_path(FAUXLET_FMT_FOLDER fmt/format-inl.h REQUIRED)
add_library(fauxlet_fmt STATIC cmake/fmt.cpp)
target_include_directories(fauxlet_fmt SYSTEM PUBLIC "${FAUXLET_FMT_FOLDER}")
set_property(GLOBAL APPEND PROPERTY FAUXLET_OWN_LIBRARIES fauxlet_fmt)

# The program is a fifth slower on a large cluster without it.
find_library(FAUXLET_JEMALLOC libjemalloc_pic.a)
