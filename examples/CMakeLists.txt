cmake_minimum_required(VERSION 3.21)
project(proflint_examples LANGUAGES C)

if(NOT TARGET proflint::shared)
  find_package(proflint 0.1 REQUIRED)
endif()

add_executable(agent agent.c)
target_link_libraries(agent PRIVATE proflint::shared)

add_executable(agent-static agent.c)
target_link_libraries(agent-static PRIVATE proflint::static)
