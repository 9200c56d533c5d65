import re

from code_context.languages.checks import Access, Declared, LanguageChecks


class Checks(LanguageChecks):
    argument_errors = ("TypeError", "ArgumentCountError")
    super_prefix = "parent::"
    signature_rule = "no more"

    def forbids(self, access: Access) -> bool:
        if access.text.has("function __(call|get|set)"):
            return False  # It takes the uses of what is private.
        # A trait's members belong to the classes that use it.
        return access.is_private_member and not re.search(r"\btrait\b", access.owner_header)

    def is_required(self, member: Declared) -> bool:
        return member.kind == "method" and not member.has_body

    def is_marked_override(self, member: Declared) -> bool:
        return member.has_decorator("Override")
