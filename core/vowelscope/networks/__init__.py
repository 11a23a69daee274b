"""The neural networks and the model bundle that holds them."""
