"""One module per command. Results go to standard output, and messages to standard error."""
