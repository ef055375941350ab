# Tests of the gate. Each NAME.c tests parts of it, and each NAME.test.js the running program. Both
# are the CTest test gate/NAME.

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
  proflint_add_test(gate ${source} proflint_gate_parts)
endforeach()

# The Kafka cluster of the tests and of bench/kafka.
add_library(proflint_test_kafka INTERFACE)
proflint_require(proflint_test_kafka librdkafka-dev librdkafka/rdkafka_mock.h rdkafka)
add_executable(mock-broker support/broker.c)
target_link_libraries(mock-broker PRIVATE proflint_test_kafka proflint_warnings)

file(GLOB scripts CONFIGURE_DEPENDS *.test.js)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME gate/${name}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${script} $<TARGET_FILE:proflint> ${PROFLINT_PROTOC})
  set_tests_properties(gate/${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endforeach()
set_tests_properties(gate/trouble PROPERTIES COST 1)
