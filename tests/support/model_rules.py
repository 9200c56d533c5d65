"""The rules by which Bedrock refuses a Converse request, from its API reference and from reported errors."""

import json
import re

MOST_CACHE_POINTS = 4
NO_ADAPTIVE_THINKING = re.compile(r"claude-3|-4-[015]\b|-4-\d{8}|^(?!.*(claude|application-inference-profile))")
ONLY_ADAPTIVE_THINKING = re.compile(r"opus-4-[78]|(opus|fable|sonnet|haiku)-5")
NO_FORCED_TOOL = re.compile(r"-5-[1-9]\b")


def broken_rule(request):
    rules = (*_conversation_rules(request.body), *_tool_rules(request), *_inference_rules(request))
    return next((message for is_broken, message in rules if is_broken), "")


def _blocks(message, kind):
    return [block[kind] for block in message["content"] if kind in block]


def _conversation_rules(body):
    messages = body["messages"]
    roles = [message["role"] for message in messages]
    yield roles != ["user", "assistant"] * (len(roles) // 2) + ["user"], "Roles must alternate, from user to user."
    asked = set()
    for message in messages:
        results = _blocks(message, "toolResult")
        yield not message["content"], "The content field of a message is empty."
        yield any(not text.strip() for text in _blocks(message, "text")), "A text field is blank."
        yield {result["toolUseId"] for result in results} != asked, "Each toolUse needs its toolResult, and no other."
        yield any(r.get("status") == "error" and not r["content"] for r in results), "An error result needs content."
        asked = {use["toolUseId"] for use in _blocks(message, "toolUse")}
        yield bool(asked) and "toolConfig" not in body, "toolConfig must be defined when using toolUse blocks."
        yield any(not 1 <= len(use_id) <= 64 for use_id in asked), "A toolUseId has 1 to 64 characters."
        thoughts = _blocks(message, "reasoningContent")
        yield (
            any(not thought["reasoningText"].get("signature") for thought in thoughts),
            "Thinking needs its signature.",
        )


def _tool_rules(request):
    for name, (description, schema) in request.tools.items():
        yield not re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name), f"The tool name {name} is invalid."
        yield not description, f"The description of {name} is empty."
        yield schema.get("type") != "object", f"The schema of {name} must be an object."
    yield json.dumps(request.body).count('{"cachePoint"') > MOST_CACHE_POINTS, "Too many cache points."


def _inference_rules(request):
    body, model = request.body, request.model
    thinking = body.get("additionalModelRequestFields", {}).get("thinking", {}).get("type")
    temperature = body.get("inferenceConfig", {}).get("temperature")
    forced = {"any", "tool"} & set(body.get("toolConfig", {}).get("toolChoice", ()))
    yield forced and (thinking or NO_FORCED_TOOL.search(model)), "tool_choice may not force tool use."
    yield thinking and temperature not in (None, 1), "With thinking, temperature may only be 1."
    yield temperature is not None and ONLY_ADAPTIVE_THINKING.search(model), "This model takes no temperature."
    yield thinking == "adaptive" and NO_ADAPTIVE_THINKING.search(model), "This model has no adaptive thinking."
    yield thinking == "enabled" and ONLY_ADAPTIVE_THINKING.search(model), "This model has only adaptive thinking."
