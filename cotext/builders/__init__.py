"""Documents to rows: the stages of a build and the `datasets` builders."""
