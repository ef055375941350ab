# The parts of the benchmarks that are written in C. The scripts of this folder build and run them.
add_library(proflint_bench_measure STATIC measure.c)
target_compile_definitions(proflint_bench_measure PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(proflint_bench_measure PRIVATE proflint_warnings)

function(proflint_add_benchmark name)
  add_executable(proflint_bench_${name} ${name}.c)
  target_link_libraries(proflint_bench_${name}
    PRIVATE proflint_bench_measure ${ARGN} proflint_warnings)
endfunction()

# It is linked as the program is.
if(PROFLINT_BUNDLE AND PROFLINT_deflate_ARCHIVE)
  proflint_add_benchmark(inflate ${PROFLINT_deflate_ARCHIVE})
else()
  proflint_add_benchmark(inflate proflint_dependencies)
endif()
proflint_add_benchmark(otlp proflint::static proflint_upb)
proflint_add_benchmark(validate proflint::static)

# A sanitizer has a malloc() of its own.
if(NOT PROFLINT_SANITIZE)
  proflint_add_benchmark(upload proflint::static proflint_dependencies ${CMAKE_DL_LIBS})
  target_sources(proflint_bench_upload PRIVATE allocations.c)
  target_compile_definitions(proflint_bench_upload PRIVATE _GNU_SOURCE)
endif()
