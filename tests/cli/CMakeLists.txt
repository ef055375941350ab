# Tests of the program as users run it. Each NAME.sh but common.sh is the CTest test cli/NAME.

foreach(program jq xmllint groff)
  find_program(PROFLINT_PROGRAM_${program} ${program})
  if(NOT PROFLINT_PROGRAM_${program})
    message(FATAL_ERROR "The tests need ${program}. Install it, or run scripts/setup. "
                        "-DPROFLINT_TESTS=OFF builds without them.")
  endif()
endforeach()

set(arguments $<TARGET_FILE:proflint> ${PROJECT_BINARY_DIR}/corpus ${PROFLINT_PROTOC})

file(GLOB scripts CONFIGURE_DEPENDS *.sh)
list(FILTER scripts EXCLUDE REGEX "/common\\.sh$")
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME cli/${name} COMMAND ${script} ${arguments})
  set_tests_properties(cli/${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

# The search for leaks doubles a short run's time, and cli/snapshots does it on the same examples.
set_tests_properties(cli/coverage cli/peer cli/verdicts
  PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)

# The longest start first, so that no core waits for them at the end.
set_tests_properties(cli/dump cli/peer cli/snapshots cli/verdicts PROPERTIES COST 1)

add_custom_target(update-snapshots
  COMMAND ${CMAKE_COMMAND} -E env PROFLINT_UPDATE_SNAPSHOTS=1
          ${CMAKE_CURRENT_SOURCE_DIR}/snapshots.sh ${arguments}
  VERBATIM)
add_dependencies(update-snapshots proflint proflint_corpus)
