"""The HTTP side of an admission or conversion webhook."""

import json
from http.server import BaseHTTPRequestHandler


class ReviewHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self, request):
        """The HTTP status, and the review's response without its uid."""
        raise NotImplementedError

    def do_POST(self):
        review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = review.pop("request")
        status, response = self.answer(request)
        body = json.dumps({**review, "response": {"uid": request["uid"], **response}}).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
