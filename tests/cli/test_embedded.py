"""--embedded. Real parsers say what the application gets, and Python opens each ENC(...) as Jasypt would."""

import base64
import hashlib
import json
import random
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from conftest import listing, noise, refusal, run, write
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from shipped import tool

ENV = {"OLD": "the old one", "NEW": "the new one"}
OPTIONS = ("--embedded", "--passphrase-env", "OLD", "--kdf", "PBEWithHMACSHA512AndAES_256:1")
TO_NEW = (*OPTIONS, "--new-passphrase-env", "NEW")
SECRETS = [
    "plain word",
    "secret #1 word",
    "0123456",
    "1e3",
    "2001-02-03",
    "true",
    "No",
    "null",
    "~",
    "",
    " lead",
    "end ",
]
SECRETS += ["pa\\ss", "a: b", "=x", ":x", "- x", "*x", "[a, b]", "{a}", "it's", 'say "x"', "a<b>&amp;", "]]>", "a?b,c"]
SECRETS += ["two\nlines", "tab\there", "cr\r\nlf", "caf\xe9 \u20ac \U0001f511", "x\u2028\x85y", "p(a)ss)", "ends\\"]

PRINT_PROPERTIES = """
public class Show {
    public static void main(String[] paths) throws Exception {
        var hex = java.util.HexFormat.of();
        for (String path : paths) {
            var all = new java.util.Properties();
            all.load(new java.io.FileInputStream(path));
            for (String key : all.stringPropertyNames())
                System.out.print(key + "=" + hex.formatHex(all.getProperty(key).getBytes("UTF-8")) + " ");
            System.out.println();
        }
    }
}"""


def aes(passphrase, salt, iv):
    return Cipher(algorithms.AES(hashlib.pbkdf2_hmac("sha512", passphrase.encode(), salt, 1, 32)), modes.CBC(iv))


def enc(secret):
    plain, start = secret.encode() if isinstance(secret, str) else secret, noise(32, secret)
    fill = 16 - len(plain) % 16
    encrypted = aes(ENV["OLD"], start[:16], start[16:]).encryptor().update(plain + bytes([fill]) * fill)
    return f"ENC({base64.b64encode(start + encrypted).decode()})"


def seen(tree, passphrase=ENV["OLD"]):
    """What the application gets of a parser's result. Jasypt opens a string that is all ENC(...) once trimmed."""
    if isinstance(tree, dict):
        return {key: seen(item, passphrase) for key, item in tree.items()}
    if isinstance(tree, list):
        return [seen(item, passphrase) for item in tree]
    found = isinstance(tree, str) and re.fullmatch(r"\s*(ENC|DEC)\((.*)\)\s*", tree, re.DOTALL)
    if not found or found[1] == "DEC":
        return found[2] if found else tree
    value = base64.b64decode(found[2])
    plain = aes(passphrase, value[:16], value[16:32]).decryptor().update(value[32:])
    return plain[: -plain[-1]].decode()


def from_xml(path):
    return [[node.tag, node.attrib, node.text or "", node.tail] for node in ElementTree.parse(path).iter()]


def parsed(*paths):
    suffix = paths[0].rpartition(".")[2].lower()
    if suffix == "properties":
        lines = tool("java", write("Show.java", PRINT_PROPERTIES), *paths).splitlines()
        return [{k: bytes.fromhex(v).decode() for k, v in (p.split("=") for p in line.split())} for line in lines]
    readers = {"xml": from_xml, "json": lambda path: json.loads(Path(path).read_bytes())}
    return [readers.get(suffix, lambda path: list(yaml.safe_load_all(Path(path).read_bytes())))(path) for path in paths]


def changed(command, name, text, *options):
    return run(command, *(options or OPTIONS), write(name, text), "-o", "-", env=ENV).stdout


def refused(command, name, text):
    return refusal(command, *OPTIONS, write(name, text), "-o", "out", env=ENV, status=1)


def check_opening(suffix, text, count):
    plain = write(f"plain{suffix}", changed("decrypt", f"old{suffix}", text)).read_bytes()
    write(f"new{suffix}", changed("convert", f"old{suffix}", text, *TO_NEW))
    before, after, converted = parsed(f"old{suffix}", f"plain{suffix}", f"new{suffix}")
    assert str(before).count("ENC(") >= count and b"ENC(" not in plain
    assert after == seen(before) == seen(converted, ENV["NEW"])


def check_sealing(suffix, text):
    sealed = write(f"sealed{suffix}", changed("encrypt", f"draft{suffix}", text)).read_bytes()
    before, after = parsed(f"draft{suffix}", f"sealed{suffix}")
    assert "DEC(" in str(before) and b"DEC(" not in sealed and seen(after) == seen(before)


def each(template, values, end="\n"):
    lines = (template.replace("@", str(index)).replace("%", value) for index, value in enumerate(values))
    return "\n".join(lines).replace("\n", end) + end


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_properties(end):
    values = [enc(secret) for secret in SECRETS]
    text = each("a@=%\n  b@ : %  \n# it's \\\nc@ %\nd@=\\\n   %\ne\\:@\t=\t%", values, end)
    text += each("f@=%", [value.replace("=", "\\=")[:30] + "\\\n    " + value[30:] for value in values], end)
    check_opening(".Properties", text, 6 * len(values))


def test_new_values_in_properties():
    drafts = [r"pa\\ss", r"caf\u00e9 \ud83d\udd11", r"a\=b\:c\#\ \q\t\n", "one \\\n   two", "x # y", "a)b", "(", ""]
    check_sealing(".properties", each("key@ = DEC(%) ", drafts))


YAML = """\
---
plain: %   # it's a comment
"quoted key": "%"
single: '%'
flow: [%, "%", {a: %, "b":'%'}, don't]
list:
- %
- key: %
  next: &anchor !!str %
- - %
below:
  %
folded: >-   # this stays
  %
literal: |
  %

prose: |
  it's "not
  # a comment
long: a plain one
  that's "wrapped
? complex
: %"""


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_yaml(end):
    check_opening(".yml", each(YAML, map(enc, SECRETS), end), 15 * len(SECRETS))


def test_yaml_keeps_comments_and_quotes_only_where_it_must():
    text = "a: %s # one\nb: '%s'\nc: %s\nd: %s # two\n"
    before = text % (enc("word"), enc("a#b"), enc("007"), "| # two\n  " + enc("x"))
    assert changed("decrypt", "a.YAML", before[:-7] + "\n").decode() == text % ("word", "a#b", '"007"', '"x"')


@pytest.mark.parametrize("style", [None, "'", '"', "|", ">"])
def test_new_values_in_yaml_as_a_library_writes_them(style):
    rng = random.Random(style)
    pieces = [*SECRETS, " ", "  ", "\n", "\n\n", "\n  "]
    drafts = SECRETS + ["".join(rng.choices(pieces, k=6)).replace(")", "") for _ in range(150)]
    tree = {"a": [{"b": f"DEC({draft})", "c": [f"DEC({draft})"]} for draft in drafts]}
    layouts = [{"width": 20}, {"default_flow_style": True, "width": 30}, {"indent": 4, "line_break": "\r\n"}]
    check_sealing(".yaml", "".join(yaml.dump(tree, default_style=style, explicit_start=True, **how) for how in layouts))


def test_json():
    tree = {"": "", 'a"\\': [{"b": enc(secret), "c": 1} for secret in SECRETS], "url": "http://x/*"}
    check_opening(".json", json.dumps(tree).replace("/", "\\/").replace("=", "\\u003d"), len(SECRETS))
    for only_ascii in (True, False):
        check_sealing(".JSON", json.dumps([f"DEC({secret})" for secret in SECRETS], indent=1, ensure_ascii=only_ascii))


def test_xml():
    body = each("<a x=\"%\" y='%' z=''>%</a><!-- it's <b> --><b>\n  %\n</b><c><![CDATA[%]]></c>", map(enc, SECRETS))
    start = '<?xml version="1.0" encoding="ISO-8859-1"?>\n<!DOCTYPE r [<!-- don\'t --><!ENTITY e "x">]>'
    check_opening(".xml", f"{start}<r>{body}</r>", 5 * len(SECRETS))
    drafts = ["a&amp;b&lt;&#233;&#x20ac;", "caf\xe9", "one\r\ntwo\tthree", "&quot;&apos;"]
    check_sealing(".xml", "<r>" + each("<a x='DEC(%)'>DEC(%)</a><b><![CDATA[DEC(%<)]]></b>", drafts) + "</r>")


def test_the_syntax_outlasts_the_suffix_of_an_output():
    draft = write("a.yml", 'a: "DEC(secret #1)"\n')
    run("encrypt", *OPTIONS, draft, env=ENV)
    draft.unlink()
    run("decrypt", *OPTIONS, "a.yml.enc", env=ENV)
    assert parsed("a.yml") == [[{"a": "secret #1"}]] and draft.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("charset", ["utf-8-sig", "utf-16"])
def test_a_file_is_saved_as_it_was(charset):
    text = "# caf\xe9: use ENC(...)\r\nkey: %s\r\nother: CODEC(x) ENC()"
    assert changed("decrypt", "a.yml", (text % enc("word")).encode(charset)) == (text % "word").encode(charset)


@pytest.mark.parametrize("secret", ["pa\\ss", "a #b", 'a"b', "a&b", "a<b", "caf\xe9", "a\nb", " a", "a: b", "[a"])
def test_an_unknown_syntax_is_trusted_only_with_what_none_escapes(secret):
    assert changed("decrypt", "a.env", f"A={enc('p@ss-w0rd=')} B={enc('b')}") == b"A=p@ss-w0rd= B=b"
    assert ".properties" in refused("decrypt", "a.env", f"A={enc(secret)}")
    assert "line 1" in refused("encrypt", "a.env", f"A=DEC({secret})")
    assert changed("decrypt", "a.env", f"A={enc(secret)}", *OPTIONS, "--accept-doubtful").decode() == f"A={secret}"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.properties", "url=jdbc:pg://clerk:DEC(word)@host/db", "never opens"),
        ("a.properties", "a=DEC(word) # see (b)", "never opens"),
        ("a.properties", "a=DEC(word):DEC(b)", "never opens"),
        ("a.yml", "url: http://host/?key=DEC(word)", "never opens"),
        ("a.json", '["Bearer DEC(word)"]', "never opens"),
        ("a.env", "URL=http://clerk:DEC(word)@host", "never opens"),
        ("a.properties", "a=DEC(caf\xe9 word)", "Latin-1"),
        ("a.yml", "a: DEC(secret #1 word)", "quotes"),
        ("a.yml", "a: [DEC(a, word)]", "quotes"),
        ("a.json", '["DEC(pass\\word)"]', "escape"),
        ("a.xml", "<a>DEC(&word;)</a>", "escape"),
        ("a.env", "a=DEC(pass)word)", "bracket"),
        ("a.env", "a=DEC(pass(word)", "bracket"),
        ("a.env", "a=DEC(pass\nword)", "bracket"),
    ],
)
def test_a_plaintext_in_doubt_is_refused(name, text, cause):
    error = refused("encrypt", name, text)
    assert cause in error and "line 1" in error and "word" not in error and listing() == [name]


def test_values_inside_others_and_in_comments_get_the_new_passphrase():
    text = "url=pg://clerk:%s@host\n#old=%s\nnew=${KEY:%s}\n"
    before = text % tuple(map(enc, "abc"))
    assert "never opens" in refused("decrypt", "a.properties", before)
    after = changed("convert", "a.properties", before, *TO_NEW).decode()
    assert seen(re.findall(r"ENC\(.*?\)", after), ENV["NEW"]) == ["a", "b", "c"]
    assert changed("decrypt", "a.properties", before.partition("\n")[2]) == b"#old=b\nnew=${KEY:c}\n"


def test_a_variable_of_a_compose_file_is_a_value_of_its_own():
    text = 'environment:\n  - DB_PASSWORD=%s\n  - "KEY_2=%s"\n'
    sealed = changed("encrypt", "a.yml", text % ("DEC(word)", 'DEC(a \\"b)'))
    assert seen(re.findall(r"ENC\(.*?\)", sealed.decode())) == ["word", 'a "b']
    assert changed("decrypt", "a.yml", sealed).decode() == text % ("word", 'a \\"b')


def test_a_plaintext_that_the_syntax_cannot_hold_is_refused():
    assert "XML" in refused("decrypt", "a.xml", f"<a>{enc('a long line with a form feed' + chr(12))}</a>")
    assert "--charset" in refused("decrypt", "a.json", json.dumps(enc("a cup of caf\xe9 au lait".encode("latin-1"))))


def test_a_failed_value_stays_when_salvaging():
    text = "a=%s\nb=ENC(cut\nc=ENC(damaged!)\n"
    done = run("decrypt", *OPTIONS, "--salvage", given=(text % enc("secret")).encode(), env=ENV, status=1)
    assert done.stdout.decode() == text % "secret" and "2 of 3 values failed, on lines 2-3" in done.messages


def test_a_wrong_passphrase_changes_nothing():
    write("a.yml", f"a: {enc('a')}\n\nb: |\n  x\nc: {enc('c')}\n")
    error = refusal("convert", *TO_NEW, "a.yml", "-o", "out", env={**ENV, "OLD": "wrong"}, status=None)
    assert "2 of 2 values failed, on lines 1, 5" in error and listing() == ["a.yml"]


def test_a_file_with_no_value_is_refused():
    assert "no ENC(...)" in refused("decrypt", "a.yml", "prefix: 'ENC('\nexample: ENC(...)\n")
    assert "Ansible" in refused("decrypt", "a.yml", "a: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  " + noise(40).hex())


@pytest.mark.parametrize("name", ["a.json", "a.txt"])
def test_long_lines_and_many_values(name):
    text = json.dumps(["DEC(first)", "x" * 2_500_000, *(f"DEC(word {n})" for n in range(2500))])
    sealed = changed("encrypt", name, text)
    assert json.loads(changed("decrypt", name, sealed)) == seen(json.loads(text)) == seen(json.loads(sealed))


def test_nothing_is_written_that_could_not_be_read():
    assert "limit of 1 MiB" in refused("encrypt", "a.properties", f"a=DEC({'x' * 900_000})")
    assert "limit of 1 MiB" in refusal("decrypt", *OPTIONS, "/dev/zero", "-o", "-", env=ENV, status=1)


OTHERS = {
    "README.md": "Write a: ENC(G6N718UuyPE5bHyWKyuLQSm02auQPUtm) or ENC(, or b=DEC(word)",
    "Main.java": 'if (v.startsWith("ENC(")) { return "ENC(" + v + ")"; } // as in ENC(encryptedValue)',
    "tool.py": 'PREFIX = "ENC("\nOTHER = "DEC("\nwrapped = f"ENC({text})"\nfound = ENC(value)\n',
    "Main.class": b"\xca\xfe\0\0" + enc("x").encode(),
    "logo.png": b"\xff\xfe" + noise(9000),
    "min.js": "x" * 2_500_000,
    "example.yml": "a: ENC(your-value-here)\n",
    "empty.properties": "",
    ".git/config.yml": f"a: {enc('x')}\n",
}


@pytest.fixture
def repository(in_empty_folder):
    """Nothing but the files that a test adds may be touched."""
    Path(".git").mkdir()
    before = {name: write(name, text).stat().st_ctime_ns for name, text in OTHERS.items()}
    yield
    assert {name: Path(name).stat().st_ctime_ns for name in OTHERS} == before


def in_place(command, *options, status=0):
    return run(command, *options, "--in-place", "--recursive", ".", env=ENV, status=status).messages


def test_a_repository(repository):
    value = enc("three")
    write("a.yml", f"a: {enc('one')} # kept\n").chmod(0o640)
    write("run.env", f"A={enc('two')}\n").chmod(0o755)
    write("b.properties", f"b={value[:20]}\\\n  {value[20:]}\n").chmod(0o444)
    names = listing()
    messages = in_place("convert", *TO_NEW)
    assert "3 values" in messages and "jasypt.encryptor" not in messages and listing() == names
    assert seen(parsed("a.yml"), ENV["NEW"]) == [[{"a": "one"}]] and Path("a.yml").read_text().endswith(") # kept\n")
    assert seen(Path("run.env").read_text()[2:], ENV["NEW"]) == "two"
    assert seen(parsed("b.properties"), ENV["NEW"]) == [{"b": "three"}]
    assert [Path(name).stat().st_mode & 0o777 for name in ("a.yml", "run.env", "b.properties")] == [0o640, 0o755, 0o444]


def test_a_file_that_fails_in_a_repository_stays_whole(repository):
    write("good.yml", f"a: {enc('one')}\n")
    text = f"a: {enc('one')}\nb: {enc('two')[:-9]})\n"
    write("bad.yml", text)
    assert "bad.yml" in in_place("convert", *TO_NEW, status=1) and Path("bad.yml").read_text() == text
    assert seen(parsed("good.yml"), ENV["NEW"]) == [[{"a": "one"}]]
    write("bad.yml", f"a: {enc('one')}\n")
    both = [word for name, secret in ENV.items() for word in ("--passphrase-file", write(name, secret))]
    in_place("convert", "--embedded", *OPTIONS[3:], *both, "--new-passphrase-env", "NEW")
    assert seen(parsed("good.yml", "bad.yml"), ENV["NEW"]) == [[{"a": "one"}]] * 2


def test_a_repository_with_no_values_is_an_error(repository):
    in_place("convert", *TO_NEW, status=1)


def test_drafts_in_a_repository_are_sealed_and_opened(repository):
    path = write("a.json", json.dumps([enc("one"), 'DEC(say "two")']))
    path.chmod(0o644)
    write("a.env", "A='DEC(three)' # a remark\n")
    in_place("encrypt", *OPTIONS)
    assert seen(Path("a.env").read_text().split("'")[1]) == "three" and "DEC(" not in Path("a.env").read_text()
    assert b"DEC(" not in path.read_bytes() and seen(parsed("a.json")) == [["one", 'say "two"']]
    in_place("decrypt", *OPTIONS)
    assert parsed("a.json") == [["one", 'say "two"']] and path.stat().st_mode & 0o777 == 0o600


def test_the_application_is_told_of_a_new_algorithm(repository):
    write("a.yml", f"a: {enc('one')}\n")
    messages = in_place("convert", *TO_NEW, "--new-kdf", "PBEWithMD5AndDES:1")
    assert "jasypt.encryptor.algorithm=PBEWithMD5AndDES" in messages and "NoIvGenerator" in messages
