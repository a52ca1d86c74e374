"""An ACP agent that plays a script. Run it as `[sys.executable, FILE]`; it needs no packages.

The script is JSON, in the environment variable SCRIPT. Everything in it is optional:

    {
      "steers": true,        takes `_session/steering` (default false)
      "outcome": "failed",   answers it so, and does not take the message
      "http": false,         takes MCP servers only over stdio (default true)
      "models": ["a", "b"],  offered as a config option; the first is the current one
      "set_model": true,     offers them the older way instead
      "key": "SOME_KEY",     needs `authenticate`, which needs this variable
      "saves": true,         keeps its prompts in HOME, and replays them on `session/load`
      "protocol": 2,         the version of ACP that it claims
      "rules": [{"when": "part of the prompt", "acts": [{"say": "Done."}]}]
    }

The first rule whose `when` is in the prompt is played; one without `when` fits any prompt. A rule
with `"once": true` is played once in a process. When none fits, the turn ends without a word.

    {"say": "text"}              a message; a list of texts is sent as its chunks, `pause` seconds
                                 apart. NOW in a chunk becomes the time, in milliseconds.
    {"think": "text"}            the same, as thinking
    {"run": "shell command"}     a tool call, run in the session's folder
    {"write": "path", "text": "..."}     a tool call with a diff, which writes the file
    {"mcp": "recall", "arguments": {}}   calls a tool of the session's MCP server
    {"echo": "prompt"}           says the prompt; or "model", "result" (of the last tool call), or
                                 "saved" (the prompts of the session that it loaded)
    {"steered": 10}              waits up to so many seconds for a steered message, and says it
    {"sleep": 1.5}               seconds; a cancel ends it, and the turn
    {"ask": "title"}             asks permission, and says the option that was chosen
    {"usage": {"input": 100, "output": 10, "cache_read": 0, "cache_write": 0, "cost": 0.5}}
                                 adds to the turn's tokens and to the session's cost
    {"stop": "refusal"}          ends the turn for that reason
    {"error": "text"}            ends the turn with a JSON-RPC error
    {"exit": 3, "stderr": "text"}        exits at once
    {"update": {...}}            sends any session update
    {"print": "text"}            writes a line that need not be ACP

A client sees that a message is whole only when something follows it, so a test that waits for an
entry in mid-turn should wait for a tool call's.
"""

import json
import os
import sys
import time
from itertools import count
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Lock, Thread

SAVED = Path("~/scripted-session").expanduser()
TOKENS = {
    "input": "inputTokens",
    "output": "outputTokens",
    "cache_read": "cachedReadTokens",
    "cache_write": "cachedWriteTokens",
}


class Refusal(Exception):
    def __init__(self, message, code=-32603):
        self.error = {"code": code, "message": message}


class Agent:
    def __init__(self, script):
        self.script, self.rules = script, script.get("rules", [])
        self.models = script.get("models", [])
        self.model = self.models[0] if self.models else ""
        self.is_signed_in = "key" not in script
        self.numbers, self.writing, self.cancelled = count(1), Lock(), Event()
        self.answers, self.steered = SimpleQueue(), SimpleQueue()
        self.in_turn, self.cost, self.result, self.saved = False, 0, "", ""

    def serve(self):
        for line in sys.stdin.buffer:
            message = json.loads(line)
            if "method" not in message:
                self.answers.put(message)
            elif message["method"] == "session/cancel":
                self.cancelled.set()
                self.steered.put(None)
            elif message["method"] == "session/prompt" and not self.in_turn:
                self.in_turn, self.steered = True, SimpleQueue()
                self.cancelled.clear()
                Thread(target=self.answer, args=(message, self.play), daemon=True).start()
            elif "id" in message:
                name = message["method"].strip("_").replace("/", "_")
                self.answer(message, getattr(self, f"on_{name}", self.unknown))

    def answer(self, request, handle):
        try:
            self.send(id=request["id"], result=handle(request["params"]))
        except Refusal as refusal:
            self.send(id=request["id"], error=refusal.error)
        except Exception as error:
            self.send(id=request["id"], error=Refusal(f"The script failed: {error!r}").error)

    def send(self, **message):
        self.do_print(json.dumps({"jsonrpc": "2.0", **message}))

    def tell(self, kind, /, **fields):
        self.do_update({"sessionUpdate": kind, **fields})

    def unknown(self, params):
        raise Refusal("Method not found", -32601)

    def on_initialize(self, params):
        return {
            "protocolVersion": self.script.get("protocol", 1),
            "agentInfo": {"name": "scripted", "title": "Scripted agent", "version": "1.0"},
            "agentCapabilities": {
                "mcpCapabilities": {"http": self.script.get("http", True)},
                "loadSession": self.script.get("saves", False),
            },
            "authMethods": [{"id": "browser", "name": "Log in"}, {"id": "api-key", "name": "Key"}],
            "_meta": {"steering": {"supported": self.script.get("steers", False)}},
        }

    def on_authenticate(self, params):
        if params["methodId"] != "api-key" or self.script["key"] not in os.environ:
            raise Refusal(f"{self.script['key']} is not set")
        self.is_signed_in = True
        return {}

    def on_session_new(self, params):
        if not self.is_signed_in:
            raise Refusal("Authentication required", -32000)
        self.cwd, self.servers = params["cwd"], params["mcpServers"]
        if self.script.get("set_model"):
            offered = [{"modelId": model, "name": model} for model in self.models]
            models = {"currentModelId": self.model, "availableModels": offered}
            return {"sessionId": "scripted", "models": models}
        return {"sessionId": "scripted", "configOptions": self.options()}

    def on_session_load(self, params):
        if not SAVED.exists():
            raise Refusal("No such session")
        self.saved = SAVED.read_text()
        self.do_say(f"Replayed: {self.saved}")
        return self.on_session_new(params) | {"sessionId": None}

    def options(self):
        offered = [{"value": model, "name": model} for model in self.models]
        option = {"id": "model", "name": "Model", "category": "model", "type": "select"}
        return [option | {"currentValue": self.model, "options": offered}] if offered else []

    def on_session_set_config_option(self, params):
        self.model = params["value"]
        return {"configOptions": self.options()}

    def on_session_set_model(self, params):
        self.model = params["modelId"]
        return {}

    def on_session_prompt(self, params):
        raise Refusal("A second prompt came in mid-turn")

    def on_session_steering(self, params):
        if not self.in_turn:
            return {"outcome": "promptRequired", "reason": "noRunningTurn"}
        if "outcome" in self.script:
            return {"outcome": self.script["outcome"]}
        self.steered.put(text_of(params["prompt"]))
        return {"outcome": "injected"}

    def play(self, params):
        self.prompt, self.tokens, self.stop = text_of(params["prompt"]), {}, None
        if self.script.get("saves"):
            with SAVED.open("a") as file:
                file.write(self.prompt)
        rule = next((rule for rule in self.rules if rule.get("when", "") in self.prompt), {})
        if rule.get("once"):
            self.rules.remove(rule)
        try:
            for act in rule.get("acts", []):
                [name] = [name for name in act if hasattr(self, f"do_{name}")]
                rest = {key: value for key, value in act.items() if key != name}
                getattr(self, f"do_{name}")(act[name], **rest)
                if self.cancelled.is_set():
                    return {"stopReason": "cancelled"}
                if self.stop:
                    break
        finally:
            self.in_turn = False
        usage = {"usage": self.tokens | {"totalTokens": sum(self.tokens.values())}}
        return {"stopReason": self.stop or "end_turn"} | (usage if self.tokens else {})

    def do_say(self, text, kind="agent_message_chunk", pause=0):
        message_id = f"message-{next(self.numbers)}"
        for chunk in [text] if isinstance(text, str) else text:
            words = chunk.replace("NOW", str(round(time.time() * 1000)))
            self.tell(kind, messageId=message_id, content={"type": "text", "text": words})
            self.cancelled.wait(pause)

    def do_think(self, text):
        self.do_say(text, "agent_thought_chunk")

    def do_echo(self, what):
        self.do_say(getattr(self, "prompt" if what is True else what))

    def do_run(self, command):
        import subprocess

        call = self.begin(title=command, kind="execute", rawInput={"command": command})
        pipes = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.STDOUT,
        }
        done = subprocess.run(command, shell=True, cwd=self.cwd, **pipes)
        self.finish(call, done.stdout.decode(errors="replace"), failed=done.returncode != 0)

    def do_write(self, path, text):
        file = Path(self.cwd, path)
        old = file.read_text() if file.exists() else None
        diff = {"type": "diff", "path": str(file), "oldText": old, "newText": text}
        call = self.begin(title=f"Write {path}", kind="edit", content=[diff])
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        self.finish(call, "Written.", failed=False)

    def do_mcp(self, tool, arguments=None):
        [server] = self.servers
        call = self.begin(title=f"mcp__{server['name']}__{tool}", kind="other", rawInput=arguments)
        params = {"name": tool, "arguments": arguments or {}}
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        ask = ask_over_http if server.get("type") == "http" else ask_over_stdio
        answer = ask(server, json.dumps(request).encode())
        if "error" in answer:
            self.finish(call, answer["error"]["message"], failed=True)
        else:
            result = answer["result"]
            self.finish(call, text_of(result["content"]), failed=result.get("isError", False))

    def do_steered(self, seconds):
        try:
            self.do_say(self.steered.get(timeout=seconds) or [])
        except Empty:
            self.do_say("No message came.")

    def do_sleep(self, seconds):
        self.cancelled.wait(seconds)

    def do_ask(self, title):
        kinds = ("reject_once", "allow_always", "allow_once")
        call = {"toolCallId": f"call-{next(self.numbers)}", "title": title}
        options = [{"optionId": kind, "name": kind, "kind": kind} for kind in kinds]
        params = {"sessionId": "scripted", "toolCall": call, "options": options}
        self.send(id=next(self.numbers), method="session/request_permission", params=params)
        outcome = self.answers.get()["result"]["outcome"]
        self.do_say(outcome.get("optionId", outcome["outcome"]))

    def do_usage(self, usage):
        for ours, theirs in TOKENS.items():
            self.tokens[theirs] = self.tokens.get(theirs, 0) + usage.get(ours, 0)
        self.cost += usage.get("cost", 0)
        cost = {"cost": {"amount": self.cost, "currency": "USD"}} if "cost" in usage else {}
        self.tell("usage_update", used=sum(self.tokens.values()), size=200_000, **cost)

    def do_stop(self, reason):
        self.stop = reason

    def do_error(self, message):
        raise Refusal(message)

    def do_exit(self, status, stderr=""):
        print(stderr, file=sys.stderr, flush=True)
        os._exit(status)

    def do_update(self, update):
        self.send(method="session/update", params={"sessionId": "scripted", "update": update})

    def do_print(self, line):
        with self.writing:
            print(line, flush=True)

    def begin(self, **fields):
        call = f"call-{next(self.numbers)}"
        self.tell("tool_call", toolCallId=call, status="in_progress", **fields)
        return call

    def finish(self, call, text, *, failed):
        self.result = text
        content = [{"type": "content", "content": {"type": "text", "text": text}}]
        status = "failed" if failed else "completed"
        self.tell("tool_call_update", toolCallId=call, status=status, content=content)


def text_of(blocks):
    return "".join(block.get("text", "") for block in blocks)


def by_name(pairs):
    return {pair["name"]: pair["value"] for pair in pairs}


def ask_over_http(server, body):
    from urllib.error import HTTPError
    from urllib.request import ProxyHandler, Request, build_opener

    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    request = Request(server["url"], body, headers | by_name(server["headers"]))
    try:
        with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
            return json.load(response)
    except HTTPError as error:
        return {"error": {"message": f"{error.code}: {error.read().decode(errors='replace')}"}}


def ask_over_stdio(server, body):
    import subprocess

    command, environment = [server["command"], *server["args"]], by_name(server["env"])
    return json.loads(subprocess.check_output(command, input=body + b"\n", env=environment))


if __name__ == "__main__":
    Agent(json.loads(os.environ.get("SCRIPT", "{}"))).serve()
    os._exit(0)  # a turn may still be printing
