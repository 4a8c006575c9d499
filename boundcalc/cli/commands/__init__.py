"""One module per command, each with NAME, POSITION, SUMMARY, configure(parser) and run(arguments)."""
