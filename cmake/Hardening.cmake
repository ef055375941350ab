# proflint_hardening: link it privately into whatever becomes part of a program or a library.
#
# It has the usual defences, in optimised builds. One is left out where the toolchain refuses it,
# and where the builder's or a parent project's flags already speak of it, for or against. The
# target's property DEFENCES names those in use.

add_library(proflint_hardening INTERFACE)
if(NOT PROFLINT_HARDEN OR PROFLINT_SANITIZE)
  return()
endif()

include(CheckCSourceCompiles)
include(CheckPIESupported)

set(PROFLINT_HARDENED_TYPES Release RelWithDebInfo MinSizeRel)

# All code is position-independent already. Once CMake has checked, it links programs that way too.
proflint_given_flags(given "${CMAKE_BUILD_TYPE}")
if(NOT given MATCHES "no-pie|-static([ ;]|$)")
  check_pie_supported(LANGUAGES C)
  if(CMAKE_C_LINK_PIE_SUPPORTED)
    list(JOIN PROFLINT_HARDENED_TYPES , types)
    set_target_properties(proflint_hardening PROPERTIES DEFENCES $<$<CONFIG:${types}>:PIE>)
  endif()
endif()

# Usage: proflint_harden(NAME COMPILE|LINK PATTERN FLAG...)
# Adds the flags unless a given one matches PATTERN. PROFLINT_TAKES_NAME says whether they work.
function(proflint_harden name step pattern)
  set(CMAKE_REQUIRED_QUIET ON)
  set(CMAKE_REQUIRED_FLAGS "-O2 -Werror")
  if(step STREQUAL LINK)
    set(CMAKE_REQUIRED_LINK_OPTIONS ${ARGN} LINKER:--fatal-warnings)
  else()
    set(CMAKE_REQUIRED_DEFINITIONS ${ARGN})
  endif()
  foreach(type IN LISTS PROFLINT_HARDENED_TYPES)
    proflint_given_flags(given ${type})
    if(given MATCHES "${pattern}")
      continue()
    endif()
    check_c_source_compiles("#include <string.h>\nint main(void) { return 0; }"
                            PROFLINT_TAKES_${name})
    if(PROFLINT_TAKES_${name})
      set_property(TARGET proflint_hardening APPEND
        PROPERTY INTERFACE_${step}_OPTIONS "$<$<CONFIG:${type}>:${ARGN}>")
      set_property(TARGET proflint_hardening APPEND PROPERTY DEFENCES $<$<CONFIG:${type}>:${name}>)
    endif()
  endforeach()
endfunction()

proflint_harden(CANARIES COMPILE "stack-protector" -fstack-protector-strong)
proflint_harden(STACK_PROBES COMPILE "stack-clash-protection" -fstack-clash-protection)
proflint_harden(CET COMPILE "cf-protection" -fcf-protection=full)
proflint_harden(BTI COMPILE "branch-protection" -mbranch-protection=standard)

# Level 3 takes GCC 12 or Clang 9. It needs optimisation, and it hides calls from a sanitizer.
set(not_fortified "_FORTIFY_SOURCE|-O0|-fsanitize=")
proflint_harden(FORTIFY_3 COMPILE ${not_fortified} -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=3)
if(NOT PROFLINT_TAKES_FORTIFY_3)
  proflint_harden(FORTIFY_2 COMPILE ${not_fortified} -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
endif()

proflint_harden(RELRO LINK "relro" LINKER:-z,relro)
proflint_harden(BIND_NOW LINK "-z[, ;]?(now|lazy)" LINKER:-z,now)
proflint_harden(NO_EXEC_STACK LINK "execstack" LINKER:-z,noexecstack)
