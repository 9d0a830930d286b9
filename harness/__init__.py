"""Generated users, scenes and links that both the tests and the benchmarks run. Not shipped."""
