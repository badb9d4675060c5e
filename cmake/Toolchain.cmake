if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# -O3 takes much longer to compile and runs no faster.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(FAUXLET_CCACHE ccache)
if(FAUXLET_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With a base folder, checkouts in different places share their results. Precompiled headers need the sloppiness.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
      CCACHE_SLOPPINESS=pch_defines,time_macros ${FAUXLET_CCACHE})
endif()

# RE2 asks for it, and a precompiled header serves only files with the same options.
add_compile_options(-pthread)

# Designated initialisers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
if(PROJECT_IS_TOP_LEVEL)
  add_compile_options(-Werror)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # In a unity file, g++ takes each source for a header, and objects to its anonymous types in coroutine frames.
  add_compile_options(-Wno-subobject-linkage)
  # It would spend a tenth of its time collecting its own garbage.
  add_compile_options(--param=ggc-min-heapsize=524288)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  # Its optimiser takes the members that a designated initialiser leaves at their defaults for uninitialised.
  # CI does not see its other new warnings, so they must not stop a user's build.
  add_compile_options(-Wno-maybe-uninitialized -Wno-error)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # g++ 12 warns of overlapping copies in plain std::string concatenation (GCC bug 105329).
  add_compile_options(-Wno-restrict)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # clang blames every caller of std::stable_sort for a deprecated call inside libstdc++ 12.
  add_compile_options(-Wno-deprecated-declarations)
  # Equal precompiled headers let ccache reuse what was compiled with them.
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
endif()

if(FAUXLET_PROFILE STREQUAL "generate")
  add_compile_options(-fprofile-generate -w)
  add_link_options(-fprofile-generate)
elseif(FAUXLET_PROFILE STREQUAL "use")
  # What the scenarios never run, such as serving, must not be taken for cold. Warnings are the default build's job.
  add_compile_options(-fprofile-use -fprofile-partial-training -fprofile-correction -w)
  # The objects also hold ordinary code, which is all that the installed archive keeps.
  add_compile_options(-flto -ffat-lto-objects)
  add_link_options("$<IF:$<STREQUAL:$<TARGET_PROPERTY:NAME>,fauxlet>,-flto=auto,-fno-lto>" -w)
endif()

if(FAUXLET_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
if(FAUXLET_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
