//! Turns a request in plain language into commands that are checked against the real tool.
