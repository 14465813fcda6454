"""smt beside its peers, on the same input and machine: one module a step."""
