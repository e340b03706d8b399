plenum_add_test(expression SOURCES evaluator_test.cpp expression_test.cpp LINK Plenum::expression)
