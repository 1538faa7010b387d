"""Takes specs all the way to their files, one or many at a time."""
