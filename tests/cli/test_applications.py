"""Applications' own recipes: presets, raw KDFs and GCM, and the mistakes that raw data invites."""

import base64
import ctypes
import ctypes.util
import hashlib
import json
from pathlib import Path

import pytest
from conftest import KEY, listing, noise, refusal, run, write
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from shipped import tool

PLAIN = b"Invoice 1042 is due on the third of March"
LETTERS = "the quick brown fox jumps over the lazy dog, and then over the next one, and the next"
LEGACY = "openssl_conf=i\n[i]\nproviders=p\n[p]\ndefault=a\nlegacy=a\n[a]\nactivate=1\n"


def by(secret, command, *options, given):
    return run(command, "--passphrase-env", "S", *options, given=given, env={"S": secret}).stdout


def padded(plain, block=16):
    fill = block - len(plain) % block
    return plain + bytes([fill]) * fill


def aes(key, mode, plain):
    context = Cipher(algorithms.AES(key), mode).encryptor()
    return context.update(plain) + context.finalize()


def both_ways(secret, options, ciphertext, plain=PLAIN):
    assert by(secret, "decrypt", *options, given=ciphertext) == plain, (secret, options)
    assert by(secret, "encrypt", *options, given=plain) == ciphertext, (secret, options)


def test_php_fills_and_cuts_keys_and_ivs():
    names = "aes-128-cbc aes-256-cbc aes-256-ctr aes-192-cfb8 des-ede3-cbc des-ede-cbc des-cbc bf-cbc cast5-cbc"
    names += " rc2-cbc rc2-40-cbc rc4"
    cases = [(name, LETTERS[:size], LETTERS[-size:][:20]) for name in names.split() for size in (5, 20, 80)]
    script = """foreach (json_decode($argv[1]) as [$name, $key, $iv])
                    echo @openssl_encrypt($argv[2], $name, $key, 0, $iv), "\\n";"""
    env = {"OPENSSL_CONF": str(write("legacy.cnf", LEGACY))}
    values = tool("php", "-r", script, json.dumps(cases), PLAIN.decode(), env=env).splitlines(keepends=True)
    assert len(values) == len(cases) and values[0].strip()
    for (name, key, iv), value in zip(cases, values):
        # PHP gives nothing for a cipher that its OpenSSL lacks.
        if value.strip():
            both_ways(
                key,
                ("--preset", "php-openssl", "-c", name, *(("--iv-text", iv) if name != "rc4" else ())),
                value.encode(),
            )


def test_node_derives_key_and_iv():
    names = ["aes-256-cbc", "aes192", "aes-128-ecb", "aes-256-ctr", "des-ede3-cbc"]
    script = """for (const name of process.argv.slice(2)) {
        const cipher = crypto.createCipher?.(name, "pass word");
        if (cipher) console.log(cipher.update(process.argv[1], "utf8", "hex") + cipher.final("hex")); }"""
    values = tool("node", "-e", script, PLAIN.decode(), *names).splitlines(keepends=True)
    if not values:
        pytest.skip("this Node has no createCipher")
    for name, value in zip(names, values, strict=True):
        both_ways("pass word", ("--preset", "node-createcipher", "-c", name, "--encoding", "hex"), value.encode())


def mcrypt_encrypt(cipher, mode, key, plain=PLAIN):
    """As PHP up to 5.5 called libmcrypt. Returns the IV and the ciphertext."""
    if not ctypes.util.find_library("mcrypt"):
        pytest.skip("libmcrypt isn't installed")
    library = ctypes.CDLL(ctypes.util.find_library("mcrypt"))
    library.mcrypt_module_open.restype = ctypes.c_void_p
    library.mcrypt_enc_get_supported_key_sizes.restype = ctypes.POINTER(ctypes.c_int)
    handle = ctypes.c_void_p(library.mcrypt_module_open(cipher.encode(), None, mode.encode(), None))
    count = ctypes.c_int()
    listed = library.mcrypt_enc_get_supported_key_sizes(handle, ctypes.byref(count))
    most = library.mcrypt_enc_get_key_size(handle)
    size = min([most, *(size for size in listed[: count.value] or [len(key)] if size >= len(key))])
    iv = noise(library.mcrypt_enc_get_iv_size(handle)) if mode not in ("ecb", "stream") else b""
    assert library.mcrypt_generic_init(handle, key.encode().ljust(size, b"\0"), size, iv or None) == 0
    fill = -len(plain) % library.mcrypt_enc_get_block_size(handle) if mode in ("ecb", "cbc") else 0
    data = ctypes.create_string_buffer(plain, len(plain) + fill)
    library.mcrypt_generic(handle, data, len(data))
    return iv, data.raw


def test_php_mcrypt_by_mcrypts_names():
    ciphers = "tripledes des blowfish blowfish-compat rijndael-128 rijndael-192 rijndael-256 cast-128 cast-256 gost"
    ciphers += " twofish serpent loki97 saferplus xtea rc2"
    schemes = [(cipher, "cbc") for cipher in ciphers.split()]
    schemes += [("tripledes", mode) for mode in ("ecb", "cfb", "ofb", "ncfb", "nofb", "ctr")]
    for cipher, mode in [*schemes, ("arcfour", "stream"), ("wake", "stream"), ("enigma", "stream")]:
        for key in (LETTERS[:11], LETTERS[:18], LETTERS):
            iv, value = mcrypt_encrypt(cipher, mode, key)
            options = ("--preset", "php-mcrypt", "-c", cipher, "-m", mode, *(("--iv", iv.hex()) if iv else ()))
            assert by(key, "decrypt", *options, given=value) == PLAIN, (key, options)


@pytest.mark.parametrize(
    ("preset", "plain", "value"),
    [
        ("mysql-aes", b"order 17 and more", b"832e3cb33603a931da0805e4d54d599b1880d46a2d4fc4a66a03a8d20ebb5506\n"),
        ("mysql-des", b"order 17 and more", b"ffc95aacc8a1e747f6dc828488f51b632b9d974accb6c70680\n"),
        ("mysql-des", b"8 bytes!", b"ff29193541a1029232ed0d208ffd1a0f6f\n"),
    ],
)
def test_what_mariadb_10_11_wrote(preset, plain, value):
    secret = "the quick brown fox jumps over the lazy dog, and more"
    both_ways(secret, ("--preset", preset, "--encoding", "hex"), value, plain)


def test_mysql_folds_a_long_key():
    def folded(size):
        key = bytearray(size)
        for at, byte in enumerate(LETTERS.encode()):
            key[at % size] ^= byte
        return key

    both_ways(LETTERS, ("--preset", "mysql-aes"), aes(folded(16), modes.ECB(), padded(PLAIN)))
    options = ("--preset", "mysql-aes", "-c", "aes-256-cbc", "--iv-text", "sixteen letters!")
    both_ways(LETTERS, options, aes(folded(32), modes.CBC(b"sixteen letters!"), padded(PLAIN)))


def test_mysql_des_marks_and_pads():
    options = ("--preset", "mysql-des")
    value = by("word", "encrypt", *options, given=b"abc")
    bare = ("--raw", "-c", "des-ede3-cbc", "-p", "none", "--kdf", "evp-md5", "--iv", "00" * 8, "--accept-doubtful")
    assert value[0] == 0xFF and by("word", "decrypt", *bare, given=value[1:]) == b"abc****\5"
    error = refusal(
        "decrypt", *options, "--passphrase-env", "S", given=b"\x80" + value[1:], env={"S": "word"}, status=1
    )
    assert "doesn't start with the bytes ff" in error


def test_cryptojs_pads_in_every_mode():
    value = by("word", "encrypt", "--preset", "cryptojs", "-m", "ctr", given=PLAIN)
    assert len(base64.b64decode(value)) == 16 + len(padded(PLAIN)) and value.count(b"\n") == 1
    recipe = ("--raw", "-c", "aes-256-ctr", "-K", KEY, "--iv", KEY[:32])
    ciphertext = aes(bytes.fromhex(KEY), modes.CTR(bytes.fromhex(KEY[:32])), padded(PLAIN))
    assert "--padding pkcs5" in refusal("decrypt", *recipe, given=ciphertext, status=1)
    assert run("decrypt", *recipe, "-p", "pkcs5", "--strict", given=ciphertext).stdout == PLAIN


def test_pbkdf2_gives_the_key_and_then_the_iv():
    derived = hashlib.pbkdf2_hmac("sha1", b"word", b"a pinch!", 10, 48)
    options = ("--raw", "-c", "aes-256-cbc", "--kdf", "pbkdf2-sha1:10")
    value = aes(derived[:32], modes.CBC(derived[32:]), padded(PLAIN))
    both_ways("word", (*options, "--salt-text", "a pinch!"), value)
    assert by("word", "decrypt", *options, "--salt-prefix", "8", given=b"a pinch!" + value) == PLAIN
    stored = b"a pinch!" + noise(16) + aes(derived[:32], modes.CBC(noise(16)), padded(PLAIN))
    assert by("word", "decrypt", *options, "--salt-prefix", "8", "--iv-prefix", given=stored) == PLAIN
    assert "needs a salt" in refusal("decrypt", *options, status=2)


# A second GetBytes that outruns the bytes left over copies them from the wrong place.
@pytest.mark.parametrize(("size", "iv"), [(32, [(8, 16), (40, 48)]), (16, [(4, 8), (20, 32)]), (24, [(24, 40)])])
def test_password_derive_bytes(size, iv):
    base = b"word" + b"salt"
    for _ in range(99):
        base = hashlib.sha1(base).digest()
    stream = b"".join(hashlib.sha1(number + base).digest() for number in (b"", b"1", b"2"))
    value = aes(stream[:size], modes.CBC(b"".join(stream[start:end] for start, end in iv)), padded(PLAIN))
    options = ("--raw", "-c", "aes", "-m", "cbc", "--kdf", "dotnet-pbkdf1-sha1:100", "--salt-text", "salt")
    both_ways("word", (*options, "--key-size", size), value)


@pytest.mark.parametrize("size", [0, 41, 600_000])
def test_gcm_releases_nothing_before_its_tag(size):
    options = ("--raw", "-c", "aes-256-gcm", "-K", KEY, "--iv-prefix", "--aad", "0102")
    value = run("encrypt", *options, given=noise(size)).stdout
    assert AESGCM(bytes.fromhex(KEY)).decrypt(value[:12], value[12:], b"\1\2") == noise(size)
    assert run("decrypt", *options, "--strict", given=value).stdout == noise(size)
    run("verify", *options, given=value)
    damaged = value[:-1] + bytes([value[-1] ^ 1])
    assert "tag" in refusal("decrypt", *options, given=damaged, status=1)
    refusal("decrypt", *options, "-o", "out", given=damaged, status=1)
    assert listing() == []


@pytest.mark.parametrize(
    ("encoding", "encode"), [("hex", lambda data: data.hex().encode()), ("base64", base64.b64encode)]
)
def test_text_is_not_taken_for_ciphertext(encoding, encode):
    options = ("--raw", "-c", "aes-256-ecb", "-p", "zero", "-K", KEY)
    value = encode(aes(bytes.fromhex(KEY), modes.ECB(), PLAIN.ljust(48, b"\0")))
    assert f"--encoding {encoding}" in refusal("decrypt", *options, given=value, status=1)
    assert run("decrypt", *options, "--encoding", encoding, given=value).stdout == PLAIN


def test_an_openssl_file_is_not_raw():
    options = ("-c", "aes-256-cbc", "-K", KEY, "--iv", KEY[:32])
    value = b"Salted__saltsalt" + aes(bytes.fromhex(KEY), modes.CBC(bytes.fromhex(KEY[:32])), padded(PLAIN))
    assert "Salted__" in refusal("decrypt", "--raw", *options, given=value, status=1)
    assert run("decrypt", *options, given=value).stdout == PLAIN


def test_a_raw_key_that_ends_in_a_newline():
    options = ("--raw", "-m", "ecb", "--key-encoding", "raw", "-k", write("key", "sixteen letters!\n"))
    assert "ends in a newline" in refusal("encrypt", *options, "-c", "aes-128", status=2)
    assert "ends in a newline" in refusal("encrypt", *options, "-c", "blowfish", given=PLAIN, status=2)
    Path("key").write_bytes(noise(15) + b"\n")
    assert "newline" not in run("encrypt", *options, "-c", "aes-128", given=PLAIN).messages


def test_a_short_key_is_filled_only_on_request():
    options = ("--raw", "-c", "aes-128-ecb", "--key-encoding", "raw", "-K", "short")
    value = aes(b"short".ljust(16, b"\0"), modes.ECB(), padded(PLAIN))
    assert "--kdf php-openssl" in refusal("decrypt", *options, given=value, status=2)
    assert run("decrypt", *options, "--kdf", "php-openssl", given=value).stdout == PLAIN
