# Compiles each example, PATH.txtpb or PATH.hex, to PATH.pb in the build tree. See README.md.

file(GLOB_RECURSE examples CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.txtpb *.hex)
set(compiler ${CMAKE_CURRENT_SOURCE_DIR}/compile)

set(profiles "")
foreach(example IN LISTS examples)
  cmake_path(REPLACE_EXTENSION example LAST_ONLY .pb OUTPUT_VARIABLE profile)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${example})
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${profile})
  add_custom_command(OUTPUT ${output}
    COMMAND ${compiler} ${PROFLINT_PROTOC} ${source} ${output}
    DEPENDS ${source} ${compiler} ${PROJECT_SOURCE_DIR}/proto/pprof/pprof.proto
    COMMENT ""
    VERBATIM)
  list(APPEND profiles ${output})
endforeach()
add_custom_target(proflint_corpus ALL DEPENDS ${profiles})
