plenum_add_test(krylov SOURCES krylov_test.cpp LINK Plenum::krylov RANKS 1 3)
