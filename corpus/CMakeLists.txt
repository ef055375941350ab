# Compiles each example into the build tree. See README.md.

file(GLOB_RECURSE examples CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     *.txtpb *.hex *.text *.json)
file(GLOB_RECURSE schemas ${PROJECT_SOURCE_DIR}/proto/*.proto)
set(compiler ${CMAKE_CURRENT_SOURCE_DIR}/compile)

set(profiles "")
foreach(example IN LISTS examples)
  string(REGEX REPLACE "\\.(txtpb|hex|text)$" .pb profile ${example})
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${example})
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${profile})
  add_custom_command(OUTPUT ${output}
    COMMAND ${compiler} ${PROFLINT_PROTOC} ${source} ${output}
    DEPENDS ${source} ${compiler} ${schemas}
    COMMENT ""
    VERBATIM)
  list(APPEND profiles ${output})
endforeach()
add_custom_target(proflint_corpus ALL DEPENDS ${profiles})
