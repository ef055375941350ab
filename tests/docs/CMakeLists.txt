# The manual against the product. Each NAME.test.js is the CTest test docs/NAME.

file(GLOB scripts CONFIGURE_DEPENDS *.test.js)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME docs/${name}
    COMMAND ${PROJECT_SOURCE_DIR}/tests/gate/run ${script} $<TARGET_FILE:proflint> ${PROFLINT_PROTOC})
  set_tests_properties(docs/${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300 ENVIRONMENT
    "CC=${CMAKE_C_COMPILER};PROFLINT_LIBRARY=$<TARGET_FILE:proflint_shared>")
endforeach()
