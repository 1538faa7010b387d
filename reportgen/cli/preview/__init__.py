"""`reportgen serve`: watches the files of a spec, rebuilds it, and tells the browser."""
