# The fuzz targets, their program for afl-fuzz, and the test that replays them. See docs/fuzzing.md.

file(GLOB sources CONFIGURE_DEPENDS checks/*.c targets/*.c)
add_library(proflint_fuzz_targets STATIC ${sources} programs.c seeds.c target.c
  ${PROJECT_SOURCE_DIR}/gate/kafka/properties.c)
target_include_directories(proflint_fuzz_targets PUBLIC
  ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(proflint_fuzz_targets PRIVATE
  EXAMPLES_FOLDER="${PROJECT_BINARY_DIR}/corpus" FUZZ_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(proflint_fuzz_targets
  PUBLIC proflint_test_support proflint_cli_parts
  PRIVATE proflint_warnings)

# afl-cc's macros do not compile with our warnings.
add_executable(proflint-fuzz main.c)
target_link_libraries(proflint-fuzz PRIVATE proflint_fuzz_targets)
add_dependencies(proflint-fuzz proflint_corpus)

add_executable(test_fuzz_replay replay.c mutator.c)
target_link_libraries(test_fuzz_replay PRIVATE proflint_fuzz_targets proflint_warnings)
add_dependencies(test_fuzz_replay proflint_corpus)
add_test(NAME fuzz/replay COMMAND test_fuzz_replay)

# The entry point's own lines for afl-fuzz compile, without a second build of the library.
find_program(PROFLINT_AFL_CC afl-clang-fast)
if(PROFLINT_AFL_CC AND NOT PROFLINT_SANITIZE)
  set(folders $<TARGET_PROPERTY:proflint-fuzz,INCLUDE_DIRECTORIES>)
  add_test(NAME fuzz/entry COMMAND_EXPAND_LISTS
    COMMAND ${PROFLINT_AFL_CC} -I$<JOIN:${folders},$<SEMICOLON>-I> -c ${CMAKE_CURRENT_SOURCE_DIR}/main.c
            -o entry.o)
endif()
