"""What every way of running a world needs: options, warm-up, the visitor, logs. No GL or sound."""
