"""What the crowd does between walks: sitting, queueing, keeping company and carrying things."""
