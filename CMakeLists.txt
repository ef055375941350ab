cmake_minimum_required(VERSION 3.21)

file(STRINGS include/proflint.h version_line REGEX "define PROFLINT_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(proflint VERSION ${version} LANGUAGES C)

option(PROFLINT_TESTS "Build the tests and the examples, which need protobuf"
       ${PROJECT_IS_TOP_LEVEL})
option(PROFLINT_GATE "Build the gate, which needs network libraries" ${PROJECT_IS_TOP_LEVEL})
option(PROFLINT_ELF "Check mappings against ELF files, if libelf is found" ON)
option(PROFLINT_BUNDLE "Link the codecs into the program, where they come as archives" ON)
option(PROFLINT_HARDEN "Use the usual hardening flags in optimised builds" ON)
option(PROFLINT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(PROFLINT_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Hardening.cmake)
include(cmake/Library.cmake)
add_subdirectory(cli)
if(PROFLINT_GATE)
  add_subdirectory(gate)
endif()

install(TARGETS proflint_static proflint_shared)
install(FILES include/proflint.h TYPE INCLUDE)

if(PROFLINT_TESTS)
  include(cmake/Protobuf.cmake)
  enable_testing()
  add_subdirectory(corpus)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
