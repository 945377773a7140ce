"""Data with no integrity check: results that look wrong, paddings that don't fit, and salvage."""

import base64

import pytest
from conftest import KEY, listing, noise, refusal, write
from foreign import decrypt, encrypt, prose, refused, with_passphrase

TEXT = prose(1003)
CBC = ("-c", "aes-256-cbc", "--kdf", "evp-md5")
CTR = ("-c", "aes-256-ctr", "--kdf", "evp-md5")


def made(plain, *args):
    return encrypt(plain, "--format", "openssl", "--salt", "0123456789abcdef", *args)


@pytest.mark.parametrize("size", [40, 1_000_000])
@pytest.mark.parametrize("command", [("decrypt",), ("convert", "--new-key", KEY)], ids=lambda words: words[0])
def test_a_wrong_passphrase_is_a_doubt(command, size):
    write("old.enc", made(prose(size), *CTR))
    args = (*command, *CTR, "old.enc")
    assert "looks random" in with_passphrase(*args, passphrase="wrong", status=1, runner=refusal)
    assert listing() == ["old.enc"]
    accepted = with_passphrase(*args, "--accept-doubtful", passphrase="wrong")
    assert "warning: old.enc: the result looks random" in accepted.messages
    assert "looks random" not in with_passphrase(*args, "--force").messages


def test_random_plaintext_under_a_passphrase_opens_once_accepted():
    assert "--accept-doubtful" in refused(made(noise(1000), *CTR), *CTR)
    assert decrypt(made(noise(1000), *CTR), *CTR, "--accept-doubtful").stdout == noise(1000)


@pytest.mark.parametrize("size", [32, 1_000_000])
def test_long_padding_vouches_for_random_plaintext(size):
    assert decrypt(made(noise(size), *CBC), *CBC, "--strict").stdout == noise(size)


@pytest.mark.parametrize("padding", ["iso7816", "x923", "iso10126", "zero"])
def test_the_padding_that_fits_is_named_and_works(padding):
    data = made(TEXT, *CBC, "-p", padding)
    assert f"--padding {padding}" in refused(data, *CBC)
    assert f"--padding {padding}" in decrypt(data, status=1).messages
    assert decrypt(data, *CBC, "-p", padding, "--strict").stdout == TEXT


@pytest.mark.parametrize("stated", [(), CTR], ids=len)
def test_padding_that_cryptojs_leaves_in_a_stream_mode(stated):
    data = made(TEXT, *CTR, "-p", "pkcs5")
    assert "--padding pkcs5" in (done := decrypt(data, *stated, status=1)).messages and done.stdout == b""
    assert decrypt(data, *stated, "-p", "pkcs5", "--strict").stdout == TEXT


def test_a_wrong_iv_or_mode_is_told_from_a_wrong_key():
    assert "IV seems wrong" in decrypt(made(TEXT, *CBC), *CBC, "--iv", "00" * 16, status=1).messages
    assert "check the mode" in decrypt(made(TEXT, *CTR), "-c", "aes-256-ofb", "--kdf", "evp-md5", status=1).messages


@pytest.mark.parametrize("stated", [(), CBC], ids=len)
@pytest.mark.parametrize("kept", [800, 805, 600_005])
def test_salvage_keeps_the_start_of_a_cut_file(kept, stated):
    plain = prose(700_000)
    write("cut.enc", made(plain, *CBC)[: 16 + kept])
    assert "--salvage" in with_passphrase("decrypt", *stated, "cut.enc", status=1).messages
    assert listing() == ["cut.enc"]
    assert "unverified" in with_passphrase("decrypt", *stated, "--salvage", "cut.enc", status=1).messages
    with open("cut", "rb") as salvaged:
        assert salvaged.read() == plain[: kept - kept % 16]


def test_salvage_reads_base64_up_to_its_cut_or_damage():
    plain = prose(100_000)
    text = base64.b64encode(made(plain, *CBC))
    assert decrypt(text[:641], "--salvage", status=1).stdout == plain[:464]
    kept = decrypt(text[:100_000] + b"*" + text[100_001:], "--salvage", status=1).stdout
    assert len(kept) > 50_000 and plain.startswith(kept)


def test_salvage_keeps_nothing_under_a_wrong_passphrase():
    assert decrypt(made(TEXT, *CBC), *CBC, "--salvage", passphrase="wrong", status=1).stdout == b""


def test_a_sound_file_needs_no_salvage():
    assert decrypt(made(TEXT), "--salvage").stdout == TEXT
