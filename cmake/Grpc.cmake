find_program(FAUXLET_PROTOC protoc REQUIRED)
pkg_check_modules(grpc REQUIRED grpc++_unsecure)
pkg_check_modules(protobuf REQUIRED protobuf-lite)

list(FILTER grpc_LIBRARIES INCLUDE REGEX "^(grpc|gpr|absl)")
fauxlet_static_libraries(fauxlet_grpc_libraries ${grpc_LIBRARIES} upb address_sorting cares z)
target_include_directories(fauxlet_grpc_libraries SYSTEM INTERFACE ${grpc_INCLUDE_DIRS})
fauxlet_static_libraries(fauxlet_protobuf_libraries protobuf-lite)
target_include_directories(fauxlet_protobuf_libraries SYSTEM INTERFACE ${protobuf_INCLUDE_DIRS})

# fauxlet_messages(TARGET FOLDER)
# Makes a library of the .proto files in FOLDER. They are generated when configuring, so that linters need no build.
function(fauxlet_messages target folder)
  file(GLOB protos CONFIGURE_DEPENDS "${folder}/*.proto")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${protos})
  set(fresh "${PROJECT_BINARY_DIR}/messages/fresh")
  set(kept "${PROJECT_BINARY_DIR}/messages/include")
  file(REMOVE_RECURSE "${fresh}")
  file(MAKE_DIRECTORY "${fresh}")
  execute_process(COMMAND "${FAUXLET_PROTOC}" "--proto_path=${PROJECT_SOURCE_DIR}" "--cpp_out=${fresh}" ${protos}
                  COMMAND_ERROR_IS_FATAL ANY)

  set(includes "")
  file(GLOB_RECURSE generated RELATIVE "${fresh}" "${fresh}/*")
  foreach(file IN LISTS generated)
    # Only what has changed is written, and so compiled again.
    cmake_path(GET file PARENT_PATH parent)
    file(MAKE_DIRECTORY "${kept}/${parent}")
    file(COPY_FILE "${fresh}/${file}" "${kept}/${file}" ONLY_IF_DIFFERENT)
    if(file MATCHES "[.]cc$")
      string(APPEND includes "#include \"${file}\"\n")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/messages/messages.cpp" CONTENT "${includes}")

  add_library(${target} STATIC "${PROJECT_BINARY_DIR}/messages/messages.cpp")
  target_include_directories(${target} SYSTEM PUBLIC "${kept}")
  target_link_libraries(${target} PUBLIC fauxlet_protobuf_libraries)
  set_property(GLOBAL APPEND PROPERTY FAUXLET_OWN_LIBRARIES ${target})
  # Not our code: no warnings, coverage or sanitizers, and no time spent on optimising it.
  set_target_properties(${target} PROPERTIES COMPILE_OPTIONS "-O0;-w")
endfunction()
