find_package(Threads REQUIRED)

# The gate shares the options and the configuration.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(proflint_cli_parts STATIC ${sources})
target_include_directories(proflint_cli_parts PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(proflint_cli_parts
  PUBLIC _XOPEN_SOURCE=700 _DEFAULT_SOURCE _FILE_OFFSET_BITS=64)
target_link_libraries(proflint_cli_parts
  PUBLIC proflint_internal proflint_dependencies Threads::Threads
  PRIVATE proflint_warnings proflint_hardening)

add_executable(proflint main.c)
target_link_libraries(proflint PRIVATE proflint_cli_parts proflint_warnings proflint_hardening)
set_target_properties(proflint PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT PROFLINT_GATE)
  set_source_files_properties(commands/gate.c PROPERTIES COMPILE_DEFINITIONS WITHOUT_GATE)
endif()

# Loading a shared library takes longer than checking a small profile. An archive that comes ahead
# of its shared twin leaves that unneeded. libelf stays shared for its licence, and it loads zlib.
if(PROFLINT_BUNDLE AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_link_libraries(proflint PRIVATE proflint_internal)
  target_link_options(proflint PRIVATE LINKER:--as-needed,--gc-sections)
  foreach(name deflate zstd lz4 yajl_s pcre2-8)
    find_library(PROFLINT_${name}_ARCHIVE lib${name}.a)
    if(PROFLINT_${name}_ARCHIVE)
      target_link_libraries(proflint PRIVATE ${PROFLINT_${name}_ARCHIVE})
    endif()
  endforeach()
endif()
if(PROFLINT_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  # The tests start it thousands of times, and this spares two fifths of each start.
  target_link_options(proflint PRIVATE -static-libasan -static-libubsan -no-pie)
endif()

# Makes `file` with `proflint generate WHAT`.
function(proflint_generate what file)
  set(path ${CMAKE_CURRENT_BINARY_DIR}/${what}/${file})
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${what})
  add_custom_command(OUTPUT ${path}
    COMMAND proflint generate ${what} > ${path}
    DEPENDS proflint
    VERBATIM)
  add_custom_target(proflint_${what} ALL DEPENDS ${path})
  set_target_properties(proflint_${what} PROPERTIES FILE ${path})
endfunction()

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  proflint_generate(man proflint.1)
  proflint_generate(bash proflint)
  proflint_generate(zsh _proflint)
  proflint_generate(fish proflint.fish)
endif()
