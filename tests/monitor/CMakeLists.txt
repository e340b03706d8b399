plenum_add_test(series SOURCES series_test.cpp LINK Plenum::monitor)
plenum_add_test(monitors SOURCES flow_monitors_test.cpp heat_monitors_test.cpp statistics_test.cpp LINK Plenum::run RANKS 1 3)
