# Tests of the files that are installed.

if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  return()
endif()

set(binaries $<TARGET_FILE:proflint> $<TARGET_FILE:proflint_shared>)
if(PROFLINT_GATE)
  list(APPEND binaries $<TARGET_FILE:proflint-gate>)
endif()
add_test(NAME package/hardening
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/hardening.sh
          "$<JOIN:$<TARGET_GENEX_EVAL:proflint_hardening,$<TARGET_PROPERTY:proflint_hardening,DEFENCES>>, >"
          $<TARGET_FILE:proflint_internal> ${binaries})
set_tests_properties(package/hardening PROPERTIES SKIP_RETURN_CODE 77)

add_test(NAME package/symbols
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/symbols.sh
          $<TARGET_FILE:proflint_static> $<TARGET_FILE:proflint_shared> ${binaries})
