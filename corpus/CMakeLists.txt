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

# The tests leave out the examples of --binary where these files are missing.
if(PROFLINT_HAS_LIBELF)
  add_executable(proflint_make_elf make_elf.c)
  target_link_libraries(proflint_make_elf PRIVATE proflint_warnings)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/binary)
  file(MAKE_DIRECTORY ${folder}/broken)
  add_custom_command(OUTPUT ${folder}/app ${folder}/app-32 ${folder}/app-big ${folder}/broken/app
    COMMAND proflint_make_elf ${folder}/app 64 little
    COMMAND proflint_make_elf ${folder}/app-32 32 big
    COMMAND proflint_make_elf ${folder}/app-big 64 big
    COMMAND proflint_make_elf ${folder}/broken/app 64 little
    COMMAND ${CMAKE_COMMAND} -E touch ${folder}/broken/server
    DEPENDS proflint_make_elf
    VERBATIM)
  list(APPEND profiles ${folder}/app)
endif()
add_custom_target(proflint_corpus ALL DEPENDS ${profiles})
