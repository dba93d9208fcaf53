"""The subcommands of ``ndcore``, one file each."""
