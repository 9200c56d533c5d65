"""The part of SARIF 2.1 that we read."""

from msgspec import Struct, field


class _Part(Struct, rename="camel", frozen=True):
    pass


class Message(_Part, frozen=True):
    text: str = ""
    id: str = ""
    arguments: tuple[str, ...] = ()


class Properties(_Part, frozen=True):
    tags: tuple[object, ...] = ()
    kind: object = None  # Ruff names the rule's family here.
    security_severity: object = field(default=None, name="security-severity")


class Configuration(_Part, frozen=True):
    level: str = ""


class Rule(_Part, frozen=True):
    id: str = ""
    short_description: Message = Message()
    message_strings: dict[str, Message] = {}
    default_configuration: Configuration = Configuration()
    properties: Properties = Properties()


class Component(_Part, frozen=True):
    name: str = ""
    rules: tuple[Rule, ...] = ()


class Tool(_Part, frozen=True):
    driver: Component = Component()
    extensions: tuple[Component, ...] = ()


class ArtifactLocation(_Part, frozen=True):
    uri: str = ""
    uri_base_id: str = ""
    index: int = -1


class Artifact(_Part, frozen=True):
    location: ArtifactLocation = ArtifactLocation()


class Region(_Part, frozen=True):
    start_line: int = 1
    end_line: int = 0


class PhysicalLocation(_Part, frozen=True):
    artifact_location: ArtifactLocation = ArtifactLocation()
    region: Region = Region()


class Location(_Part, frozen=True):
    physical_location: PhysicalLocation = PhysicalLocation()


class Suppression(_Part, frozen=True):
    status: str = "accepted"


class RuleReference(_Part, frozen=True):
    id: str = ""


class Result(_Part, frozen=True):
    rule_id: str = ""
    rule_index: int = -1
    rule: RuleReference = RuleReference()
    kind: str = "fail"
    level: str = ""
    baseline_state: str = ""
    message: Message = Message()
    locations: tuple[Location, ...] = ()
    suppressions: tuple[Suppression, ...] = ()
    properties: Properties = Properties()


class Invocation(_Part, frozen=True):
    execution_successful: bool = True


class Run(_Part, frozen=True):
    tool: Tool
    results: tuple[Result, ...] | None = None  # Absent when the tool did not get to scan.
    artifacts: tuple[Artifact, ...] = ()
    invocations: tuple[Invocation, ...] = ()
    original_uri_base_ids: dict[str, ArtifactLocation] = {}


class Log(_Part, frozen=True):
    runs: tuple[Run, ...]
