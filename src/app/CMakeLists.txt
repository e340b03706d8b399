find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(plenum bench.cpp bundle_info.cpp check.cpp command_line.cpp main.cpp mesh.cpp partition.cpp run.cpp solve.cpp version.cpp)
target_link_libraries(plenum PRIVATE Plenum::run Plenum::sparse Plenum::bench CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_options(plenum PRIVATE -Wall -Wextra)
# Nothing here is hot, and optimising CLI11 and JSON is slow.
target_compile_options(plenum PRIVATE $<$<CONFIG:Release>:-O1>)
