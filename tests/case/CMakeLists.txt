plenum_add_test(case SOURCES case_test.cpp fit_to_mesh_test.cpp LINK Plenum::case RANKS 1 2)
