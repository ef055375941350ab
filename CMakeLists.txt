cmake_minimum_required(VERSION 3.21)

file(STRINGS include/proflint.h version_line REGEX "define PROFLINT_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(proflint VERSION ${version} LANGUAGES C
  DESCRIPTION "Validate and repair performance profiles")

option(PROFLINT_TESTS "Build the tests and the examples, which need protobuf"
       ${PROJECT_IS_TOP_LEVEL})
option(PROFLINT_GATE "Build the gate, which needs network libraries" ${PROJECT_IS_TOP_LEVEL})
option(PROFLINT_INSTALL "Add rules to install and to package" ${PROJECT_IS_TOP_LEVEL})
option(PROFLINT_ELF "Check mappings against ELF files, if libelf is found" ON)
option(PROFLINT_BUNDLE "Link the codecs into the program, where they come as archives" ON)
option(PROFLINT_HARDEN "Use the usual hardening flags in optimised builds" ON)
option(PROFLINT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(PROFLINT_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
elseif(NOT PROFLINT_INSTALL AND NOT PROFLINT_TESTS)
  # A parent project builds only the targets that it uses.
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

include(cmake/Compiler.cmake)
include(cmake/Hardening.cmake)
include(cmake/Library.cmake)
add_subdirectory(cli)
if(PROFLINT_GATE)
  add_subdirectory(gate)
endif()

if(PROFLINT_INSTALL)
  include(cmake/Install.cmake)
endif()

if(PROFLINT_TESTS)
  include(cmake/Protobuf.cmake)
  enable_testing()
  add_subdirectory(corpus)
  add_subdirectory(examples)
  add_subdirectory(tests)
  add_subdirectory(fuzz)
  add_subdirectory(bench)
endif()
