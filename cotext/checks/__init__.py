"""A release held against its promises, and against another release."""
