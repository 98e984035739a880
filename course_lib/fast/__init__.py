"""What makes the library quick and exact. Each function gives what the plain code would, and says why."""
