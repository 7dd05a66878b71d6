"""The papers' tables: which systems they need, our figures for them, and theirs beside ours."""
