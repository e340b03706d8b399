plenum_add_test(partition SOURCES partition_test.cpp LINK Plenum::partition RANKS 1 2 3)
plenum_add_test(partition_c SOURCES c_interface_test.cpp LINK Plenum::core Plenum::partition_c RANKS 1 3)

add_subdirectory(${PROJECT_SOURCE_DIR}/examples/partition examples)
plenum_add_program_test(partition_from_c 1 2)
