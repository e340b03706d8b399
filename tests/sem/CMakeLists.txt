plenum_add_test(flow SOURCES boundaries_test.cpp gather_scatter_test.cpp robustness_test.cpp LINK Plenum::sem RANKS 1 2 3)
plenum_add_test(flow_accuracy SOURCES accuracy_test.cpp LINK Plenum::sem)
