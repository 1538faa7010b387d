"""Downloads, unpacks and opens files, whatever they hold."""
