add_executable(own_physics main.cpp)
target_link_libraries(own_physics PRIVATE Plenum::run)
