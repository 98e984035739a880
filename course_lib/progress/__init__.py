"""What a student has done, and the quiz and the map that show it. A server imports this, so it stays light."""
