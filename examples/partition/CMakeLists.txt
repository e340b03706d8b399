add_executable(partition_from_c from_c.c)
target_link_libraries(partition_from_c PRIVATE Plenum::partition_c)
set_target_properties(partition_from_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
