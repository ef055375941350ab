# Tests under adverse conditions: failed allocations and writes, SIGKILL, and many threads.

add_library(proflint_errands STATIC support/errands.c support/examples.c)
target_include_directories(proflint_errands PUBLIC ..)
target_compile_definitions(proflint_errands PUBLIC CORPUS="${PROJECT_BINARY_DIR}/corpus")
target_link_libraries(proflint_errands PUBLIC proflint_test_support PRIVATE proflint_warnings)
add_dependencies(proflint_errands proflint_corpus)

proflint_add_test(stress threads.c "proflint_errands;proflint_objects")
proflint_add_test(stress callbacks.c "proflint_errands;proflint_objects")

add_test(NAME stress/system_calls COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/system_calls.sh
         $<TARGET_FILE:proflint> ${PROJECT_BINARY_DIR}/corpus ${PROFLINT_PROTOC})
# The search for leaks cannot run under strace.
set_tests_properties(stress/system_calls
  PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)

# The rest stand in for malloc(), which takes glibc.
include(CheckFunctionExists)
check_function_exists(__libc_malloc PROFLINT_HAS_LIBC_MALLOC)
if(NOT PROFLINT_HAS_LIBC_MALLOC)
  return()
endif()

add_library(proflint_scarcity OBJECT support/scarcity.c)
target_link_libraries(proflint_scarcity PRIVATE proflint_warnings)
target_link_options(proflint_scarcity INTERFACE LINKER:--wrap=mmap,--wrap=munmap)

proflint_add_test(stress allocations.c "proflint_errands;proflint_scarcity;proflint_objects")
target_link_options(test_stress_allocations
  PRIVATE LINKER:--wrap=pl_alloc,--wrap=pl_alloc_zeroed,--wrap=pl_alloc_copy)

proflint_add_test(stress program.c "proflint_errands;proflint_scarcity;proflint_cli_parts")
target_sources(test_stress_program PRIVATE ${PROJECT_SOURCE_DIR}/cli/main.c)
target_link_options(test_stress_program PRIVATE LINKER:--wrap=main,--wrap=write)
