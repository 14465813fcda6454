"""smt beside its peers, on the same input and machine.

A step is a module of `steps` with a function `measure(bench)`; its docstring goes in the report.
"""
