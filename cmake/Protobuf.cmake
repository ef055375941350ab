# protobuf for the tests and the examples; the library and the program need none.
#
#   PROFLINT_PROTOC  the path of protoc
#   proflint_upb     upb and the code generated from proto/*/*.proto: #include "pprof/pprof.upb.h"
#
# protobuf's own CMake package is not used: it demands C++17, pulls Abseil and zlib from its prefix,
# and accepts requests for one major version only.

# Looks for protobuf 30 or later with upb. The arguments are search options of find_program().
# Generated code must match the runtime, so every part comes from the generator's prefix. Sets
# PROFLINT_PROTOC and PROFLINT_UPB_{TOOLS,INCLUDE,LIBRARY,UTF8} only if all are there.
function(proflint_find_protobuf)
  find_program(pb_minitable protoc-gen-upb_minitable ${ARGN} NO_CACHE)
  if(NOT pb_minitable)
    return()
  endif()
  file(REAL_PATH ${pb_minitable} pb_minitable)
  cmake_path(GET pb_minitable PARENT_PATH tools)
  cmake_path(GET tools PARENT_PATH prefix)

  set(only_there PATHS ${prefix} NO_DEFAULT_PATH NO_CACHE)
  set(libraries PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE} lib lib64)
  find_program(pb_protoc protoc PATH_SUFFIXES bin ${only_there})
  find_program(pb_generator protoc-gen-upb PATH_SUFFIXES bin ${only_there})
  find_path(pb_include upb/wire/decode.h PATH_SUFFIXES include ${only_there})
  find_library(pb_upb upb ${libraries} ${only_there})
  find_library(pb_utf8 utf8_range ${libraries} ${only_there})
  if(NOT (pb_protoc AND pb_generator AND pb_include AND pb_upb AND pb_utf8))
    return()
  endif()

  execute_process(COMMAND ${pb_protoc} --version OUTPUT_VARIABLE banner ERROR_QUIET)
  string(REGEX MATCH "[0-9]+\\.[0-9.]+" release "${banner}")
  if(NOT release VERSION_GREATER_EQUAL 30)
    return()
  endif()

  message(STATUS "Using protobuf ${release} from ${prefix}")
  set(PROFLINT_PROTOC ${pb_protoc} PARENT_SCOPE)
  set(PROFLINT_UPB_TOOLS ${tools} PARENT_SCOPE)
  set(PROFLINT_UPB_INCLUDE ${pb_include} PARENT_SCOPE)
  set(PROFLINT_UPB_LIBRARY ${pb_upb} PARENT_SCOPE)
  set(PROFLINT_UPB_UTF8 ${pb_utf8} PARENT_SCOPE)
endfunction()

unset(PROFLINT_UPB_LIBRARY)
proflint_find_protobuf()
if(NOT PROFLINT_UPB_LIBRARY)
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/conda-env protobuf)
  proflint_find_protobuf(PATHS ${PROJECT_SOURCE_DIR}/.deps/protobuf/bin NO_DEFAULT_PATH)
endif()
if(NOT PROFLINT_UPB_LIBRARY)
  message(FATAL_ERROR
    "The tests need protobuf 30 or later with upb and its generators. Install micromamba, mamba "
    "or conda, and the build gets conda-forge's libprotobuf; or install protobuf and name its "
    "prefix in CMAKE_PREFIX_PATH. -DPROFLINT_TESTS=OFF builds the program and the library "
    "without it.")
endif()

function(proflint_add_upb)
  set(root ${PROJECT_SOURCE_DIR}/proto)
  set(output ${PROJECT_BINARY_DIR}/upb)
  file(MAKE_DIRECTORY ${output})

  file(GLOB schemas CONFIGURE_DEPENDS ${root}/*/*.proto)
  set(generated "")
  foreach(schema IN LISTS schemas)
    cmake_path(RELATIVE_PATH schema BASE_DIRECTORY ${root} OUTPUT_VARIABLE stem)
    cmake_path(REMOVE_EXTENSION stem LAST_ONLY)
    foreach(suffix upb.h upb.c upb_minitable.h upb_minitable.c)
      list(APPEND generated ${output}/${stem}.${suffix})
    endforeach()
  endforeach()
  add_custom_command(OUTPUT ${generated}
    COMMAND ${PROFLINT_PROTOC} -I ${root} ${schemas}
            --plugin=protoc-gen-upb=${PROFLINT_UPB_TOOLS}/protoc-gen-upb
            --plugin=protoc-gen-upb_minitable=${PROFLINT_UPB_TOOLS}/protoc-gen-upb_minitable
            --upb_out=${output} --upb_minitable_out=${output}
    DEPENDS ${schemas} ${PROFLINT_PROTOC}
    COMMENT "Generating upb code from proto/"
    VERBATIM)

  # A conda prefix also holds zlib and the GCC runtime. Linking a copy of utf8_range keeps the
  # prefix out of the tests' rpath, so that they load the same libraries as the program.
  file(COPY ${PROFLINT_UPB_UTF8} DESTINATION ${output}/lib FOLLOW_SYMLINK_CHAIN)
  cmake_path(GET PROFLINT_UPB_UTF8 FILENAME utf8)

  add_library(proflint_upb STATIC ${generated})
  target_include_directories(proflint_upb SYSTEM PUBLIC ${output} ${PROFLINT_UPB_INCLUDE})
  target_link_libraries(proflint_upb PUBLIC ${PROFLINT_UPB_LIBRARY} ${output}/lib/${utf8})
  set_target_properties(proflint_upb PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

proflint_add_upb()
