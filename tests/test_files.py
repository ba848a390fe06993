from dglssl.files import atomic_write


def test_a_private_file_stays_private_when_it_is_replaced(tmp_path):
    path = tmp_path / "predictions.csv"
    path.touch(0o600)
    with atomic_write(path) as draft:
        draft.write_text("new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
