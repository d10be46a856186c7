"""The solvers behind `rerm`. `ermlib.regression` picks among them."""
