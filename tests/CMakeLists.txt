# Each FOLDER/NAME.c below is a cmocka program, and the CTest test FOLDER/NAME.
#
#   PROFLINT_TEST_SEED=N      the first seed of the seeded tests; a failure prints its own
#   PROFLINT_TEST_SCALE=X     runs X times as many seeds
#   PROFLINT_REQUIRE_PEERS=1  fails, where it would skip, for want of `go`

find_package(Threads REQUIRED)
find_path(PROFLINT_CMOCKA_DIRECTORY cmocka.h)
find_library(PROFLINT_CMOCKA_LIBRARY cmocka)
if(NOT PROFLINT_CMOCKA_DIRECTORY OR NOT PROFLINT_CMOCKA_LIBRARY)
  message(FATAL_ERROR "The tests need cmocka. Install libcmocka-dev (Debian's name), or run "
                      "scripts/setup. -DPROFLINT_TESTS=OFF builds without them.")
endif()

# The OTLP tests reach fields by name, through upb's reflection.
set(descriptors ${CMAKE_CURRENT_BINARY_DIR}/otlp.binpb)
file(GLOB schemas CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/proto/otlp/*.proto)
add_custom_command(OUTPUT ${descriptors}
  COMMAND ${PROFLINT_PROTOC} -I ${PROJECT_SOURCE_DIR}/proto --include_imports -o ${descriptors}
          ${schemas}
  DEPENDS ${schemas} ${PROFLINT_PROTOC}
  VERBATIM)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(proflint_test_support STATIC ${support} ${descriptors})
target_include_directories(proflint_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_include_directories(proflint_test_support SYSTEM PUBLIC ${PROFLINT_CMOCKA_DIRECTORY})
target_compile_definitions(proflint_test_support PUBLIC _POSIX_C_SOURCE=200809L
  PRIVATE SHARED_FOLDER="${PROJECT_SOURCE_DIR}/../shared" OTLP_DESCRIPTORS="${descriptors}")
target_link_libraries(proflint_test_support
  PUBLIC proflint_upb proflint_dependencies ${PROFLINT_CMOCKA_LIBRARY} Threads::Threads
  PRIVATE proflint_warnings)
# Optimising upb's inline accessors takes longer than running them does.
target_compile_options(proflint_test_support PUBLIC -Og)

# `library` is proflint_objects for tests of internals, and otherwise what users link.
function(proflint_add_test folder source library)
  cmake_path(GET source STEM name)
  set(target test_${folder}_${name})
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE proflint_test_support ${library} proflint_warnings)
  add_test(NAME ${folder}/${name} COMMAND ${target})
  set_tests_properties(${folder}/${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

function(proflint_add_tests folder library)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  foreach(source IN LISTS sources)
    proflint_add_test(${folder} ${source} ${library})
  endforeach()
endfunction()

proflint_add_tests(base proflint_objects)
proflint_add_tests(reader proflint_objects)
proflint_add_tests(library proflint::shared)
proflint_add_tests(property proflint::shared)
proflint_add_tests(shared proflint::shared)

add_subdirectory(cli)
add_subdirectory(stress)
add_subdirectory(browser)
add_subdirectory(package)
if(PROFLINT_GATE)
  add_subdirectory(gate)
endif()
# The manual's programs in C are not built to load a sanitized library.
if(PROFLINT_GATE AND NOT PROFLINT_SANITIZE)
  add_subdirectory(docs)
endif()
