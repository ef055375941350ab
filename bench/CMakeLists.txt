# The OTLP benchmark, which bench/run builds and runs.
add_executable(proflint_bench_otlp otlp.c)
target_compile_definitions(proflint_bench_otlp PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(proflint_bench_otlp PRIVATE proflint::static proflint_upb proflint_warnings)

# The library alone, for bench/kafka.
add_executable(proflint_bench_validate validate.c)
target_link_libraries(proflint_bench_validate PRIVATE proflint::static proflint_warnings)
