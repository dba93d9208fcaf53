"""How much the reader takes. Each check runs before the memory in question is spent."""

# Streamlit's uploader counts a megabyte as a million bytes, and so does this.
MAX_UPLOAD_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 2**30
MAX_COLUMNS = 50_000
MAX_CLASSES = 1_000


def check_upload(size: int) -> None:
    if size > MAX_UPLOAD_BYTES:
        raise ValueError(
            f"An upload may have {MAX_UPLOAD_BYTES:,} bytes (200 MB), and this file has {size:,}. Compress "
            "it with gzip, or open it where ndcore runs, with: ndcore app FILE"
        )


def check_file(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise ValueError("The file is larger than the limit of 1 GB. Use fewer rows or columns.")


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise ValueError(
            "Unpacked, the table would take more than the limit of 1 GB. Use fewer rows or columns."
        )


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table that is too wide, or too large at eight bytes a cell."""
    if columns > MAX_COLUMNS:
        raise ValueError(
            f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Use fewer columns."
        )
    check_unpacked(8 * rows * columns)
