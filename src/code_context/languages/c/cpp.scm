(class_specifier body: (_)) @definition.class
(namespace_definition name: (_)) @definition.namespace
(lambda_expression) @definition.lambda
(alias_declaration) @definition.type
[(for_range_loop) (catch_clause)] @scope
[(using_declaration) (namespace_alias_definition) (for_range_loop) (template_declaration)] @declaration
(new_expression) @call
[(for_range_loop) (catch_clause)] @branch
(namespace_definition !name) @declaration
