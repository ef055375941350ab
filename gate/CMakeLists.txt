# proflint-gate, the program that `proflint gate` and `proflint listen` start. Only it loads the
# network libraries.

add_library(proflint_network INTERFACE)
proflint_require(proflint_network libevent-dev event2/event.h event_core)
proflint_require(proflint_network libevent-dev event2/dns.h event_extra)
proflint_require(proflint_network libnghttp2-dev nghttp2/nghttp2.h nghttp2)
proflint_require(proflint_network libssl-dev openssl/ssl.h ssl)
proflint_require(proflint_network libssl-dev openssl/crypto.h crypto)
proflint_require(proflint_network librdkafka-dev librdkafka/rdkafka.h rdkafka)

# Debian 12 ships llhttp as source only.
find_path(PROFLINT_LLHTTP_SOURCES llhttp.c PATH_SUFFIXES share/llhttp)
find_path(PROFLINT_LLHTTP_HEADERS llhttp.h PATH_SUFFIXES share/include/llhttp)
if(PROFLINT_LLHTTP_SOURCES AND PROFLINT_LLHTTP_HEADERS)
  set(llhttp api.c http.c llhttp.c)
  list(TRANSFORM llhttp PREPEND ${PROFLINT_LLHTTP_SOURCES}/)
  add_library(proflint_llhttp STATIC ${llhttp})
  target_include_directories(proflint_llhttp SYSTEM PUBLIC ${PROFLINT_LLHTTP_HEADERS})
  target_compile_definitions(proflint_llhttp PUBLIC LLHTTP_STRICT_MODE=1)
  target_link_libraries(proflint_llhttp PRIVATE proflint_hardening)
  target_link_libraries(proflint_network INTERFACE proflint_llhttp)
else()
  proflint_require(proflint_network "node-llhttp or libllhttp-dev" llhttp.h llhttp)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(proflint_gate_parts STATIC ${sources})
target_compile_definitions(proflint_gate_parts PUBLIC _GNU_SOURCE)
target_link_libraries(proflint_gate_parts
  PUBLIC proflint_cli_parts proflint_network
  PRIVATE proflint_warnings proflint_hardening)

add_executable(proflint-gate main.c)
target_link_libraries(proflint-gate PRIVATE proflint_gate_parts proflint_warnings proflint_hardening)
set_target_properties(proflint-gate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
