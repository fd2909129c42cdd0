"""What the subcommands of `zp-hf` do. Each module has a `run`, and is imported only when it is asked for."""
