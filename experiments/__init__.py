"""One script for each table or figure of the papers. `README.md` says how to write one."""
