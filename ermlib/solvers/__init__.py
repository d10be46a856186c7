"""The solvers behind `rerm`. `ermlib.fitting` picks among them."""
