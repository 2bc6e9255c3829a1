"""What the features hold, and which of them matter."""
