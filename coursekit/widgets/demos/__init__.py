"""One file for each widget, named after it. Files that start with _ hold shared code."""
