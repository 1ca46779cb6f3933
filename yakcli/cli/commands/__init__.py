"""The commands. `SECTIONS` in cli/registry.py says which module defines each one."""
