import base64
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from code_context.redaction import hide_addresses, holds_secrets, redact

# Built from parts, so that secret scanners find nothing in this file.
NOISE = base64.b64encode(random.Random(1).randbytes(150)).decode()
WORD = "".join(filter(str.isalnum, NOISE))
KEY_LINES = [NOISE[:64], NOISE[64:128], NOISE[128:138] + "=="]
BEGIN, END = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("id = {}", "AKIA" + WORD[:16].upper()),
        ("use({})", "ghp_" + WORD[:36]),
        ("é → {} ←", "github_pat_" + WORD[:60]),
        ("'{}'", "sk-ant-" + WORD[:50]),
        ("{}", "xoxb-1" + WORD[:30]),
        ("cookie {}", f"eyJ{WORD[:20]}.eyJ{WORD[20:40]}.{WORD[40:60]}"),
        ("postgres://app:{}@db/main", "swordfish"),
        ("Authorization: Bearer {}", WORD[:30]),
        ('DB_PASSWORD = "{}"', "hunter2!x"),
        ("SECRET_KEY = '{}'", "django-insecure-4$k(@x1"),
        ("SECRET_KEY = '{}'", "$4k(@x1*z%"),
        ('{{"clientSecret": "{}"}}', WORD[:24]),
        ('const apiKey: string = "{}";', WORD[:24]),
        ('token := "{}"', "9f8e7d6c5b4a3f2e"),
        ('os.environ["API_TOKEN"] = "{}"', WORD[:24]),
        ("aws_secret_access_key = {}\r\n", NOISE[:40]),
        ("  password: {}\n", "s3cr3tpass"),
        ("https://host/?token={}&page=2", WORD[:24]),
        ("@@ -3,2 +3,2 @@ {}\n", KEY_LINES[0]),
        ("-{}\n", KEY_LINES[0]),
    ],
)
def test_only_the_secret_is_replaced(template, secret):
    assert redact(template.format(secret)) == template.format("[redacted]")


@pytest.mark.parametrize("joint", ["\n", "\r\n", "\\n", '\\n" +\n    "', "\n+", "\n-", "\n# "])
def test_a_private_key_goes_however_it_is_embedded(joint):
    text = joint.join([BEGIN, *KEY_LINES, END]) + "\nafter = 1\n"
    clean = redact(text)
    assert not any(line[:8] in clean for line in KEY_LINES)
    assert clean.count("\n") == text.count("\n")
    assert clean.endswith(f"{END}\nafter = 1\n")


@pytest.mark.parametrize(
    "code",
    [
        'token = "access_token"',
        'CSRF_TOKEN = "X-CSRF-Token"',
        'password = request.form["password"]',
        "password: ${DB_PASSWORD}",
        "token: ${{ secrets.GITHUB_TOKEN }}",
        "secret = sha256_digest",
        "token = tokens2[0]",
        "the token: `auth/v2.py:12-14`",
        "self.token = nextToken",
        'token_url = "https://host/oauth2/token"',
        'f"postgres://{user}:{password}@{host}"',
        f'if text.startswith("{BEGIN}"):\n    return loadPrivateKeyFromText\n',
        "checksum = " + "0123456789abcdef" * 4,
        "Basic authentication/authorization",
        "task-runner-with-a-rather-long-name-in-kebab-case",
    ],
)
def test_ordinary_code_is_left_alone(code):
    assert redact(code) == code


@given(st.lists(st.sampled_from([BEGIN, END, *KEY_LINES, "\n", " ", "'", "token=", "://a:", "@", "é", "\ud800"])))
def test_lines_keep_their_numbers(parts):
    text = "".join(parts)
    assert redact(text).count("\n") == text.count("\n")


@pytest.mark.parametrize("unit", ["a", "eyJ", "token", "token='", "://a:", "a.", "a@", BEGIN, " ", "<a"])
def test_a_megabyte_written_to_cause_backtracking_comes_back(unit):
    text = unit * (1_000_000 // len(unit))
    assert hide_addresses(redact(text))[:3] == text[:3]


def test_addresses_are_hidden_but_not_their_lookalikes():
    assert hide_addresses("Ada <ada@box>, b.c+d@mail.example.co.uk.") == "Ada <[e-mail]>, [e-mail]."
    assert hide_addresses("1+tool[bot]@users.noreply.github.com") == "[e-mail]"
    code = "git@github.com:a/b hono@4.1.0 @app.route x@self.weight icon@2x.js actions/checkout@v7"
    assert hide_addresses(code) == code


@pytest.mark.parametrize("path", [".env", "a/.ENV.production", "prod.env", "a/b.PEM", ".aws/credentials", "id_ed25519"])
def test_files_that_hold_secrets(path):
    assert holds_secrets(path)


@pytest.mark.parametrize("path", [".env.example", "id_ed25519.pub", "secrets.py", "env.ts", "a.key/b.c", "monkey"])
def test_files_that_do_not(path):
    assert not holds_secrets(path)
