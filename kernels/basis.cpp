// One-dimensional operators in the form that element kernels use.
