"""The packaged data sets, and the reader for CSV and Excel files."""
