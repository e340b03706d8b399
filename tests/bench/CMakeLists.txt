plenum_add_test(bench SOURCES bench_test.cpp LINK Plenum::bench RANKS 1 2)
