plenum_add_test(bench SOURCES bench_test.cpp LINK Plenum::bench RANKS 1 2)
target_compile_definitions(test_bench PRIVATE PLENUM_FORTRAN_ROWS=$<IF:$<TARGET_EXISTS:plenum_bench_fortran>,3,0>)
