"""age files, against the real age and against files made here from the specification."""

import base64
import hmac
import os
import re
from pathlib import Path

import pytest
from conftest import KEY, PROGRAM, ROOT, SANITIZED, listing, noise, refusal, run, write
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from foreign import PASSPHRASE, decrypt, encrypt, facts, flipped, needs, peer, refused, with_passphrase
from sealed_reader import hkdf
from shipped import code_blocks, tool
from test_terminal import Terminal

# The example in age's specification (c2sp.org/age), whose secret is 32 bytes of 0x42.
IDENTITY = "AGE-SECRET-KEY-1GFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPQ4EGAEX"
RECIPIENT = "age1zvkyg2lqzraa2lnjvqej32nkuu0ues2s82hzrye869xeexvn73equnujwj"
PLUGIN_RECIPIENT = "age1tag1qt8lw0ual6avlwmwatk888yqnmdamm7xfd0wak53ut6elz5c4swx2yqdj4e"
GOLDEN = ROOT / "tests" / "golden" / "age"
CHUNK = 65536
STORED = CHUNK + 16
START = 184  # of the chunks, for one recipient
FILE_KEY = bytes(range(16))
CHEAP = ("--format", "age", "--kdf-memory", "1")
ME = ("-i", "me.txt")


@pytest.fixture(autouse=True)
def me(in_empty_folder):
    write("me.txt", IDENTITY + "\n")


def for_me(plain, *args):
    return run("encrypt", "-r", RECIPIENT, *args, given=plain).stdout


def opened(data, *args, **options):
    return run("decrypt", *ME, *args, given=data, **options)


def new_identity(name):
    return run("keygen", "--format", "age", "--no-sync", "-o", name).stdout.decode().strip()


def unpadded(data):
    return base64.b64encode(data).decode().rstrip("=")


def my_stanza():
    mine, ephemeral = X25519PrivateKey.from_private_bytes(b"B" * 32), X25519PrivateKey.from_private_bytes(noise(32))
    share, public = (key.public_key().public_bytes(Encoding.Raw, PublicFormat.Raw) for key in (ephemeral, mine))
    key = hkdf(ephemeral.exchange(mine.public_key()), share + public, b"age-encryption.org/v1/X25519", 32)
    return f"-> X25519 {unpadded(share)}\n{unpadded(ChaCha20Poly1305(key).encrypt(bytes(12), FILE_KEY, None))}\n"


def made(stanzas, chunks=(b"text",)):
    """A file whose MAC and tags all hold, whatever else is wrong with it."""
    header = f"age-encryption.org/v1\n{stanzas}---".encode()
    mac = hmac.digest(hkdf(FILE_KEY, b"", b"header", 32), header, "sha256")
    cipher = ChaCha20Poly1305(hkdf(FILE_KEY, bytes(16), b"payload", 32))
    nonces = (index.to_bytes(11, "big") + bytes([index == len(chunks) - 1]) for index in range(len(chunks)))
    body = b"".join(cipher.encrypt(nonce, chunk, None) for nonce, chunk in zip(nonces, chunks))
    return header + f" {unpadded(mac)}\n".encode() + bytes(16) + body


@needs("age")
@pytest.mark.parametrize("armor", [(), ("-a",)])
@pytest.mark.parametrize("size", [0, 40, 41, 42, CHUNK, CHUNK + 1, 4 * CHUNK, 21 * CHUNK - 1])
def test_both_ways_with_age(size, armor):
    plain = noise(size)
    ours, theirs = for_me(plain, *armor, "-j", "3"), peer("age", "-r", RECIPIENT, *armor, given=plain)
    assert len(ours) == len(theirs)
    assert peer("age", "-d", *ME, given=ours) == plain
    assert opened(theirs, "-j", "3").stdout == plain


@needs("age")
def test_several_recipients_and_the_keys_of_both_programs():
    ours = new_identity("ours.txt")
    assert peer("age-keygen", "-y", "ours.txt").decode().strip() == ours
    assert Path("ours.txt").stat().st_mode & 0o777 == 0o600
    write("theirs.txt", peer("age-keygen"))
    write("team.txt", b"# the team\n\n" + peer("age-keygen", "-y", "theirs.txt"))
    new_identity("stranger.txt")
    everyone = ("-r", ours, "-r", RECIPIENT, "-R", "team.txt")
    by_us, by_age = run("encrypt", *everyone, given=b"text").stdout, peer("age", *everyone, given=b"text")
    for name in ("ours.txt", "theirs.txt", "me.txt"):
        assert peer("age", "-d", "-i", name, given=by_us) == b"text"
        assert run("decrypt", "-i", "stranger.txt", "-i", name, given=by_age).stdout == b"text"
    assert "no identity fits" in refusal("decrypt", "-i", "stranger.txt", given=by_age, status=4)


@needs("age")
def test_passphrases_both_ways_with_age():
    typed = "gru\u0308ne Wiese ".encode() + b"\n"  # age doesn't normalise it
    write("pass", typed)
    run("encrypt", *CHEAP, "--passphrase-file", "pass", write("ours", "one"))
    reading = Terminal("-d", "-o", "out", "ours.age", program="age")
    reading.answer(b"passphrase", typed)
    assert reading.finish() == 0 and Path("out").read_text() == "one"
    writing = Terminal("-p", "-a", "-o", "theirs.age", str(write("plain", "two")), program="age")
    writing.answer(b"Enter passphrase", typed)
    writing.answer(b"Confirm passphrase", typed)
    assert writing.finish() == 0
    assert run("decrypt", "--passphrase-file", "pass", "theirs.age", "-o", "-").stdout == b"two"


@pytest.mark.parametrize("name", ["binary.age", "armored.age"])
def test_files_that_age_wrote(name):
    assert opened((GOLDEN / name).read_bytes()).stdout == bytes(i * 7 % 251 for i in range(101))


def test_a_typed_passphrase():
    terminal = Terminal("encrypt", *CHEAP, str(write("a", "text")))
    terminal.answer(b"Passphrase for a: ", PASSPHRASE.encode() + b"\n")
    terminal.answer(b"again: ", PASSPHRASE.encode() + b"\n")
    assert terminal.finish() == 0
    data = Path("a.age").read_bytes()
    assert decrypt(data).stdout == b"text"
    assert "wrong passphrase" in refused(data, passphrase="other", status=4)
    assert "with a passphrase" in refusal("decrypt", "-K", KEY, given=data, status=4)


def test_the_cost_is_capped_before_any_prompt():
    data = encrypt(b"text", "--format", "age", "--kdf-memory", "4")
    assert (facts(data)["kdf"], facts(data)["kdf_memory_mib"]) == ("scrypt", 4)
    assert "--max-kdf-memory 4" in refusal("decrypt", "--max-kdf-memory", "3", given=data, status=1)
    assert decrypt(data, "--max-kdf-memory", "4").stdout == b"text"
    assert "2048 MiB" in refusal("decrypt", given=data.replace(b" 12\n", b" 21\n", 1), status=1)


@pytest.mark.skipif(SANITIZED, reason="sanitizers use memory of their own")
@needs("time")
def test_many_files_by_passphrase_run_one_scrypt_at_a_time():
    names = [write(f"f{i}", "text") for i in range(6)]
    options = ("--format", "age", "--kdf-memory", "32", "--passphrase-file", "f0", "-j", "6", "--no-sync")
    tool("time", "-f", "%M", "-o", "peak", "sh", "-c", '"$@" 2> said', "-", PROGRAM, "encrypt", *options, *names)
    assert 32 * 1024 < int(Path("peak").read_text()) < 60 * 1024
    assert Path("said").read_text().count("--recipient is much faster") == 1
    assert len({Path(f"{name}.age").read_bytes().split()[3] for name in names}) == len(names)


@pytest.mark.parametrize("armor", [(), ("-a",)])
def test_an_identity_under_a_passphrase(armor):
    write("locked.age", encrypt(IDENTITY.encode(), *CHEAP, *armor))
    data = for_me(b"text")
    assert decrypt(data, "-i", "locked.age").stdout == b"text"
    assert "locked.age: wrong passphrase" in refused(data, "-i", "locked.age", passphrase="other", status=4)
    assert opened(data, "-i", "locked.age").stdout == b"text"  # with no terminal to ask on
    assert opened(encrypt(b"more", "--format", "age", "-i", "locked.age")).stdout == b"more"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_keys_and_armour_as_windows_saves_them(encoding):
    write("team.txt", f"# Zoë\r\n\r\n {RECIPIENT} ".encode(encoding))
    write("me.txt", f"# mine\r\n{IDENTITY.lower()}\r\n\r\n".encode(encoding))
    text = run("encrypt", "-a", "-R", "team.txt", given=noise(100_000)).stdout.decode()
    assert opened(("\n" + text).replace("\n", "\r\n").encode(encoding)).stdout == noise(100_000)


@pytest.mark.parametrize("key", [b"\x95\x01\x00binary", b"-----BEGIN PGP PRIVATE KEY BLOCK-----\n"])
def test_openpgp_keys_are_left_to_that_format(key):
    data = for_me(b"text")
    assert opened(data, "-i", write("secring", key)).stdout == b"text"
    assert "no age identity in secring" in refusal("decrypt", "-i", "secring", given=data, status=4)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("-r", "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5"), "SSH key"),
        (("-r", PLUGIN_RECIPIENT), "plugin"),
        (("-r", "age1pq1x34nzsvr0"), "mistyped"),
        (("-r", RECIPIENT.replace("z", "Z", 1)), "mixes capital"),
        (("-r", RECIPIENT.replace("age", "AGE")), "mixes capital"),
        (("-r", RECIPIENT[:-1]), "mistyped"),
        (("-r", RECIPIENT.replace("l", "1")), "mistyped"),
        (("-r", "age1" + "q" * 52 + "5cu47z"), "low order"),
        (("-r", "team.txt"), "--recipients-file"),
        (("-r", IDENTITY), RECIPIENT),
        (("-R", "me.txt"), "line 1 of me.txt is a secret"),
        (("-R", "/dev/null"), "no recipient"),
        (("-R", "/dev/zero"), "over 1 MiB"),
        (("-r", RECIPIENT, "--passphrase-file", "me.txt"), "never both"),
        (("-r", RECIPIENT, "-K", KEY), "not a key"),
        (("-r", RECIPIENT, "-c", "idea"), "--cipher means nothing"),
        (("-r", RECIPIENT, "--format", "sealed"), "--format age"),
        (("-r", RECIPIENT, "--kdf-memory", "8"), "for a passphrase"),
        (("--format", "age", "--kdf-memory", "100"), "64 or 128"),
    ],
)
def test_mistakes_in_writing(args, cause):
    message = refusal("encrypt", *args, status=2)
    assert cause in message and IDENTITY[16:] not in message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("-----BEGIN OPENSSH PRIVATE KEY-----\n", "SSH key"),
        ("AGE-PLUGIN-YUBIKEY-1QQQQ\n", "plugin"),
        (RECIPIENT, "public"),
        (f"#\r\n\r\n{IDENTITY[:-1]}Y", "line 3 of me.txt is mistyped"),
        (KEY, "neither"),
        (IDENTITY.replace("AGE", "age"), "mixes capital"),
    ],
)
def test_mistakes_in_an_identity(text, cause):
    write("me.txt", text)
    message = refusal("decrypt", *ME, given=made(my_stanza()), status=2)
    assert cause in message and IDENTITY[16:40] not in message and KEY not in message


@pytest.mark.parametrize(
    "other",
    [
        b"-----BEGIN OPENSSH PRIVATE KEY-----\nb3BlbnNzaC1rZXk=\n-----END OPENSSH PRIVATE KEY-----\n",
        b"-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQ==\n-----END PRIVATE KEY-----\n",
        b"AGE-PLUGIN-YUBIKEY-1QQQQ\n",
        b"\x30\x82" + noise(900) + b"\n",
    ],
    ids=["ssh", "pem", "plugin", "der"],
)
def test_a_key_of_another_kind_beside_one_that_fits(other):
    data = for_me(b"text")
    write("other", other)
    assert run("decrypt", "-i", "other", *ME, given=data).stdout == b"text"
    assert run("decrypt", "-i", write("both", other + IDENTITY.encode()), given=data).stdout == b"text"
    assert "line 1 of both" in refusal("encrypt", "-i", "both", status=2)


def test_too_many_pairs_are_refused_before_any_is_tried():
    write("many.txt", f"{IDENTITY}\n" * 1000)
    assert "pairs to try" in refusal("decrypt", "-i", "many.txt", given=made(my_stanza() * 1000), status=1)
    assert run("decrypt", "-i", "many.txt", given=made(my_stanza() * 32)).stdout == b"text"


@pytest.mark.parametrize("mark", ["> ", ">", "> > ", " >> "])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_armour_quoted_in_a_reply(mark, line_end):
    quoted = "".join(mark + line + line_end for line in for_me(noise(100_000), "-a").decode().splitlines())
    reply = f"On Monday, Ann wrote:{line_end}{quoted}{mark}{line_end}Thanks{line_end}"
    assert opened(quoted.encode()).stdout == opened(reply.encode()).stdout == noise(100_000)
    assert "second" in refusal("verify", *ME, given=(reply + quoted).encode(), status=1)


def test_libgcrypt_in_fips_mode_withholds_nothing():
    fips = {"LIBGCRYPT_FORCE_FIPS_MODE": "1"}
    assert opened(for_me(noise(100_000)), env=fips).stdout == noise(100_000)
    assert opened(run("encrypt", "-r", RECIPIENT, given=noise(100_000), env=fips).stdout).stdout == noise(100_000)
    assert "damaged" in refusal("verify", *ME, given=flipped(for_me(b"text"), -1), env=fips, status=1)


def test_the_recipients_that_a_file_wants_are_named():
    assert "an SSH key (ssh-rsa)" in refusal("decrypt", *ME, given=made("-> ssh-rsa AAAA\nAAAA\n"), status=4)
    assert "'piv-p256'" in refusal("decrypt", *ME, given=made("-> piv-p256 AAAA\nAAAA\n"), status=4)
    assert "-i FILE" in refusal("decrypt", given=made(my_stanza()), status=2)
    assert opened(made(f"-> other\n{'A' * 64}\n\n" * 1023 + my_stanza())).stdout == b"text"


SCRYPT = f"-> scrypt {'A' * 22} {{}}\n{'A' * 43}\n"
BAD_FILES = {
    "names no recipient": made(""),
    "line 2 has an argument that is empty": made("-> a  b\n\n" + my_stanza()),
    "line 3 isn't plain": made("-> a\nAB\n" + my_stanza()),
    "line 4 isn't plain": made(f"-> a\n{'A' * 64}\nAA==\n" + my_stanza()),
    "line 5 isn't plain": made(my_stanza() + "-> a\nAA-_\n"),
    "only recipient": made(my_stanza() + SCRYPT.format(10)),
    "work factor that": made(SCRYPT.format("010")),
    "from 1 to 30": made(SCRYPT.format(64)),
    "low order": made(f"-> X25519 {'A' * 43}\n{'A' * 43}\n"),
    "holds 33 bytes": made(f"-> X25519 {'A' * 43}\n{'A' * 44}\n"),
    "1024 recipients": made("-> a\n\n" * 1024 + my_stanza()),
    "128 arguments": made("-> a" + " b" * 129 + "\n\n" + my_stanza()),
    "16 KiB": made("-> " + "a" * 16384 + "\n\n" + my_stanza()),
    "2 MiB": made("-> a\n" + ("A" * 64 + "\n") * 33000 + "\n" + my_stanza()),
    "MAC is wrong": made("-> a\n\n" + my_stanza()).replace(b"-> a", b"-> b"),
    "version 'v2'": made(my_stanza()).replace(b"/v1", b"/v2"),
    "handled as text": made(my_stanza()).replace(b"\n", b"\r\n"),
    "PowerShell": made(my_stanza()).decode("latin-1").encode("utf-16"),
    "inside its age header": made(my_stanza())[:100],
    "inside the nonce": made(my_stanza())[: START - 1],
    "before its last chunk": made(my_stanza())[:START],
    "authentic but empty": made(my_stanza(), [bytes(CHUNK), b""]),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_bad_files(cause):
    assert cause in refusal("decrypt", *ME, given=BAD_FILES[cause], status=1)


@pytest.mark.parametrize(
    ("pattern", "change", "cause"),
    [
        (r"\A", "Dear Ann,\n", "line 1 isn't"),
        (r"\Z", "\nYours\n", "line 9 comes after"),
        (r"\nYWdl", "\n\nYWdl", "line 2 is neither"),
        (r"\nYWdl", "\nYWdl\n", "line 3 follows a short line"),
        (r"\nYWdl", "\nYWdl ", "line 2 is neither"),
        (r"=", "", "line 6 is neither"),
        (r"-----END.*\n", "", "truncated"),
    ],
)
def test_armour_is_strict(pattern, change, cause):
    text = re.sub(pattern, change, for_me(b"text!", "-a").decode())
    assert cause in refusal("decrypt", *ME, write("bad.age", text), status=1)
    assert listing() == ["bad.age", "me.txt"]


def zeroed(plain, chunk):
    return plain[: chunk * CHUNK] + bytes(CHUNK) + plain[(chunk + 1) * CHUNK :]


PLAIN = noise(9 * CHUNK + 100)
DAMAGE = {
    "damaged chunk 5": (lambda data: flipped(data, START + 5 * STORED), zeroed(PLAIN, 5), f"{5 * CHUNK} to"),
    "before its last chunk": (lambda data: data[: START + 4 * STORED], PLAIN[: 4 * CHUNK], "cut off after"),
    "in the final chunk 9": (lambda data: data[:-1], PLAIN[: 9 * CHUNK] + bytes(99), "more may be missing"),
    f"from byte {START + 9 * STORED + 116}": (lambda data: data + b"\n", PLAIN, "other data follows"),
    "trailing data": (lambda data: data + bytes(10 * CHUNK), PLAIN, "other data follows"),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_damage_is_placed_and_the_rest_salvaged(cause):
    spoil, left, loss = DAMAGE[cause]
    data = spoil(for_me(PLAIN))
    assert cause in refusal("verify", *ME, given=data, status=1)
    assert PLAIN.startswith(opened(data, status=1).stdout)
    salvaged = opened(data, "--salvage", status=1)
    assert salvaged.stdout == left and loss in salvaged.messages


def test_salvage_of_whole_files_and_of_cut_armour():
    text = for_me(PLAIN, "-a")
    assert opened(text, "--salvage").stdout == PLAIN
    salvaged = opened(text[: len(text) // 2], "--salvage", status=1)
    assert salvaged.stdout[: 4 * CHUNK] == PLAIN[: 4 * CHUNK] and not any(salvaged.stdout[4 * CHUNK :])
    assert "the armour stops" in salvaged.messages


@pytest.mark.parametrize(("offset", "length"), [(CHUNK, 1), (2 * CHUNK - 1, 5 * CHUNK), (9 * CHUNK, 999)])
def test_a_range_reads_only_its_chunks(offset, length):
    data = flipped(for_me(PLAIN), START)
    for source in (write("a.age", data), "-"):
        assert opened(data, source, "-o", "-", "--offset", offset, "--length", length).stdout == PLAIN[offset:][:length]


def test_an_offset_past_the_end_is_refused():
    assert "past the end" in opened(for_me(PLAIN), "--offset", 1 << 60, status=1).messages


def test_a_range_notices_a_cut():
    assert "truncated" in opened(for_me(PLAIN)[: START + 2 * STORED], "--offset", "1M", status=1).messages


def test_inspect_and_verify():
    data = for_me(PLAIN, "-r", new_identity("other.txt"))
    expected = {"format": "age", "secret": "identity", "recipients": 2, "chunks": 10, "plaintext_size": len(PLAIN)}
    assert facts(data).items() >= expected.items()
    assert facts(for_me(b"", "-a"))["armored"]
    assert "OK" in run("verify", *ME, given=data).messages


def test_convert_to_and_from_age():
    run("encrypt", "-K", KEY, "-c", "idea", write("plain", PLAIN), "-o", "a.lnc")
    run("convert", "-K", KEY, "a.lnc", "--new-recipient", RECIPIENT)
    assert opened(Path("a.age").read_bytes()).stdout == PLAIN
    os.remove("a.lnc")
    run("convert", *ME, "a.age", "--new-key", KEY)
    assert run("decrypt", "-K", KEY, "a.lnc", "-o", "-").stdout == PLAIN
    renewed = ("--new-format", "age", "--new-passphrase-env", "PASS", "--kdf-memory", "1", "--new-armor")
    text = with_passphrase("convert", "-i", "me.txt", *renewed, given=Path("a.age").read_bytes()).stdout
    assert text.startswith(b"-----BEGIN AGE") and decrypt(text).stdout == PLAIN


def test_an_identity_implies_age_for_writing():
    assert opened(run("encrypt", *ME, given=b"text").stdout).stdout == b"text"
    assert "only in the age format" in refusal("encrypt", *ME, "--format", "sealed", status=2)


def test_the_recipients_file_is_neither_the_data_nor_the_output():
    write("team.txt", RECIPIENT)
    assert "recipients file" in refusal("encrypt", "-R", "team.txt", "-f", "-o", "team.txt", status=2)
    assert "both" in refusal("encrypt", "-R", "-", given=RECIPIENT.encode(), status=2)
    run("encrypt", "-R", "-", write("a", "text"), given=RECIPIENT.encode())
    assert opened(Path("a.age").read_bytes()).stdout == b"text"


def test_keygen_to_standard_output():
    done = run("keygen", "--format", "age")
    (recipient,) = re.findall(r"age1\w{58}", done.messages)
    data = run("encrypt", "-r", recipient, given=b"text").stdout
    assert run("decrypt", "-i", write("new.txt", done.stdout), given=data).stdout == b"text"
    assert "no keys" in refusal("keygen", "--format", "openpgp", status=2)


def test_the_commands_of_the_age_page():
    os.remove("me.txt")
    write("report.pdf", PLAIN)
    write("passphrase.txt", PASSPHRASE)
    run("encrypt", "-k", write("old.key", KEY), "report.pdf", "-o", "old.lnc")
    path = f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"
    tool("bash", "-ec", "".join(code_blocks("age.md", "sh")), env={"PATH": path})
    assert Path("copy.pdf").read_bytes() == PLAIN == opened(Path("old.age").read_bytes()).stdout
