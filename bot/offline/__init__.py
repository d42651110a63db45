"""Ways to run the real game without Discord: the demo, the simulator and the benchmark."""
