"""What every app needs and none owns: time, entropy, live messages, limits, exports."""
