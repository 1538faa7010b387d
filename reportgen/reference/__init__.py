"""The JSON Schema, `explain` and the reference pages, all derived from the declarations."""
