# The flame graph in headless Chromium.

add_test(NAME browser/flamegraph
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run $<TARGET_FILE:proflint> ${PROFLINT_PROTOC})
set_tests_properties(browser/flamegraph PROPERTIES SKIP_RETURN_CODE 77)
