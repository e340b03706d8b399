plenum_add_module(output
  SOURCES csv_file.cpp field_series.cpp file.cpp nek_field.cpp results_folder.cpp
  PUBLIC Plenum::mesh)
