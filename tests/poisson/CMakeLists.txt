plenum_add_test(poisson SOURCES plan_test.cpp solver_test.cpp LINK Plenum::poisson RANKS 1 2 3 4 6)
plenum_add_test(poisson_accuracy SOURCES accuracy_test.cpp LINK Plenum::poisson RANKS 1 2 LONG PoissonAtSize.*)
