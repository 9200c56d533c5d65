"""Maven and Gradle."""

import re

from code_context.ecosystems.manifest import Dependency, Ecosystem, Manifest, Source, text

_COORDINATES = re.compile(r"""^[ \t]*(\w+)[ (]+(?:platform\()?["']([\w.-]+:[\w.-]+)(?::([^"']*))?["']""", re.MULTILINE)


def _pom(source: Source) -> Manifest:
    from xml.etree import ElementTree

    project = ElementTree.fromstring(source.text.lstrip())
    dependencies = []
    declared = ("{*}dependencies/{*}dependency", "{*}dependencyManagement/{*}dependencies/{*}dependency")
    for element in (element for place in declared for element in project.iterfind(place)):
        fields = ("groupId", "artifactId", "version", "scope")
        group, artifact, version, scope = (text(element.findtext(f"{{*}}{field}")) for field in fields)
        line = source.line_of(rf"<artifactId>\s*{re.escape(artifact)}\s*<", "<dependencies>")
        dependencies.append(Dependency(f"{group}:{artifact}", version, line, scope == "test"))
    return Manifest(
        source.path,
        text(project.findtext("{*}artifactId")).removesuffix("-parent"),
        text(project.findtext("{*}description")),
        tuple(dependencies),
        source.command("./mvnw test" if source.beside("mvnw") else "mvn test", r"<project\b"),
    )


def _gradle(source: Source) -> Manifest:
    dependencies = tuple(
        Dependency(found[2], found[3] or "", source.line_at(found.start()), found[1].startswith("test"))
        for found in _COORDINATES.finditer(source.text)
    )
    command = "./gradlew test" if source.beside("gradlew") else "gradle test"
    return Manifest(
        source.path,
        source.first(r"""^rootProject\.name\s*=\s*["']([^"']+)"""),
        source.first(r"""^description\s*=\s*["']([^"']+)"""),
        dependencies,
        source.command(command, r"^[ \t]*(test\s*\{|testImplementation|tasks\.\w+.*[tT]est|plugins\b|include\b)"),
    )


ECOSYSTEM = Ecosystem(
    readers={r"pom\.xml": _pom, r"(?:build|settings)\.gradle(?:\.kts)?": _gradle},
    frameworks={
        "org.springframework": "Spring",
        "io.quarkus": "Quarkus",
        "io.micronaut": "Micronaut",
        "io.netty": "Netty",
        "org.hibernate": "Hibernate",
        "androidx": "Android",
        "junit": "JUnit",
        "org.junit": "JUnit",
        "org.testng": "TestNG",
    },
)
