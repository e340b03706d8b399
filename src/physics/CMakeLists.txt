plenum_add_module(physics PUBLIC Plenum::expression)
