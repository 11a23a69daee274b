"""Training, evaluation and the statistics behind them."""
