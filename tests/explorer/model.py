"""A model that speaks OpenAI's protocol: it looks an order up, and then answers in two halves."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FIRST_HALF = "The desk in order A-1042 arrived with a cracked top, "
SECOND_HALF = "so it earns a full refund."


class Model(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Turn)
        # While one of these is clear, the answer stops before that half.
        self.may_begin, self.may_finish = threading.Event(), threading.Event()
        self.release()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def release(self):
        self.may_begin.set()
        self.may_finish.set()


class Turn(BaseHTTPRequestHandler):
    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        time.sleep(0.3)
        if messages[-1]["role"] == "tool":
            self.server.may_begin.wait()
            self.say({"content": FIRST_HALF})
            self.server.may_finish.wait()
            self.say({"content": SECOND_HALF}, "stop")
        else:
            function = {"name": "orders_lookup", "arguments": '{"order_id": "A-1042"}'}
            self.say({"tool_calls": [{"index": 0, "id": "call-1", "function": function}]}, "tool_calls")
        self.wfile.write(b"data: [DONE]\n\n")

    def say(self, delta, finish=None):
        chunk = {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}
        if finish:
            chunk["usage"] = {"prompt_tokens": 1000, "completion_tokens": 100}
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

    def log_message(self, *_):
        pass
