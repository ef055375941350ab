# A project that builds proflint as a part of itself, with opinions about hardening.
cmake_minimum_required(VERSION 3.21)
project(parent LANGUAGES C)

add_compile_options(-fno-stack-protector)

include(FetchContent)
FetchContent_Declare(proflint GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
FetchContent_MakeAvailable(proflint)

add_executable(agent ${proflint_SOURCE_DIR}/examples/agent.c)
target_link_libraries(agent PRIVATE proflint::static)
install(TARGETS agent)
