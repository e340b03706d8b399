plenum_add_test(partition SOURCES partition_test.cpp LINK Plenum::partition RANKS 1 2 3)
