"""The voice measures' definitions, and the trackers behind them."""
