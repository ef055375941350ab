# libproflint, static (proflint::static) and shared (proflint::shared).

add_library(proflint_dependencies INTERFACE)

# Adds a library to `target`, found by its header and by its name. Without a name it is a header only.
function(proflint_require target package header)
  string(MAKE_C_IDENTIFIER "PROFLINT_${header}" key)
  find_path(${key}_DIRECTORY ${header})
  set(library "")
  if(ARGC GREATER 3)
    find_library(${key}_LIBRARY ${ARGV3})
    set(library ${${key}_LIBRARY})
  endif()
  if(NOT ${key}_DIRECTORY OR library MATCHES "-NOTFOUND$")
    message(FATAL_ERROR "${header} or its library is missing. Install ${package} (Debian's name), "
                        "or run scripts/setup, which installs everything.")
  endif()
  target_include_directories(${target} SYSTEM INTERFACE ${${key}_DIRECTORY})
  target_link_libraries(${target} INTERFACE ${library})
  set_property(TARGET ${target} APPEND PROPERTY LIBRARY_NAMES ${ARGN})
endfunction()

proflint_require(proflint_dependencies libdeflate-dev libdeflate.h deflate)
proflint_require(proflint_dependencies zlib1g-dev zlib.h z)
proflint_require(proflint_dependencies libzstd-dev zstd.h zstd)
proflint_require(proflint_dependencies liblz4-dev lz4frame.h lz4)
proflint_require(proflint_dependencies libcjson-dev cjson/cJSON.h cjson)
proflint_require(proflint_dependencies libyajl-dev yajl/yajl_parse.h yajl)
proflint_require(proflint_dependencies libiberty-dev libiberty/demangle.h iberty)
proflint_require(proflint_dependencies libpcre2-dev pcre2.h pcre2-8)
proflint_require(proflint_dependencies libxxhash-dev xxhash.h)
target_link_libraries(proflint_dependencies INTERFACE m)

if(PROFLINT_ELF)
  find_path(PROFLINT_ELF_DIRECTORY gelf.h PATH_SUFFIXES libelf)
  find_library(PROFLINT_ELF_LIBRARY elf)
endif()
if(PROFLINT_ELF AND PROFLINT_ELF_DIRECTORY AND PROFLINT_ELF_LIBRARY)
  set(PROFLINT_HAS_LIBELF ON)
  set_property(TARGET proflint_dependencies APPEND PROPERTY LIBRARY_NAMES elf)
  target_link_libraries(proflint_dependencies INTERFACE ${PROFLINT_ELF_LIBRARY})
  target_include_directories(proflint_dependencies SYSTEM INTERFACE ${PROFLINT_ELF_DIRECTORY})
  set_source_files_properties(${PROJECT_SOURCE_DIR}/proto/elf/read.c
    PROPERTIES COMPILE_DEFINITIONS PL_HAS_LIBELF)
else()
  message(STATUS "Building without libelf (Debian's libelf-dev), and so without --binary")
endif()

set(patterns base model wrap proto validate repair rules targets transform report lib)
list(TRANSFORM patterns REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0/*.c")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})

# The registry is the list of rule files: rules/FAMILY/NAME.c defines pl_rule_FAMILY_NAME.
file(GLOB rules CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/rules
     ${PROJECT_SOURCE_DIR}/rules/*/*.c)
list(TRANSFORM rules REPLACE "(.+)/.+" "\"\\1\",\n" OUTPUT_VARIABLE families)
list(REMOVE_DUPLICATES families)
list(JOIN families "" families)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/rules/families.inc CONTENT "${families}")
list(TRANSFORM rules REPLACE "(.+)/(.+)\\.c" "PL_RULE(pl_rule_\\1_\\2)\n")
list(JOIN rules "" rules)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/rules/list.inc CONTENT "${rules}")

set(page_folder ${PROJECT_SOURCE_DIR}/report/view/flamegraph)
set(page ${PROJECT_BINARY_DIR}/generated/flamegraph/page.inc)
file(GLOB page_parts CONFIGURE_DEPENDS ${page_folder}/page.* ${page_folder}/*.js)
add_custom_command(OUTPUT ${page}
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${page_folder} -DOUTPUT=${page}
          -P ${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake
  DEPENDS ${page_parts} ${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake
  VERBATIM)
add_custom_target(proflint_page DEPENDS ${page})

add_library(proflint_objects OBJECT ${sources})
add_dependencies(proflint_objects proflint_page)
target_include_directories(proflint_objects PUBLIC
  ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(proflint_objects
  PUBLIC proflint_dependencies
  PRIVATE proflint_warnings proflint_hardening)
target_compile_definitions(proflint_objects PRIVATE _DEFAULT_SOURCE)
set_target_properties(proflint_objects PROPERTIES C_VISIBILITY_PRESET hidden)

# The library with its internal symbols, for this project's own programs.
add_library(proflint_internal STATIC $<TARGET_OBJECTS:proflint_objects>)
target_include_directories(proflint_internal PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(proflint_internal PRIVATE proflint_dependencies)

add_library(proflint_shared SHARED $<TARGET_OBJECTS:proflint_objects>)
target_link_libraries(proflint_shared PRIVATE proflint_dependencies proflint_hardening)
set_target_properties(proflint_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# PROFLINT_NEEDS names the libraries that a user of the static one must link too.
get_target_property(PROFLINT_NEEDS proflint_dependencies LIBRARY_NAMES)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
  target_link_options(proflint_shared PRIVATE LINKER:--version-script=${exports})
  set_target_properties(proflint_shared PROPERTIES LINK_DEPENDS ${exports})

  # An archive hides nothing, so its members and the demangler are first joined into one object,
  # whose other symbols can then be local. That takes machine code, and so no LTO.
  set_target_properties(proflint_objects PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
  proflint_given_flags(given "${CMAKE_BUILD_TYPE}")
  if(given MATCHES -flto)
    target_compile_options(proflint_objects PRIVATE -fno-lto)
  endif()
  # A section group would be merged with the host's, and take its local symbols away.
  execute_process(COMMAND ${CMAKE_LINKER} --help OUTPUT_VARIABLE help ERROR_QUIET)
  string(REGEX MATCH --force-group-allocation ungroup "${help}")
  set(sealed ${PROJECT_BINARY_DIR}/sealed$<CONFIG>.o)
  add_custom_command(OUTPUT ${sealed}
    COMMAND ${CMAKE_LINKER} -r ${ungroup} -o ${sealed}
            --whole-archive $<TARGET_FILE:proflint_internal> --no-whole-archive
            ${PROFLINT_libiberty_demangle_h_LIBRARY}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=proflint_* ${sealed}
    DEPENDS proflint_internal
    VERBATIM)
  add_library(proflint_static STATIC ${sealed})
  list(REMOVE_ITEM PROFLINT_NEEDS iberty)
else()
  add_library(proflint_static STATIC $<TARGET_OBJECTS:proflint_objects>)
endif()
get_target_property(libraries proflint_dependencies INTERFACE_LINK_LIBRARIES)
target_link_libraries(proflint_static INTERFACE "$<BUILD_INTERFACE:${libraries}>")

foreach(kind static shared)
  add_library(proflint::${kind} ALIAS proflint_${kind})
  target_include_directories(proflint_${kind}
    INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  set_target_properties(proflint_${kind} PROPERTIES
    OUTPUT_NAME proflint EXPORT_NAME ${kind} LINKER_LANGUAGE C)
endforeach()
