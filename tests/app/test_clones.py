import os

from code_context.app.clones import Clones
from code_context.app.tenant import Tenant
from code_context.git.clone import lasting_clone, merge_packs
from code_context.git.commits import commit_files
from code_context.git.push import push
from code_context.git.remote import fetch_ref

A, B, C = (Tenant(1, repository) for repository in (1, 2, 3))


def fill(clones, tenant, kilobytes, sound=True):
    with clones.use(tenant) as clone:
        (clone.git_dir / "pack").write_bytes(os.urandom(kilobytes * 1000))
        clone.sound = sound
    return clone


def test_the_least_recently_used_clone_goes_first(tmp_path):
    clones = Clones(tmp_path, 250_000)
    for tenant in (A, B, A):
        fill(clones, tenant, 100)
    os.utime(tmp_path / "1-2" / "size", (0, 0))
    fill(clones, C, 100)
    assert clones.tenants() == {A, C}


def test_a_clone_over_the_bound_goes_alone(tmp_path):
    clones = Clones(tmp_path, 250_000)
    fill(clones, A, 100)
    fill(clones, B, 300)
    assert clones.tenants() == {A}


def test_a_clone_in_use_is_neither_evicted_nor_removed(tmp_path):
    clones = Clones(tmp_path, 1)
    with clones.use(A) as clone:
        fill(Clones(tmp_path, 1), B, 10)
        assert not clones.remove(A)
        assert clone.git_dir.is_dir()


def test_only_a_sound_clone_is_used_again(tmp_path):
    clones = Clones(tmp_path, 250_000)
    fill(clones, A, 1)
    fill(clones, B, 1, sound=False)
    fill(clones, C, 1)
    (tmp_path / "1-3" / "size").unlink()  # As a killed worker leaves it.
    kept = []
    for tenant in (C, B, A):
        with clones.use(tenant) as clone:
            kept.append((clone.git_dir / "pack").exists())
    assert kept == [False, False, True]


def test_a_repository_has_one_clone_for_each_installation(tmp_path):
    clones = Clones(tmp_path, 250_000)
    assert fill(clones, Tenant(1, 11), 1).git_dir != fill(clones, Tenant(11, 1), 1).git_dir
    assert fill(clones, Tenant(2, 11), 1).git_dir.is_dir()
    assert len(clones.tenants()) == 3


def test_on_a_full_disk_the_oldest_clones_go_until_there_is_room(tmp_path, monkeypatch):
    clones = Clones(tmp_path, 10**9)
    for repository in (3, 1, 2):
        fill(clones, Tenant(1, repository), 1)
    monkeypatch.setattr("code_context.app.clones.write_failure", lambda _: len(clones.tenants()) > 2 and "Full")
    clones.make_room()
    assert clones.tenants() == {Tenant(1, 1), Tenant(1, 2)}


def test_old_files_are_fetched_only_for_a_model_and_merging_packs_loses_nothing(repo, tmp_path, monkeypatch):
    commits = [repo.commit({"a.txt": f"Version {number}\n"}) for number in range(3)]
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("config", "uploadpack.allowAnySHA1InWant", "true")
    git_dir = tmp_path / "clone"
    git_dir.mkdir()

    def job(contents):
        clone = lasting_clone(git_dir, f"file://{repo.path}", contents)
        clone.fetch_blobs(fetch_ref(clone, "refs/heads/main"))
        merge_packs(clone)
        return [clone.read(commit, "a.txt") is not None for commit in commits]

    monkeypatch.setattr("code_context.git.clone._MAX_PACKS", 1)
    assert job(contents=False) == [False, False, True]
    repo.git("reset", "-q", "--hard", "HEAD^")
    assert job(contents=False) == [False, True, True]  # No ref names the last one now.
    assert len(list(git_dir.glob("objects/pack/*.pack"))) == 1
    assert job(contents=True) == [True, True, False]
    commits += [repo.commit({"a.txt": f"Version {number}\n"}) for number in (3, 4)]
    assert job(contents=False) == [True, True, False, True, True]  # A whole clone stays whole.


def test_merging_packs_keeps_our_own_commits_in_a_partial_clone(repo, tmp_path, monkeypatch):
    repo.commit({"a.txt": "0"})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("config", "receive.denyCurrentBranch", "updateInstead")
    monkeypatch.setattr("code_context.git.clone._MAX_PACKS", 1)
    clone = lasting_clone(tmp_path / "clone", f"file://{repo.path}", contents=False)
    for turn in "123":
        repo.commit({"a.txt": turn})
        tip = fetch_ref(clone, "refs/heads/main")
        clone.fetch_blobs(tip)
        ours = commit_files(clone, tip, {"page.md": turn.encode()}, name="us", email="us@example.com", message="Page")
        assert push(clone, ours, "main", tip)
        merge_packs(clone)
        assert clone.text("log", "--format=%T", ours) == repo.git("log", "--format=%T").strip()
        assert -1 not in clone.sizes(repo.git("log", "--format=%T").split())
    assert len(list(clone.git_dir.glob("objects/pack/*.pack"))) <= 2
