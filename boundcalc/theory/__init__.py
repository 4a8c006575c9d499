"""The results as records, one module per topic, and the classes that bind them together."""
