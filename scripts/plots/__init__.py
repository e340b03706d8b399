"""The pictures of `plenum plot`."""
