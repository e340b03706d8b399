plenum_add_module(expression
  SOURCES evaluator.cpp expression.cpp parser.cpp program.cpp rows.cpp spelling.cpp tokens.cpp
  PUBLIC Plenum::core)
