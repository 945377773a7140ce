"""openssl enc files with their settings given, both ways against the installed openssl."""

import base64
import hashlib
import re
import shutil
from pathlib import Path

import pytest
from conftest import KEY, listing, noise, refusal, run, write
from cryptography.hazmat.primitives.keywrap import aes_key_wrap
from foreign import (
    PASSPHRASE,
    converted,
    decrypt,
    encrypt,
    facts,
    flipped,
    needs,
    peer,
    prose,
    refused,
    with_passphrase,
)
from test_terminal import Terminal

FORMAT = ("--format", "openssl")
USUAL = ("-c", "aes-256-cbc", "--kdf", "pbkdf2-sha256:10000")
SALT = "0011223344556677"
PLAIN = noise(1001)
TEXT = prose(200)
PROVIDERS = ("-provider", "default", "-provider", "legacy")


def openssl(*args, given):
    return peer("openssl", "enc", *PROVIDERS, "-pass", f"pass:{PASSPHRASE}", *args, given=given)


def its_ciphers(wraps):
    listed = peer("openssl", "enc", "-list").decode().split() if shutil.which("openssl") else []
    return [name[1:] for name in listed if name.startswith("-") and ("wrap" in name) == wraps]


@pytest.mark.heavy
@pytest.mark.parametrize("cipher", its_ciphers(wraps=False))
def test_every_cipher_is_found_and_written_alike(cipher):
    theirs = openssl(f"-{cipher}", given=TEXT)
    assert decrypt(theirs).stdout == TEXT
    assert encrypt(TEXT, *FORMAT, "-c", cipher, "--kdf", "evp-sha256", "--salt", theirs[8:16].hex()) == theirs


@pytest.mark.parametrize("cipher", its_ciphers(wraps=True))
def test_every_key_wrap_is_read_and_checked(cipher):
    key = noise(32)
    theirs = openssl(f"-{cipher}", given=key)
    assert decrypt(theirs).stdout == key
    assert "fails its check" in refused(flipped(theirs, -1), "-c", cipher, "--kdf", "evp-sha256")


@pytest.mark.parametrize(
    ("cipher", "stored"),
    [
        ("aes128-wrap", "2672d54f1257db8e63705fbcbaa7c8bcd72ba9cfea65edcad4010c33014501d5"),
        ("aes192-wrap-pad", "1440f4262a2483efddc6d677a1e8c9bb35dc4e806047056d8a0f0ae092700703"),
        ("aes256-wrap", "b070f91e09402f582a274ceadec69c346d79f85c00f2afa11c5f88be5c9c18c5"),
        ("aes256-wrap-pad", "f110ec5e6994041185b9018f8760a4987b8354a32c49aa5c0ef6c66d2707be51"),
        ("des3-wrap", "3afe052cd93bfdd4d2e411eb63df1c4afdaff79866d629e142b5fae205e8061ed42c22bf24efe2df"),
    ],
)
def test_key_wraps_with_the_standard_iv_as_openssl_4_0_wrote_them(cipher, stored):
    data = b"Salted__" + bytes.fromhex(stored)
    done = decrypt(data)
    assert done.stdout == bytes(range(16)) and f"-c {cipher} " in done.messages
    assert decrypt(data, "-c", cipher).stdout == bytes(range(16))


@pytest.mark.parametrize("piece", [4096, 6000])
def test_a_long_key_wrap_is_in_pieces_or_whole(piece):
    key, plain = hashlib.sha256(PASSPHRASE.encode() + bytes(8)).digest(), noise(6000)
    wrapped = b"".join(aes_key_wrap(key, plain[at : at + piece]) for at in range(0, len(plain), piece))
    assert decrypt(b"Salted__" + bytes(8) + wrapped, "--kdf", "evp-sha256").stdout == plain


@needs("openssl")
@pytest.mark.parametrize("derivation", [(), ("-pbkdf2",)], ids=len)
@pytest.mark.parametrize("digest", ["sha384", "sha512-256", "blake2b512", "sm3"])
def test_the_rarer_digests_are_found(digest, derivation):
    done = decrypt(openssl("-aes-128-cbc", "-md", digest, *derivation, given=TEXT), "-c", "aes-128")
    assert done.stdout == TEXT and digest in done.messages


@needs("openssl")
@pytest.mark.parametrize(
    ("kdf", "theirs"),
    [
        ("evp-sha256", ""),
        ("evp-sha1", "-md sha1"),
        ("evp-sha512", "-md sha512"),
        ("evp-ripemd160", "-md ripemd160"),
        ("evp-rmd160", "-md rmd160"),
        ("evp-whirlpool", "-md whirlpool"),
        ("evp-blake2s256", "-md blake2s256"),
        ("pbkdf2-sha256", "-pbkdf2"),
        ("pbkdf2-sha224:9", "-md sha224 -iter 9"),
        ("pbkdf2-sha512-224:9", "-md sha512-224 -iter 9"),
        ("pbkdf2-md5:7", "-md md5 -iter 7"),
        ("pbkdf2-sha384:1234", "-md sha384 -iter 1234"),
    ],
)
def test_kdfs_go_both_ways(kdf, theirs):
    ours, theirs = ("-c", "aes-256", "--kdf", kdf), ("-aes-256-cbc", *theirs.split())
    assert decrypt(openssl(*theirs, given=PLAIN), *ours).stdout == PLAIN
    assert openssl("-d", *theirs, given=encrypt(PLAIN, *FORMAT, *ours)) == PLAIN


@needs("openssl")
@pytest.mark.parametrize("size", [0, 15, 16, 1_500_001])
def test_the_default_is_aes_256_cbc_with_pbkdf2(size):
    plain = noise(size)
    assert openssl("-d", "-aes-256-cbc", "-pbkdf2", given=encrypt(plain, *FORMAT)) == plain
    assert decrypt(openssl("-aes-256-cbc", "-pbkdf2", given=plain), *USUAL, "--accept-doubtful").stdout == plain


@needs("openssl")
def test_unsalted_data_is_byte_for_byte_the_same():
    theirs = openssl("-aes-256-cbc", "-pbkdf2", "-nosalt", "-a", given=PLAIN)
    assert encrypt(PLAIN, *FORMAT, "--no-salt", "-a") == theirs
    assert decrypt(theirs, *FORMAT, *USUAL, "--no-salt", "-a").stdout == PLAIN


@needs("openssl")
def test_a_given_salt_works_with_and_without_the_header():
    bare = openssl("-aes-256-cbc", "-pbkdf2", "-S", SALT, given=PLAIN)
    headed = b"Salted__" + bytes.fromhex(SALT) + bare
    assert encrypt(PLAIN, *FORMAT, "--salt", SALT, "--no-header") == bare
    assert encrypt(PLAIN, *FORMAT, "--salt", SALT) == headed
    for data in (bare, headed):
        assert decrypt(data, *FORMAT, *USUAL, "--salt", SALT).stdout == PLAIN
    assert SALT in refused(headed, *USUAL, "--salt", "ff" * 8, status=2)
    assert "--no-salt" in refused(bare, *FORMAT, *USUAL)


def test_other_salt_sizes():
    data = encrypt(PLAIN, *FORMAT, "--salt-size", 16)
    assert decrypt(data, *USUAL, "--salt-size", 16).stdout == PLAIN
    assert decrypt(data[24:], *FORMAT, *USUAL, "--salt", data[8:24].hex()).stdout == PLAIN


def test_each_file_gets_its_own_salt():
    assert encrypt(PLAIN, *FORMAT)[8:16] != encrypt(PLAIN, *FORMAT)[8:16]


@pytest.mark.parametrize(("width", "ending"), [(64, b"\r\n"), (76, b"\n"), (5, b"\n"), (10**6, b"")])
def test_base64_in_any_layout(width, ending):
    text = base64.b64encode(encrypt(PLAIN, *FORMAT))
    lines = ending.join(text[at : at + width] for at in range(0, len(text), width))
    assert decrypt(lines, *USUAL).stdout == PLAIN


def test_only_verify_says_that_nothing_is_checked():
    write("a.enc", encrypt(PLAIN, *FORMAT))
    assert with_passphrase("decrypt", *USUAL, "a.enc").messages == ""
    assert "no integrity check" in with_passphrase("verify", "a.enc", status=1, runner=refusal)


@pytest.mark.parametrize("cipher", ["aes-256-ctr", "rc4", "des-cbc", "des-ofb"])
def test_a_wrong_passphrase_opens_nothing_whatever_luck_it_has(cipher):
    """Of so many short files, dozens give text or valid padding. One block of DES in 200,000 gives both, and opens."""
    sizes = [8] * 600 if cipher == "des-cbc" else [1, 2, 3, 4, 5, 8] * 50
    names = [write(f"{n}.enc", b"Salted__" + noise(8 + size, 1000 + n)).name for n, size in enumerate(sizes)]
    with_passphrase("decrypt", "-c", cipher, "--kdf", "evp-md5", *names, status=1)
    assert listing() == sorted(names)


@pytest.mark.parametrize(
    ("plain", "words"), [(b"4711", "by luck"), (noise(500), "looks random")], ids=["short", "random"]
)
def test_what_a_wrong_passphrase_could_give_is_a_doubt(plain, words):
    stated = ("-c", "aes-256-ctr", "--kdf", "evp-md5")
    data = fixed(plain, *stated)
    error = refused(data, *stated)
    assert words in error and "--accept-doubtful" in error
    assert decrypt(data, *stated, "--accept-doubtful").stdout == plain


@pytest.mark.parametrize("cipher", ["des-cbc", "aes-256-cbc"])
def test_padded_text_of_any_length_is_no_doubt(cipher):
    stated = ("-c", cipher, "--kdf", "evp-md5")
    for size in (0, 1, 7, 15):
        assert decrypt(fixed(b"q~Z}8^x{`|J;w%V"[:size], *stated), *stated).stdout == b"q~Z}8^x{`|J;w%V"[:size]


@pytest.mark.parametrize("cipher", ["aes-256-ctr", "aes-128-cfb", "rc4"])
def test_one_salt_may_not_start_two_keystreams(cipher):
    names = [write(name, TEXT) for name in "ab"]
    options = ("encrypt", *FORMAT, "-c", cipher, "--salt", SALT, "--force", *names)
    assert "--allow-iv-reuse" in with_passphrase(*options, status=None).messages
    assert len(listing()) < 4
    with_passphrase(*options, "--allow-iv-reuse")


def test_a_wrong_passphrase_or_truncation_leaves_no_file():
    data = encrypt(PLAIN, *FORMAT, "--salt", SALT)
    assert "wrong passphrase" in refused(data, *USUAL, "-o", "out", passphrase="wrong")
    assert "truncated" in refused(data[:-3], *USUAL, "-o", "out")
    assert "bad padding" in refused(data[:-16], *USUAL, "-o", "out")
    assert "truncated" in refused(data[:12], *USUAL, "-o", "out")
    assert listing() == []


@pytest.mark.parametrize("stated", [(), ("-c", "aes-256", "--kdf", "pbkdf2-sha512:1000")], ids=len)
@pytest.mark.parametrize("threads", [1, 3])
def test_files_and_values_whose_keys_share_the_lanes_each_get_their_own(stated, threads):
    plains = {f"{number:02}": prose(60, number).replace(b"\n", b" ") for number in range(40)}
    rows = b"".join(plain + b"\n" for plain in plains.values())
    column = encrypt(rows, *FORMAT, "--kdf", "pbkdf2-sha512:1000", "--lines")
    assert decrypt(column, "--lines", *stated, "-j", threads).stdout == rows
    for number, (name, line) in enumerate(zip(plains, column.split())):
        write(f"{name}.enc", base64.b64decode(line) if number % 3 else line)
    write("20.enc", b"Salted__123")
    with_passphrase("decrypt", *stated, "-j", threads, *listing(), status=1)
    del plains["20"]
    assert {name: Path(name).read_bytes() for name in listing() if "." not in name} == plains


@pytest.mark.parametrize("stated", [USUAL[2:], USUAL, ("-c", "aes-256-ctr", *USUAL[2:])], ids=["kdf", "cbc", "ctr"])
@pytest.mark.parametrize(("last", "status"), [(PASSPHRASE, 0), ("third", 1)])
def test_the_prompt_gives_three_tries(stated, last, status):
    terminal = Terminal("decrypt", *stated, write("a.enc", fixed(TEXT, *stated)))
    for reply in ("first", "second", last):
        terminal.answer(b"Passphrase", reply.encode() + b"\n")
    assert terminal.finish() == status and listing() == ["a", "a.enc"][status:]


def test_a_range():
    assert decrypt(encrypt(TEXT, *FORMAT), *USUAL, "--offset", 100, "--length", 33).stdout == TEXT[100:133]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--kdf scrypt", "pbkdf2-DIGEST:COUNT"),
        ("--kdf pbkdf1-md5:3", "pbkdf2-DIGEST:COUNT"),
        ("--kdf evp-sha265", "sha256"),
        ("--kdf pbkdf2-sha1:0", "iterations"),
        ("--kdf pbkdf2-md2:1", "isn't available"),
        ("--no-header", "--salt"),
        ("--no-salt --salt 00", "excludes"),
        ("--salt 0011 --salt-size 8", "--salt-size"),
        ("--salt-size 65", "1 to 64"),
        ("-c aes128-wrap", "doesn't write"),
        ("-c des --key-size 9", "--key-size"),
    ],
)
def test_usage_errors(options, words):
    assert words in with_passphrase("encrypt", *FORMAT, *options.split(), status=2, runner=refusal)


@needs("openssl")
def test_the_key_and_iv_that_openssl_prints_open_the_file():
    data = encrypt(TEXT, *FORMAT)
    printed = openssl("-d", "-aes-256-cbc", "-pbkdf2", "-P", given=data).decode()
    key, iv = re.findall(r"(?:key|iv) ?=(\w+)", printed)
    assert run("decrypt", "-c", "aes-256-cbc", "-K", key, "--iv", iv, given=data).stdout == TEXT
    assert run("decrypt", "-c", "aes", "-K", key, "--iv", iv, given=base64.encodebytes(data)).stdout == TEXT
    assert "--iv" in refusal("decrypt", "-c", "aes-256-cbc", "-K", key, given=data, status=2)
    assert "name its cipher" in refusal("decrypt", "-K", key, given=data, status=2)
    assert "bad padding" in refusal("decrypt", "-c", "aes-256-cbc", "-K", KEY, "--iv", iv, given=fixed(TEXT), status=1)


def fixed(plain, *args):
    return encrypt(plain, *FORMAT, "--salt", SALT, *args)


LINE = b"0123456789" * 110


@needs("openssl")
@pytest.mark.parametrize("stated", [(), ("-c", "aes-256-ctr", "--kdf", "evp-sha256")], ids=len)
@pytest.mark.parametrize(
    ("saved", "option", "told"),
    [
        (b"secret\r\n", "-pass", "with a CR"),
        (b"\xef\xbb\xbfsecret\n", "-pass", "byte-order mark"),
        (b"\xef\xbb\xbfsecret\r\n", "-pass", "byte-order mark"),
        (b"\xef\xbb\xbfsecret\r\n", "-kfile", "byte-order mark"),
        ("secret\r\n".encode("utf-16"), "-pass", "zero byte"),
        (b"sec\0ret\n", "-pass", "zero byte"),
        (LINE, "-pass", "first 1023 bytes"),
        (LINE, "-kfile", "first 127 bytes"),
    ],
    ids=lambda value: repr(value[:12]),
)
def test_a_passphrase_file_is_read_as_openssl_reads_it(saved, option, told, stated):
    write("pass", saved)
    data = peer("openssl", "enc", "-aes-256-ctr", option, "file:pass" if option == "-pass" else "pass", given=TEXT)
    done = run("decrypt", "--passphrase-file", "pass", *stated, given=data)
    assert done.stdout == TEXT and re.search(f"passphrase fits .*{told}", done.messages)


@needs("openssl")
def test_passphrases_in_latin_1_and_empty_ones():
    write("pass", "Grüße".encode("latin-1"))
    done = decrypt(peer("openssl", "enc", "-aes-256-cbc", "-pass", "file:pass", given=TEXT), passphrase="Grüße")
    assert done.stdout == TEXT and "Latin-1" in done.messages
    assert decrypt(peer("openssl", "enc", "-aes-256-cbc", "-pass", "pass:", given=TEXT), passphrase="").stdout == TEXT


@needs("openssl")
def test_decomposed_accents_are_also_tried_composed():
    write("pass", "Zo\u00eb")
    done = decrypt(peer("openssl", "enc", "-aes-256-cbc", "-pass", "file:pass", given=TEXT), passphrase="Zoe\u0308")
    assert done.stdout == TEXT and "NFC" in done.messages


@needs("openssl")
def test_a_short_salt_is_also_tried_as_openssl_fills_it():
    done = decrypt(openssl("-aes-256-cbc", "-pbkdf2", "-S", "0011", given=TEXT), *FORMAT, *USUAL, "--salt", "0011")
    assert done.stdout == TEXT and "filled" in done.messages
    assert decrypt(encrypt(TEXT, *FORMAT, "--salt", "0011"), *USUAL, "--salt", "0011").stdout == TEXT


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--salt 0011", "-saltlen 2"),
        ("--salt-size 16 --kdf evp-md5", "can't read"),
        ("--salt-size 17", "can't read"),
        ("-c twofish", "lacks twofish"),
        ("-c des -m ctr", "lacks des-ctr"),
        ("-c blowfish --key-size 56", "56 bytes"),
        ("-p iso7816", "lacks iso7816"),
        ("--kdf evp-tiger", "lacks evp-tiger"),
        ("--kdf evp-md5:3", "lacks evp-md5:3"),
        ("-c rc2-40", "40-bit key"),
        ("-c rc4", "broken"),
    ],
)
def test_writing_warns_of_what_openssl_cannot_read_and_of_what_is_weak(options, words):
    assert words in with_passphrase("encrypt", *FORMAT, *options.split(), given=TEXT).messages


@pytest.mark.parametrize("saved", [b"a\r\n", b"\xef\xbb\xbfa", "a\n".encode("utf-16"), LINE], ids=len)
def test_writing_refuses_a_passphrase_file_that_openssl_reads_otherwise(saved):
    error = refusal("encrypt", *FORMAT, "--passphrase-file", write("pass", saved), given=TEXT, status=2)
    assert "another passphrase" in error


@pytest.mark.parametrize(
    "configuration",
    [
        "openssl_conf = a\n[a]\nalg_section = b\n[b]\ndefault_properties = fips=yes\n",
        "openssl_conf = a\n[a]\nproviders = b\n[b]\nnull = c\n[c]\nactivate = 1\n",
        "config_diagnostics = 1\nopenssl_conf = a\n[a]\nproviders = missing\n",
    ],
    ids=["fips", "no provider", "faulty"],
)
def test_the_hosts_configuration_changes_nothing(configuration):
    env = {"OPENSSL_CONF": str(write("openssl.cnf", configuration))}
    for options in (FORMAT, (*FORMAT, "-c", "aria-128"), ("--format", "jasypt", "--kdf", "PBEWithSHA1AndDESede")):
        data = encrypt(TEXT, *options, "--salt", SALT)
        assert encrypt(TEXT, *options, "--salt", SALT, env=env) == data
        assert decrypt(data, *options[:2], env=env).stdout == TEXT


def test_inspect():
    found = facts(encrypt(PLAIN, *FORMAT, "--salt", SALT, "-a"))
    assert (found["format"], found["armored"], found["salt"], found["authenticated"]) == ("openssl", True, SALT, False)


def test_convert():
    assert converted("old.enc", encrypt(prose(700_000), *FORMAT, "-c", "idea", "--kdf", "evp-md5")) == prose(700_000)
    assert listing() == ["old.enc", "old.lnc"]
