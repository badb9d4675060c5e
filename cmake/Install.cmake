include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS fauxlet EXPORT fauxletTargets)
install(TARGETS fauxlet-operator fauxlet-cpu-driver)

# The program writes these itself, so they cannot fall behind it.
function(fauxlet_install_output destination name)
  set(file "${PROJECT_BINARY_DIR}/share/${name}")
  add_custom_command(OUTPUT "${file}" DEPENDS fauxlet
                     COMMAND "${CMAKE_COMMAND}" -E make_directory "${PROJECT_BINARY_DIR}/share"
                     COMMAND fauxlet ${ARGN} > "${file}")
  string(MAKE_C_IDENTIFIER "share_${name}" target)
  add_custom_target(${target} ALL DEPENDS "${file}")
  install(FILES "${file}" DESTINATION "${CMAKE_INSTALL_DATADIR}/${destination}")
endfunction()
fauxlet_install_output(fauxlet fauxlet.schema.json schema)
fauxlet_install_output(bash-completion/completions fauxlet completion bash)
fauxlet_install_output(zsh/vendor-completions _fauxlet completion zsh)
fauxlet_install_output(fish/vendor_completions.d fauxlet.fish completion fish)

install(DIRECTORY scenarios docs TYPE DOC)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
# These are linked in, so their licences travel with the programs.
foreach(package libabsl libboost${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR} libc-ares libcli11 libfmt libgrpc libjemalloc libprotobuf libre2 libssl libutfcpp libyaml nlohmann-json3 zlib1g)
  file(REAL_PATH "/usr/share/doc/${package}-dev/copyright" licence)
  install(FILES "${licence}" DESTINATION "${CMAKE_INSTALL_DOCDIR}/licences" RENAME "${package}" OPTIONAL)
endforeach()

# One archive holds fauxlet's libraries and those that they need, so that a user's project needs only a compiler.
get_property(own_libraries GLOBAL PROPERTY FAUXLET_OWN_LIBRARIES)
get_property(archives GLOBAL PROPERTY FAUXLET_LIBRARIES)
list(REMOVE_DUPLICATES archives)
set(shared_libraries ${archives})
list(FILTER archives INCLUDE REGEX "[.]a$")
list(FILTER shared_libraries EXCLUDE REGEX "[.]a$")
list(TRANSFORM own_libraries REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE own_archives)
set(archive "${PROJECT_BINARY_DIR}/libfauxlet.a")
add_custom_command(OUTPUT "${archive}" DEPENDS ${own_libraries} VERBATIM
                   COMMAND "${CMAKE_COMMAND}" "-DAR=${CMAKE_AR}" "-DOUTPUT=${archive}" "-DARCHIVES=${own_archives};${archives}"
                           -P "${PROJECT_SOURCE_DIR}/cmake/MergeArchives.cmake")
if(FAUXLET_PROFILE STREQUAL "use")
  # Any other release of g++ would refuse its intermediate code.
  add_custom_command(OUTPUT "${archive}" APPEND COMMAND "${CMAKE_OBJCOPY}" -R .gnu.lto_* "${archive}")
endif()
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT FAUXLET_COVERAGE)
  add_custom_target(fauxlet_archive ALL DEPENDS "${archive}")
endif()
set(archive_folder lib)
install(FILES "${archive}" DESTINATION "${archive_folder}" OPTIONAL)
install(DIRECTORY include/fauxlet TYPE INCLUDE)

set(package_folder "${CMAKE_INSTALL_DATADIR}/cmake/fauxlet")
write_basic_package_version_file(fauxletConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(EXPORT fauxletTargets NAMESPACE fauxlet:: DESTINATION "${package_folder}")
configure_package_config_file(cmake/fauxletConfig.cmake.in package/fauxletConfig.cmake INSTALL_DESTINATION "${package_folder}"
                              PATH_VARS CMAKE_INSTALL_INCLUDEDIR archive_folder)
install(FILES "${PROJECT_BINARY_DIR}/package/fauxletConfig.cmake" cmake/FauxletScenarios.cmake
              "${PROJECT_BINARY_DIR}/fauxletConfigVersion.cmake"
        DESTINATION "${package_folder}")

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The fauxlet authors")
set(CPACK_PACKAGE_DESCRIPTION
    "It has an API server, a scheduler, controllers, kubelets and a container runtime,
plays scenario files, and tells when a container starts without its device.")
set(CPACK_PACKAGE_FILE_NAME "fauxlet-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "bubblewrap, tzdata")
include(CPack)
