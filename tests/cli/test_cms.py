"""CMS and S/MIME, as the installed openssl writes them, and as RFC 4134 and Bouncy Castle have them."""

import base64
import gzip
import json
import subprocess
from pathlib import Path

import pytest
from conftest import KEY, PROGRAM, SANITIZED, listing, noise, refusal, run, write
from foreign import PASSPHRASE, facts, flipped, needs, peer, prose, with_passphrase
from pkcs_tools import LEGACY, answers, der, integer, part_at, pem, person, replaced

pytestmark = needs("openssl")

PLAIN = noise(1001)
TEXT = prose(3000)
SAMPLE = b"This is some sample content."
# Paths into a message in DER.
RECIPIENTS = (1, 0, 1)
CONTENT = (1, 0, 2, 2)


def cms(*options, to=("rsa",), plain=PLAIN, form="DER", command="-encrypt"):
    recipients = [word for name in to for word in ("-recip", person(name)[1])]
    return peer("openssl", "cms", *LEGACY, command, "-binary", "-outform", form, *recipients, *options, given=plain)


def opened(data, *args, key="rsa", **options):
    return run("decrypt", "-i", person(key)[0], *args, given=data, **options)


def refused(data, *args, key="rsa", status=1):
    return refusal("decrypt", "-i", person(key)[0], *args, given=data, status=status)


def bare(cipher, key, plain):
    return cms(f"-{cipher}", "-secretkey", key, to=(), plain=plain, command="-EncryptedData_encrypt")


CIPHERS = {
    **{"des": "des", "des3": "3des", "des-ede": "2des", "des-ofb": "des", "des-cfb": "des", "des-ecb": "des"},
    **{"rc2-40": "rc2-40", "rc2-64": "rc2-64", "rc2-128": "rc2", "rc4": "rc4", "rc4-40": "rc4"},
    **{"bf": "blowfish", "cast5-cbc": "cast5", "seed": "seed", "sm4": "sm4", "aria-192-ctr": "aria-192"},
    **{"aes128": "aes-128", "aes-192-ofb": "aes-192", "aes-256-cfb": "aes-256", "aes-128-ecb": "aes-128"},
    **{"camellia256": "camellia-256", "aes-128-gcm": "aes-128"},
}


@pytest.mark.parametrize("cipher", CIPHERS)
def test_each_cipher_gives_random_content_back_with_no_doubt(cipher):
    message = cms(f"-{cipher}")
    done = opened(message)
    assert (done.stdout, done.messages) == (PLAIN, "")
    assert facts(message)["cipher"] == CIPHERS[cipher]


def test_blowfish_under_the_identifiers_of_old_and_new_openssl():
    old, new = bytes.fromhex("301506092b060104019755010204"), bytes.fromhex("3016060a2b06010401975501010204")
    message = cms("-bf", "-stream")
    assert old in message or new in message
    assert opened(message.replace(old, new)).stdout == opened(message.replace(new, old)).stdout == PLAIN


@pytest.mark.parametrize("cipher", ["aes-128-cfb8", "des-cfb1"])
def test_the_kinds_of_cfb_that_openssl_writes_under_the_identifier_of_another(cipher):
    assert opened(cms(f"-{cipher}", plain=TEXT)).stdout == TEXT


@pytest.mark.parametrize("size", [0, 1, 4096, 262144, 700001])
@pytest.mark.parametrize("options", [("-des3",), ("-des3", "-stream"), ("-aes-256-gcm",), ("-rc4",)])
def test_sizes_around_pieces_and_segments(options, size):
    plain = noise(size)
    message = cms(*options, plain=plain)
    assert opened(message).stdout == plain
    run("decrypt", "-i", "rsa.pem", write("m.p7m", message), "-o", "out")
    assert Path("out").read_bytes() == plain


@pytest.mark.parametrize("name", ["rfc4134-5.1", "rfc4134-5.2"])
def test_rfc_4134(name):
    assert run("decrypt", "-i", write("bob", answers()["bob.der"]), given=answers()[name]).stdout == SAMPLE


def test_rfc_4134_encrypted_data_with_attributes():
    key = "737c791f25ead0e04629254352f7dc6291e5cb26917ada32"
    assert run("decrypt", "-K", key, given=answers()["rfc4134-7.2"]).stdout == SAMPLE


@pytest.mark.parametrize(
    "name",
    [
        "rc2-56",
        "rc2-256",
        "cast5",
        "idea",
        "oaep-label",
        "pieces",
        "gcm-enveloped",
        "gcm-attributes",
        "ecdh-material",
        "ecdh-camellia",
    ],
)
def test_bouncy_castle_to_private_keys(name):
    keys = [word for key in ("bob.der", "eve.der") for word in ("-i", write(key, answers()[key]))]
    assert run("decrypt", *keys, given=answers()[f"bc-{name}"]).stdout == SAMPLE


def test_bouncy_castle_to_shared_secrets():
    assert run("decrypt", "-K", KEY[:32], given=answers()["bc-rc2-wrap"]).stdout == SAMPLE
    for name in ("bc-password-sha512", "bc-pbe-data"):
        assert with_passphrase("decrypt", given=answers()[name]).stdout == SAMPLE
        with_passphrase("decrypt", given=answers()[name], passphrase="wrong", status=4)


def test_a_cipher_that_is_lacking_is_named():
    assert "the cipher aes-128-ccm" in refused(answers()["bc-ccm"])


OAEP = ("-keyopt", "rsa_padding_mode:oaep")


@pytest.mark.parametrize(
    ("key", "options"),
    [
        ("rsa", ("-aes128", "-keyid")),
        ("rsa", ("-aes128", *OAEP)),
        ("rsa", ("-des3", *OAEP, "-keyopt", "rsa_oaep_md:sha256", "-keyopt", "rsa_mgf1_md:sha384")),
        ("ec", ("-des3",)),
        ("ec", ("-aes256", "-keyid", "-keyopt", "ecdh_kdf_md:sha256")),
        ("ec384", ("-aes-192-gcm", "-keyopt", "ecdh_kdf_md:sha512", "-keyopt", "ecdh_cofactor_mode:1")),
    ],
)
def test_key_transport_and_agreement(key, options):
    message = cms(*options, to=(key,))
    assert opened(message, key=key).stdout == PLAIN
    assert "no key given fits" in refused(message, key=f"{key}-other", status=4)


@pytest.mark.parametrize("cipher", ["des3", "aes256", "rc2-40"])
def test_a_password_recipient(cipher):
    message = cms(f"-{cipher}", "-pwri_password", PASSPHRASE, to=())
    assert with_passphrase("decrypt", given=message).stdout == PLAIN
    assert "wrong passphrase" in with_passphrase("decrypt", given=message, passphrase="x", status=4, runner=refusal)
    assert facts(message)["kdf"].startswith("pbkdf2-sha")


def test_every_recipient_of_one_message_opens_it():
    secrets = ("-pwri_password", PASSPHRASE, "-secretkey", KEY, "-secretkeyid", "c0de")
    message = cms("-aes256", *secrets, to=("rsa-other", "ec", "rsa", "ec384"))
    for key in ("rsa", "rsa-other", "ec", "ec384"):
        assert opened(message, key=key).stdout == PLAIN
    assert run("decrypt", "-K", KEY, given=message).stdout == PLAIN
    assert with_passphrase("decrypt", given=message).stdout == PLAIN
    assert "wrong key" in refusal("decrypt", "-K", KEY[::-1], given=message, status=4)
    seen = facts(message)
    assert (seen["format"], seen["recipients"], seen["authenticated"]) == ("cms", 6, False)
    assert sorted(seen["recipient_types"].split()) == ["ecdh", "key", "passphrase", "rsa"]
    assert "of /CN=ec384" in seen["key_ids"] and "key c0de" in seen["key_ids"]


def test_identities_of_mixed_kinds_and_forms():
    key, certificate = person("rsa")
    store = ("openssl", "pkcs12", "-export", *LEGACY, "-legacy", "-inkey", key, "-in", certificate)
    forms = {
        "der": peer("openssl", "rsa", "-in", key, "-traditional", "-outform", "DER"),
        "dek": peer("openssl", "rsa", "-in", key, "-traditional", "-des3", "-passout", f"pass:{PASSPHRASE}"),
        "p12": peer(*store, "-passout", f"pass:{PASSPHRASE}"),
        "bundle": b"Bag Attributes\r\n" + (certificate.read_bytes() + key.read_bytes()).replace(b"\n", b"\r\n"),
        "utf16": key.read_text().encode("utf-16"),
    }
    run("keygen", "--format", "age", "-o", "age.txt")
    others = ("-i", "age.txt", "-i", person("ec")[0], "-i", write("pgp", "-----BEGIN PGP PRIVATE KEY BLOCK-----\n"))
    message = cms("-des3")
    for name, data in forms.items():
        assert with_passphrase("decrypt", *others, "-i", write(name, data), given=message).stdout == PLAIN
    wrong = with_passphrase("decrypt", "-i", "p12", given=message, passphrase="x", status=4, runner=refusal)
    assert "p12: wrong passphrase" in wrong
    assert "holds no private key" in refusal("decrypt", "-i", certificate, given=message, status=4)
    # A key that needs no passphrase is tried before one is asked for.
    assert run("decrypt", "-i", "p12", "-i", key, given=message).stdout == PLAIN


def test_the_missing_key_is_named():
    assert "of /CN=rsa with -i" in refusal("decrypt", given=cms("-des3"), status=4)


def test_a_wrong_rsa_key_never_gives_noise():
    """With a stream cipher, nothing after RSA's own padding could show it."""
    message = cms("-rc4")
    for seed in range(40):
        write(f"{seed}.enc", replaced(message, (*RECIPIENTS, 0, 3), der(4, b"\1" + noise(127, seed))))
    before = listing()
    done = run("decrypt", "-i", "rsa.pem", *(f"{seed}.enc" for seed in range(40)), status=4)
    assert done.messages.count("no key given fits") == 40 and listing() == before


@pytest.mark.parametrize("cipher", ["des3", "aes-192-ofb"])
def test_encrypted_data_has_only_its_plaintext_for_a_witness(cipher):
    key = KEY[:48]
    for plain in (TEXT, gzip.compress(TEXT)):
        assert run("decrypt", "-K", key, given=bare(cipher, key, plain)).stdout == plain
    assert run("decrypt", "-K", KEY[16:], given=bare(cipher, key, TEXT), status=None).returncode in (1, 4)
    random = write("random.p7m", bare(cipher, key, noise(1007)))
    assert "--accept-doubtful" in refusal("decrypt", "-K", key, random, "-o", "out", status=1)
    assert run("decrypt", "-K", key, random, "-o", "-", "--accept-doubtful").stdout == noise(1007)


def test_a_changed_tag_ciphertext_or_attribute_releases_nothing():
    message = cms("-aes-128-gcm", plain=noise(600_000))
    for index in (-1, 1000):
        assert "GCM tag" in refused(flipped(message, index))
    run("verify", "-i", "rsa.pem", write("good.p7m", message))
    signed_at = answers()["bc-gcm-attributes"]
    changed = flipped(signed_at, signed_at.rindex(b"\x17\x0d") + 8)
    assert "GCM tag" in refusal("decrypt", "-i", write("bob", answers()["bob.der"]), given=changed, status=1)
    assert "GCM tag" in refused(replaced(message, (1, 0, 3), der(4, message[-16:-4])))


def test_enveloped_data_has_no_check_to_verify():
    assert "no integrity check" in refusal("verify", "-i", "rsa.pem", write("m.p7m", cms("-des3")), status=1)


@pytest.mark.parametrize("options", [("-des3",), ("-rc4", "-stream"), ("-aes-128-gcm", "-stream")])
def test_a_cut_anywhere_is_an_error_and_leaves_no_file(options):
    message = cms(*options, plain=TEXT)
    cuts = [*range(20, 330, 31), 2000, *range(len(message) - 30, len(message))]
    names = [write(f"{cut}.enc", message[:cut]) for cut in cuts]
    before = listing()
    done = run("decrypt", "-i", "rsa.pem", *names, status=1)
    assert done.messages.count("truncated") == len(cuts) and listing() == before


def test_salvage_keeps_the_start_of_a_cut_backup():
    plain = prose(600_000)
    kept = opened(cms("-des3", "-stream", plain=plain)[:400_000], "--salvage", status=1).stdout
    assert len(kept) > 390_000 and plain.startswith(kept)


def test_damage_at_either_end_of_text_is_an_error():
    message = cms("-des3", plain=TEXT)
    error = refused(flipped(message, -1), "-o", "out")
    assert "damaged" in error and "--padding" not in error
    assert "noise" in refused(replaced(message, (1, 0, 2, 1, 1), der(4, noise(8))), "-o", "out")


def test_what_follows_a_message():
    message = cms("-des3")
    assert opened(message + b"\0\0\0\r\n").stdout == PLAIN
    assert "more data follows" in refused(message + message)
    assert "second encrypted message" in refused(pem("PKCS7", message) * 2)


HEADERS = "From: a@example.org\nSubject: a long\n subject\nMIME-Version: 1.0\n"
PART = 'Content-Type: application/x-pkcs7-mime;\n\tname="smime.p7m"\ncontent-transfer-encoding: BASE64\n\n{body}'
NESTED = (
    HEADERS + 'Content-Type: multipart/mixed;\n BOUNDARY="a b"\n\nFor old clients.\n--a b\n\nSee below.\n--a b\n'
    "Content-Type: message/rfc822\n\nSubject: inner\nContent-Type: multipart/mixed; boundary=c\n\n--c\n"
    + PART
    + "--c--\n--a b--\n"
)
MAILS = {
    "plain": HEADERS + PART,
    "mbox": "From a@example.org Thu Jan  1 00:00:00 1998\n" + HEADERS + PART + "\n",
    "long headers": "Received: from a\n\tby b\n" * 1500 + HEADERS + PART,
    "footer": HEADERS + PART + "\n_____\nA list\n",
    "nested": NESTED,
    "pasted": HEADERS + "\nHere:\n-----BEGIN CMS-----\n{body}-----END CMS-----\n",
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("layout", MAILS)
def test_mails_as_clients_save_them(layout, line_end):
    plain = noise(100_000)
    body = base64.encodebytes(cms("-aes128", plain=plain)).decode()
    done = opened(MAILS[layout].format(body=body).replace("\n", line_end).encode())
    assert done.stdout == plain
    assert ("encrypted part alone" in done.messages) == (layout in ("footer", "nested", "pasted"))


def test_the_other_text_forms():
    message = cms("-des3")
    for text in (cms("-des3", form="PEM"), cms("-des3", "-stream", form="SMIME"), base64.b64encode(message)):
        assert opened(text).stdout == opened(text.decode().encode("utf-16")).stdout == PLAIN
    binary = NESTED.replace("BASE64", "binary").encode().replace(b"{body}", message + b"\n")
    assert opened(binary).stdout == PLAIN
    late = NESTED.replace("See below.\n", "Filler.\n" * 20_000).format(body=base64.encodebytes(message).decode())
    assert opened(late.encode(), "--format", "cms").stdout == PLAIN


def test_a_mailbox_of_two_messages_is_a_doubt():
    mail = MAILS["mbox"].format(body=base64.encodebytes(cms("-des3")).decode())
    assert "second encrypted message" in refused((mail * 2).encode())


def test_a_mail_with_headers_outlives_remove_input():
    write("bare.p7m", cms("-aes-128-gcm"))
    write("mail.p7m", cms("-aes-128-gcm", "-subject", "kept", form="SMIME"))
    run("decrypt", "-i", "rsa.pem", "--remove-input", "bare.p7m", "-o", "bare")
    done = run("decrypt", "-i", "rsa.pem", "--remove-input", "mail.p7m", "-o", "mail", status=None)
    assert done.returncode != 0 and "the mail's headers" in done.messages
    assert "mail.p7m" in listing() and "bare.p7m" not in listing()


@pytest.mark.parametrize("options", [("-outform", "DER", "-nodetach"), ("-nodetach",), ()])
def test_signed_content_is_left_as_it_is_and_named(options):
    key, certificate = person("rsa")
    signed = peer("openssl", "cms", "-sign", "-signer", certificate, "-inkey", key, *options, given=TEXT)
    done = opened(cms("-des3", plain=signed))
    assert done.stdout == signed and "the content is signed" in done.messages
    assert "signed, but not encrypted" in refused(signed, "--format", "cms")
    assert "signed" in refused(signed)


def test_limits():
    message = cms("-des3", plain=TEXT)
    recipient = part_at(message, *RECIPIENTS, 0)
    assert opened(replaced(message, RECIPIENTS, der(0x31, recipient * 1000))).stdout == TEXT
    assert "limit of 1000 recipients" in refused(replaced(message, RECIPIENTS, der(0x31, recipient * 1001)))
    assert "limit of 2 MiB" in refused(replaced(message, RECIPIENTS, der(0x31, bytes(3 << 20))))
    pieces = b"\x04" + part_at(message, *CONTENT)[1:]
    for depth in (10, 100):
        nested = replaced(message, CONTENT, b"\xa0\x80" + b"\x24\x80" * depth + pieces + b"\0\0" * (depth + 1))
        assert opened(nested).stdout == TEXT if depth == 10 else "nested past the limit" in refused(nested)
    parts = "".join(f"Content-Type: multipart/mixed; boundary=b{depth}\n\n--b{depth}\n" for depth in range(100))
    assert "nested past the limit" in refused(parts.encode(), "--format", "cms")
    assert "detached" in refused(replaced(message, CONTENT, b""))


def test_the_limits_on_iterations():
    message = cms("-des3", "-pwri_password", PASSPHRASE, to=())
    count = (*RECIPIENTS, 0, 1, 1, 1)
    assert "10000001 iterations" in refused(replaced(message, count, integer(10_000_001)))
    costly = part_at(replaced(message, count, integer(10_000_000)), *RECIPIENTS, 0)
    assert "more work than the limit" in refused(replaced(message, RECIPIENTS, der(0x31, costly * 5)))


def test_convert_and_a_tree():
    for folder in ("mail", "new"):
        Path(folder).mkdir()
    write("mail/a.p7m", cms("-des3"))
    write("mail/b.eml", cms("-rc2-40", form="SMIME", plain=TEXT))
    write("mail/c.eml", HEADERS + "\nNot encrypted.\n")
    run("convert", "--recursive", "mail", "--output-dir", "new", "-i", "rsa.pem", "--new-key", KEY)
    sealed = sorted(Path("new").rglob("*.lnc"))
    assert [run("decrypt", "-K", KEY, path, "-o", "-").stdout for path in sealed] == [PLAIN, TEXT]
    Path("mail/c.eml").unlink()
    run("compare", "mail", "new/mail", "-i", "rsa.pem", "-K", KEY)
    write("mail/a.p7m", cms("-des3", plain=TEXT))
    run("compare", "mail", "new/mail", "-i", "rsa.pem", "-K", KEY, status=1)


@pytest.mark.skipif(SANITIZED or not Path("/usr/bin/time").exists(), reason="needs GNU time, unsanitized")
@pytest.mark.parametrize("size", [100 << 20, pytest.param(5 << 30, marks=pytest.mark.slow)])
def test_long_content_in_bounded_memory(size):
    """A sparse file: in ECB, zeros are ciphertext like any other, and the last block can come from a real message."""
    message = cms("-aes-128-ecb", "-stream", plain=b"")
    start, last = message[: message.rindex(b"\xa0\x80") + 2], message[message.rindex(b"\xa0\x80") + 2 :]
    with open("big.p7m", "wb") as file:
        file.write(start + b"\x04\x85" + size.to_bytes(5, "big"))
        file.seek(size, 1)
        file.write(last)
    command = [PROGRAM, "decrypt", "-j", "2", "-i", "rsa.pem", "big.p7m", "-o", "/dev/null", "--report", "report"]
    done = subprocess.run(["/usr/bin/time", "-f", "%M", *command], capture_output=True, check=True)
    assert json.loads(Path("report").read_text())["bytes"] == size
    assert int(done.stderr.split()[-1]) < 32 * 1024
