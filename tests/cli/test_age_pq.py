"""Post-quantum age keys, against age 1.3 or later. LANECRYPT_PEERS names a prefix with that age and OpenSSL 3.5."""

import os
from pathlib import Path

import pytest
from conftest import noise, refusal, run, write
from foreign import facts, peer
from test_age import IDENTITY, RECIPIENT

# The example in age's specification (c2sp.org/age), and the two ends of its recipient.
PQ_IDENTITY = "AGE-SECRET-KEY-PQ-1XX76JRALNLXDMEW0CRK45QMCCH4X06SE84UN3VPM33W6HWDX0H3SK3ZQFR"
PQ_RECIPIENT_ENDS = ("age1pq1x34nzsvr0rxjsgdn8zgyhfe8j7ceq5r9", "eyty7saeq0d3fzv49zc0k")
PLAIN = noise(70_000)


@pytest.fixture
def peers():
    prefix = Path(os.environ.get("LANECRYPT_PEERS", "unset"))
    if not (prefix / "bin" / "age").exists() or not (prefix / "lib" / "libcrypto.so.3").exists():
        pytest.skip("age 1.3 with OpenSSL 3.5 is not installed in LANECRYPT_PEERS")
    return prefix


@pytest.fixture
def age(peers, in_empty_folder, monkeypatch):
    """Gives lanecrypt the peers' libcrypto, and none of their other libraries."""
    os.mkdir("lib")
    os.symlink(peers / "lib" / "libcrypto.so.3", "lib/libcrypto.so.3")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(Path("lib").resolve()))
    return peers / "bin" / "age"


def recipient_of(age, path):
    return peer(f"{age}-keygen", "-y", path).decode().strip()


def test_the_recipient_of_the_specification(age):
    message = refusal("encrypt", "-r", PQ_IDENTITY, status=2)
    assert PQ_RECIPIENT_ENDS[0] in message and message.endswith(PQ_RECIPIENT_ENDS[1]) and PQ_IDENTITY not in message


@pytest.mark.parametrize("armor", [(), ("-a",)])
def test_both_ways_with_the_keys_of_both_programs(age, armor):
    ours = run("keygen", "--format", "age", "--pq", "--no-sync", "-o", "ours.txt").stdout.decode().strip()
    assert ours.startswith("age1pq1") and recipient_of(age, "ours.txt") == ours
    write("theirs.txt", peer(f"{age}-keygen", "-pq"))
    both = ("-r", ours, "-R", write("team.txt", recipient_of(age, "theirs.txt")), *armor)
    by_us, by_age = run("encrypt", *both, given=PLAIN).stdout, peer(age, *both, given=PLAIN)
    assert len(by_us) == len(by_age) and facts(by_age)["recipient_types"] == "mlkem768x25519"
    for name in ("ours.txt", "theirs.txt"):
        assert peer(age, "-d", "-i", name, given=by_us) == PLAIN
        assert run("decrypt", "-i", name, given=by_age).stdout == PLAIN
    for stranger in (PQ_IDENTITY, IDENTITY):
        assert "2 post-quantum" in refusal("decrypt", "-i", write("stranger.txt", stranger), given=by_age, status=4)


def test_pq_alone_makes_no_other_kind_of_key():
    assert "--format age" in refusal("keygen", "--pq", status=2)


def test_the_two_kinds_are_not_mixed(age):
    assert "can't be mixed" in refusal("encrypt", "-r", RECIPIENT, "-i", write("pq.txt", PQ_IDENTITY), status=2)


def test_an_older_libcrypto_is_named_only_where_it_matters(peers):
    write("both.txt", f"{PQ_IDENTITY}\n{IDENTITY}\n")
    if run("encrypt", "-i", write("pq.txt", PQ_IDENTITY), status=None).returncode == 0:
        pytest.skip("this libcrypto has ML-KEM")
    recipient = recipient_of(peers / "bin" / "age", "pq.txt")
    data = peer(peers / "bin" / "age", "-r", recipient, given=PLAIN)
    for command in (("keygen", "--format", "age", "--pq"), ("encrypt", "-r", recipient), ("decrypt", "-i", "both.txt")):
        assert "OpenSSL 3.5" in refusal(*command, given=data, status=2)
    classic = run("encrypt", "-r", RECIPIENT, given=PLAIN).stdout
    assert run("decrypt", "-i", "both.txt", given=classic).stdout == PLAIN
