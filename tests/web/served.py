"""Tables to test against: in a thread of this process, or as a real `yak serve`."""

import json
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from threading import Thread
from urllib.parse import urlsplit

from yakcli.web.opening import TableOptions, serving


@dataclass
class Answer:
    status: int
    headers: dict
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class Client:
    """A program that talks to a table, and holds every token that it has been given."""

    def __init__(self, url, host_url):
        self.url, self.host_url, self.tokens = url, host_url, {}
        self.host_token = host_url.partition("#host=")[2]

    def send(self, path, body=None, token=None, headers=(), method=None):
        """Send a request. A path that starts with a slash is not under the link."""
        link = urlsplit(self.url)
        headers = dict(headers) | ({"Authorization": f"Bearer {token}"} if token else {})
        data = body if isinstance(body, bytes | None) else json.dumps(body)
        path = path if path.startswith("/") else f"{link.path}/{path}".rstrip("/")
        with closing(HTTPConnection(link.netloc, timeout=60)) as connection:
            connection.request(method or ("GET" if data is None else "POST"), path, data, headers)
            response = connection.getresponse()
            return Answer(response.status, dict(response.headers), response.read().decode())

    def join(self, *names):
        for name in names:
            answer = self.send("seats", {"name": name})
            assert answer.status == 201, answer.text
            self.tokens[name] = answer.json["token"]

    def state(self, name=None):
        answer = self.send("state", token=self.tokens[name] if name else None)
        assert answer.status == 200, answer.text
        return answer.json

    def attempt(self, name, move):
        body = {"move": move, "version": self.state()["version"]}
        return self.send("moves", body, self.tokens[name])

    def move(self, name, *moves):
        for move in moves:
            answer = self.attempt(name, move)
            assert answer.status == 200, answer.text
        return answer.json

    def host(self, action, **keys):
        answer = self.send("host", {"action": action, **keys}, self.host_token)
        assert answer.status == 200, answer.text

    def frames(self, name=None, after=None):
        path = "view" if after is None else f"view?after={after}"
        return self.send(path, token=self.tokens.get(name)).json["frames"]

    def play_one_move(self):
        """Make the first legal move for whoever must move, and return the state after it."""
        name = self.state()["turn"]["player"]
        return self.move(name, self.state(name)["moves"][0]["move"])

    def play_to_the_end(self):
        while not self.play_one_move()["over"]:
            pass


@contextmanager
def served(*players, host="127.0.0.1", port=0, **options):
    """Serve g.json in a thread. What the host would see is in the client's `news`."""
    news, options = [], TableOptions(players=players, host=host, port=port, **options)
    with serving("g.json", options, news.append, news.append) as server:
        thread = Thread(target=server.run)
        thread.start()
        client = Client(server.url, server.host_url)
        client.news = news
        try:
            yield client
        finally:
            server.stop()
            thread.join()


@contextmanager
def serve_command(*arguments):
    """Run `yak serve` on g.json, and kill it afterwards."""
    command = [sys.executable, "-m", "yakcli", "serve", "-f", "g.json", "--json", *arguments]
    command += ["--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            links = json.loads(process.stdout.readline())
            client = Client(links["url"], links["host_url"])
            client.process = process
            yield client
        finally:
            process.kill()
