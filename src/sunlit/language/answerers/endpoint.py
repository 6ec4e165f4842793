"""A language model behind an OpenAI-compatible server, such as llama.cpp, Ollama or vLLM."""

import json
import os
import re
import time
from contextlib import suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit

from sunlit.errors import BadInput
from sunlit.hosts import is_loopback
from sunlit.language.answerers.protocol import TooLong, Unanswered

KEY = "SUNLIT_API_KEY"
TIMEOUT = 300.0
ATTEMPTS = 4
PAUSE, _LONGEST_PAUSE = 1.0, 60.0

_TOO_LONG = re.compile(
    rb"context[ _-](?:length|size|window)|too (?:long|many tokens)", re.IGNORECASE
)
_SCHEMES: dict[str, type[HTTPConnection]] = {"http": HTTPConnection, "https": HTTPSConnection}
_PASSING = {408, 429, 500, 502, 503, 504}


class Endpoint:
    """A model server. Only the named host is reached: `http.client` uses no redirect or proxy."""

    def __init__(self, url: str, model: str, longest_reply: int, *, allow_remote: bool) -> None:
        try:
            parts = urlsplit(url.strip())
            self._kind = _SCHEMES[parts.scheme]
            self._host, self._port = parts.hostname or "", parts.port or self._kind.default_port
        except (KeyError, ValueError):
            self._host = ""
        if not self._host or parts.username or not url.isascii() or " " in url.strip():
            raise BadInput(
                f"Give the endpoint as http://127.0.0.1:8080/v1, and any key in ${KEY} instead."
            )
        if not (allow_remote or is_loopback(self._host)):
            raise BadInput(
                f"{self._host} is not this machine, and would be sent the text of records. "
                "If that is what you want, add --allow-remote."
            )
        self._headers = {"Content-Type": "application/json"}
        if key := os.environ.get(KEY, "").strip():
            if not (key.isascii() and key.isprintable()):
                raise BadInput(f"${KEY} holds characters that no key has.")
            self._headers["Authorization"] = f"Bearer {key}"
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self._path = f"{path}/chat/completions" + f"?{parts.query}" * bool(parts.query)
        self._settings = {
            "model": model or "default",
            "temperature": 0,
            "max_tokens": longest_reply,
        }

    def complete(self, prompt: str) -> str:
        """Complete a prompt.

        Errors never repeat what the server says, since that can echo the prompt.
        """
        request = json.dumps({**self._settings, "messages": [{"role": "user", "content": prompt}]})
        for attempt in range(ATTEMPTS):
            status, retry_after, body = self._post(request)
            if status == HTTPStatus.OK:
                return _content(body, len(prompt.split()))
            too_long = status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE or _TOO_LONG.search(body)
            if too_long and status != HTTPStatus.TOO_MANY_REQUESTS:
                raise TooLong
            if status not in _PASSING:
                raise BadInput(
                    f"The endpoint answered with status {status}. "
                    f"Check its address, the model's name and ${KEY}."
                )
            if attempt < ATTEMPTS - 1:
                pause = int(retry_after) if retry_after.isdecimal() else PAUSE * 2**attempt
                time.sleep(min(pause, _LONGEST_PAUSE))
        raise Unanswered(f"The endpoint was busy or too slow on each of {ATTEMPTS} attempts.")

    def _post(self, request: str) -> tuple[int, str, bytes]:
        connection = self._kind(self._host, self._port, timeout=TIMEOUT)
        try:
            connection.request("POST", self._path, request, self._headers)
            response = connection.getresponse()
            return response.status, response.getheader("Retry-After", ""), response.read()
        except (TimeoutError, ConnectionResetError, HTTPException):
            return HTTPStatus.REQUEST_TIMEOUT, "", b""
        except OSError as error:
            raise BadInput(
                f"The endpoint on {self._host}:{self._port} cannot be reached: {error.strerror}."
            ) from None
        finally:
            connection.close()


def _content(body: bytes, words: int) -> str:
    with suppress(ValueError):
        match json.loads(body):
            # Some servers silently drop what does not fit. No word is less than a token.
            case {"usage": {"prompt_tokens": int(read)}} if words // 10 < read < words:
                raise TooLong
            case {"choices": [{"finish_reason": "length"}, *_]}:
                raise Unanswered("The model's reply was cut short.")
            case {"choices": [{"message": {"content": str(content)}}, *_]}:
                return content
    raise Unanswered("The endpoint's reply is not a chat completion.")
