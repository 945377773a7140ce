"""Encrypted private keys, both ways against the installed openssl and keytool."""

import hashlib
import hmac
import re
import subprocess
from pathlib import Path

import pytest
from conftest import KEY, listing, refusal, run, write
from foreign import PASSPHRASE, decrypt, facts, flipped, needs, peer, refused, with_passphrase
from pkcs_tools import LEGACY, answers, der, integer, part_at, pem, person, replaced

pytestmark = needs("openssl")

OUT = ("-passout", f"pass:{PASSPHRASE}")
NEW = "battery staple"


def traditional(kind, *options):
    return peer("openssl", "pkey", *LEGACY, "-in", person(kind)[0], "-traditional", *options)


def pkcs8(*options, kind="rsa"):
    return peer("openssl", "pkcs8", *LEGACY, "-topk8", "-in", person(kind)[0], *OUT, *options)


def pkcs12(*options, out=OUT):
    key, certificate = person("rsa")
    chain = ("-certfile", person("ec")[1])
    return peer("openssl", "pkcs12", *LEGACY, "-export", "-inkey", key, "-in", certificate, *chain, *out, *options)


def text_of(*names):
    return b"".join(Path(name).read_bytes() for name in names)


def bundle():
    return text_of("rsa.pem", "rsa.crt", "ec.crt")


def modernised(name, data, *options, **more):
    renew = ("--new-format", "pkcs", "--new-passphrase-file", write("new.txt", NEW + "\n"))
    with_passphrase("convert", write(name, data), *renew, "-o", f"new-{name}", *options, **more)
    return Path(f"new-{name}")


@pytest.mark.parametrize(
    "cipher",
    [
        "des",
        "des3",
        "des-ede-cbc",
        "rc2",
        "rc2-40",
        "bf",
        "seed",
        "aes128",
        "aes-256-cfb",
        "camellia192",
    ],
)
@pytest.mark.parametrize("kind", ["rsa", "ec"])
def test_pem_with_dek_info_keeps_its_label(kind, cipher):
    locked = traditional(kind, f"-{cipher}", *OUT)
    assert decrypt(locked).stdout == traditional(kind)
    assert "wrong passphrase" in refused(locked, passphrase="wrong", status=4)


@pytest.mark.parametrize(
    ("options", "cipher", "kdf"),
    [
        ("-v1 PBE-MD5-DES", "des", "pbkdf1-md5:2048"),
        ("-v1 PBE-SHA1-DES", "des", "pbkdf1-sha1:2048"),
        ("-v1 PBE-MD5-RC2-64", "rc2-64", "pbkdf1-md5:2048"),
        ("-v1 PBE-SHA1-RC2-64", "rc2-64", "pbkdf1-sha1:2048"),
        ("-v1 PBE-SHA1-RC4-128", "rc4", "pkcs12-sha1:2048"),
        ("-v1 PBE-SHA1-RC4-40", "rc4-40", "pkcs12-sha1:2048"),
        ("-v1 PBE-SHA1-3DES", "3des", "pkcs12-sha1:2048"),
        ("-v1 PBE-SHA1-2DES", "2des", "pkcs12-sha1:2048"),
        ("-v1 PBE-SHA1-RC2-128", "rc2", "pkcs12-sha1:2048"),
        ("-v1 PBE-SHA1-RC2-40", "rc2-40", "pkcs12-sha1:2048"),
        ("-v2 des3 -v2prf hmacWithSHA1 -iter 1", "3des", "pbkdf2-sha1:1"),
        ("-v2 rc2-40-cbc -v2prf hmacWithMD5", "rc2-40", "pbkdf2-md5:2048"),
        ("-v2 cast5-cbc -v2prf hmacWithSHA512-224", "cast5", "pbkdf2-sha512-224:2048"),
        ("-v2 aes-256-cbc", "aes-256", "pbkdf2-sha256:2048"),
        ("-scrypt -scrypt_N 1024", "aes-256", "scrypt:1024:8:1"),
    ],
)
def test_pkcs8(options, cipher, kdf):
    for form in ("PEM", "DER"):
        locked = pkcs8(*options.split(), "-outform", form)
        assert decrypt(locked).stdout == text_of("rsa.pem")
    assert "wrong passphrase" in refused(locked, passphrase="wrong", status=4)
    assert [facts(locked)[name] for name in ("format", "container", "cipher", "kdf")] == ["pkcs", "pkcs8", cipher, kdf]


@pytest.mark.parametrize(
    "options",
    [
        "",
        "-legacy",
        "-keypbe PBE-SHA1-RC4-128 -certpbe PBE-SHA1-RC4-40 -macalg md5 -nomaciter",
        "-keypbe PBE-MD5-DES -certpbe camellia-128-cbc -macalg sha512",
        "-keypbe NONE -certpbe NONE",
        "-nomac -certpbe PBE-SHA1-3DES",
    ],
)
def test_pkcs12_gives_the_key_and_then_the_certificates(options):
    store = pkcs12(*options.split())
    assert decrypt(store).stdout == bundle()
    assert "wrong passphrase" in refused(store, passphrase="wrong", status=4)
    assert facts(store)["authenticated"] == ("-nomac " not in options)


def test_inspect_names_both_ciphers_of_an_old_store():
    seen = facts(pkcs12("-legacy"))
    assert [seen[name] for name in ("cipher", "certificate_cipher", "integrity")] == ["3des", "rc2-40", "hmac-sha1"]


def test_an_empty_passphrase_is_never_asked_for():
    assert run("decrypt", given=pkcs12("-legacy", out=("-passout", "pass:"))).stdout == bundle()


@pytest.mark.parametrize("written", ["päßwörd €", "päßwörd €".encode().decode("latin-1")])
def test_a_passphrase_beyond_ascii_also_as_old_openssl_took_it(written):
    store = pkcs12("-legacy", out=("-passout", f"pass:{written}"))
    assert decrypt(store, passphrase="päßwörd €").stdout == bundle()


@pytest.mark.parametrize("name", ["store", "store-no-passphrase", "pkcs8-gcm"])
def test_bouncy_castle(name):
    key = pem("PRIVATE KEY", answers()["eve.der"])
    plain = decrypt(answers()[f"bc-{name}"]).stdout
    public = ("openssl", "pkey", "-pubout")
    assert peer(*public, given=plain) == peer(*public, given=key)
    assert plain.count(b"BEGIN CERTIFICATE") == name.startswith("store")


def test_the_mac_of_rfc_9579():
    store = pkcs12("-legacy")
    covered, salt = part_at(store, 1, 1, 0)[4:], b"8 bytes."
    tag = hmac.digest(hashlib.pbkdf2_hmac("sha256", PASSPHRASE.encode(), salt, 9), covered, "sha256")
    pbmac1, pbkdf2, sha256 = (der(6, bytes.fromhex("2a864886f70d" + end)) for end in ("01050e", "01050c", "0209"))
    derivation = der(48, pbkdf2, der(48, der(4, salt), integer(9), integer(32), der(48, sha256)))
    renewed = replaced(store, (2, 0), der(48, der(48, pbmac1, der(48, derivation, der(48, sha256))), der(4, tag)))
    assert decrypt(renewed).stdout == bundle()


def test_the_mac_is_checked():
    store = pkcs12("-legacy", "-name", "alias")
    with_passphrase("verify", write("good.p12", store))
    renamed = flipped(store, store.rindex("alias".encode("utf-16-be")) + 1)
    assert "fails its MAC" in refused(renamed)
    assert decrypt(renamed, "--accept-doubtful").stdout == bundle()


@pytest.mark.parametrize("kind", ["rsa", "ec"])
def test_damage_inside_a_key_with_no_mac_is_found(kind):
    locked = pkcs8("-v1", "PBE-SHA1-RC4-128", "-outform", "DER", kind=kind)
    with_passphrase("verify", write("good.p8", locked))
    assert "numbers don't agree" in refused(flipped(locked, -80 if kind == "ec" else -20))


def test_a_key_that_stores_no_public_half_cannot_be_verified():
    locked = write("key.pem", pkcs8(kind="ed25519"))
    assert decrypt(locked.read_bytes()).stdout == text_of("ed25519.pem")
    assert "no integrity check" in with_passphrase("verify", locked, status=1, runner=refusal)


def test_pem_as_people_keep_it():
    locked = traditional("rsa", "-des3", *OUT)
    indented = b"".join(b"  " + line + b" \n" for line in locked.splitlines())
    for text in (locked.replace(b"\n", b"\r\n"), b"\xef\xbb\xbf" + locked, locked.decode().encode("utf-16"), indented):
        assert decrypt(text).stdout == traditional("rsa")
    dump = peer("openssl", "pkcs12", "-passin", f"pass:{PASSPHRASE}", *OUT, given=pkcs12())
    assert dump.startswith(b"Bag Attributes") and decrypt(dump).stdout == bundle()
    assert decrypt(text_of("rsa.crt") * 20 + locked).stdout == traditional("rsa") + text_of("rsa.crt") * 20
    assert "no END line" in refused(locked[:-40])
    assert "isn't encrypted" in refused(text_of("rsa.pem"), "--format", "pkcs")


def test_limits():
    locked = pkcs8("-v1", "PBE-SHA1-3DES", "-outform", "DER")
    assert "10000001 iterations" in refused(replaced(locked, (0, 1, 1), integer(10_000_001)))
    scrypt = pkcs8("-scrypt", "-outform", "DER")
    assert "--max-kdf-memory 8192" in refused(replaced(scrypt, (0, 1, 0, 1, 1), integer(1 << 23)))
    assert "more work than the limit" in refused(replaced(scrypt, (0, 1, 0, 1, 3), integer(1000)))
    assert "limit of 2000 entries" in refused(pkcs8() + pem("A", b"a") * 2000)
    assert "limit of 4 MiB" in refused(locked + bytes(4 << 20))
    safe = der(48)
    for _ in range(9):
        safe = der(48, der(48, der(6, bytes.fromhex("2a864886f70d010c0a0106")), der(0xA0, safe)))
    data = der(6, bytes.fromhex("2a864886f70d010701"))
    safes = der(48, der(48, data, der(0xA0, der(4, safe))))
    assert "nested past the limit" in refused(der(48, integer(3), der(48, data, der(0xA0, der(4, safes)))))


def test_convert_pkcs12_for_the_default_provider_with_its_names():
    new = modernised("old.p12", pkcs12("-legacy", "-name", "my këy", "-caname", "the root"))
    reading = ("openssl", "pkcs12", "-provider", "default", "-in", new, "-passin", f"pass:{NEW}", "-noenc")
    done = subprocess.run([*reading, "-info"], capture_output=True, check=True)
    assert done.stderr.count(b"PBES2, PBKDF2, AES-256-CBC, Iteration 600000, PRF hmacWithSHA256") == 2
    assert b"MAC: sha256, Iteration 600000" in done.stderr
    assert done.stdout == peer(*reading[:2], *LEGACY, "-in", "old.p12", "-passin", f"pass:{PASSPHRASE}", "-noenc")
    assert b"friendlyName: the root" in done.stdout
    assert decrypt(new.read_bytes(), passphrase=NEW).stdout == bundle()


@pytest.mark.parametrize("form", ["dek-info", "PEM", "DER"])
@pytest.mark.heavy
def test_convert_a_key_to_pkcs8_in_the_same_form(form):
    old = (
        traditional("ec", "-des", *OUT)
        if form == "dek-info"
        else pkcs8("-v1", "PBE-MD5-DES", "-outform", form, kind="ec")
    )
    beside = b"" if form == "DER" else text_of("ec.crt")
    new = modernised("old.key", old + beside, "--remove-input")
    assert "old.key" not in listing() and new.read_bytes().endswith(beside)
    reading = ("-provider", "default", "-inform", form.replace("dek-info", "PEM"), "-passin", f"pass:{NEW}")
    assert peer("openssl", "pkcs8", "-in", new, *reading) == text_of("ec.pem")
    assert [facts(new.read_bytes())[name] for name in ("cipher", "kdf")] == ["aes-256", "pbkdf2-sha256:600000"]


def test_only_a_key_file_becomes_one():
    written = with_passphrase("encrypt", "--format", "pkcs", given=b"text", status=2, runner=refusal)
    assert "only by converting" in written


def test_a_tree_seals_no_key_store_unless_it_is_named():
    Path("tree").mkdir()
    write("tree/store.p12", pkcs12("-legacy"))
    write("tree/server.key", pkcs8())
    write("tree/key.enc", traditional("rsa", "-des3", *OUT))
    with_passphrase("encrypt", "-o", "tree/note.enc", "--format", "openssl", given=b"a short note, in words\n")
    with_passphrase("convert", "--recursive", "tree", "--output-dir", "new", "--new-key", KEY)
    assert [path.name for path in Path("new").rglob("*.lnc")] == ["note.lnc"]
    with_passphrase("convert", "tree/store.p12", "-o", "store.lnc", "--new-key", KEY)
    assert run("decrypt", "-K", KEY, "store.lnc", "-o", "-").stdout == bundle()


@pytest.mark.heavy
def test_a_tree_of_key_files_is_modernised_under_the_same_names():
    Path("tree").mkdir()
    write("tree/store.p12", pkcs12("-legacy"))
    write("tree/server.key", traditional("rsa", "-des3", *OUT))
    renew = ("--new-format", "pkcs", "--new-passphrase-env", "PASS")
    with_passphrase("convert", "--recursive", "tree", "--output-dir", "new", *renew)
    assert {path.name: facts(path.read_bytes())["cipher"] for path in Path("new/tree").iterdir()} == {
        "store.p12": "aes-256",
        "server.key": "aes-256",
    }
    with_passphrase("compare", "tree", "new/tree")


def keytool(*args, store, passphrase=PASSPHRASE):
    quick = ("-J-XX:+UseSerialGC", "-J-Duser.language=en")
    return peer("keytool", *quick, *args, "-keystore", store, "-storepass", passphrase).decode()


@needs("keytool")
@pytest.mark.heavy
def test_keytool_reads_a_converted_store_with_its_names_and_chain():
    root_key, root = person("ec")
    request = peer("openssl", "req", "-new", "-key", person("rsa")[0], "-subj", "/CN=leaf")
    write("rsa.crt", peer("openssl", "x509", "-req", "-CA", root, "-CAkey", root_key, given=request))
    export = ("-export", "-legacy", "-inkey", "rsa.pem", "-in", "rsa.crt", "-certfile", root, "-name", "server")
    write("old.p12", peer("openssl", "pkcs12", *export, *OUT))
    keytool("-importcert", "-noprompt", "-alias", "trusted", "-file", person("ec384")[1], store="old.p12")
    new = modernised("java.p12", text_of("old.p12"))
    listed = keytool("-list", "-v", store=new, passphrase=NEW)
    assert re.findall(r"(?:Alias name|Entry type|chain length|Owner): (.*)", listed) == [
        *("server", "PrivateKeyEntry", "2", "CN=leaf", "CN=ec"),
        *("trusted", "trustedCertEntry", "CN=ec384"),
    ]
    # Listing doesn't decrypt the key, but signing does.
    signed = keytool("-certreq", "-alias", "server", store=new, passphrase=NEW).encode()
    assert peer("openssl", "req", "-noout", "-pubkey", given=signed) == peer(
        "openssl", "pkey", "-in", "rsa.pem", "-pubout"
    )


@needs("keytool")
@pytest.mark.heavy
def test_a_secret_key_in_a_java_store_is_not_dropped_in_silence():
    write("store.p12", pkcs12())
    keytool("-genseckey", "-alias", "aes", "-keyalg", "AES", "-keysize", "128", store="store.p12")
    assert "1 secret key" in refused(text_of("store.p12"))
