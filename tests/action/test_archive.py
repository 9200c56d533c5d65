import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from code_context.publish import archive
from code_context.publish.archive import BadArtifact, pack, unpack

FILES = {"manifest.json": b"{}", "CONTEXT.md": b"# Shop\n" * 20, "bundles/BUNDLE.billing.md": b"# Billing\n"}


def written(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_same_files_give_the_same_bytes_and_come_back(tmp_path):
    assert pack(FILES) == pack(dict(reversed(FILES.items())))
    unpack(pack({**FILES, "cache.sqlite": b"not asked for"}), tmp_path)
    assert written(tmp_path) == FILES


def test_only_known_names_are_written_and_never_as_links(tmp_path):
    strays = ["../up.md", str(tmp_path / "absolute"), "bundles/../../up.md", "bundles/BUNDLE.a/../b.md", ".git/config"]
    buffer = io.BytesIO(pack({"manifest.json": b"{}", **dict.fromkeys(strays, b"stray")}))
    with zipfile.ZipFile(buffer, "a") as appended:
        link = zipfile.ZipInfo("CONTEXT.md")
        link.external_attr = 0o120777 << 16
        appended.writestr(link, "../elsewhere")
    unpack(buffer.getvalue(), tmp_path / "out")
    assert written(tmp_path) == {"out/manifest.json": b"{}", "out/CONTEXT.md": b"../elsewhere"}


def test_an_archive_past_the_limit_is_refused_before_anything_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_PAGE_BYTES", 10_000)
    with pytest.raises(BadArtifact, match="more than the limit"):
        unpack(pack({**FILES, "CONTEXT.md": bytes(10_001)}), tmp_path)
    assert written(tmp_path) == {}


def test_an_entry_that_understates_its_size_is_damage(tmp_path):
    honest = pack({"manifest.json": bytes(1_000_000)})
    with pytest.raises(BadArtifact, match="damaged"):
        unpack(honest.replace((1_000_000).to_bytes(4, "little"), (10).to_bytes(4, "little")), tmp_path)


@settings(max_examples=150)
@given(st.dictionaries(st.integers(0, len(pack(FILES)) - 1), st.integers(0, 255), max_size=4), st.integers(0, 30))
def test_a_damaged_archive_gives_true_files_or_none(tmp_path_factory, damage, cut):
    folder = tmp_path_factory.mktemp("fuzz") / "out"
    content = bytes(damage.get(position, byte) for position, byte in enumerate(pack(FILES)))
    try:
        unpack(content[: len(content) - (cut if cut < 5 else 0)], folder)
    except BadArtifact:
        assert written(folder.parent) == {}
    else:
        assert written(folder).items() <= FILES.items()
