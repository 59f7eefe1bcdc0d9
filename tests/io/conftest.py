import pytest

import coursekit as ck


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, file_encoding="utf-8", **options):
        (tmp_path / "données.csv").write_bytes(text.encode(file_encoding))
        return ck.read_table(tmp_path / "données.csv", **options)

    return write_and_read
