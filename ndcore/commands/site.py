"""Write the lessons and demos as static pages, which need no server."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", metavar="FOLDER", help="a new or empty folder, or one that holds an earlier site"
    )


def run(args: argparse.Namespace) -> None:
    from ndcore.export.site import write_site

    print(f"Open {write_site(Path(args.folder).expanduser())}")
