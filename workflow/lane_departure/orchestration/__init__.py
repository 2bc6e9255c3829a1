"""What keeps reruns right: fingerprints, early checks and the removal of stale results."""
