from code_context.languages.reader.reader import Syntax
from code_context.languages.typescript import definitions, exchange, expressions, statements

SYNTAX = Syntax(
    definitions.describe, statements.DECLARATIONS | exchange.DECLARATIONS, expressions.CALLS, expressions.FORMS
)
