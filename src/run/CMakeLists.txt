find_package(nlohmann_json REQUIRED)

plenum_add_module(run
  SOURCES check.cpp observations.cpp progress.cpp recorder.cpp run.cpp summary.cpp time_control.cpp
  PUBLIC Plenum::case Plenum::monitor Plenum::output
  PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(plenum_run PUBLIC PLENUM_VERSION="${PROJECT_VERSION}")
