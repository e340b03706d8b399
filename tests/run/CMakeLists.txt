plenum_add_test(run SOURCES time_control_test.cpp LINK Plenum::run)
