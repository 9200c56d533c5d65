"""A reply as each provider streams it."""

import json
import struct
import uuid
from zlib import crc32

THOUGHT, SIGNATURE = "Considering.", "c2lnbmVk"


def encode(request, reply, usage):
    """The content type, and the stream's events."""
    calls = [(f"call_{uuid.uuid4().hex[:12]}", name, json.dumps(arguments)) for name, arguments in reply.calls]
    stop = reply.stop or ("tool_use" if calls else "end_turn")
    thinks = "thinking" in request.body.get("additionalModelRequestFields", request.body)
    if request.provider == "bedrock":
        events = _bedrock(thinks, reply.text, calls, stop, usage)
        frames = [_frame({":message-type": "event", ":event-type": kind}, payload) for kind, payload in events]
        return "application/vnd.amazon.eventstream", frames
    if request.provider == "anthropic":
        events = _anthropic(thinks, reply.text, calls, stop, usage)
        lines = [f"event: {kind}\ndata: {json.dumps({'type': kind, **payload})}" for kind, payload in events]
    else:
        shared = {"id": "chat", "object": "chat.completion.chunk", "created": 0, "model": request.model}
        lines = [f"data: {json.dumps(shared | chunk)}" for chunk in _openai(reply.text, calls, stop, usage)]
        lines.append("data: [DONE]")
    return "text/event-stream", [f"{line}\n\n".encode() for line in lines]


def bedrock_exception(kind):
    return _frame({":message-type": "exception", ":exception-type": kind}, {"message": kind})


def _frame(headers, payload):
    named = {**headers, ":content-type": "application/json"}
    head = b"".join(
        struct.pack(f">B{len(name)}sBH", len(name), name.encode(), 7, len(value)) + value.encode()
        for name, value in named.items()
    )
    body = json.dumps(payload).encode()
    prelude = struct.pack(">II", len(head) + len(body) + 16, len(head))
    message = prelude + struct.pack(">I", crc32(prelude)) + head + body
    return message + struct.pack(">I", crc32(message))


def _bedrock(thinks, text, calls, stop, usage):
    blocks = [
        (None, [{"reasoningContent": {"text": THOUGHT}}, {"reasoningContent": {"signature": SIGNATURE}}])
    ] * thinks
    blocks += [(None, [{"text": text}])] * bool(text)
    for use_id, name, arguments in calls:
        blocks.append(({"toolUse": {"toolUseId": use_id, "name": name}}, [{"toolUse": {"input": arguments}}]))
    yield "messageStart", {"role": "assistant"}
    for position, (start, deltas) in enumerate(blocks):
        if start:
            yield "contentBlockStart", {"contentBlockIndex": position, "start": start}
        for delta in deltas:
            yield "contentBlockDelta", {"contentBlockIndex": position, "delta": delta}
        yield "contentBlockStop", {"contentBlockIndex": position}
    yield "messageStop", {"stopReason": stop}
    names = ("inputTokens", "outputTokens", "cacheReadInputTokens", "cacheWriteInputTokens", "totalTokens")
    yield "metadata", {"usage": dict(zip(names, (*usage, sum(usage)), strict=True)), "metrics": {"latencyMs": 1}}


def _anthropic(thinks, text, calls, stop, usage):
    thought = [{"type": "thinking_delta", "thinking": THOUGHT}, {"type": "signature_delta", "signature": SIGNATURE}]
    blocks = [({"type": "thinking", "thinking": "", "signature": ""}, thought)] * thinks
    blocks += [({"type": "text", "text": ""}, [{"type": "text_delta", "text": text}])] * bool(text)
    for use_id, name, arguments in calls:
        start = {"type": "tool_use", "id": use_id, "name": name, "input": {}}
        blocks.append((start, [{"type": "input_json_delta", "partial_json": arguments}]))
    names = ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
    counts = dict(zip(names, usage, strict=True))
    message = {"id": "msg", "type": "message", "role": "assistant", "model": "fake", "content": []}
    yield "message_start", {"message": {**message, "usage": {**counts, "output_tokens": 0}}}
    for position, (start, deltas) in enumerate(blocks):
        yield "content_block_start", {"index": position, "content_block": start}
        for delta in deltas:
            yield "content_block_delta", {"index": position, "delta": delta}
        yield "content_block_stop", {"index": position}
    yield "message_delta", {"delta": {"stop_reason": stop}, "usage": {"output_tokens": counts["output_tokens"]}}
    yield "message_stop", {}


def _openai(text, calls, stop, usage):
    deltas = [{"role": "assistant"}, *[{"content": text}] * bool(text)]
    for position, (use_id, name, arguments) in enumerate(calls):
        function = {"name": name, "arguments": arguments}
        deltas.append({"tool_calls": [{"index": position, "id": use_id, "type": "function", "function": function}]})
    for delta in deltas:
        yield {"choices": [{"index": 0, "delta": delta}]}
    finish = {"tool_use": "tool_calls", "max_tokens": "length"}.get(stop, "stop")
    yield {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]}
    fresh, output, read, write = usage
    counts = {"prompt_tokens": fresh + read + write, "completion_tokens": output, "total_tokens": sum(usage)}
    details = {"cached_tokens": read, "cache_write_tokens": write}
    yield {"choices": [], "usage": {**counts, "prompt_tokens_details": details}}
