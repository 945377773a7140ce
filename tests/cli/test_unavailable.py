"""A cipher or digest that the installed library lacks is refused by name, and nothing else fails for it."""

import json
import subprocess

import pytest
from conftest import KEY, refusal, run, write

# Makes libcrypto a build without the ciphers and digests whose names start with $LACKS.
SHIM = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
static void *fetch(const char *function, void *library, const char *name, const char *properties) {
    void *(*real)(void *, const char *, const char *) = dlsym(RTLD_NEXT, function);
    const char *lacks = getenv("LACKS");
    return strncasecmp(name, lacks, strlen(lacks)) == 0 ? NULL : real(library, name, properties);
}
void *EVP_CIPHER_fetch(void *a, const char *b, const char *c) { return fetch(__func__, a, b, c); }
void *EVP_MD_fetch(void *a, const char *b, const char *c) { return fetch(__func__, a, b, c); }
"""
TEXT = b"Nothing else fails for the lack of one cipher, whichever it is.\n" * 20


@pytest.fixture(scope="module")
def shim(tmp_path_factory):
    library = tmp_path_factory.mktemp("shim") / "lacks.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", library, "-ldl"], input=SHIM.encode(), check=True)
    return {"LD_PRELOAD": str(library), "ASAN_OPTIONS": "verify_asan_link_order=0"}


@pytest.fixture(params=["sm4", "aria-256", "camellia-256", "chacha20"])
def lacking(request, shim):
    cipher = request.param
    return cipher, {**shim, "LACKS": cipher.split("-")[0]}


def test_it_is_refused_by_name(lacking):
    cipher, env = lacking
    mode = () if cipher == "chacha20" else ("-m", "ctr")
    options = ("--raw", "-c", cipher, *mode, "-K", KEY[: 32 if cipher == "sm4" else 64], "--iv", KEY[:32])
    for command in (("encrypt", *options), ("decrypt", *options), ("speed", "-c", cipher)):
        assert f"{cipher} is unavailable" in refusal(*command, given=TEXT, status=2, env=env)


def test_the_self_test_skips_it(lacking):
    cipher, env = lacking
    assert f"skipped  {cipher}: the installed" in run("selftest", "--isa", "portable", env=env).stdout.decode()


def test_the_list_marks_it(lacking):
    cipher, env = lacking
    listed = json.loads(run("list", "--json", env=env).stdout)["ciphers"]
    assert {each["name"].split("-")[0] for each in listed if not each["available"]} == {cipher.split("-")[0]}
    assert f"{cipher} is unavailable" in run("list", env=env).stdout.decode()


def test_a_search_passes_over_it(lacking):
    secret = ("--passphrase-file", write("passphrase", "the right one\n"))
    data = run("encrypt", "--format", "openssl", "-c", "seed-cbc", "--kdf", "evp-md5", *secret, given=TEXT).stdout
    assert run("decrypt", *secret, given=data, env=lacking[1]).stdout == TEXT


def test_speed_times_the_others(shim):
    timed = json.loads(run("speed", "-m", "ecb", "--constant-time", "--json", env={**shim, "LACKS": "sm4"}).stdout)
    assert "idea" in {row["cipher"] for row in timed} and "sm4" not in {row["cipher"] for row in timed}


@pytest.mark.parametrize("digest", ["sm3", "blake2b512", "blake2s256"])
def test_a_missing_digest_fails_only_those_who_name_it(shim, digest):
    env = {**shim, "LACKS": digest[:7]}
    assert f"{digest} is unavailable" in refusal("digest", "--algorithm", digest, given=TEXT, status=2, env=env)
    assert f"skipped  {digest}: the installed" in run("selftest", "--isa", "portable", env=env).stdout.decode()
    secret = ("--passphrase-file", write("passphrase", "the right one\n"))
    data = run("encrypt", "--format", "openssl", "-c", "seed-cbc", "--kdf", "evp-md5", *secret, given=TEXT).stdout
    assert run("decrypt", *secret, given=data, env=env).stdout == TEXT


def test_a_whole_search_ends_in_the_usual_refusal(lacking):
    right, wrong = (("--passphrase-file", write(name, f"the {name} one\n")) for name in ("right", "wrong"))
    data = run("encrypt", "--format", "openssl", "-c", "aes-128-cbc", "--kdf", "evp-md5", *right, given=TEXT).stdout
    assert "wrong passphrase" in refusal("decrypt", *wrong, "--kdf", "evp-md5", given=data, status=1, env=lacking[1])
