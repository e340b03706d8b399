plenum_add_module(physics SOURCES random_potential.cpp sampled_expressions.cpp PUBLIC Plenum::expression)
