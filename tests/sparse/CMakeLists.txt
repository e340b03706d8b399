plenum_add_test(sparse_assembly SOURCES assembly_test.cpp LINK Plenum::sparse RANKS 1 2 3)
plenum_add_test(sparse_factorisations SOURCES bicgstab_test.cpp factorisations_test.cpp LINK Plenum::sparse RANKS 1 2 3)
plenum_add_test(matrix_market SOURCES matrix_market_test.cpp LINK Plenum::sparse RANKS 1 2 3)
plenum_add_test(sparse_solver SOURCES solver_test.cpp LINK Plenum::sparse RANKS 1 2 3)
