find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(plenum bench.cpp bundle_info.cpp check.cpp command_line.cpp main.cpp mesh.cpp mesh_picture.cpp partition.cpp poisson.cpp run.cpp solve.cpp version.cpp)
target_link_libraries(plenum PRIVATE Plenum::run Plenum::sparse Plenum::poisson Plenum::bench CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_options(plenum PRIVATE -Wall -Wextra)
# Nothing here is hot, and optimising CLI11 and JSON is slow.
target_compile_options(plenum PRIVATE $<$<CONFIG:Release>:-O1>)

# `plenum plot` looks for its Python code beside the program, so that a build does not need its sources to run.
target_sources(plenum PRIVATE plot.cpp)
set(python ${PLENUM_CACHE}/venv/bin/python)
if(PLENUM_PYTHON)
  set(python ${PLENUM_PYTHON})
endif()
set_source_files_properties(plot.cpp PROPERTIES COMPILE_DEFINITIONS PLENUM_PYTHON="${python}")
file(GLOB plot_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scripts/plots/*.py)
foreach(file IN LISTS plot_files)
  cmake_path(GET file FILENAME name)
  configure_file(${file} ${PROJECT_BINARY_DIR}/share/plenum/plots/${name} COPYONLY)
endforeach()
