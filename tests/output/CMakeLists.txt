plenum_add_test(output SOURCES output_test.cpp LINK Plenum::output RANKS 1 3)
